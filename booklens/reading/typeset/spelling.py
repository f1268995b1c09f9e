"""Making words whole again, by how the book spells them elsewhere."""

import re
from collections import Counter
from itertools import pairwise, starmap

_WORD = re.compile(r"\w+(?:-\w+)*")
_CONTRACTION = re.compile(r"(?<=\w)['\u2019]\w+")
_ENDING = re.compile(
    "(?:[ts]ion|ment|ness|less|ful|[ai]ble|[ae]nce|ture|(?:en)?ing|ous|ship|ward|ties)(?:s|es|ly)?"
)
_PREFIXES = {"over", "under", "out", "fore", "with", "some", "every", "any", "there", "where"}
_CLOSED_UP = re.compile(r"\S[\u2014/]|\w\u2013|\d-|--")
_BEFORE_ARTICLE = re.compile(r"\w+ (?:the|an?|his|her|their|my|our) ")  # never "A long the"
_LONGEST_WORD = 60
_ENOUGH_LINES = 300  # for some word to be broken, if any are
# Words that open a chapter and that a short text may have nowhere else.
_OPENERS = set(
    "about again after all although an and another as at if in is it of oh old on once one".split()
)


class Spelling:
    def __init__(self, lines: list[str]) -> None:
        self._words = Counter(
            word for line in lines for word in _WORD.findall(_CONTRACTION.sub("", line.lower()))
        )
        halves = list(filter(None, starmap(_halves, pairwise(lines))))
        self._words -= Counter(half.lower() for pair in halves for half in pair)
        # Word processors break no words unless asked to: then every hyphen is the author's.
        broken = sum(self._words[start + end.lower()] > 0 for start, end in halves)
        self._breaks_words = len(lines) < _ENOUGH_LINES or broken > 0.1 * len(halves)

    def joined(self, lines: list[str]) -> str:
        """The lines of a paragraph as one."""
        pieces = []
        for line, following in pairwise([*lines, ""]):
            if halves := _halves(line, following):
                pieces.append(line if self._is_compound(*halves) else line[:-1])
            elif _CLOSED_UP.fullmatch(line[-2:]):
                pieces.append(line)
            else:
                pieces += [line, "" if _CLOSED_UP.fullmatch(following[1::-1]) else " "]
        return "".join(pieces).strip()

    def _is_compound(self, start: str, end: str) -> bool:
        """Whether a line-end hyphen belongs to the word."""
        words = self._words
        with_hyphen, without = words[f"{start}-{end.lower()}"], words[start + end.lower()]
        if with_hyphen or without:
            return with_hyphen > without
        if not self._breaks_words:
            return True
        if "-" in start + end:  # a longer compound is broken at one of its own hyphens
            return not words[start.rpartition("-")[2] + end.partition("-")[0].lower()]
        halves = start, end.lower()
        known = sum(words[half] > 0 for half in halves)
        shortest = min(map(len, halves))
        are_words = (known == 2 and shortest > 2) or (known == 1 and shortest > 3)
        has_affix = start in _PREFIXES or _ENDING.fullmatch(end)
        return (are_words and not has_affix) or (end[0].isupper() and not end.isupper())

    def is_whole_word(self, initial: str, rest: str, has_space: bool) -> bool:
        """Whether a drop cap is a word, as in "A long day" and not in "Along the quay"."""
        if initial[-1] not in "AIO" or not (match := _WORD.match(rest.lower())):
            return False
        together = initial[-1].lower() + match[0]
        if has_space or together in _OPENERS:
            return has_space
        if _BEFORE_ARTICLE.match(rest) and initial[-1] == "A":
            return False
        return not self._words[together] or self._words[match[0]] > 1 + self._words[together]


def _halves(line: str, following: str) -> tuple[str, str] | None:
    """The words on both sides of a hyphen at the end of a line."""
    if (
        line.endswith("-")
        and line[-2:-1].isalpha()
        and (end := _WORD.match(following[:_LONGEST_WORD]))
    ):
        return _WORD.findall(line[-_LONGEST_WORD:].lower())[-1], end[0]
    return None
