"""Automatic numbers, as a word processor shows them before a paragraph."""

import re
from dataclasses import dataclass, field

MOST_LEVELS = 10
_LONGEST_PATTERN = 100
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_ORDINALS |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        "M CM D CD C XC L XL X IX V IV I".split(),
        strict=True,
    )
)


@dataclass(frozen=True)
class Level:
    """One level of a list, in Word's terms: in `pattern`, "%2" is the second level's number."""

    pattern: str = ""
    kind: str = "decimal"
    start: int = 1
    restarts: bool = True  # after an item of a higher level


@dataclass
class Counters:
    """Where one list has got to, at each level."""

    values: dict[int, int] = field(default_factory=dict)

    def label(self, levels: dict[int, Level], depth: int, start: int | None = None) -> str:
        """Count an item at this depth, from 0, and give what is shown before it."""
        if depth >= MOST_LEVELS:
            return ""
        level = levels.get(depth, Level())
        self.values = {
            at: value
            for at, value in self.values.items()
            if at <= depth or not levels.get(at, level).restarts
        }
        self.values[depth] = self.values.get(depth, level.start - 1) + 1 if start is None else start

        def shown(match: re.Match[str]) -> str:
            other = levels.get(at := int(match[1]) - 1, Level())
            return _numeral(self.values.get(at, other.start), other.kind)

        return re.sub("%(10|[1-9])", shown, level.pattern[:_LONGEST_PATTERN])


def _numeral(number: int, kind: str) -> str:
    if kind in ("none", "bullet"):
        return ""
    match kind if 0 < number < 1000 else "decimal":
        case "upperRoman":
            return _roman(number)
        case "lowerRoman":
            return _roman(number).lower()
        case "upperLetter" | "lowerLetter":
            rounds, letter = divmod(number - 1, 26)
            return chr(ord("A" if kind == "upperLetter" else "a") + letter) * (rounds + 1)
        case "cardinalText":
            return _in_words(number).capitalize()
        case "ordinalText":
            return re.sub("[a-z]+$", _ordinal, _in_words(number)).capitalize()
        case "ordinal":
            return f"{number}{_numeral(number, 'ordinalText')[-2:]}"
        case "decimalZero":
            return f"{number:02}"
    return str(number)


def _roman(number: int) -> str:
    numeral = ""
    for value, letters in _ROMAN.items():
        count, number = divmod(number, value)
        numeral += letters * count
    return numeral


def _in_words(number: int) -> str:
    if number < 20:
        return _UNITS[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2] + "-", number % 10
    else:
        head, rest = _UNITS[number // 100] + " hundred ", number % 100
    return head + _in_words(rest) if rest else head[:-1]


def _ordinal(word: re.Match[str]) -> str:
    return _ORDINALS.get(word[0]) or re.sub("y$", "ie", word[0]) + "th"
