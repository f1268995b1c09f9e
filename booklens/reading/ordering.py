"""The order in which a reader would put chapters, from their files' names."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile

from booklens.text.numbering import CHAPTER, LAST, numbered


class _Kind(IntEnum):
    """In their order at one place in a name: "1 Storm" comes before "1.5 Calm"."""

    FRONT = 0
    WORD = 1
    NUMBER = 2
    BACK = 3


Token = tuple[_Kind, int, str]

_FRONT = (
    "cover, title, titlepage, frontmatter, front, copyright, dedication, epigraph, contents, toc, "
    "foreword, preface, introduction, intro, prelude, prologue, prolog"
).split(", ")
_BACK = (
    "finale, conclusion, epilogue, epilog, coda, postscript, afterword, backmatter, appendix, "
    "appendices, glossary, notes, endnotes, bibliography, acknowledgements, acknowledgments, "
    "about, colophon, licence, license"
).split(", ")
_MATTER: dict[str, Token] = {
    word: (kind, at, "")
    for kind, words in ((_Kind.FRONT, _FRONT), (_Kind.BACK, _BACK))
    for at, word in enumerate(words)
}
_FILLERS = ("the", "a", "an", "table", "of", "page", "matter", "author", "authors", "s")
_RUN_ON = re.compile(r"(?<=[a-z])(?=[A-Z])|(?i:(?<=chapter)(?=[a-z]{3}))")
_SEPARATOR = " -_"
_PIECE = re.compile(r"\d+|[^\W\d_]+|[\W_]+")
_LONGEST_NUMBER = 5  # words


def natural_order(names: Sequence[str]) -> list[int]:
    """Their indices: a prologue, the numbered ones (2 before 10), the others, an epilogue."""
    keys = _keys(names)
    return sorted(range(len(names)), key=lambda at: (_rank(keys[at]), keys[at], names[at]))


def unplaced(names: Sequence[str]) -> list[int]:
    """The indices of those that only the alphabet orders."""
    keys = _keys(names) if len(names) > 1 else []
    return [at for at, key in enumerate(keys) if _rank(key) == 2]


def title_of(name: str) -> str:
    """A file's stem as a title. "09 Acknowledgements" loses the number that only sorts it."""
    title = " ".join(unicodedata.normalize("NFC", name).replace("_", " ").split())
    rest = title.lstrip("0123456789.-) ")
    return rest if _matter_at(_words(rest), 0) else title or name


def is_numbered_chapter(name: str) -> bool:
    words = _words(name)
    return CHAPTER in map(_label, words) and _rank(_tokens(words, set())) == 1


@lru_cache(maxsize=1_000)
def _label(word: str) -> str | None:
    """CHAPTER for "chapter" or "ch", another rank for "part" or "act", None for other words."""
    heading = numbered(f"{word} 1")
    return (
        heading.rank if heading and heading.has_keyword and heading.label == f"{word} 1" else None
    )


def _may_number(word: str) -> bool:
    return word.isdecimal() or _label(word) is not None


def _words(name: str) -> list[str]:
    """With "" at a break that no number spans, as in "Twenty - One Day"."""
    pieces = _PIECE.findall(_RUN_ON.sub(" ", unicodedata.normalize("NFKC", name)).casefold())
    kept = (piece for piece in pieces if piece not in tuple(_SEPARATOR))
    return [piece if piece.isalnum() else "" for piece in kept]


def _keys(names: Sequence[str]) -> list[list[Token]]:
    worded = _from_labels([_words(name) for name in names])
    # The book's title may stand before each.
    columns = zip(*(words[:-1] for words in worded), strict=False)
    shared = takewhile(lambda words: len(set(words)) == 1 and not _may_number(words[0]), columns)
    start = len(list(shared)) if len(worded) > 1 else 0
    worded = [words[start:] for words in worded]
    # Where there is a "b", "c" and "d" are letters, and not 100 and 500.
    lettered = {tuple(words[: words.index("b")]) for words in worded if "b" in words}
    return [_tokens(words, lettered) for words in worded]


def _from_labels(worded: list[list[str]]) -> list[list[str]]:
    """ "Arrival - Chapter 2" goes by its number, unless two would then have the same."""
    cut, numbers = [], []
    for words in worded:
        start = next((at for at in range(len(words)) if _opens_number(words, at)), 0)
        is_titled = start and not words[start].isdecimal() and not _matter_at(words, 0)
        cut.append(words[start:] if is_titled else words)
        if is_titled:
            numbers.append(tuple(t for t in _tokens(cut[-1], set()) if t[0] == _Kind.NUMBER))
    return cut if len(set(numbers)) == len(numbers) else worded


def _opens_number(words: Sequence[str], at: int) -> bool:
    """Whether digits stand here, or a label with its number."""
    if _label(words[at]) is None:
        return words[at].isdecimal()
    return "".join(words[at + 1 : at + 2]).isdecimal() or bool(_spelled_number(words, at + 1))


def _tokens(words: Sequence[str], lettered: set[tuple[str, ...]]) -> list[Token]:
    tokens: list[Token] = []
    at = 0
    while at < len(words):
        word, length = words[at], 1
        is_letter = len(word) == 1 and tuple(words[:at]) in lettered
        if word.isdecimal():
            tokens.append((_Kind.NUMBER, int(word), ""))
        elif word not in _FILLERS and (matter := _matter_at(words, at)):
            tokens.append(matter)
        elif word and not is_letter and (spelled := _spelled_number(words, at)):
            number, length = spelled
            tokens.append((_Kind.NUMBER, number, ""))
        elif word not in ("", "the") and _label(word) != CHAPTER:
            tokens.append((_Kind.WORD, 0, word))
        at += length
    return tokens


def _matter_at(words: Sequence[str], at: int) -> Token | None:
    """ "The Prologue" and "Epilogue - Home" are such; "Notes from Abroad" is a title."""
    word, following, *_ = [*(each for each in words[at : at + 6] if each not in _FILLERS), "", ""]
    goes_on = following.isalpha() and len(following) > 1
    return None if goes_on and not word.endswith(("logue", "appendix")) else _MATTER.get(word)


def _spelled_number(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """A number in words or Roman numerals, and how many words it takes.

    It counts at either end of a name or beside a label, and not amid a title.
    """
    before = [word for word in words[:at] if word and word != "the"]
    for end in range(min(len(words), at + _LONGEST_NUMBER), at, -1):
        found = numbered(phrase := " ".join(["chapter", *words[at:end]]))
        if found and found.label == phrase and found.number != LAST:
            beside = [*before[-1:], *words[end : end + 1]]
            is_labelled = any(_label(word) is not None for word in beside)
            is_at_an_end = not (any(words[:at]) and any(words[end:]))
            return (found.number, end - at) if is_labelled or is_at_an_end else None
    return None


def _rank(tokens: Sequence[Token]) -> int:
    telling = next((token[0] for token in tokens if token[0] != _Kind.WORD), _Kind.WORD)
    return (_Kind.FRONT, _Kind.NUMBER, _Kind.WORD, _Kind.BACK).index(telling)
