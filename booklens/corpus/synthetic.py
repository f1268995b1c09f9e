"""A small made-up corpus in which there is something to find.

Liked books use more vivid words. In mysteries what counts is word order instead, which no count
of single words can see. Covers are lighter for liked books, and every fourth book has none.
"""

from pathlib import Path

import numpy as np

from booklens.files import write_csv
from booklens.text.book import Book

_SETTINGS = {
    "adventure": "ship island captain storm harbour map reef sailor cave rope",
    "mystery": "inspector letter cellar key witness clock lodger alibi train glove",
    "romance": "garden ball cousin ribbon orchard vicar carriage waltz bonnet parlour",
}
_VIVID = ["blazing", "silver", "restless", "hollow", "bitter", "wild", "trembling", "golden"]
_FLAT = ["usual", "general", "certain", "various", "proper", "ordinary", "similar", "suitable"]
_VERBS = ["found", "watched", "followed", "remembered", "left", "reached", "feared", "praised"]
_SCENES = [
    '"Is anybody there?" Nora asked. She was afraid of the dark, and hated the silence more.',
    '"Come in!" cried the old man, who had been hoping for a friend. "You\'re just in time."',
    "When the letter came--it was the 3rd of May--they wept, for the child (so it said) had died.",
    "Mr. Hale laughed like a boy; he loved the sea, and nothing could spoil his joy that day.",
    "Why had she lied? He didn't know. He walked on, angry and alone, until the rain stopped...",
]
_SENTENCES, _PARAGRAPH = 150, 5


def write_synthetic(folder: Path, books: int = 120, seed: int = 0) -> None:
    from PIL import Image

    random = np.random.default_rng(seed)
    (folder / "books").mkdir(parents=True, exist_ok=True)
    rows = []
    for number in range(books):
        genre = list(_SETTINGS)[number % len(_SETTINGS)]
        merit = random.normal()
        rating = round(float(np.clip(3.55 + 0.4 * merit + 0.15 * random.normal(), 1, 5)), 2)
        path = f"books/book-{number:03}.txt"
        (folder / path).write_text(_text(genre, merit, random), encoding="utf-8")
        if number % 4:
            pixels = random.normal(128 + 35 * merit, 30, (12, 8, 3)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).resize((160, 240)).save((folder / path).with_suffix(".png"))
        rows.append((path, f"Book {number}", genre, rating))
    write_csv(folder / "books.csv", ("path", "title", "genre", "rating"), rows)


def _text(genre: str, merit: float, random: np.random.Generator) -> str:
    lean = 1 / (1 + np.exp(-merit))
    vividness, inversion = (0.5, lean) if genre == "mystery" else (lean, 0.5)
    sentences = []
    for _ in range(_SENTENCES):
        subject, thing = random.choice(_SETTINGS[genre].split(), 2, replace=False)
        quality = random.choice(_VIVID if random.random() < vividness else _FLAT)
        clause = f"{subject} {random.choice(_VERBS)} the {quality} {thing}"
        inverted = random.random() < inversion
        sentences.append(f"At last, the {clause}." if inverted else f"The {clause}, at last.")
    paragraphs = (sentences[at : at + _PARAGRAPH] for at in range(0, _SENTENCES, _PARAGRAPH))
    return "\n\n".join(map(" ".join, paragraphs)) + "\n"


def sample_books(count: int = 6) -> list[Book]:
    """Books to try a modality on. They differ in length, subject, title and cover."""
    from PIL import Image

    random, books = np.random.default_rng(0), []
    for number in range(count):
        text = _text(list(_SETTINGS)[number % len(_SETTINGS)], random.normal(), random)
        scenes = random.permutation(_SCENES)[: 2 + number % 4]
        paragraphs = [*scenes, *text.split("\n\n")[: 6 * number + 6]]
        pixels = random.integers(256, size=(12, 8, 3), dtype=np.uint8)
        cover = Image.fromarray(pixels).resize((160, 240))
        about = {"title": f"Book {number}", "author": f"Author {number % 2}"}
        books.append(Book("\n\n".join(["CHAPTER I", *paragraphs]), cover=cover, **about))
    return books
