"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import distributed
import pytest

import booklens
from booklens.extraction.cluster import cluster_at
from conftest import CommandLineProcess
from helpers import store_contents

# The first worker to reach the book kills itself.
FATAL = """
if book.title == "Book 7" and os.path.exists(mark := os.environ.get("FATAL_MARK", "")):
    os.remove(mark)
    os.kill(os.getpid(), 9)
return booklens.Vector([len(book.text)])
"""


@contextmanager
def started(folder, workers):
    """A scheduler, and a worker with the plugins of each command line. Gives a client too."""
    processes, address_file = [], folder / "at.json"

    def start(cli, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        env = cli.env | {"FATAL_MARK": str(folder / "mark")}
        env["SCHEDULER"] = str(processes[0].pid) if processes else ""
        options = {"cwd": cli.folder, "env": env, "stderr": subprocess.DEVNULL}
        processes.append(subprocess.Popen([*command, "--scheduler-file", address_file], **options))

    try:
        start(CommandLineProcess(folder), "scheduler", "--port", "0")
        for cli in workers:
            start(cli, "worker", "--no-nanny", "--nthreads", "1")
        deadline = time.monotonic() + 60
        while not address_file.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        with distributed.Client(scheduler_file=str(address_file), set_as_default=False) as client:
            client.wait_for_workers(len(workers), timeout=60)
            yield client
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Both workers have the plugin `fatal`. One has `uneven` in another version, and one none."""
    folder = tmp_path_factory.mktemp("cluster")
    workers = [CommandLineProcess(folder / name) for name in ("first", "second")]
    for cli in workers:
        cli.install_modality("fatal", FATAL)
    workers[0].install_modality("uneven", "return None", extra="version = 2")
    with started(folder, workers) as client:
        yield client.scheduler.address, client, folder / "mark"


@pytest.mark.slow
def test_a_cluster_does_what_one_machine_does(cluster, extracted, small, cli_process, monkeypatch):
    address, client, mark = cluster
    cli_process.install_modality("fatal", FATAL)
    cli_process.install_modality("uneven", "return None")
    refusal = cli_process(
        "extract", small, "--plugins", "uneven", "--scheduler", address, status=1
    ).stderr
    assert (
        "has the modality uneven 2 of plugin_uneven 1.0, and not the modality uneven 1" in refusal
    )
    assert "lacks the modality uneven 1" in refusal
    assert all(worker in refusal for worker in client.nthreads())
    assert not (small / "booklens-store").exists()

    monkeypatch.chdir(extracted)
    (here,), (there,) = (
        booklens.evaluate(".", plugins="unigram", scheduler=at) for at in (None, address)
    )
    assert there.probabilities == pytest.approx(here.probabilities, abs=1e-5)

    mark.touch()
    plugins = ["--plugins", "fatal,char5,word2vec"]
    done = json.loads(
        cli_process("extract", "small", *plugins, "--scheduler", address, "--json").stdout
    )
    assert not mark.exists()
    assert len(client.nthreads()) == 1
    assert done["modalities"]["fatal"]["extracted"] == 12
    cli_process("extract", small, *plugins, "--store", "local", "--no-workers")
    assert store_contents(small / "booklens-store") == store_contents(cli_process.folder / "local")


@pytest.mark.slow
def test_a_worker_with_another_lexicon_is_named(cluster, small, tmp_path, monkeypatch):
    class Lexical(booklens.Modality):
        name = "lexical"

        def resources(self):
            return [booklens.LocalFile("lexicon.txt")]

    address, client, _ = cluster
    for folder in [tmp_path, *client.run(os.getcwd).values()]:
        Path(folder, "lexicon.txt").write_text(str(folder))
    monkeypatch.chdir(tmp_path)
    with (
        pytest.raises(booklens.PluginError, match=r"has another copy of lexicon\.txt"),
        cluster_at(address, [], small, "cpu") as workers,
    ):
        workers.fetch_resources([Lexical()])


@pytest.mark.slow
def test_losing_the_scheduler_is_an_error_and_keeps_what_was_done(small, cli_process):
    body = """
    if "SCHEDULER" in os.environ and len(os.listdir("small/booklens-store")) > 6:
        os.kill(int(os.environ["SCHEDULER"]), 9)
        time.sleep(60)
    return booklens.Vector([len(book.text)])
    """
    cli_process.install_modality("parting", body)
    (small / "booklens-store").mkdir()
    command = "extract", small, "--plugins", "parting"
    with started(cli_process.folder, [cli_process]) as client:
        address = client.scheduler.address
        client.close()
        error = cli_process(*command, "--scheduler", address, status=1).stderr
    assert f"The Dask cluster at {address} lost its scheduler" in error
    tally = json.loads(cli_process(*command, "--json").stdout)["modalities"]["parting"]
    assert (tally["up_to_date"], tally["extracted"]) == (8, 4)


def test_a_wrong_address_is_named(small):
    with pytest.raises(booklens.BooklensError, match="No Dask scheduler answers at nonsense://"):
        booklens.extract(small, scheduler="nonsense://127.0.0.1:1")
