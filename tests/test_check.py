import json
import shutil

import booklens
from booklens.text.language import is_not_english


def test_check_reports_every_kind_of_trouble(small, cli):
    store, books = booklens.extract(small, "unigram", isolate=False).store, small / "books"
    assert "Unreadable: none" in cli("check", small).stdout
    (books / "book-001.txt").write_bytes(b"\0\1\2" * 99)
    (books / "book-002.png").write_text("no picture")
    (books / "book-003.txt").write_text(
        "Il était une fois un roi qui n'avait pas de fils. " * 20, "utf-8"
    )
    shutil.copy(books / "book-005.txt", books / "book-006.txt")
    store.path("book-007").write_text("rubbish")
    store.path("book-008").unlink()

    found = json.loads(cli("check", small, "--json", status=1).stdout)
    assert (list(found["unreadable"]), list(found["broken_covers"])) == (["book-001"], ["book-002"])
    assert (found["not_english"], found["duplicates"]) == (["book-003"], [["book-005", "book-006"]])
    assert found["without_cover"] == ["book-000", "book-004", "book-008"]
    assert [each["liked"] + each["not liked"] for each in found["counts"].values()] == [4, 4, 4]
    assert found["store"] == {"unigram": {"current": 7, "out of date": 3, "missing": 2}}
    assert "book-007.h5 is damaged" in cli("check", small, status=1).stdout


def test_old_english_verse_is_english(goodreads):
    verse = [record for record in goodreads if record.id in ("20179", "25733", "20")]
    assert [is_not_english(record.source.open()) for record in verse] == [False] * 3
