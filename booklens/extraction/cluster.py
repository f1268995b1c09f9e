"""Running tasks on the workers of a Dask cluster that shares this file system."""

from __future__ import annotations

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from booklens.devices import DEVICES, using
from booklens.errors import BooklensError, PluginError, UsageError, describe, unknown
from booklens.extraction.tasks import Failure, forget_extractors
from booklens.extraction.workers import CRASH, Task
from booklens.libraries import require
from booklens.plugin.method import Method
from booklens.plugin.modality import Modality
from booklens.plugin.options import Component
from booklens.plugin.registry import registry
from booklens.plugin.resources import Resource, ensure_all
from booklens.progress import bar

Value = TypeVar("Value")
_CONNECT_SECONDS = 10
_one_task_at_a_time = threading.Lock()  # modalities need not be thread-safe


@dataclass(frozen=True)
class Requirements:
    """What a worker must have: the `versions` of plugins, by kind and name, and a folder."""

    versions: tuple[tuple[str, str, str], ...]
    folder: Path

    @classmethod
    def of(cls, components: Sequence[Component], folder: Path) -> Requirements:
        named = {("method" if isinstance(c, Method) else "modality", c.name) for c in components}
        # A component that a script defines is pickled with the tasks.
        installed = [each for each in sorted(named) if _installed(*each)]
        return cls(tuple((*each, _installed(*each)) for each in [("", ""), *installed]), folder)

    def faults(self) -> list[str]:
        found = [] if self.folder.is_dir() else [f"cannot see {self.folder}"]
        for kind, name, wanted in self.versions:
            if not (own := _installed(kind, name)):
                found.append(f"lacks {wanted}")
            elif own != wanted:
                found.append(f"has {own}, and not {wanted}")
        return found


@cache
def _installed(kind: str, name: str) -> str:
    """The component, its version and its package's, in words. Without a name, booklens itself."""
    if not name:
        return f"booklens {version('booklens')}"
    catalogue = registry().methods if kind == "method" else registry().modalities
    if not (package := catalogue.package_of(name)):
        return ""
    return f"the {kind} {name} {catalogue[name].version} of {package} {version(package)}"


@lru_cache(maxsize=1)
def _start_run(run: str) -> None:
    """Clear a worker's loaded modalities when a new run starts, perhaps on another device."""
    forget_extractors()


def _run(run: str, requirements: Requirements, device: str, pickled: bytes) -> Any:
    """The task comes pickled, so that the scheduler needs no plugin to pass it on."""
    import cloudpickle

    if faults := requirements.faults():
        raise PluginError(f"A Dask worker that joined later {' and '.join(faults)}.")
    with _one_task_at_a_time, using(device):
        _start_run(run)
        return cloudpickle.loads(pickled)()


class Cluster:
    """`Workers` on a Dask cluster. Dask reschedules a lost worker's tasks."""

    def __init__(self, client: Any, requirements: Requirements, device: str) -> None:
        self._client, self._context = client, (client.id, requirements, device)
        self.cores = len(client.nthreads())

    def _submit(self, task: Callable[[], Any], limit: int | None = None) -> Any:
        import cloudpickle

        allowed = sorted(self._client.nthreads())[:limit] if limit else None
        where = {"workers": allowed, "allow_other_workers": True} if allowed else {}
        pickled = cloudpickle.dumps(task)
        return self._client.submit(_run, *self._context, pickled, pure=False, **where)

    def run(self, title: str, tasks: Sequence[Task], limit: int | None = None) -> list[Failure]:
        from distributed import KilledWorker, wait

        waiting, failures = deque(tasks), []
        busy: dict[Any, Task] = {}
        with bar(title, sum(map(len, tasks))) as advance:
            while waiting or busy:
                while waiting and len(busy) < 4 * self.cores:
                    task = waiting.popleft()
                    busy[self._submit(task, limit)] = task
                for future in wait(list(busy), return_when="FIRST_COMPLETED").done:
                    task = busy.pop(future)
                    try:
                        failures += future.result()
                    except KilledWorker:
                        if len(pieces := task.pieces()) > 1:
                            waiting.extendleft(pieces)
                            continue
                        failures += task.failed(CRASH)
                    advance(len(task))
        return failures

    def answers(self, tasks: Sequence[Callable[[], Value]]) -> Iterator[Value]:
        for future in [self._submit(task) for task in tasks]:
            yield future.result()

    def fetch_resources(self, modalities: Sequence[Modality]) -> None:
        """Every worker must have this machine's copies, since the fingerprints name those."""
        wanted = [(each, each.identity) for m in modalities for each in m.resources()]
        libraries = {modality.name: modality.libraries for modality in modalities}
        _check_workers(self._client.run(_fetch, libraries, wanted, on_error="return"))


def _fetch(libraries: Mapping[str, Sequence[str]], wanted: list[tuple[Resource, str]]) -> list[str]:
    """Runs on each worker. Returns its faults."""
    for name, modules in libraries.items():
        require(name, modules)
    ensure_all(resource for resource, _ in wanted)
    return [f"has another copy of {each}" for each, identity in wanted if each.identity != identity]


def _check_workers(answers: Mapping[str, list[str] | BaseException]) -> None:
    faulty = [
        f"{worker} {' and '.join(answer)}"
        if isinstance(answer, list)
        else f"{worker} cannot do this work ({describe(answer)})"
        for worker, answer in sorted(answers.items())
        if answer
    ]
    if faulty:
        raise PluginError("\n  ".join(["Mend or stop these Dask workers:", *faulty]))


@contextmanager
def _without_tracebacks_once_lost(client: Any) -> Iterator[None]:
    """Hide the traceback that Dask logs for each failure to reconnect: our error covers it."""

    def should_log(record: logging.LogRecord) -> bool:
        return client.status == "running" or not record.exc_info

    log = logging.getLogger("distributed.client")
    log.addFilter(should_log)
    try:
        yield
    finally:
        log.removeFilter(should_log)


@contextmanager
def cluster_at(
    address: str | None, components: Sequence[Component], folder: Path, device: str
) -> Iterator[Cluster | None]:
    """Connect, and check every worker before any work starts. With no address, yield None."""
    if address is None:
        with using(device):
            yield None
        return
    if device not in DEVICES:
        raise unknown("device", device, DEVICES)
    requirements = Requirements.of(components, folder)
    try:
        import distributed
    except ImportError:
        raise UsageError(
            "--scheduler needs Dask. Install booklens with the extra 'dask'."
        ) from None
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}. {describe(error)}") from None
    lost = distributed.KilledWorker, CancelledError, distributed.comm.core.CommClosedError
    with _without_tracebacks_once_lost(client), client, client.as_current():
        try:
            if not (answers := client.run(Requirements.faults, requirements, on_error="return")):
                raise BooklensError(
                    f"The scheduler at {address} has no worker. Start 'dask worker'."
                )
            _check_workers(answers)
            yield Cluster(client, requirements, device)
        except Exception as error:
            # A client that has lost its scheduler fails in another way at each of its calls.
            if not isinstance(error, lost) and client.status == "running":
                raise
            raise BooklensError(
                f"The Dask cluster at {address} lost its scheduler or a worker. What was stored is "
                "kept: see that the cluster is up, and run the same command again."
            ) from error
