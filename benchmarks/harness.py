"""Timing whole processes, with the peak memory of a process and its workers together."""

import argparse
import contextlib
import platform
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

BOOKLENS = (sys.executable, "-m", "booklens")


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def measure(*command: object, statuses: tuple[int, ...] = (0,)) -> Run:
    peak, finished = 0, threading.Event()

    def watch(root: psutil.Process) -> None:
        nonlocal peak
        while not finished.wait(0.2):
            with contextlib.suppress(psutil.Error):
                family = [root, *root.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))

    started = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, encoding="utf-8")
    threading.Thread(target=watch, args=(process,), daemon=True).start()
    output, _ = process.communicate()
    seconds = time.perf_counter() - started
    finished.set()
    if process.returncode not in statuses:
        sys.exit(f"{command} ended with status {process.returncode}.")
    return Run(seconds, peak / 1e9, output)


def auc_of(result: dict) -> str:
    """From what `fuse` or `evaluate` prints with `--json`."""
    low, high = result["intervals"]["auc"]
    best = max(each["auc"] for each in result["baselines"].values())
    return f"AUC {result['auc']:.3f} ({low:.3f}-{high:.3f}), best baseline {best:.3f}"


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder that 'booklens datasets get' wrote")
    return parser


def machine() -> str:
    memory = psutil.virtual_memory().total / 2**30
    system = f"{platform.system()} {platform.machine()}, Python {platform.python_version()}"
    return f"{psutil.cpu_count()} cores, {memory:.0f} GB, {system}"
