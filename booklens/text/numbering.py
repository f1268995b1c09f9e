"""Reading the number of a heading, such as "Chapter Twenty-one" or "IV. The Ferry"."""

import re
from functools import lru_cache
from typing import NamedTuple

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_IRREGULAR = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_IRREGULAR |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_CARDINALS = {word: at + 1 for at, word in enumerate(_UNITS)}
_CARDINALS |= {word: 10 * at + 20 for at, word in enumerate(_TENS)}
_WORDS = _CARDINALS | {
    _IRREGULAR.get(word, word.replace("ty", "tie") + "th"): n for word, n in _CARDINALS.items()
}
_ROMAN_UNITS = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = {
    "c" * (n // 100) + _ROMAN_UNITS[n // 10 % 10].translate(str.maketrans("ivx", "xlc"))
    + _ROMAN_UNITS[n % 10]: n
    for n in range(1, 400)
} | {"iiii": 4}  # fmt: skip

CHAPTER, PART = "chapter", "part"
_RANKS = {
    CHAPTER: "chapter chap ch chapitre kapitel capitulo capítulo capitolo hoofdstuk stave",
    PART: "part book volume vol partie livre teil buch parte libro",
    "": "act canto letter episode section story tale day night epoch",
}
_KEYWORDS = {word: rank for rank, words in _RANKS.items() for word in words.split()}
_NO_DIVISIONS = """page plate figure table note january february march april june july august
    september october november december""".split()
_ORDINAL_ENDINGS = ("first", "second", "third", "th")
_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_IN_WORDS = (
    rf"(?:(?:one )?hundred(?:,? and)?[- ])?(?:(?:{'|'.join(_TENS)})[- ])?(?:{_WORD})|one hundred"
)
_NUMBER = rf"one hundred$|\d{{1,3}}|[ivxlc]{{1,9}}|{_IN_WORDS}"
_KEYWORD = "|".join(_KEYWORDS)
_HEADING = re.compile(
    rf"(?:(?P<keyword>{_KEYWORD})(?:\.? ?-{{0,2}}|: )"
    rf"(?:the |no\. |\d{{1,2}}\.(?=\w))?(?P<number>{_NUMBER}|last)"
    rf"|(?:the )?(?P<ordinal>{_IN_WORDS}) (?P<noun>{_KEYWORD})"
    rf"|(?P<other>[a-z]{{4,12}}) (?:no\. )?(?P<count>\d{{1,3}}|(?-i:[IVXL]{{1,7}}))(?=\W*$)"
    rf"|(?P<bare>{_NUMBER}))(?![\w']|-\w|[.,:]\d)(?P<stop>[ .:)\]|/,-]*)",
    re.IGNORECASE,
)
# A quick test before that pattern: how a heading may begin, or else begin or end.
_OPENINGS = {word[:3] for word in (*_KEYWORDS, *_WORDS, "the", "hundred")}
_NUMERALS = set("0123456789IVXLCivxlc")
_LETTER_SPACED = re.compile(r"(?:[A-Z] ){4}")
_DECORATED = re.compile(r"[^\w\"']*+(.*[\w\"'!?])?")
LAST = 0  # the number of "Chapter the Last"


class Numbered(NamedTuple):
    """`series` is the keyword, or else the kind of numeral. `rank` is CHAPTER, PART or ""."""

    series: str
    rank: str
    number: int
    label: str
    stop: str
    title: str

    @property
    def has_keyword(self) -> bool:
        return self.series not in ("digits", "roman", "words")


def undecorated(line: str) -> str:
    """Without the marks at its ends, as in "== Chapter 1 ==" or "Contents."."""
    if (plain := line.rstrip("."))[:1].isalnum() and plain[-1].isalnum():  # as most are
        return plain
    match = _DECORATED.match(line)
    return (match and match[1]) or ""


@lru_cache(maxsize=4_096)  # a play's speakers recur by the thousand
def numbered(line: str) -> Numbered | None:
    line = undecorated(line)
    if _LETTER_SPACED.match(line):
        line = line.replace(" ", "")
    may_count = line[:3].lower() in _OPENINGS or not _NUMERALS.isdisjoint(line[:1] + line[-1:])
    if not (may_count and (match := _HEADING.match(line))):
        return None
    keyword = (match["keyword"] or match["noun"] or match["other"] or "").lower()
    if keyword in _NO_DIVISIONS or (match["bare"] or "").lower().endswith(_ORDINAL_ENDINGS):
        return None
    numeral = (match["number"] or match["ordinal"] or match["count"] or match["bare"]).lower()
    if numeral.isdecimal():
        series, number = "digits", int(numeral)
    elif numeral in _ROMAN:
        series, number = "roman", _ROMAN[numeral]
    else:
        words = re.split("[-, ]", numeral.replace("one hundred", "hundred"))
        series, number = "words", sum(_WORDS.get(word, 100 * (word == "hundred")) for word in words)
        if not number and numeral != "last":
            return None
    rank = _KEYWORDS.get(keyword, "")
    series = CHAPTER if rank == CHAPTER else keyword or series
    title = line[match.end() :]
    is_run_on = match["bare"] and title and not match["stop"].strip()
    if is_run_on and series != "digits" and not match["bare"].isupper():  # "Three Men in a Boat"
        return None
    return Numbered(series, rank, number, line[: match.start("stop")], match["stop"], title)
