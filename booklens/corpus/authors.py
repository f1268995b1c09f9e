"""Author name matching: one key for the different ways to write a name."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

Authors = Sequence[Sequence[str]]
"""For each book, the keys of its authors."""

_LIFE_DATES = re.compile(r",\s*(?:[a-z]+\.? )?-?\d{3,4}\??(?: ?bce?)?(?:\s*[-\u2013].*)?\s*$")
_ASIDES = re.compile(r"\([^)]*[^\W\d][^)]*\)|\(\s*\d{4}\s*[-\u2013][\d\s]*\)|\[[^\]]*\]")
_BETWEEN_AUTHORS = re.compile(r"[;|&]|\s(?:and|with|/)\s")
_TITLES = {"by", "sir", "dr", "prof"}
_NOBODY = {
    *("anon", "anonymous", "unknown", "author unknown", "various", "authors various", "author"),
    *("a n", "na", "nan", "none", "null", "others", "al et", "multiple", "authors multiple"),
    # What word processors fill in.
    *("admin", "administrator", "owner", "user", "user windows", "microsoft office user"),
    "docx python",
}


@lru_cache(maxsize=100_000)
def author_keys(text: str) -> tuple[str, ...]:
    """A key for each author named: the same for "Austen, Jane, 1775-1817" and "JANE AUSTEN".

    In doubt it gives an extra key, since that only keeps more books together.
    """
    letters = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    keys = []
    for name in _BETWEEN_AUTHORS.split(_ASIDES.sub(" ", plain) if plain[:1] not in "([" else plain):
        name = _LIFE_DATES.sub("", name)
        parts = [_key(part) for part in name.split(",")]
        is_list = len(parts) > 1 and all(" " in part for part in parts)
        keys += [_key(name), *(parts if is_list else ())]
    return tuple(key for key in dict.fromkeys(keys) if key and key not in _NOBODY)


def _key(name: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub("['\u2019]", "", name))
    return " ".join(sorted(word for word in words if word not in _TITLES))
