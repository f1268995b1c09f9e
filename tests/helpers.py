import csv
import random
from hashlib import sha256

import h5py
import numpy as np
import pytest

import booklens
from booklens.files import write_csv
from booklens.plugin.registry import registry

QUICK_GRU = {"rnn.encoder.epochs": 2, "rnn.chunk": 8}
_PARSED = {}


def quick(method):
    """Options that shorten training. Two fits still make an ensemble."""
    is_ensemble = "fits" in registry().methods[method].options
    return QUICK_GRU | ({f"{method}.fits": 2} if is_ensemble else {})


def slow(*values):
    """A case of a parametrised test that only `pytest -m slow` runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


def slow_except(quick_cases, cases):
    assert set(quick_cases) <= set(cases)
    return [case if case in quick_cases else slow(case) for case in cases]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def edit_manifest(folder, change):
    """Replace each row of books.csv by `change(row)`, and drop it if that is None."""
    rows = list(filter(None, map(change, read_csv(folder / "books.csv"))))
    with (folder / "books.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def store_contents(folder):
    """Every dataset's bytes and attributes, read with plain h5py."""
    return {
        (path.name, name): (values, dict(attributes))
        for path in sorted(folder.glob("*.h5"))
        for name, values, attributes in _datasets(path)
    }


def _datasets(path):
    """Most files are compared many times and h5py is slow, so equal bytes are parsed once."""
    if (key := sha256(path.read_bytes()).digest()) not in _PARSED:
        with h5py.File(path) as file:
            _PARSED[key] = [
                (name, np.asarray(dataset[()]).tobytes(), dict(dataset.attrs))
                for name, dataset in file.items()
            ]
    return _PARSED[key]


def story(words=1500, seed=0, chapters=0):
    """Made-up English with speech in it, varied enough to pass for prose."""
    pick = random.Random(seed).choice
    people = ["Anna", "Tom", "she", "he", "the doctor", "her father", "the old woman"]
    acts = ["saw", "opened", "wanted", "lost", "carried", "heard", "kept", "took", "loved", "knew"]
    things = ["door", "letter", "horse", "river", "house", "song", "lamp", "road", "child", "fire"]
    places = ["in the dark", "by the sea", "at night", "with a smile", "for a time", "on the hill"]

    def sentence():
        clause = f"{pick(people)} {pick(acts)} the {pick(things)} {pick(places)}"
        clause = clause[0].upper() + clause[1:]
        return pick(
            [f"{clause}.", f'"{clause}," said {pick(people)}.', f"{clause}, and it was so."]
        )

    paragraphs = [" ".join(sentence() for _ in range(4)) for _ in range(words // 40)]
    for number in reversed(range(chapters)):
        paragraphs.insert(number * (words // 40) // chapters, f"CHAPTER {number + 1}")
    return "\n\n".join(paragraphs)


def made_up_words(count, seed):
    """Sentences of words drawn from a thousand, so that no two texts share a long run."""
    numbers = np.random.default_rng(seed).integers(1_000, size=count)
    return " ".join(
        f"W{n}" if at % 8 == 0 else f"w{n}" + "." * (at % 8 == 7) for at, n in enumerate(numbers)
    )


def write_corpus(folder, texts, rows):
    """Books 000.txt and so on, with these cells in their manifest and unigram extracted."""
    folder.mkdir(exist_ok=True)
    for at, text in enumerate(texts):
        (folder / f"{at:03}.txt").write_text(text, encoding="utf-8")
    cells = ([f"{at:03}.txt", *row.values()] for at, row in enumerate(rows))
    write_csv(folder / "books.csv", ["path", *rows[0]], cells)
    booklens.extract(folder, "unigram", isolate=False).check()
    return folder
