"""Quick work for every required library, by way of booklens. `lowest` runs it on old versions."""

import importlib.util
import json
import subprocess
import sys
from pathlib import Path

import distributed
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn.model_selection import cross_val_score

import booklens
from documents import write_book
from helpers import story

HAS_TORCH = importlib.util.find_spec("torch") is not None


def run(*arguments: object) -> str:
    command = [sys.executable, "-m", "booklens", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.fixture(scope="module")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The demo uses typer, rich, pluggy, joblib, psutil, numba, xxhash, h5py and filelock."""
    run("demo", folder := tmp_path_factory.mktemp("demo"))
    return folder


def test_matplotlib_jinja_and_vader(corpus: Path) -> None:
    assert "data:image/" in (corpus / "explanation.html").read_text("utf-8")
    assert "mood" in (corpus / "report.html").read_text("utf-8").lower()


def test_typer_and_the_shipped_model(tmp_path: Path) -> None:
    assert "--plugins" in run("extract", "--help")
    assert json.loads(run("plugins", "--json"))["load_errors"] == []
    (tmp_path / "book.txt").write_text(story(6000))
    assert 0 < booklens.predict(tmp_path / "book.txt")[0].probability < 1


@pytest.mark.parametrize("suffix", [".pdf", ".epub", ".docx", ".html", ".md"])
def test_pdfium_lxml_and_markdown_it(tmp_path: Path, suffix: str) -> None:
    paragraphs = story(600).split("\n\n")
    path = write_book(tmp_path / f"book{suffix}", [["Chapter One", *paragraphs]])
    book = booklens.read_book(path)
    assert paragraphs[2] in book.text


def test_selectolax_tinycss2_and_webencodings(tmp_path: Path) -> None:
    page = '<meta charset="koi8-r"><style>.no { display: none }</style><p>Да<b class="no">x</b>'
    (tmp_path / "book.html").write_text(page, "koi8-r")
    assert booklens.read_book(tmp_path / "book.html").text == "Да"


def test_mdit_py_plugins(tmp_path: Path) -> None:
    (tmp_path / "book.md").write_text("They [left]{.x}.[^1] It rained.\n\n[^1]: By boat.")
    assert booklens.read_book(tmp_path / "book.md").text == "They left. It rained."


def test_ftfy(tmp_path: Path) -> None:
    (tmp_path / "book.txt").write_bytes("A café.\n\n".encode() + b"It\x92s shut.")
    assert booklens.read_book(tmp_path / "book.txt").text == "A café.\n\nIt's shut."


def test_pdfium_reads_bookmarks(tmp_path: Path) -> None:
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(tmp_path / "book.pdf"))
    canvas.drawString(60, 700, "The ferry left before the morning came.")
    canvas.bookmarkPage("first")
    canvas.addOutlineEntry("The Ferry", "first")
    canvas.save()
    assert "ferry left" in booklens.read_book(tmp_path / "book.pdf").text


def test_charset_normalizer_and_pillow(corpus: Path, tmp_path: Path) -> None:
    text = f"“The café,” she said. {story(200)}"
    (tmp_path / "book.txt").write_text(text, "cp1252")
    assert "café" in booklens.read_book(tmp_path / "book.txt").text
    covers = (record.source.open().cover for record in booklens.Corpus(corpus))
    assert next(filter(None, covers)).mode == "RGB"


def test_pandas_pyarrow_and_openpyxl(corpus: Path, tmp_path: Path) -> None:
    manifest = pd.read_csv(corpus / "books.csv")
    manifest.to_excel(corpus / "other.xlsx", index=False)
    assert len(booklens.Corpus(corpus / "other.xlsx")) == len(manifest)
    booklens.export(corpus, "prose", out=tmp_path / "features.parquet")
    assert len(pd.read_parquet(tmp_path / "features.parquet")) == len(manifest)


def test_scipy_and_scikit_learn(corpus: Path) -> None:
    methods = ["genre-kernel", "svm-st", "elastic-net"]
    for result in booklens.evaluate(corpus, methods, "unigram", folds=4, group_by="none"):
        assert result.scores["auc"].value > 0.55
    records = booklens.Corpus(corpus).records[:40]
    books, labels = [each.source.path for each in records], [each.label for each in records]
    classifier = booklens.BookClassifier(plugins="unigram")
    assert np.isfinite(cross_val_score(classifier, books, labels, cv=2, error_score="raise")).all()


@pytest.mark.parametrize("name", ["clausal", "sentiwordnet", "sentic-scores"])
def test_spacy_nltk_and_senticnet(name: str) -> None:
    assert booklens.features([story(200)], name).to_numpy().any()


def test_gensim(tmp_path: Path) -> None:
    vectors = KeyedVectors(2)
    vectors.add_vectors(["ship"], np.array([[1, 2]], np.float32))
    vectors.save_word2vec_format(str(path := tmp_path / "vectors.bin"), binary=True)
    found = booklens.features(["A ship."], "word2vec", options={"word2vec.file": path})
    assert found.to_numpy().tolist() == [[1, 2]]


def test_hugging_face_and_platformdirs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    settings = booklens.HuggingFaceFile("timm/resnet50.tv_in1k", "config.json")
    assert json.loads(settings.path.read_bytes())["architecture"] == "resnet50"
    assert settings.path.is_relative_to(tmp_path)
    assert settings.identity != str(settings)


def test_dask(corpus: Path) -> None:
    local = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        done = booklens.extract(corpus, "char3", scheduler=cluster.scheduler_address)
    assert done.modalities["char3"].extracted == len(booklens.Corpus(corpus))


def test_torch_torchvision_and_safetensors_or_doing_without(corpus: Path) -> None:
    if not HAS_TORCH:
        with pytest.raises(booklens.BooklensError, match="pip install torch"):
            booklens.extract(corpus, "resnet")
        return
    booklens.extract(corpus, "resnet,rnn", isolate=False).check()
    fusion = booklens.fuse(
        corpus, "genre-attention", "unigram,resnet,rnn", options={"rnn.epochs": 1}
    )
    assert fusion.result.scores["auc"].value > 0.55
