from dataclasses import asdict
from pathlib import Path

from typer import Exit

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, say_table, working
from booklens.errors import counted, some
from booklens.inspection.left_out import left_out_lines


def check(
    corpus: shared.CorpusPath = Path(),
    store: shared.StorePath = None,
    columns: shared.ColumnHeaders = None,
    as_json: shared.AsJson = False,
) -> None:
    """Look a corpus and its store over, before any long job."""
    with working():
        found = booklens.check(booklens.Corpus(corpus, shared.pairs(columns)), store=store)
    if as_json:
        say_json({key: value for key, value in asdict(found).items() if key != "class_names"})
    else:
        _say_counts("genre", found.counts, *found.class_names[::-1])
        say(f"\n{counted(found.books, 'book')} in all.")
        say(f"Authors: {found.authors['named'] or 'none named'}")
        say(f"Without an author: {found.authors['books_without'] or 'none'}")
        for title, lines in {
            "Unreadable": [f"{book}: {why}" for book, why in found.unreadable.items()],
            "Files that are not read": list(found.skipped.values()),
            "Broken covers": [f"{book}: {why}" for book, why in found.broken_covers.items()],
            "Duplicate texts (one of each is used)": [" = ".join(ids) for ids in found.duplicates],
            "Overlapping texts (never trained on and scored together)": [
                f"{' and '.join(each['books'])}: about {each['share']:.0%} of the shorter"
                for each in found.overlaps
            ],
            "Not English": found.not_english,
            "Faults in the store": found.store_faults,
        }.items():
            say("\n  ".join([f"{title}: {len(lines) or 'none'}", *lines]))
        say("\n  ".join(left_out_lines(found.left_out, found.story_words)))
        if found.without_text:
            say(f"With a cover and no text: {len(found.without_text)} ({some(found.without_text)})")
        examples = f" ({some(found.without_cover)})" if found.without_cover else ""
        say(f"Without a cover: {len(found.without_cover) or 'none'}{examples}\n")
        if found.store:
            _say_counts("in the store", found.store)
            for name, limit in found.max_sentences.items():
                say(f"With --max-sentences, {name} read only {counted(limit, 'sentence')} a book.")
        else:
            say("The store is empty. 'booklens extract' fills it.")
        if found.orphans:
            say(f"Orphaned files in the store: {len(found.orphans)} ({some(found.orphans)})")
    if not found.is_sound:
        raise Exit(1)


def _say_counts(corner: str, rows: dict[str, dict[str, int]], *first_titles: str) -> None:
    titles = [*first_titles, *list(next(iter(rows.values())))[len(first_titles) :]]
    body = [[name or "none", *counts.values()] for name, counts in rows.items()]
    say_table([[corner, *titles], *body])
