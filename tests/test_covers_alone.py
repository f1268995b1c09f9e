"""Corpora that have covers and no texts."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import booklens
from booklens.errors import CorpusError
from helpers import read_csv, story


class Colour(booklens.Modality):
    name = "colour"
    reads = ("cover",)

    def extract(self, book):
        return booklens.Vector(np.asarray(book.cover).mean((0, 1)))


@pytest.fixture
def frame(tmp_path):
    """Forty covers, of which the liked ones are redder, filed by genre and label."""
    booklens.register(Colour)
    rows, random = [], np.random.default_rng(0)
    for at in range(40):
        genre, label = ("drama", "poetry")[at % 4 // 2], at % 2
        name = f"{genre}/{('failure', 'success')[label]}/c{at:02}.png"
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        colour = random.integers(100, size=3) + np.array([150 * label, 0, 0])
        Image.new("RGB", (6, 9), tuple(colour.tolist())).save(tmp_path / name)
        rows.append({"cover": name, "genre": genre, "label": label, "author": f"Ann {at // 2}"})
    return pd.DataFrame(rows)


def described(corpus):
    return [(r.id, r.genre, r.label, r.source.cover, r.source.size) for r in corpus]


def test_every_layout_gives_the_same_books(frame, tmp_path):
    by_folders = booklens.Corpus(tmp_path)
    expected = described(by_folders)
    assert len(expected) == 40
    assert not any(record.source.has(["text"]) for record in by_folders)
    assert described(booklens.Corpus(by_folders.to_frame(), folder=tmp_path)) == expected
    renamed = [frame.rename(columns={"cover": name}) for name in ("Image", "path")]
    for table in (frame, frame.assign(path=None), frame.assign(path="N/A"), *renamed):
        assert described(booklens.Corpus(table, folder=tmp_path)) == expected
        table.to_csv(tmp_path / "books.csv", index=False, sep=";")
        assert described(booklens.Corpus(tmp_path)) == expected


def test_a_row_needs_a_text_or_a_cover(frame, tmp_path):
    frame.loc[[3, 5], "cover"] = [None, "lost.png"]
    with pytest.raises(CorpusError, match=r"3: it has no cover\n.*5: there is no file"):
        booklens.Corpus(frame, folder=tmp_path)


def test_from_check_to_predict(frame, tmp_path, cli):
    frame.to_csv(tmp_path / "books.csv", index=False)
    found = json.loads(cli("check", "--json").stdout)
    assert (len(found["without_text"]), found["unreadable"]) == (40, {})
    assert found["authors"] == {"named": 20, "books_without": 0}
    assert "resnet" in cli("extract", status=2).stderr
    cli("extract", "--plugins", "colour,unigram", "--no-workers")
    assert json.loads(cli("check", "--json").stdout)["store"]["colour"]["current"] == 40
    fused = json.loads(cli("fuse", "--out", "m.booklens", "--json").stdout)
    assert fused["auc"] == 1
    assert "length" not in fused["baselines"]
    cli("evaluate", "--folds", "2")
    cli("explain", "m.booklens")
    cli("export", "--out", "features.csv", "--metadata", "all")
    assert [row["path"] for row in read_csv(tmp_path / "features.csv")] == [""] * 40
    for books in (".", "drama/success", frame.cover[1]):
        verdicts = json.loads(cli("predict", books, "--model", "m.booklens", "--json").stdout)
        right = [each["predicted"] == ("success" in each["path"]) for each in verdicts]
        assert np.mean(right) >= 0.9
    assert "none of what the model reads" in cli("predict", frame.cover[1], status=1).stdout
    assert "is a picture" in cli("report", frame.cover[1], status=1).stderr
    assert booklens.features(tmp_path, "colour").shape == (40, 3)


def test_a_copied_or_broken_cover_is_left_out(frame, tmp_path, caplog):
    shutil.copy(tmp_path / frame.cover[0], tmp_path / frame.cover[2])
    (tmp_path / frame.cover[4]).write_text("no picture")
    assert booklens.check(tmp_path).duplicates == [["c00", "c02"]]
    assert len(booklens.extract(tmp_path, "colour", isolate=False).failures) == 1
    assert len(booklens.fuse(tmp_path, final=True).model.trained_on) == 38
    assert "1 duplicate cover" in caplog.text


def test_some_books_may_have_texts(frame, tmp_path, caplog):
    texts = [story(600, at) if at >= 10 else None for at in range(40)]
    corpus = booklens.Corpus(frame.assign(text=texts), folder=tmp_path)
    done = booklens.extract(corpus, "colour,unigram", isolate=False)
    assert (done.failures, done.modalities["unigram"].not_applicable) == ([], 10)
    assert len(booklens.fuse(corpus, plugins="unigram", final=True).model.trained_on) == 30
    assert "Leaving out 10 books with no text" in caplog.text
    (verdict,) = booklens.predict(tmp_path / frame.cover[1], booklens.fuse(corpus).model)
    assert "It has no text, so it is judged by its cover alone." in verdict.flags
    assert booklens.features(corpus, "density").isna().all(axis=1).sum() == 10
