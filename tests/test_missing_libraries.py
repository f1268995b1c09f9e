"""Without torch and gensim, as on an Intel Mac or with Python 3.14, and without the extras."""

import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import booklens

ABSENT = ["torch", "torchvision", "gensim", "senticnet", "spacy", "nltk", "huggingface_hub"]
NO_TORCH = "The package torch is missing. Run 'pip install torch'."
HIDING = f"""
import sys

class Hiding:
    def find_spec(self, name, *_):
        if name in {ABSENT}:
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path = [Hiding(), *sys.meta_path]
"""


@pytest.fixture
def bare(monkeypatch):
    for name in [name for name in sys.modules if name.partition(".")[0] in ABSENT]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setattr(sys, "meta_path", sys.meta_path)
    exec(HIDING, {})


@pytest.mark.parametrize(
    ("python", "system", "processor", "left_out"),
    [
        ("3.13", "linux", "x86_64", set()),
        ("3.13", "darwin", "arm64", set()),
        ("3.14", "win32", "AMD64", {"gensim"}),
        ("3.11", "darwin", "x86_64", {"torch", "torchvision"}),
    ],
)
def test_no_machine_is_asked_for_a_library_that_it_cannot_have(python, system, processor, left_out):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    needed = list(map(Requirement, project["project"]["dependencies"]))
    machine = {"python_version": python, "sys_platform": system, "platform_machine": processor}
    asked = {each.name for each in needed if not each.marker or each.marker.evaluate(machine)}
    assert {"gensim", "numba", "torch", "torchvision"} - asked == left_out


def test_the_listing_says_what_cannot_run(bare):
    installed = booklens.list_plugins()
    lacking = {
        each.name: each.missing_libraries for each in installed.modalities + installed.methods
    }
    assert lacking["vgg"] == ["torch", "torchvision"]
    assert lacking["genre-attention"] == lacking["gru-mt"] == ["torch"]
    assert lacking["genre-kernel"] == lacking["rnn"] == []
    assert "Cannot run here: sentiwordnet, textstat. The package nltk is missing." in str(installed)
    assert NO_TORCH in str(booklens.describe_plugin("attention"))
    assert "pip install torch torchvision" in str(booklens.describe_plugin("vgg"))


@pytest.mark.slow
def test_all_means_all_that_can_run(bare, small, caplog):
    assert booklens.get_resources() == []
    done = booklens.extract(small, "all", max_sentences=20, isolate=False)
    assert not done.failures
    assert {"char5", "rnn", "book2vec-dbow"} <= set(done.modalities)
    for name in ("vgg", "clausal", "sentiwordnet", "sentic-scores"):
        assert name not in done.modalities
        assert f"Going on without {name}." in caplog.text


def test_a_model_is_made_of_what_can_be_encoded(extracted, bare, caplog):
    fusion = booklens.fuse(extracted, device="auto")
    assert sorted(fusion.model.plugins) == ["bigram", "unigram"]
    assert f"rnn is left out: its encoder cannot run. {NO_TORCH}" in caplog.text


def test_what_needs_a_library_is_refused_before_the_work(bare, small):
    for call in (
        lambda: booklens.extract(small, "char5,vgg"),
        lambda: booklens.extract(small, device="cuda"),
        lambda: booklens.fuse(small, "genre-attention"),
        lambda: booklens.evaluate(small, "svm-st,gru-mt"),
    ):
        with pytest.raises(booklens.BooklensError, match=r"pip install torch.*Intel Macs"):
            call()
    assert not list(small.glob("booklens-store/*.h5"))

    (small / "vectors.txt").write_text("1 2\nship 1 2\n")
    with pytest.raises(booklens.BooklensError, match=r"pip install gensim.*Python 3\.13"):
        booklens.features(["A ship."], "word2vec", options={"word2vec.file": small / "vectors.txt"})


@pytest.mark.slow
def test_the_commands_run(cli_process):
    cli_process.site.mkdir()
    (cli_process.site / "sitecustomize.py").write_text(HIDING)
    assert NO_TORCH in cli_process("plugins").stdout
    assert "genre-kernel" in cli_process("demo").stdout
    book = "booklens-demo/books/book-000.txt"
    cli_process("predict", book)
    cli_process("report", book, "--out", "report.html")
    refusal = cli_process("fuse", "booklens-demo", "--method", "genre-attention", status=1).stderr
    assert NO_TORCH in refusal
