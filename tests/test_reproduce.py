import shutil
import time
from functools import partial

import pytest

import booklens
from booklens.errors import UsageError
from booklens.plugin.registry import registry
from helpers import edit_manifest, read_csv


def test_the_tables_are_whole_and_can_be_run():
    tables = {table.title: table.cells for table in registry().tables}
    assert [len(cells) for cells in tables.values()] == [29 * 3, 18 * 3, 1, 8 * 14]
    for cell in (cell for cells in tables.values() for cell in cells):
        registry().methods[cell.method].configured(cell.options)
        assert all(
            name in registry().modalities for each in cell.plugins for name in each.split("+")
        )
    best = max(tables["2018, Table 1"], key=lambda cell: cell.published)
    assert (best.published, best.column) == (pytest.approx(0.754), "genre-attention + genre")


@pytest.mark.slow
def test_it_extracts_what_it_lacks_and_resumes_after_a_kill(extracted, cli, cli_process):
    for picture in extracted.glob("books/*.png"):
        picture.unlink()
    command = ["reproduce", extracted, "--only", "table 1: readability"]
    answers = extracted / "booklens-store" / "experiments"
    process = cli_process.start(*command)
    while len(list(answers.glob("[!.]*.h5"))) < 3 and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.communicate()
    done = {path: path.stat().st_mtime_ns for path in answers.glob("[!.]*.h5")}
    assert 3 <= len(done) < 10

    printed = cli(*command).stdout
    assert done == {path: path.stat().st_mtime_ns for path in done}
    assert "/ 50.6 | " in printed
    assert "/ 67.6 † |" in printed
    assert printed.count("label, weighted F1: majority") == 1
    rows = read_csv(extracted / "booklens-store" / "reproduction.csv")
    assert [row["comparable"] for row in rows] == ["True"] * 2 + ["False"] * 12
    assert [row["column"] for row in rows if not row["ours"]] == ["bilinear", "bilinear + genre"]


@pytest.mark.slow
def test_a_cell_is_what_fuse_gives_and_follows_the_labels(extracted):
    for _ in range(2):
        single, _, regression = booklens.reproduce(extracted, only="Word bigram").answers
        assert (
            single.ours == booklens.fuse(extracted, "svm-st", "bigram").result.scores["weighted_f1"]
        )
        assert (
            regression.ours
            == booklens.fuse(extracted, "elastic-net", "bigram").result.scores["mse"]
        )
        edit_manifest(extracted, lambda row: {**row, "rating": float(row["rating"]) - 0.2})


@pytest.mark.slow
def test_no_results_are_written_over_a_users_own_files(extracted):
    shutil.copy(extracted / "books.csv", extracted / "sales.csv")
    for name in ("books.csv", "sales.csv"):
        path = extracted / name
        before = path.read_bytes()
        for call in (
            partial(booklens.fuse, predictions=path),
            partial(booklens.evaluate, predictions=path),
            partial(booklens.reproduce, only="Word bigram", out=path.with_suffix(".md")),
        ):
            with pytest.raises(UsageError, match=name):
                call(extracted)
        assert path.read_bytes() == before
    (extracted / "notes.md").write_text("# My notes")
    with pytest.raises(UsageError, match=r"notes\.md is there already"):
        booklens.reproduce(extracted, only="Word bigram", out=extracted / "notes.md")
    assert (extracted / "notes.md").read_text() == "# My notes"
    for _ in range(2):
        booklens.fuse(extracted, "svm-st", "bigram", predictions=extracted / "said.csv")
        booklens.reproduce(extracted, only="Word bigram", out=extracted / "ours.md")
