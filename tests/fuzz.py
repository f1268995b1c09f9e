"""Coverage-guided fuzzing of the readers, and the text and manifest code. Not part of the test run.

pip install atheris && python tests/fuzz.py -max_total_time=600
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

# numba cannot compile instrumented functions, so those modules are loaded first.
import booklens.text.layout
import booklens.text.paragraphs
import booklens.text.search
import booklens.text.sentences
import booklens.text.speech

with atheris.instrument_imports(include=["booklens"]):
    import booklens.corpus.columns
    import booklens.corpus.corpus
    import booklens.reading.formats
    import booklens.text.story

PIECES = [
    *(
        "\n",
        "\n\n",
        "\r\n",
        "  ",
        "--",
        " - ",
        "...",
        '"',
        "Mr. ",
        "Chapter 1",
        "[Illustration",
        "]",
    ),
    *(
        "*** START OF THE PROJECT GUTENBERG EBOOK A ***",
        "End of Project Gutenberg's",
        "Produced by A",
    ),
    *(
        "Transcriber's Note:",
        "*END*THE SMALL PRINT!",
        "spelling",
        "<p>",
        "</p>",
        "<pre>",
        "<h1>",
        "# ",
        "Chapter 2",
        "Contents",
        "Notes",
        "* * *",
        "\u201c",
        "{\\rtf1 ",
        "\\par ",
        "<TEI><text><body>",
    ),
    *(
        "path",
        "a.txt",
        "rating",
        "label",
        "id",
        "cover",
        "split",
        "Authors",
        "File name",
        "fold",
        "12.0",
        "5.248",
        "1/2/2020",
        "#REF!",
        ",",
        ";",
        "3,5",
        "\u2014",
        "\u0301",
    ),
]
FOLDER = Path(tempfile.mkdtemp())
(FOLDER / "a.txt").write_text("A book.")


def check_book(path):
    book = booklens.read_book(path)
    assert all(book.text[each.start : each.end] == each.text for each in book.speeches)
    assert all(part.text for part in book.left_out)
    for parts in (book.sentences, [chapter.text for chapter in book.chapters]):
        assert "".join("".join(parts).split()) == "".join(book.text.split())
    assert book.tokens.keys.tolist() == booklens.keys_of(book.tokens).tolist()


def check_manifest(path):
    records = booklens.Corpus(path).records
    for column in records[0].columns:
        booklens.corpus.columns.quantities_in(records, column)


def one_input(data):
    kind, raw = data[:1], data[1:]
    if kind >= b"\x20":  # low bytes stand for the phrases that the code looks for
        raw = b"".join(
            PIECES[byte].encode() if byte < len(PIECES) else bytes([byte]) for byte in raw
        )
    path = FOLDER / ("b.txt", "books.csv", "b.html", "b.md", "b.rtf", "b.xml")[sum(kind) % 6]
    path.write_bytes(raw)
    with suppress(booklens.BooklensError):
        check_manifest(path) if path.suffix == ".csv" else check_book(path)


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
