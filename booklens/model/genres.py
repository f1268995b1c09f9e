"""Finding a model's genre from the name that somebody typed."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from booklens.corpus.record import plain_name
from booklens.errors import unknown
from booklens.progress import notes

_SYNONYMS = (
    "science fiction, sci fi, scifi, sf, speculative fiction",
    "detective and mystery stories, mystery, mysteries, detective, crime, whodunit, whodunnit",
    "love stories, romance, romantic, love",
    "historical fiction, historical, historic",
    "short stories, short fiction, stories, story, shorts",
    "poetry, poem, verse",
    "drama, play, theatre, theater",
    "fiction, novel, general fiction, literary fiction, literary",
)


def _key(name: str) -> str:
    """The name without its punctuation and plurals."""
    words = re.findall(r"\w+", plain_name(name).replace("&", " and "))
    return " ".join(re.sub("ies$", "y", word).removesuffix("s") for word in words)


def _without_filler(key: str) -> str:
    return re.sub(" (fiction|novel|story|book)$", "", key)


def genre_named(name: str, known: Collection[str]) -> str | None:
    """The genre meant, allowing for case, plurals, other usual names and a slip of the finger."""
    if plain_name(name) in known:
        return plain_name(name)
    spellings = {_key(genre): genre for genre in known if genre}
    for synonyms in _SYNONYMS:
        keys = list(map(_key, synonyms.split(",")))
        if len(meant := {spellings[key] for key in keys if key in spellings}) == 1:
            spellings = dict.fromkeys(keys, meant.pop()) | spellings
    wanted = _key(name)
    for key in (wanted, _without_filler(wanted)):
        if key in spellings:
            return spellings[key]
    # A slip keeps the first letter: "nonfiction" is no slip for "fiction".
    near = get_close_matches(wanted, [key for key in spellings if key[:1] == wanted[:1]], 3, 0.84)
    near = near or [key for key in spellings if len(wanted) >= 4 and key.startswith(wanted)]
    meant = {spellings[key] for key in near}
    return meant.pop() if len(meant) == 1 else None


def known_genre(known: Collection[str], typed: str | None) -> str | None:
    """One of a model's genres, or None if it is to be inferred."""
    if list(known) == [""]:
        if typed:
            notes.warning("The model was trained without genres, so the genre changes nothing.")
        return ""
    if not (typed and typed.strip()):
        return None
    if (genre := genre_named(typed, known)) is not None:
        return genre
    hint = f"The model knows: {', '.join(filter(None, known))}. Without --genre it infers one."
    raise unknown("genre", typed, known, hint)
