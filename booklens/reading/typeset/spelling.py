"""Making words whole again, by how the book spells them elsewhere."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

_WORD = re.compile(r"\w+(?:-\w+)*")
_CONTRACTION = re.compile(r"(?<=\w)['\u2019]\w+")
_ENDING = re.compile(
    "(?:[ts]ion|ment|ness|less|ful|[ai]ble|[ae]nce|ture|ing|ous|ship|ward)(?:s|es|ly)?"
)
_CLOSED_UP = re.compile(r"\S[\u2014/]|\w\u2013")
_LONGEST_WORD = 60
# Words that open a chapter and that a short text may have nowhere else.
_OPENERS = set("after all although an and another as at if in is it of oh old on once one".split())


class Spelling:
    def __init__(self, lines: Iterable[str]) -> None:
        self._words = Counter(
            word for line in lines for word in _WORD.findall(_CONTRACTION.sub("", line.lower()))
        )

    def joined(self, lines: list[str]) -> str:
        """The lines of a paragraph as one."""
        pieces = []
        for line, following in pairwise([*lines, ""]):
            start = _WORD.findall(line[-_LONGEST_WORD:].lower())[-1:] if line.endswith("-") else []
            end = _WORD.match(following[:_LONGEST_WORD])
            if start and end and line[-2].isalpha():
                pieces.append(line if self._is_compound(start[0], end[0]) else line[:-1])
            elif (start and end and line[-2].isdigit()) or _CLOSED_UP.fullmatch(line[-2:]):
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
        # This occurrence already counts once for each half.
        halves = start, end.lower()
        known = sum(words[half] > 1 for half in halves)
        shortest = min(map(len, halves))
        are_words = (known == 2 and shortest > 2) or (known == 1 and shortest > 3)
        return (are_words and not _ENDING.fullmatch(end)) or (
            end[0].isupper() and not end.isupper()
        )

    def is_whole_word(self, initial: str, rest: str, has_space: bool) -> bool:
        """Whether a drop cap is a word, as in "A long day" and not in "Along the quay"."""
        if initial[-1] not in "AIO" or not (match := _WORD.match(rest.lower())):
            return False
        together = initial[-1].lower() + match[0]
        if has_space or together in _OPENERS:
            return has_space
        return not self._words[together] or self._words[match[0]] > 1 + self._words[together]
