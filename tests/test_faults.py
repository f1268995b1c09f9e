"""Things going wrong, with real processes. Afterwards a second run gives a clean run's store."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache, partial

import h5py
import numpy as np
import psutil
import pytest

import booklens
from booklens.corpus.synthetic import write_synthetic
from helpers import slow, store_contents

pytestmark = pytest.mark.skipif(os.name != "posix", reason="These faults are made with signals.")

PLUGINS = "unigram,char5,density"
# Fifty take a few minutes, so CI asks for them and a quick run does not.
KILLS = int(os.environ.get("BOOKLENS_KILLS", "2"))


@pytest.fixture(scope="module")
def clean_run(tmp_path_factory):
    """Gives a corpus of so many books, and what an undisturbed extraction stores for it."""

    @cache
    def run(books):
        folder = tmp_path_factory.mktemp("faults")
        write_synthetic(folder, books=books)
        return folder, store_contents(booklens.extract(folder, PLUGINS, isolate=False).store.folder)

    return run


@pytest.fixture
def books():
    """Enough for a fault to land in the middle of the run."""
    return 160


with_few_books = pytest.mark.parametrize("books", [24])


@pytest.fixture
def job(clean_run, books, cli_process):
    class Job:
        corpus, expected = clean_run(books)
        store = cli_process.folder / "store"

        def command(self, plugins=PLUGINS):
            return "extract", self.corpus, "--store", self.store, "--plugins", plugins, "--jobs", 2

        def start_and_wait_for(self, files, *command, **options):
            process = cli_process.start(
                *(command or self.command()), start_new_session=True, **options
            )
            while len(list(self.store.glob("*.h5"))) < files and process.poll() is None:
                time.sleep(0.002)
            return process

        def check_that_it_recovers(self):
            finished = store_contents(self.store)
            assert finished.items() <= self.expected.items()
            done = booklens.extract(self.corpus, PLUGINS, store=self.store, isolate=False)
            kept = sum(tally.up_to_date for tally in done.modalities.values())
            assert kept == sum("." not in name for _, name in finished)
            assert store_contents(self.store) == self.expected
            assert not list(self.store.rglob("*draft"))

    return Job()


def ended(process):
    """Wait for a command and for everything that it started."""
    _, errors = process.communicate(timeout=30)
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline and still_runs(process.pid):
        time.sleep(0.05)
    assert not still_runs(process.pid)
    return errors


def still_runs(session):
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE:
                return True
    return False


@pytest.fixture(scope="module")
def unigram_store(tmp_path_factory):
    """Gives a corpus's store of unigram alone, to copy."""

    @cache
    def of(corpus):
        store = tmp_path_factory.mktemp("unigram") / "store"
        return booklens.extract(corpus, "unigram", store=store, isolate=False).store.folder

    return of


@pytest.mark.parametrize("seed", range(KILLS))
def test_kill_9_at_a_random_moment(job, unigram_store, seed):
    random = np.random.default_rng(seed)
    if seed % 2:  # adding to files that are already there
        shutil.copytree(unigram_store(job.corpus), job.store)
    process = job.start_and_wait_for(0)
    if seed % 5 < 4:
        while not list(job.store.glob(".*.draft")) and process.poll() is None:
            time.sleep(0.0005)
    time.sleep(random.uniform(0, 0.1 if seed % 5 < 4 else 0.6))
    (os.kill if seed % 3 == 0 else os.killpg)(process.pid, signal.SIGKILL)
    ended(process)
    assert process.returncode == -signal.SIGKILL
    job.check_that_it_recovers()


@pytest.mark.parametrize("while_workers_start", [False, slow(True)])
def test_ctrl_c(job, while_workers_start):
    # A shell's background job ignores SIGINT, and so would the command if the tests run as one.
    as_at_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = job.start_and_wait_for(0 if while_workers_start else 20, preexec_fn=as_at_a_terminal)
    while len(psutil.Process(process.pid).children()) < 3:
        time.sleep(0.005)
    time.sleep(0.1 * while_workers_start)
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in ended(process)
    assert process.returncode == 130
    assert not list(job.store.rglob("*draft"))
    job.check_that_it_recovers()


@with_few_books
@pytest.mark.parametrize("size", [slow(2_000), 12_000])
def test_no_room_to_write(job, cli_process, size):
    import resource

    booklens.extract(job.corpus, "unigram", store=job.store, isolate=False)
    cli_process.env["PYTHONDONTWRITEBYTECODE"] = "1"  # Python 3.11 would keep a truncated .pyc
    run = cli_process(
        *job.command(),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert "free some space" in run.stderr
    assert not list(job.store.rglob("*draft"))
    job.check_that_it_recovers()


@pytest.mark.slow
def test_a_worker_that_is_killed_costs_nothing(job):
    process = job.start_and_wait_for(10)
    workers = [
        child
        for child in psutil.Process(process.pid).children()
        if "popen" in " ".join(child.cmdline())
    ]
    workers[0].kill()
    ended(process)
    assert process.returncode == 0
    assert store_contents(job.store) == job.expected
    assert not list(job.store.rglob("*draft"))


@pytest.mark.slow
def test_two_extractions_at_once(job, cli_process):
    processes = [
        cli_process.start(*job.command(plugins)) for plugins in ("unigram,char5", "char5,density")
    ]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [
        ("", 0)
    ] * 2
    assert store_contents(job.store) == job.expected


@pytest.mark.slow
def test_fuse_during_an_extraction_reads_whole_files(job):
    booklens.extract(job.corpus, "unigram", store=job.store, isolate=False)
    arguments = job.corpus, "svm-st", "unigram"
    before = booklens.fuse(*arguments, store=job.store).result.probabilities
    process = job.start_and_wait_for(0)
    while process.poll() is None:
        np.testing.assert_array_equal(
            booklens.fuse(*arguments, store=job.store).result.probabilities, before
        )
    ended(process)
    assert store_contents(job.store) == job.expected


@with_few_books
def test_a_truncated_file_is_made_again(job):
    store = booklens.extract(job.corpus, PLUGINS, store=job.store, isolate=False).store
    for at, size in enumerate((0, 10, 3000, -1)):
        path = store.path(f"book-00{at}")
        path.write_bytes(path.read_bytes()[:size])
    done = booklens.extract(job.corpus, PLUGINS, store=job.store, isolate=False)
    assert done.modalities["char5"].extracted == 4
    assert store_contents(job.store) == job.expected


@pytest.mark.slow
@with_few_books
def test_a_script_without_a_main_guard_works_under_spawn(job, tmp_path):
    (tmp_path / "script.py").write_text(
        "import multiprocessing, sys, booklens\n"
        "multiprocessing.set_start_method('spawn')\n"
        f"booklens.extract(sys.argv[1], {PLUGINS!r}, store=sys.argv[2], jobs=2).check()\n"
    )
    subprocess.run([sys.executable, tmp_path / "script.py", job.corpus, job.store], check=True)
    assert store_contents(job.store) == job.expected


def test_a_model_or_a_store_from_a_newer_format_is_refused_by_name(extracted, cli):
    model = json.loads(
        cli("fuse", extracted, "--method", "svm-st", "--plugins", "unigram", "--json").stdout
    )["model"]
    book = extracted / "booklens-store" / "book-004.h5"
    for path, command in (
        (model, ["predict", extracted / "books/book-001.txt", "--model", model]),
        (book, ["extract", extracted]),
    ):
        with h5py.File(path, "r+") as file:
            file.attrs["format_version"] = 2
        assert f"{path} has format 2" in cli(*command, status=1).stderr
