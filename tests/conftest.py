import os

# Two test processes share the cores, and threads that spin would slow both.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import compileall
import contextlib
import gc
import shutil
import subprocess
import sys
import tempfile
import textwrap
import threading
import warnings
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock
from hypothesis import settings

import booklens
import booklens_builtin
from booklens.cli import main
from booklens.corpus.synthetic import write_synthetic
from booklens.plugin.registry import registry
from booklens.progress import notes

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu: needs a GPU, so it may skip even in CI")
    if not hasattr(config, "workerinput"):  # the xdist workers inherit the variable
        os.environ["BOOKLENS_TEST_SHARED"] = folder = tempfile.mkdtemp(prefix="booklens-tests-")
        config.add_cleanup(partial(shutil.rmtree, folder))
        # Under PYTHONDONTWRITEBYTECODE, every process that a test starts would compile them again.
        for package in (booklens, booklens_builtin):
            compileall.compile_dir(package.__path__[0], quiet=2)


def pytest_collection_finish():
    gc.freeze()  # or every full garbage collection would walk through all the libraries imported
    gc.set_threshold(20_000)


def failing_if_skipped(report):
    if report.skipped and os.environ.get("BOOKLENS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"No test may skip here: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failing_if_skipped((yield))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    return report if item.get_closest_marker("gpu") else failing_if_skipped(report)


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    """What a test gives to `booklens.register` is forgotten after it."""
    for catalogue in (registry().modalities, registry().methods):
        monkeypatch.setattr(catalogue, "offers", dict(catalogue.offers))


@pytest.fixture(scope="session")
def real_data():
    if not os.environ.get("BOOKLENS_DATA"):
        pytest.skip("Set BOOKLENS_DATA to a folder with goodreads.tar.xz, covers/ and epub/.")
    return Path(os.environ["BOOKLENS_DATA"]).resolve()


@pytest.fixture(scope="session")
def goodreads(real_data):
    """The benchmark, unpacked once for all the test processes. Write nothing into it."""
    folder = Path(os.environ["BOOKLENS_TEST_SHARED"], "goodreads")
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "books.csv").exists():
            return booklens.get_dataset("goodreads", folder, real_data / "goodreads.tar.xz")
    return booklens.Corpus(folder)


@pytest.fixture(scope="session")
def needs():
    """Skips a test unless these modalities' downloads are on the machine."""

    def check(*names):
        for listing in booklens.list_plugins().modalities:
            if listing.name in names and listing.missing_resources:
                pytest.skip(f"Run 'booklens resources get --plugins {listing.name}' first.")

    return check


@pytest.fixture(scope="session")
def extracted_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthetic")
    write_synthetic(folder)
    done = booklens.extract(
        folder, "unigram,bigram,rnn", options={"rnn.dimensions": 12}, isolate=False
    )
    assert not done.failures
    return folder


@pytest.fixture
def extracted(extracted_once, tmp_path):
    """120 synthetic books with unigram, bigram and rnn in the store; the test's own copy."""
    return shutil.copytree(extracted_once, tmp_path / "corpus")


@pytest.fixture(scope="session")
def small_once(tmp_path_factory):
    write_synthetic(folder := tmp_path_factory.mktemp("twelve"), books=12)
    return folder


@pytest.fixture
def small(small_once, tmp_path):
    """Twelve synthetic books, with nothing extracted; the test's own copy."""
    return shutil.copytree(small_once, tmp_path / "small", copy_function=shutil.copyfile)


@pytest.fixture
def serve():
    """Serves a folder on loopback, and gives its URL."""
    servers = []

    def start(folder):
        servers.append(
            HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
        )
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def checked(arguments, expected, status, out, err):
    assert "Traceback" not in err, err
    assert status == expected, out + err
    return subprocess.CompletedProcess(arguments, status, out, err)


class CommandLine:
    """Calls booklens's entry point in this process. It sees what the test has registered."""

    def __init__(self, folder, capfd):
        self.folder = folder
        self.capfd = capfd

    def __call__(self, *arguments, status=0, cwd=None, env=()):
        """`status` is the exit status to expect, and `env` is added to the environment."""
        self.capfd.readouterr()
        with (
            contextlib.chdir(cwd or self.folder),
            mock.patch.dict(os.environ, env),
            mock.patch.object(sys, "argv", ["booklens", *map(str, arguments)]),
            # What main() sets up for a process that ends with it.
            mock.patch.object(sys, "excepthook"),
            mock.patch.object(notes, "handlers", []),
            mock.patch.object(notes, "propagate", True),
            mock.patch.object(gc, "freeze"),
            warnings.catch_warnings(record=True) as warned,
        ):
            for hidden_by_python in (
                DeprecationWarning,
                PendingDeprecationWarning,
                ResourceWarning,
            ):
                warnings.simplefilter("ignore", hidden_by_python)
            with pytest.raises(SystemExit) as ended:
                main()
        out, err = self.capfd.readouterr()
        err += "".join(f"{each.category.__name__}: {each.message}\n" for each in warned)
        return checked(arguments, status, ended.value.code or 0, out, err)


class CommandLineProcess:
    """Runs booklens as a process, with plugins of the test's own installed beside it."""

    def __init__(self, folder):
        self.folder = folder
        self.site = folder / "site"
        self.env = {**os.environ, "PYTHONPATH": str(self.site)}

    def install(self, name, source):
        info = self.site / f"{name}-1.0.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[booklens]\n{name} = {name}\n")
        (self.site / f"{name}.py").write_text(textwrap.dedent(source))
        shutil.rmtree(self.site / "__pycache__", ignore_errors=True)

    def install_modality(self, name, body, package=None, extra=""):
        """A plugin with one modality, whose `extract` is `body`."""
        lines = [
            "import os, time, booklens",
            "class Own(booklens.Modality):",
            f"    name = {name!r}",
            textwrap.indent(textwrap.dedent(extra), "    "),
            "    def extract(self, book):",
            textwrap.indent(textwrap.dedent(body), "        "),
            "@booklens.hookimpl",
            "def booklens_modalities(): return [Own()]",
        ]
        self.install(package or f"plugin_{name}", "\n".join(lines))

    def start(self, *arguments, **options):
        command = [sys.executable, "-m", "booklens", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(
            command, **{"cwd": self.folder, "env": self.env, **pipes, **options}
        )

    def __call__(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=240)
        return checked(arguments, status, process.returncode, out, err)


@pytest.fixture
def cli(tmp_path, capfd):
    return CommandLine(tmp_path, capfd)


@pytest.fixture
def cli_process(tmp_path):
    """Costs a second or more a call: for entry points, signals, limits, imports and locales."""
    return CommandLineProcess(tmp_path)
