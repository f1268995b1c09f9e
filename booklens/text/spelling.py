"""British spellings and their American forms, from the list that scripts/spellings.py makes."""

import re
from functools import cache
from importlib import resources
from itertools import islice, product

_JOINTS = re.compile("([-'])")
_MOST_SPELLINGS = 16  # of one compound


@cache
def _american() -> dict[str, str]:
    text = resources.files("booklens.text").joinpath("spellings.txt").read_text("utf-8")
    return dict(line.split() for line in text.splitlines())


@cache
def _variants() -> dict[str, list[str]]:
    variants: dict[str, list[str]] = {}
    for british, american in _american().items():
        variants.setdefault(american, [american]).append(british)
    return variants


def americanised(words: list[str]) -> list[str]:
    """Lower-case words in American spelling, as are the parts of compounds and possessives."""
    find = _american().get
    return [
        "".join([find(part, part) for part in _JOINTS.split(word)])
        if "-" in word or "'" in word
        else find(word, word)
        for word in words
    ]


def spellings_of(word: str) -> list[str]:
    """All the spellings of a word that is given in its American one."""
    parts = (_variants().get(part, [part]) for part in _JOINTS.split(word))
    return ["".join(each) for each in islice(product(*parts), _MOST_SPELLINGS)]
