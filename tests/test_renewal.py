"""A store from before a change to cleaning stays usable, and `extract` redoes only what changed."""

import errno
import shutil
from pathlib import Path

import h5py
import pytest

import booklens
from booklens.corpus.survey import Survey
from booklens.errors import StoreError
from booklens.store.store import Store
from booklens_builtin.prose import Prose
from helpers import edit_manifest, store_contents

RELEASE = Path(__file__).parent / "formats" / "1" / "15c791a"
NOTE = "earlier version"


@pytest.fixture
def old(tmp_path):
    """A corpus whose default store the pinned release wrote."""
    folder = shutil.copytree(RELEASE, tmp_path / "corpus", ignore=shutil.ignore_patterns("models"))
    (folder / "store").rename(folder / "booklens-store")
    return folder


def extracted(folder, plugins="unigram,prose", **more):
    done = booklens.extract(folder, plugins, isolate=False, **more)
    assert not done.failures
    return {name: (tally.extracted, tally.up_to_date) for name, tally in done.modalities.items()}


def notes_on_export(folder, caplog, plugins="unigram,prose"):
    caplog.clear()
    booklens.export(folder, plugins, out=folder / "table.csv")
    return [message for message in caplog.messages if NOTE in message]


def as_if_earlier(folder, changed=()):
    """Take the stamps off. The `changed` books were cleaned to another text then."""
    for path in folder.glob("booklens-store/*.h5"):
        with h5py.File(path, "r+") as file:
            for holder in (file, *file.values()):
                holder.attrs.pop("text_version", None)
                if path.stem in changed and holder.attrs.get("text"):
                    holder.attrs["text"] += "0"


def counting(reads):
    seen = []

    class Counting(booklens.Modality):
        name = "counting"

        def extract(self, book):
            seen.append(book)
            return booklens.Vector({"one": 1})

    Counting.reads = reads
    booklens.register(Counting())
    return seen


def test_it_is_used_with_one_note_until_it_is_extracted(old, caplog):
    (note,) = notes_on_export(old, caplog)
    assert "--plugins prose,unigram" in note
    assert booklens.evaluate(old, plugins="unigram,prose")
    assert extracted(old) == {"unigram": (0, 30), "prose": (0, 30)}
    assert not notes_on_export(old, caplog)
    assert notes_on_export(old, caplog, "char5,unigram")


def test_only_a_book_whose_text_changed_is_redone(old):
    as_if_earlier(old, changed=["tale-03"])
    assert extracted(old) == {"unigram": (1, 29), "prose": (1, 29)}


def test_a_store_of_mixed_readings_is_used(old, caplog):
    corpus = booklens.Corpus(old)
    assert extracted(corpus.only(["tale-00", "tale-01"]), "unigram") == {"unigram": (0, 2)}
    assert len(notes_on_export(old, caplog)) == 1


def test_a_renewed_store_is_not_read_again(old, monkeypatch):
    extracted(old)
    monkeypatch.delattr(Survey, "of")
    monkeypatch.delattr(Prose, "extract")
    monkeypatch.delattr(Store, "write")
    assert extracted(old) == {"unigram": (0, 30), "prose": (0, 30)}


def test_a_read_only_store_whose_values_hold_is_no_error(old, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Store, "write", refuse)
    assert extracted(old) == {"unigram": (0, 30), "prose": (0, 30)}
    as_if_earlier(old, changed=["tale-03"])
    with pytest.raises((PermissionError, booklens.BooklensError), match="Permission denied"):
        extracted(old)


def test_a_renamed_book_is_renewed_too(old):
    as_if_earlier(old, changed=["tale-03"])
    manifest = (old / "books.csv").read_text()
    (old / "books.csv").write_text(manifest.replace("\ntale-03,", "\nnew,"))
    assert extracted(old, "unigram") == {"unigram": (1, 29)}


def test_a_book_that_the_earlier_version_could_not_read_holds_nothing_up(old, caplog):
    (old / "booklens-store" / "tale-03.h5").unlink()
    with pytest.raises(StoreError, match="missing for 1 book"):
        notes_on_export(old, caplog)
    (old / "books" / "tale-03.txt").rename(old / "books" / "tale-03.md")
    manifest = (old / "books.csv").read_text()
    (old / "books.csv").write_text(manifest.replace("tale-03.txt", "tale-03.md"))
    assert sum("without tale-03" in note for note in notes_on_export(old, caplog)) == 1


@pytest.mark.parametrize("max_sentences", [None, 5])
def test_a_kept_value_is_not_computed(small, max_sentences):
    seen = counting(("text",))
    extracted(small, "counting", max_sentences=max_sentences)
    before = store_contents(small / "booklens-store")
    as_if_earlier(small, changed=["book-002"])
    seen.clear()
    assert extracted(small, "counting", max_sentences=max_sentences) == {"counting": (1, 11)}
    assert len(seen) == 1
    assert store_contents(small / "booklens-store") == before


def test_a_name_that_comes_from_the_file_is_read_again(small):
    (small / "weir.html").write_text("<title>The Weir</title><body><p>It rained.</p></body>")
    own = {"path": "weir.html", "title": ""}
    edit_manifest(small, lambda row: row | own if row["title"] == "Book 0" else row)
    seen = counting(("title",))
    extracted(small, "counting")
    as_if_earlier(small)
    seen.clear()
    extracted(small, "counting")
    assert [each.title for each in seen] == ["The Weir"]


def test_a_revision_redoes_values_and_keeps_models(old, monkeypatch, caplog):
    extracted(old)
    model = booklens.fuse(old, plugins="prose").path
    as_it_was = Prose.extract

    def mended(self, book):
        return booklens.Vector(as_it_was(self, book).to_dict() | {"reading ease": 1})

    monkeypatch.setattr(Prose, "revision", Prose.revision + 1)
    monkeypatch.setattr(Prose, "extract", mended)
    assert notes_on_export(old, caplog)
    assert extracted(old) == {"unigram": (0, 30), "prose": (30, 0)}
    assert booklens.load_model(model)
