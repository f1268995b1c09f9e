"""A DataFrame is read as its CSV file would be, and `to_frame` gives one that reads back."""

import shutil
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import booklens
from booklens import Corpus
from booklens.corpus.columns import quantities_in
from booklens.errors import CorpusError, UsageError
from helpers import edit_manifest, store_contents

PATHS = [f"books/book-{number:03}.txt" for number in range(4)]


def described(corpus):
    return [(r.id, r.source, r.genre, r.rating, r.label, r.is_test) for r in corpus]


def untidy():
    return pd.DataFrame(
        {
            "id": [7.0, 8.0, np.nan, 10.0],
            "File name": list(map(Path, PATHS)),
            "Writer": [" Jane Austen", None, pd.NA, "N/A"],
            "Genre": pd.Categorical(["Drama", "sea_tales", None, "Drama"]),
            "Stars": np.array([3.7, 2.125, np.nan, 5], np.float32),
            "Liked": pd.array([True, False, None, True], "boolean"),
            "fold": pd.array([1, 2, None, 1], "Int64"),
            "split": pd.array(["train", "test", None, "val"], "string"),
            "when": pd.to_datetime(["2020-03-14", None, "1999-01-02", "2001-12-01"]),
            "Net_Sales": [Decimal("1.50"), 2, None, 4.25],
            1984: [True, False, True, True],
        }
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame,
        lambda frame: frame.set_index("id"),
        lambda frame: frame.set_index(["id", "File name"]),
        lambda frame: frame.set_index("id", drop=False),
        lambda frame: frame.reindex([3, 99, 0, 1, 2]),
        lambda frame: frame.astype(dict.fromkeys(("when", "Liked", "fold", "id"), object)),
        lambda frame: frame.astype({"id": "double[pyarrow]", "Writer": "string[pyarrow]"}),
        lambda frame: pd.concat([frame, frame[["Stars", 1984]]], axis=1).set_axis([0] * 4),
    ],
)
def test_a_frame_is_read_as_its_csv_file_is(small, change):
    untidy().to_csv(small / "saved.csv", index=False)
    saved, corpus = Corpus(small / "saved.csv"), Corpus(change(untidy()), folder=small)
    assert [(r.id, r.rating) for r in corpus][:2] == [("10", 5), ("7", 3.7)]
    assert described(corpus) == described(saved)
    for column in ("when", "net sales", "fold"):
        np.testing.assert_equal(*(quantities_in(c.records, column) for c in (corpus, saved)))


@pytest.mark.parametrize("number", [1.234, -12.125, 1e-7, 1 / 3, 1e22, 2.0**60])
def test_a_frames_numbers_keep_their_values_beside_decimal_commas(small, number):
    numbers = [number, 5.248, 901.0]
    frame = pd.DataFrame([PATHS[:3], numbers, ["1,5", "2,5", "3"]]).T
    assert list(Corpus(frame, {"path": 0}, folder=small).to_frame()["1"]) == numbers


@pytest.mark.parametrize(
    ("frame", "error", "cause"),
    [
        (pd.DataFrame({"book": PATHS}), CorpusError, 'columns={"path": HEADER}'),
        (pd.DataFrame({"path": [PATHS[0], "no.txt"]}, [4, 9]), CorpusError, "row 9: there is no"),
        (pd.DataFrame({"path": PATHS[:1] * 2}, [0, 0]), CorpusError, r"iloc\[1]: .* has the id"),
        (pd.DataFrame([[PATHS[0], 1, 2]], columns=["path", "n", "n"]), CorpusError, "2 columns"),
        (pd.DataFrame({"text": ["Rain.", None], "n": 1}), CorpusError, "row 1: it has no text"),
        (pd.DataFrame({"text": PATHS}), CorpusError, "Call the column 'path'"),
        (pd.DataFrame({"path": []}), UsageError, "no books in the DataFrame"),
        (pd.DataFrame(), UsageError, "no books in the DataFrame"),
        (pd.Series(PATHS), UsageError, "not a pandas.Series"),
        (".", UsageError, "folder= is for a DataFrame"),
    ],
)
def test_a_faulty_frame_is_refused_with_the_cause(small, frame, error, cause):
    with pytest.raises(error, match=cause):
        Corpus(frame, folder=small)


