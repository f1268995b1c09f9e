"""Books' files that no corpus has any more, after ids were renamed or books taken out."""

from contextlib import suppress

from booklens.corpus.corpus import Corpus
from booklens.errors import StoreError, counted, some
from booklens.extraction import members
from booklens.extraction.reuse import reuse
from booklens.progress import notes
from booklens.store.books import BookFile
from booklens.store.store import Store


def orphans(corpus: Corpus, store: Store) -> dict[str, bool]:
    """By file name, whether it is known to have been this corpus's and no other's."""
    if corpus.is_frame:  # any book that it lacks may only have been filtered out
        return {}
    present, absent = members.others_files(corpus, store)
    in_use = members.files_of(corpus, store) | present
    candidates = [file for file in store.files() if file.path.name not in in_use]
    if not candidates:
        return {}
    whole = _whole(corpus)
    in_use |= members.files_of(whole, store)
    earlier = members.recalled(corpus, store, "files")
    texts = {record.source.digests["text"] for record in corpus}
    found = {}
    for file in (file for file in candidates if file.path.name not in in_use):
        with suppress(StoreError, OSError):  # what cannot be read is left alone
            if not (held := file.inventory()).is_foreign:
                name = file.path.name
                was_ours = name in earlier or not texts.isdisjoint(held.made_from)
                found[name] = was_ours and name not in absent
    return found


def _whole(corpus: Corpus) -> Corpus:
    """The corpus as it is on disk, with any books that `Corpus.only` left out."""
    return Corpus(corpus.path, corpus.columns)


def _described(found: dict[str, bool]) -> list[str]:
    ours, unknown = ([name for name in found if found[name] is side] for side in (True, False))
    lines = [
        f"{counted(len(ours), 'orphaned file')} of books that were renamed or taken out "
        f"({some(ours)}). 'booklens extract --prune' removes them.",
        f"{counted(len(unknown), 'file')} ({some(unknown)}), orphaned unless another corpus has "
        "those books. If none does, 'booklens extract --prune --force' removes them.",
    ]
    return [f"The store has {line}" for line, n in zip(lines, (ours, unknown), strict=True) if n]


def reported(corpus: Corpus, store: Store) -> list[str]:
    """Warn of the orphans, and give their names."""
    found = orphans(corpus, store)
    for line in _described(found):
        notes.warning(line)
    return list(found)


def prune(corpus: Corpus, store: Store, force: bool) -> list[str]:
    """Remove orphans, after copying their values to renamed books. Gives their names."""
    if corpus.is_frame:
        notes.warning("Nothing is pruned: a DataFrame may list only some of the store's books.")
    to_remove = [name for name, was_ours in orphans(corpus, store).items() if was_ours or force]
    if to_remove:
        whole = _whole(corpus)
        held = {each.id: store.file(each.id).inventory(()) for each in whole}
        reuse(whole, store, held, [], discarded=set(store.files()))
    for name in to_remove:
        store.remove(BookFile(store.folder / name))
    members.enrol(corpus, store)
    return to_remove
