"""Running tasks in local processes, so that a crash costs only the work that caused it."""

import atexit
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker

import psutil

# joblib's own copy: beside a second one, scikit-learn's parallel jobs lose track of their files.
from joblib.externals import loky
from joblib.externals.loky.process_executor import TerminatedWorkerError

from booklens.devices import using
from booklens.extraction.tasks import ExtractTask, Failure, FitTask, forget_extractors
from booklens.progress import bar

Task = ExtractTask | FitTask

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
CRASH = "The worker process died: the plugin crashed it, or it ran out of memory."


@dataclass(frozen=True)
class Workers:
    """Where tasks run. Without `isolate`, in this process: for a debugger, or for a tiny job."""

    jobs: int | None = None
    isolate: bool = True
    device: str = "cpu"

    @property
    def cores(self) -> int:
        return self.jobs or int(loky.cpu_count())

    def run(self, title: str, tasks: Sequence[Task], limit: int | None = None) -> list[Failure]:
        if not tasks:
            return []
        with bar(title, sum(map(len, tasks))) as advance, using(self.device):
            if self.isolate:
                return self._run_isolated(tasks, limit or self.cores, advance)
            failures = []
            try:
                for task in tasks:
                    failures += task()
                    advance(len(task))
            finally:
                forget_extractors()
            return failures

    def _run_isolated(
        self, tasks: Sequence[Task], limit: int, advance: Callable[[float], None]
    ) -> list[Failure]:
        """Each worker is a pool of its own, so that a crash is traced to its task."""
        workers = min(self.cores, limit, len(tasks))
        waiting, failures, retried = deque(tasks), [], list[Task]()
        idle = [start_worker(self.cores // workers) for _ in range(workers)]
        busy: dict[Future[list[Failure]], tuple[loky.ProcessPoolExecutor, Task]] = {}
        try:
            while waiting or busy:
                while waiting and idle:
                    task = waiting.popleft()
                    with _sigint_blocked():  # the first task starts the process
                        future = idle[-1].submit(_on_device, self.device, task)
                    busy[future] = idle.pop(), task
                for future in wait(busy, return_when=FIRST_COMPLETED).done:
                    worker, task = busy.pop(future)
                    if not isinstance(future.exception(), TerminatedWorkerError):
                        idle.append(worker)
                        failures += future.result()
                        advance(len(task))
                        continue
                    worker.shutdown()
                    idle.append(start_worker(self.cores // workers))
                    if len(pieces := task.pieces()) > 1:
                        waiting.extendleft(pieces)
                    elif not any(task is each for each in retried):  # it may have been killed
                        retried.append(task)
                        waiting.appendleft(task)
                    else:
                        failures += task.failed(CRASH)
                        advance(len(task))
        finally:
            for worker, _ in busy.values():
                worker.shutdown(kill_workers=True)
            for worker in idle:
                worker.shutdown(kill_workers=bool(waiting or busy))
        return failures


def _on_device(device: str, task: Task) -> list[Failure]:
    with using(device):
        return task()


@contextmanager
def _sigint_blocked() -> Iterator[None]:
    """Block SIGINT. A process started meanwhile inherits the block, even during its imports."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # started later, it would unblock SIGINT
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def start_worker(threads: int, **environment: str) -> loky.ProcessPoolExecutor:
    # loky starts a fresh interpreter on every system, and needs no `if __name__` guard in scripts.
    return loky.ProcessPoolExecutor(
        max_workers=1,
        initializer=_initialise_worker,
        initargs=(os.getpid(),),
        env=dict.fromkeys(_THREAD_LIMITS, str(max(threads, 1))) | environment,
    )


def _initialise_worker(pid: int) -> None:
    """Ignore Ctrl-C, exit when the parent does, and send standard output to standard error."""

    def watch() -> None:
        try:
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    sys.stdout = sys.stderr  # unbuffered, so that a hard exit loses nothing
    # loky would mistake a loaded network for a memory leak, and restart the worker.
    loky.process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    atexit.register(os._exit, 0)  # after the plugins' own clean-up, and before a slow teardown
    threading.Thread(target=watch, daemon=True).start()