def test_to_frame_has_the_other_columns_as_booklens_reads_them(small, caplog):
    (small / "books.csv").write_text(
        "File;Writer;Year;net_sales;ISBN;in print;doubt;period;Cover;Success\n"
        f"{PATHS[0]};Eliot;1872;1.200,50 €;0141439513;TRUE;$5;late;books/book-001.png;yes\n"
        f"{PATHS[1]};Eliot;1860;N/A;1853262374;FALSE;€6;-;;no\n",
        encoding="utf-8-sig",
    )
    frame = Corpus(small).to_frame()
    assert list(frame)[:7] == ["path", "title", "author", "genre", "rating", "label", "is_test"]
    expected = {
        "Year": [1872, 1860],
        "net_sales": [1200.5, None],
        "ISBN": ["0141439513", "1853262374"],
        "in print": [True, False],
        "doubt": ["$5", "€6"],
        "period": ["late", None],
        "Success": [1, 0],
        "cover": [str(small / "books/book-001.png")] * 2,
    }
    pd.testing.assert_frame_equal(frame.iloc[:, 7:], pd.DataFrame(expected, frame.index))
    assert "'doubt' is ambiguous" in caplog.text


@pytest.mark.parametrize("splits", [None, ["train", "", "", ""], ["val", "test", "", "train"]])
def test_to_frame_reads_back_with_the_same_test_books(small, monkeypatch, caplog, splits):
    def renamed(row):
        number = int(row["title"][5:])
        split = {"Set": splits[number % 4]} if splits else {}
        return {
            "id": f"00{number}",
            "Where": row.pop("path"),
            "year": 1900 + number,
            **row,
            **split,
        }

    edit_manifest(small, renamed)
    (small / "booklens.toml").write_text('[columns]\npath = "Where"')
    monkeypatch.chdir(small.parent)
    corpus = Corpus("small")
    frame = corpus.to_frame()
    assert 0 < frame.is_test.sum() < len(frame)
    for folder in (None, "small", small):
        assert described(Corpus(frame, folder=folder)) == described(corpus)
    for part in (frame.query("year > 1904").assign(new=1), frame[~frame.is_test]):
        assert described(Corpus(part)) == described(corpus.only(part.index))
    if not splits:
        pd.testing.assert_frame_equal(Corpus(frame).to_frame(), frame)
    assert "overrules" not in caplog.text


def test_a_new_split_overrules_is_test_and_says_so(small, caplog):
    frame = pd.DataFrame({"path": PATHS, "is_test": [True, False, False, False]})
    corpus = Corpus(frame.assign(split=[None, None, "test", None]), folder=small)
    assert [record.is_test for record in corpus] == [False, False, True, False]
    assert "split overrules is_test for book-000, book-002" in caplog.text
    assert not any(record.split for record in Corpus(frame, {"split": ""}, folder=small))


def test_a_frame_scores_as_its_folder_does(extracted):
    corpus = Corpus(Corpus(extracted).to_frame(), folder=extracted)
    ours, theirs = (booklens.fuse(each, plugins="unigram").result for each in (corpus, extracted))
    assert ours.scores == theirs.scores
    assert booklens.check(corpus).store["unigram"]["current"] == 120


def test_texts_give_what_their_files_do(small):
    texts = [(small / path).read_text() for path in PATHS]
    frame = pd.DataFrame({"text": texts, "filename": "gone.txt"}, [3, 5, 6, 8])
    corpus = Corpus(frame, folder=small)
    assert [record.id for record in corpus] == ["3", "5", "6", "8"]
    assert described(Corpus(corpus.to_frame())) == described(corpus)
    booklens.extract(corpus, "unigram", isolate=False)
    (table,) = booklens.export(corpus, out=small / "texts.csv")
    expected = booklens.features([small / path for path in PATHS], "unigram")
    np.testing.assert_array_equal(pd.read_csv(table, index_col="id"), expected)
    frame.loc[5, "text"] += "The end."
    done = booklens.extract(Corpus(frame, folder=small), "unigram", isolate=False)
    assert done.modalities["unigram"].extracted == 1


def test_pruning_and_frames_cost_no_book_its_values(small):
    store = booklens.extract(small, "unigram", isolate=False).store
    shutil.copy(small / "books/book-000.txt", small / "extra.txt")
    with (small / "extra.txt").open("a") as file:
        file.write("The end.")
    part = Corpus(pd.DataFrame({"path": [*PATHS, "extra.txt"]}), folder=small)
    booklens.extract(part, "unigram", isolate=False)
    before = store_contents(store.folder)
    assert len(before) == 13
    done = booklens.extract(part, "unigram", isolate=False, prune=True, force=True)
    assert done.pruned == done.orphans == []
    booklens.extract(small, "unigram", isolate=False, prune=True)
    assert store_contents(store.folder) == before
