import numpy as np
import pandas as pd
import pytest
import scipy
from sklearn.feature_extraction.text import CountVectorizer

import booklens
from booklens.errors import UsageError
from helpers import edit_manifest


def test_counts_equal_scikit_learns_in_every_format(small, tmp_path):
    booklens.extract(small, "char3", isolate=False)
    texts = [record.source.open().running_text for record in booklens.Corpus(small)]
    counter = CountVectorizer(analyzer="char", ngram_range=(3, 3))
    counts = counter.fit_transform(texts).toarray()
    expected = pd.DataFrame(counts, columns="char3:" + counter.get_feature_names_out())
    for suffix in ("csv", "parquet", "npz", "mtx"):
        booklens.export(small, out=tmp_path / f"out.{suffix}", top=5000)
    arrays, mtx = np.load(tmp_path / "out.npz"), scipy.io.mmread(tmp_path / "out.mtx").toarray()
    ids, names = (pd.read_csv(tmp_path / f"out.{each}.csv").iloc[:, 0] for each in ("ids", "names"))
    for table in (
        pd.read_csv(tmp_path / "out.csv", index_col="id"),
        pd.read_parquet(tmp_path / "out.parquet").set_index("id"),
        pd.DataFrame(
            scipy.sparse.load_npz(tmp_path / "out.npz").toarray(), arrays["ids"], arrays["names"]
        ),
        pd.DataFrame(mtx, ids, names),
    ):
        assert list(table.index) == [f"book-{number:03}" for number in range(12)]
        assert table.shape == expected.shape
        np.testing.assert_array_equal(table[expected.columns], expected)


def test_a_table_is_the_frame_and_its_ids_stay_text(extracted, cli):
    edit_manifest(
        extracted, lambda row: {**row, "id": "=" + row["title"]} if "-00" in row["path"] else None
    )
    booklens.extract(extracted, "density,unigram", isolate=False)
    run = cli("export", "--out", "table.csv", "--top", 5, cwd=extracted)
    assert "unigram: 5 features, without" in run.stderr
    table = pd.read_csv(extracted / "table.csv", index_col="id")
    assert table.index[0] == "'=Book 0"
    frame = booklens.features(extracted, "density,unigram", top=5)
    assert list(table.columns) == list(frame.columns)
    np.testing.assert_allclose(table, frame)


def test_metadata_goes_beside_the_features_in_every_format(small, cli):
    def more(row):
        number = int(row["title"][5:])
        return row | {"Net_Loss": f"-1,{number:03}.5" if number else "", "format": f"={number}"}

    edit_manifest(small, more)
    booklens.extract(small, "density", isolate=False)
    for suffix in ("csv", "parquet", "npz", "mtx"):
        cli("export", "--out", f"out.{suffix}", "--metadata", "net_loss, format,label", cwd=small)
    arrays, names = np.load(small / "out.npz"), ["Net_Loss", "format", "label"]
    for table, guard in (
        (pd.read_csv(small / "out.csv"), "'"),
        (pd.read_csv(small / "out.ids.csv"), "'"),
        (pd.read_parquet(small / "out.parquet"), ""),
        (pd.DataFrame({"id": arrays["ids"]} | {n: arrays[f"metadata_{n}"] for n in names}), ""),
    ):
        assert list(table)[:4] == ["id", *names]
        np.testing.assert_array_equal(table.Net_Loss, [np.nan, *(-1000.5 - np.arange(1, 12))])
        assert list(table["format"]) == [f"{guard}={number}" for number in range(12)]
        assert list(table.label) == [record.label for record in booklens.Corpus(small)]
    assert scipy.sparse.load_npz(small / "out.npz").shape == (12, 12)

    frame = booklens.Corpus(small).to_frame()
    booklens.export(small, out=small / "out.parquet", metadata="all")
    pd.testing.assert_frame_equal(
        pd.read_parquet(small / "out.parquet").set_index("id"),
        frame.join(booklens.features(frame, "density")),
    )
    with pytest.raises(UsageError, match="Did you mean 'format'"):
        booklens.export(small, out=small / "out.csv", metadata=["formats"])


def test_an_export_spares_other_tables(extracted):
    (extracted / "mine.csv").write_text("id,path\n")
    for name in ("books.csv", "mine.csv", "table.xls"):
        with pytest.raises(UsageError):
            booklens.export(extracted, out=extracted / name)
    for _ in range(2):
        booklens.export(extracted, "rnn", out=extracted / "table.csv")
    assert pd.read_csv(extracted / "table.csv").shape == (120, 13)
