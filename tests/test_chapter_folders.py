import json
import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import booklens
from booklens import ReadError, read_book
from booklens.errors import UsageError
from booklens.reading import chapter_folder
from booklens.reading.ordering import natural_order, title_of
from booklens.reading.source import source_of
from documents import write_book
from helpers import story

ORDERS = [
    "1, 2, 10, 100",
    "Chapter 1, chapter_02, Ch3, 4, Chapter 10",
    "Chapter One, Chapter Two, Chapter Nine, Chapter Twenty, Chapter Twenty-One, Chapter Thirty",
    "ChapterOne, ChapterTwo, ChapterFour, ChapterTwentyOne",
    "chapterone, chaptertwo, chapterfour",
    "Twenty - One Day, Twenty One - Home",
    "First, Second, Third, Fourth",
    "The First Book, The Second Book, The Fourth Book",
    "I, II, IV, V, IX, X, XL, C",
    "I. Storm, IV. Calm, IX. Ashore",
    "part-i, part-iv, part-v, part-ix",
    "Title Page, Dedication, Preface, Prologue, 1, 2, Epilogue, Acknowledgements, About the Author",
    "The Prologue, Chapter 1, Interlude, Epilogue - Home",
    "Ferry - Prologue, Ferry - Chapter 2, Ferry - Chapter 10, Ferry - Epilogue",
    "Ferry Two Storm, Ferry Four Calm",
    "00 Title, 01 Chapter 1, 02 Prologue to the War, 03 Chapter 2, 04 Epilogue",
    "Part 1 Prologue, Part 1 Chapter 2, Part 1 Epilogue, Part 2 Chapter 1",
    "1 Storm, 1.5 Calm, 2 Ashore",
    "3a, 3b, 3c, 3d, 4",
    "Storm - Chapter 1, The Night Chapter 2, Ashore - Chapter 3",
    "Prologue, Ashore, Notes from Abroad, Storm, Epilogue",
    "Chapter 1, Chapter 2, Appendix A, Appendix B, Appendix C",
]


@pytest.mark.parametrize("order", ORDERS)
def test_names_are_put_as_a_reader_would_put_them(order):
    names = order.split(", ")
    for mixed in (names[::-1], sorted(names)):
        assert [mixed[at] for at in natural_order(mixed)] == names


PIECES = ["chapter", "Part", "one", "twenty", "iv", "b", "7", "٣", "²", "prologue", "the", *" -_.é"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1).map("".join), unique=True))
def test_any_names_have_one_order(names):
    others = names[::-1]
    assert [names[at] for at in natural_order(names)] == [others[i] for i in natural_order(others)]
    assert all(map(title_of, names))


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture
def novel(tmp_path):
    names = ["Prologue", "Chapter 2", "Chapter 10", "Epilogue"]
    return lay_out(tmp_path / "Vol. 1", {f"{n}.txt": story(500, at) for at, n in enumerate(names)})


def titles(folder):
    return [chapter.title for chapter in read_book(folder).chapters]


def test_files_without_headings_are_titled_by_their_names(novel):
    lay_out(novel, {"11_Acknowledgements.txt": "My thanks go to all who read this book."})
    (novel / "Epilogue.txt").rename(novel / "10b Epilogue.txt")
    book = read_book(novel)
    assert book.text == "\n\n".join(story(500, at) for at in range(4))
    assert titles(novel)[:3] == ["Prologue", "Chapter 2", "Chapter 10"]
    assert [(part.name, part.word_count) for part in book.back_matter] == [("Acknowledgements", 9)]


def test_mixed_formats_give_the_book_of_one_file(tmp_path):
    chapters = [[f"The {n} Tide", *story(300, at).split("\n\n")] for at, n in enumerate("ABCDE")]
    (folder := tmp_path / "novel").mkdir()
    for number, suffix in enumerate([".docx", ".html", ".epub"]):
        write_book(folder / f"{number + 8}{suffix}", [chapters[number]])
    wrapped = (line.replace(" the ", "\nthe ") for line in chapters[4][1:])
    typed = {"11.txt": "\n".join(chapters[3]), "12.txt": "\n\n".join([chapters[4][0], *wrapped])}
    book, whole = read_book(lay_out(folder, typed)), write_book(tmp_path / "whole.md", chapters)
    assert book.chapters == read_book(whole).chapters
    assert (book.title, book.author) == ("The Ferry", "Anon")


def test_a_title_above_the_first_heading_is_not_the_chapters(tmp_path):
    files = {f"{n}.md": f"## Chapter {n}\n\n{story(300, n)}" for n in (1, 2, 3)}
    files["1.md"] = f"# The Ferry\n\nby Ann Onymous\n\n{files['1.md']}"
    files["3.md"] = f"Draft\n\n{files['3.md']}"
    assert titles(lay_out(tmp_path, files)) == ["Chapter 1", "Chapter 2", "Chapter 3"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "Prologue, Part Two/Chapter 1, Part Two/Chapter 2, Part Four/Chapter 1, Epilogue",
            "Prologue, Chapter 1, Chapter 2, Chapter 1, Epilogue",
        ),
        (
            "Chapter 2/Scene 1, Chapter 2/Scene 2, Chapter 10/Scene 1, Chapter 10/Scene 2",
            "Chapter 2, Chapter 10",
        ),
        ("1-storm/index, 2-calm/index, 3-home/index", "1-storm, 2-calm, 3-home"),
    ],
)
def test_subfolders_are_parts_or_chapters(tmp_path, names, expected):
    files = {f"{name}.md": story(300, at) for at, name in enumerate(names.split(", "))}
    book = read_book(lay_out(tmp_path, files))
    assert book.scenes == list(files.values())
    assert titles(tmp_path) == expected.split(", ")


