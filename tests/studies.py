"""Small corpora whose outcome has two known causes: the year, and how often a word is used."""

import numpy as np

from helpers import write_corpus


def _text(merit, random):
    """Thirty sentences of eight words, in which "vivid" takes the place of "bland"."""
    words = random.choice([f"w{n:02}" for n in range(12)], (30, 8)).astype(object)
    words[:, 3] = np.where(np.arange(30) < 15 + 7 * merit, "vivid", "bland")
    return " ".join(" ".join(row).capitalize() + "." for row in words)


def write_study(folder, books=90, seed=0, level=0.0, first_author=0, year_effect=1.0):
    random = np.random.default_rng(seed)
    year, merit = random.normal(size=(2, books))
    ratings = 3.5 + 0.3 * (level + year_effect * year + merit + 0.3 * random.normal(size=books))
    texts = [_text(own, random) for own in merit]
    rows = [
        {
            "author": f"Writer {first_author + at // 2}",
            "rating": round(float(np.clip(ratings[at], 1, 5)), 3),
            "year": round(1900 + 30 * year[at]),
            "era": "late" if year[at] > 0 else "early",
            "split": "test" if at >= 2 * books // 3 else "train",
        }
        for at in range(books)
    ]
    return write_corpus(folder, texts, rows)
