"""Run `PROGRAM STAGE` for each stage, two at a time and in the order given. Fail if any fails.

A stage's output is held back and shown whole when it ends, under its seconds.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from tempfile import TemporaryFile


def run(program: str, stage: str) -> tuple[int, str, bytes]:
    """The exit status, a line that sums the stage up, and its output."""
    start = time.monotonic()
    with TemporaryFile() as log:
        process = subprocess.Popen(
            ["bash", program, stage], stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    seconds = f"{time.monotonic() - start:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} s of CPU"
    return process.returncode, f"{stage}{' FAILED' if status else ''}: {seconds}", output


program, *stages = sys.argv[1:]
failures = []
pool = ThreadPoolExecutor(2)
try:
    for ended in as_completed([pool.submit(run, program, stage) for stage in stages]):
        status, summary, output = ended.result()
        sys.stdout.buffer.write(b"\n== %s\n%s" % (summary.encode(), output))
        sys.stdout.buffer.flush()
        if status:
            failures.append(summary)
finally:
    pool.shutdown(cancel_futures=True)  # after Ctrl-C, start no more
sys.exit("\n".join(["", *failures]) if failures else 0)
