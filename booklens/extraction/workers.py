"""Running tasks in local processes, so that a crash costs only the work that caused it."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait

import loky
import psutil
from loky.process_executor import TerminatedWorkerError

from booklens.extraction.tasks import ExtractTask, Failure, FitTask, forget_extractors

Task = ExtractTask | FitTask

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_CRASH = "The worker process died: the plugin crashed it, or it ran out of memory."


def core_count() -> int:
    return int(loky.cpu_count())


def run_here(tasks: Sequence[Task], advance: Callable[[float], None]) -> list[Failure]:
    failures = []
    try:
        for task in tasks:
            failures += task()
            advance(len(task))
    finally:
        forget_extractors()
    return failures


def run_in_workers(
    tasks: Sequence[Task], workers: int, cores: int, advance: Callable[[float], None]
) -> list[Failure]:
    """Each worker is a pool of its own, so a dead one is known by the task that it held."""
    workers = min(workers, len(tasks))
    waiting, failures = deque(tasks), []
    idle = [_start_worker(cores // workers) for _ in range(workers)]
    busy: dict[Future[list[Failure]], tuple[loky.ProcessPoolExecutor, Task]] = {}
    try:
        while waiting or busy:
            while waiting and idle:
                task = waiting.popleft()
                future = idle[-1].submit(task)
                busy[future] = idle.pop(), task
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                worker, task = busy.pop(future)
                if not isinstance(future.exception(), TerminatedWorkerError):
                    idle.append(worker)
                    failures += future.result()
                    advance(len(task))
                    continue
                worker.shutdown()
                idle.append(_start_worker(cores // workers))
                if len(pieces := task.pieces()) > 1:
                    waiting.extendleft(pieces)
                else:
                    failures += task.failed(_CRASH)
                    advance(len(task))
    finally:
        for worker in idle + [worker for worker, _ in busy.values()]:
            worker.shutdown(kill_workers=True)
    return failures


def _start_worker(threads: int) -> loky.ProcessPoolExecutor:
    # loky starts a fresh interpreter on every system, and needs no `if __name__` guard in scripts.
    return loky.ProcessPoolExecutor(
        max_workers=1,
        initializer=_follow_parent,
        initargs=(os.getpid(),),
        env=dict.fromkeys(_THREAD_LIMITS, str(max(threads, 1))),
    )


def _follow_parent(pid: int) -> None:
    """Leave Ctrl-C to the parent, end when it does, and keep off its standard output."""

    def watch(parent: psutil.Process) -> None:
        try:
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.2)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)
    threading.Thread(target=watch, args=(psutil.Process(pid),), daemon=True).start()
