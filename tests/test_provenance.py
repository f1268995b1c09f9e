import json
import re
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import booklens
from booklens.api.arguments import pool_of
from booklens.evaluation.citations import citations, works_in
from booklens.evaluation.provenance import provenance
from booklens.loading.experiment import every_book, load_experiment
from booklens.loading.names import methods_named

ROOT = Path(__file__).parents[1]


def experiment(corpus, plugins="unigram", method="genre-kernel", **asked):
    pool = pool_of(corpus, None)
    return load_experiment(pool, every_book, methods_named(method), plugins=plugins, **asked)


@pytest.fixture
def corpus(small):
    edit(small, lambda rows: rows.assign(label=[0, 1] * 6, year=range(12), author=[*"ABCDEF"] * 2))
    booklens.extract(small, "unigram", isolate=False)
    return small


def edit(folder, change):
    change(pd.read_csv(folder / "books.csv")).to_csv(folder / "books.csv", index=False)


def digest(folder, **asked):
    return provenance(experiment(folder, **asked), {})["corpus"]["digest"]


def test_it_has_the_versions_the_seed_and_every_option(corpus):
    options = {"unigram.min_books": 4, "svm-st.solver": "exact"}
    made = experiment(corpus, "unigram,@year", "svm-st", options=options, seed=7)
    record = provenance(made, {"folds": np.int64(3), "learning_curve": (10, 20)})
    assert json.loads(json.dumps(record, allow_nan=False)) == record
    assert (record["seed"], record["settings"]["folds"]) == (7, 3)
    assert record["versions"]["booklens"] == booklens.__version__
    assert record["versions"]["numpy"] == np.__version__
    method = record["methods"]["svm-st"]
    assert method["options"] == made.methods[0].options
    assert method["options"]["solver"] == "exact"
    assert method["encoders"]["unigram"]["options"] == booklens.TfIdf(min_books=4).options
    assert set(method["encoders"]) == {"unigram", "@year"}


def test_the_digest_ignores_the_folder_the_rows_order_and_unused_columns(corpus, tmp_path):
    before, moved = digest(corpus), shutil.copytree(corpus, tmp_path / "elsewhere")
    edit(moved, lambda rows: rows[::-1].assign(year=0, shelf="x"))
    assert digest(moved) == before


def test_the_digest_changes_with_all_that_is_used(corpus):
    seen = {digest(corpus, controls=["year"])}
    changes = {"label": 1, "rating": 1.5, "genre": "poetry", "author": "Z", "year": 99}
    for column, cell in changes.items():
        edit(corpus, lambda rows, at=column, cell=cell: rows.assign(**{at: [cell, *rows[at][1:]]}))
        seen.add(digest(corpus, controls=["year"]))
    with (corpus / "books/book-003.txt").open("a") as book:
        book.write("\nOne more sentence.\n")
    booklens.extract(corpus, "unigram", isolate=False)
    seen.add(digest(corpus, controls=["year"]))
    assert len(seen) == len(changes) + 2


def test_it_names_no_folder(corpus, tmp_path):
    @booklens.register
    class Listed(booklens.Modality):
        name = "listed"
        citation = "J. Doe (Journal, 2020), Lists. Roe and Poe (2021), More Lists."
        words = booklens.Option("", is_path=True)
        model = booklens.Option(r"C:\Users\ann\model.bin")

        def extract(self, book):
            return booklens.Vector([len(book.text)])

    (words := tmp_path / "words.txt").write_text("one")
    booklens.extract(corpus, "listed", options={"listed.words": words}, isolate=False)
    made = experiment(corpus, "listed")
    settings = {"store": tmp_path, "tables": [f"a+@{tmp_path}/t.csv", "~ann/b", "org/model"]}
    record = provenance(made, settings)
    assert record["modalities"]["listed"]["options"] == {"words": "words.txt", "model": "model.bin"}
    assert record["settings"]["tables"] == ["a+@t.csv", "b", "org/model"]
    assert tmp_path.parent.name not in json.dumps(record)
    words.write_text("two")
    assert provenance(made, settings) != record
    assert {"J. Doe (Journal, 2020), Lists.", "Roe and Poe (2021), More Lists."} < {
        *citations(made)
    }


def test_each_work_is_cited_once(corpus):
    works = citations(experiment(corpus, method="svm-st,svm-mt"))
    assert f"booklens {booklens.__version__}" in works[0]
    assert works.count(booklens.PAPER_2017) == 1
    assert list(works_in(f"{booklens.PAPER_2017} {booklens.PAPER_2018}")) == [
        booklens.PAPER_2017,
        booklens.PAPER_2018,
    ]


@pytest.mark.slow
def test_the_benchmark_is_known(goodreads, corpus):
    made = experiment(corpus, "@year")
    assert booklens.PAPER_2017 not in citations(made)
    made = replace(made, data=replace(made.data, records=goodreads.records[:12]))
    assert booklens.PAPER_2017 in citations(made)


def test_the_version_is_the_same_everywhere(cli):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.findall("(?m)^version: (.+)", (ROOT / "CITATION.cff").read_text("utf-8")) == [version]
    assert booklens.__version__ == version
    assert cli("--version").stdout == f"booklens {version}\n"