def test_litter_is_no_chapter_and_the_cover_is_found(novel, caplog):
    text, digests = read_book(novel).text, source_of(novel).digests
    litter = ".DS_Store, ._1.txt, ~$apter 2.docx, .~lock.1.odt#, Read Me.txt, Thumbs.db, 2.txt~"
    lay_out(novel, dict.fromkeys([*litter.split(", "), ".git/1.txt", "words.csv"], "No story."))
    lay_out(novel, {"metadata.xml": "<metadata>No story.</metadata>"})
    Image.new("RGB", (3, 3)).save(novel / "map.png")
    assert (read_book(novel).text, source_of(novel).digests) == (text, digests)
    Image.new("RGB", (4, 4)).save(novel / "back-cover.png")
    Image.new("RGB", (5, 5)).save(novel / "Ferry front cover.png")
    assert read_book(novel).cover.size == (5, 5)
    assert not caplog.text


def test_other_copies_are_left_out_and_listed(novel, caplog):
    text = read_book(novel).text
    copies = {"Chapter 2.html": "<p>Four more words here.", "old/Chapter 2.txt": "Two words."}
    book = read_book(lay_out(novel, copies | {"Chapter 10.doc": "?"}))
    assert book.text == text
    assert sorted(part.word_count for part in book.left_out) == [2, 4]
    assert all(name in caplog.text for name in [*copies, "Chapter 10.doc"])


def test_what_is_in_doubt_is_read_and_named(novel, caplog):
    files = {"Outline.txt": story(80, 8), "Chapter 2 copy.txt": story(80, 9), "Chapter 3.txt": ""}
    text = read_book(lay_out(novel, files)).text
    assert all(content in text and name in caplog.text for name, content in files.items())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Chapter 3.doc", "Save it as .docx"),
        ("Chapter 3.pages/index.xml", "Export"),
        (".Chapter 3.docx.icloud", "Download"),
        ("Chapter 3", "no suffix"),
        ("Chapter 3.docx", "Save it again"),
    ],
)
def test_an_unreadable_chapter_fails_the_book(novel, cli, name, cause):
    said = cli("text", lay_out(novel, {name: "Rubbish."}), status=1).stderr
    assert "Chapter 3" in said
    assert cause in said


def test_the_digest_follows_content_and_order_but_not_place(novel, tmp_path):
    seen = [source_of(novel).digests]
    assert source_of(shutil.copytree(novel, tmp_path / "moved")).digests == seen[0]
    (novel / "Chapter 2.txt").rename(novel / "Chapter 12.txt")
    seen.append(source_of(novel).digests)
    seen.append(source_of(lay_out(novel, {"Epilogue.txt": "Another end."})).digests)
    seen.append(source_of(lay_out(novel, {"Chapter 13.doc": "?"})).digests)
    assert len({each["text"] for each in seen}) == 4


def test_the_limits_hold_for_the_sum(novel, monkeypatch):
    for name in ("3.txt", "4.txt"):
        with (novel / name).open("wb") as file:
            file.truncate(60_000_000)
    with pytest.raises(ReadError, match=r"Vol\. 1 is over the limit of 100 MB"):
        _ = read_book(novel).text
    monkeypatch.setattr(chapter_folder, "MOST_FILES", 5)
    with pytest.raises(ReadError, match="limit of 5 files"):
        _ = read_book(novel).text


def test_the_commands_take_a_folder(novel, cli, tmp_path):
    (whole := tmp_path / "whole.txt").write_text(cli("text", ".", cwd=novel).stdout, "utf-8")
    joined, single = json.loads(cli("predict", "--one-book", novel, whole, "--json").stdout)
    assert (joined["path"], joined["probability"]) == (str(novel), single["probability"])
    cli("report", ".", cwd=novel)
    assert (novel / "Vol. 1-report.html").exists()
    cli("report", novel, "--against", whole)
    assert "has the same text" in (tmp_path / "Vol. 1-report.html").read_text("utf-8")
    (novel / "Epilogue.txt").unlink()
    assert "--one-book" in cli("predict", novel).stderr


def test_a_report_never_replaces_a_chapter(novel):
    lay_out(novel, {"11.html": f"<p>{story(80)}"})
    with pytest.raises(UsageError, match="this command reads it"):
        booklens.report(novel, out=novel / "11.html", force=True)


def test_a_manifest_may_name_a_folder(novel, tmp_path):
    lay_out(tmp_path, {"other.txt": story(), "books.csv": "File\nVol. 1\\\nother.txt\n"})
    corpus = booklens.Corpus(tmp_path)
    assert [record.id for record in corpus] == ["Vol. 1", "other"]
    assert corpus.records[0].source.size == sum(path.stat().st_size for path in novel.iterdir())
    again = booklens.Corpus(pd.DataFrame({"path": [novel]}), folder=tmp_path)
    assert again.records[0].source == corpus.records[0].source
    booklens.extract(tmp_path, "unigram", isolate=False).check()
    lay_out(novel, {"Chapter 3.txt": story(80, 9)})
    tally = booklens.extract(tmp_path, "unigram", isolate=False).modalities["unigram"]
    assert (tally.extracted, tally.up_to_date) == (1, 1)
