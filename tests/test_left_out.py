"""Files and parts of books that are not read are named."""

import json

import pytest

import booklens
from booklens.errors import UsageError
from booklens.inspection.left_out import left_out_lines
from helpers import read_csv, story

UNREAD = {
    "a.doc": "Word",
    "b.pages": "Export To",
    "c.tex": "pandoc",
    "d.fountain": "screenplay",
    "e.mobi": "calibre",
    "f.WPD": "LibreOffice",
    "g.gdoc": "Download",
    "h.zip": "Unpack",
    "i.novel": "Save it as one of",
    "j.scriv": "Compile",
    "k": "Compile",
    "l.xml": "Word",
}
INSIDE = {"j.scriv": "j.scriv/Files/Data/1/content.rtf", "k": "k/k.scrivx"}
NO_BOOKS = (
    "cover.jpg, sales.xlsx, m.booklens, s/a.h5, Thumbs.db, .DS_Store, ~$a.doc, run.py, LICENSE"
)


@pytest.fixture
def submissions(tmp_path):
    files = {INSIDE.get(name, name): "Words." for name in [*UNREAD, *NO_BOOKS.split(", ")]}
    files |= {"k/Files/1.rtf": "Words.", "good.txt": story(), "other.txt": story(seed=1)}
    files["l.xml"] = '<?xml version="1.0"?><w:wordDocument xmlns:w="urn:w"/>'
    files["metadata.xml"] = "<books><book/></books>"
    for name, text in files.items():
        (path := tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return tmp_path / "in"


def test_every_submission_has_its_row(submissions, cli):
    booklens.report(submissions / "good.txt", out=submissions / "page.html")
    rows = json.loads(cli("predict", submissions, "--json", status=1).stdout)
    reasons = {row["path"]: row["reason"] for row in rows if row["probability"] is None}
    assert (len(rows), len(reasons)) == (len(UNREAD) + 2, len(UNREAD))
    assert all(advice in reasons[str(submissions / name)] for name, advice in UNREAD.items())
    table = cli("predict", submissions, "--out", submissions / "ranks.csv", status=1).stdout
    assert all(path in table for path in reasons)
    assert len(read_csv(submissions / "ranks.csv")) == len(rows)


@pytest.mark.parametrize("one_book", [False, True])
def test_a_scrivener_project_is_one_submission(submissions, one_book):
    (verdict,) = booklens.predict(submissions / "j.scriv", one_book=one_book)
    assert "Compile" in verdict.reason


def test_a_corpus_names_them_and_goes_on(submissions, cli):
    found = json.loads(cli("check", submissions, "--json").stdout)
    assert found["books"] == 2
    assert set(found["skipped"]) == {str(submissions / name) for name in UNREAD}
    assert "c.tex is LaTeX" in cli("check", submissions).stdout
    run = cli("extract", submissions, "--plugins", "unigram", "--no-workers")
    assert "c.tex is LaTeX" in run.stderr
    with pytest.raises(UsageError, match="Compile"):
        booklens.Corpus(submissions / "k")


def test_originals_beside_their_texts_break_no_corpus(tmp_path, caplog):
    for name in ("a.rtf", "a.txt", "b.odt"):
        (tmp_path / name).touch()
    assert [r.source.path.name for r in booklens.Corpus(tmp_path)] == ["a.txt", "b.odt"]
    assert "a.rtf" in caplog.text


def test_check_and_the_report_list_what_is_not_story(tmp_path, cli):
    thanks = "Acknowledgements\n\nI thank <b>my</b> editor, who read this book twice."
    (tmp_path / "a.txt").write_text(f"{story(chapters=3)}\n\n{thanks}", "utf-8")
    (tmp_path / "b.txt").write_text(story(seed=1), "utf-8")
    found = json.loads(cli("check", "--json").stdout)
    assert found["left_out"] == {"a": [{"name": "Acknowledgements", "place": "back", "words": 10}]}
    assert found["story_words"]["b"] == len(story(seed=1).split())
    assert "Acknowledgements (10)" in cli("check").stdout
    cli("report", "a.txt")
    section = (tmp_path / "a-report.html").read_text("utf-8").partition('id="left-out"')[2]
    assert "I thank &lt;b&gt;my" in section
    assert "<td>10</td>" in section


def test_of_many_books_those_that_lose_most_are_listed():
    parts = {str(n): [{"name": "Notes", "place": "back", "words": n}] * 40 for n in range(1000)}
    lines = left_out_lines(parts, dict.fromkeys(parts, 50_000))
    assert lines[1].startswith("999: ")
    assert len(lines) < 30
    assert max(map(len, lines)) < 200
