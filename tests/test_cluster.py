"""A real Dask scheduler and two workers, on loopback."""

import json
import subprocess
import sys
import time

import distributed
import pytest

import booklens
from conftest import CommandLine
from helpers import store_contents

# The first worker to reach the book kills itself.
FATAL = """
if book.title == "Book 7" and os.path.exists(mark := os.environ.get("FATAL_MARK", "")):
    os.remove(mark)
    os.kill(os.getpid(), 9)
return booklens.Vector([len(book.text)])
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Both workers have the plugin `fatal`. One has `uneven` in another version, and one none."""
    folder, processes = tmp_path_factory.mktemp("cluster"), []

    def start(cli, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            *local,
            "--scheduler-file",
            folder / "at.json",
        ]
        env = cli.env | {"FATAL_MARK": str(folder / "mark")}
        processes.append(
            subprocess.Popen(command, cwd=cli.folder, env=env, stderr=subprocess.DEVNULL)
        )

    try:
        start(CommandLine(folder), "scheduler", "--port", "0")
        for name in ("first", "second"):
            cli = CommandLine(folder / name)
            cli.install_modality("fatal", FATAL)
            if name == "first":
                cli.install_modality("uneven", "return None", extra="version = 2")
            start(cli, "worker", "--no-nanny", "--nthreads", "1", "--name", name)
        deadline = time.monotonic() + 60
        while not (folder / "at.json").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        with distributed.Client(
            scheduler_file=str(folder / "at.json"), set_as_default=False
        ) as client:
            client.wait_for_workers(2, timeout=60)
            yield client.scheduler.address, client, folder / "mark"
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_does_what_one_machine_does(cluster, extracted, small, cli, monkeypatch):
    address, client, mark = cluster
    cli.install_modality("fatal", FATAL)
    cli.install_modality("uneven", "return None")
    refusal = cli("extract", small, "--plugins", "uneven", "--scheduler", address, status=1).stderr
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
    done = json.loads(cli("extract", "small", *plugins, "--scheduler", address, "--json").stdout)
    assert not mark.exists()
    assert len(client.nthreads()) == 1
    assert done["modalities"]["fatal"]["extracted"] == 12
    cli("extract", small, *plugins, "--store", "local", "--no-workers")
    assert store_contents(small / "booklens-store") == store_contents(cli.folder / "local")


def test_a_wrong_address_is_named(small):
    with pytest.raises(booklens.BooklensError, match="No Dask scheduler answers at nonsense://"):
        booklens.extract(small, scheduler="nonsense://127.0.0.1:1")
