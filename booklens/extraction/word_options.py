"""The options that take confounds out of a book's words, for any modality that counts them."""

import csv
import io
import os
import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import numpy as np

from booklens.errors import UsageError
from booklens.plugin.file_option import FileOption, FileValue
from booklens.plugin.options import Component, Option
from booklens.text.book import Book
from booklens.text.proper_names import masked
from booklens.text.spelling import americanised
from booklens.text.terms import Terms
from booklens.text.tokens import Tokens

_CAPITALISED_NOUNS = ("de", "lb")
_LIKE_A_PATH = re.compile(r"^[^,]*\w[/\\]|^[.~]*[/\\]\w|\w\.(txt|csv|tsv|xlsx?|docx?|dic)$", re.I)


def _read(path: Path) -> list[str]:
    from booklens.corpus.word_tables import read_words

    return read_words(path)


class _WordsOption(FileOption):
    """A file, a collection of words, or words with commas between them."""

    def __init__(self, help: str) -> None:
        super().__init__(help, _read, is_late=True)

    def located(self, given: object, folder: Path) -> object:
        return super().located(given, folder) if _is_file(given, folder) else given

    def parse(self, name: str, given: object) -> str:
        if _is_file(given, Path()):
            return super().parse(name, given)
        words = _typed(given) if isinstance(given, str) else given
        if not isinstance(words, Collection) or not all(isinstance(each, str) for each in words):
            raise UsageError(f"{name} must be a file, or words with commas, not {given!r}.")
        # The last comma keeps a single word from passing for a file's name later.
        line, words = io.StringIO(), sorted({each.strip().lower() for each in words} - {""})
        csv.writer(line, lineterminator=",").writerow(words)
        return line.getvalue() if words else ""


def _is_file(given: object, folder: Path) -> bool:
    if not isinstance(given, str) or isinstance(given, FileValue):
        return isinstance(given, os.PathLike | FileValue)
    text = given.strip()
    is_there = os.path.isfile(folder / text)  # noqa: PTH113 (Path's raises on a long name)
    return not text.endswith(",") and (is_there or bool(_LIKE_A_PATH.search(text)))


def _typed(text: str) -> list[str]:
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [word for row in rows for word in row if word]


class WordOptions(Component):
    """Options for a modality of words: `class Mine(booklens.Modality, booklens.WordOptions)`.

    Read `self.tokens_of(book)` in place of `book.tokens`. At their defaults the options change
    nothing, and leave stored features current.
    """

    unify_spelling = Option(False, "Read British spellings as American ones", is_late=True)
    mask_names = Option(False, "Read every name as <name>", is_late=True)
    keep = _WordsOption("Only these words: a file, or words with commas")
    drop = _WordsOption("Not these words: a file, or words with commas")

    def tokens_of(self, book: Book) -> Tokens:
        """The book's tokens with names masked, then spelling unified, then the lists applied.

        Only English is respelt. German is not masked, since all its nouns would be.
        """
        if not (self.mask_names or self.unify_spelling or self.keep or self.drop):
            return book.tokens
        lists = (_entries(each) if each else None for each in (self.keep, self.drop))
        return book.shared(_changed, self.mask_names, self.unify_spelling, *lists)


def _entries(value: str) -> tuple[str, ...]:
    return tuple(value.content if isinstance(value, FileValue) else _typed(value))


_terms = lru_cache(16)(Terms)


def _changed(
    book: Book, mask: bool, unify: bool, keep: tuple[str, ...] | None, drop: tuple[str, ...] | None
) -> Tokens:
    mask = mask and book.language not in _CAPITALISED_NOUNS
    unify = unify and book.language == "en"
    tokens = book.shared(_masked) if mask else book.tokens
    if unify:
        words, places = tokens.distinct
        tokens = tokens.replaced(americanised(words), places)
    if keep or drop:
        is_kept = _terms(keep, unify).cover(tokens) if keep else np.ones(len(tokens), bool)
        if drop:
            is_kept &= ~_terms(drop, unify).cover(tokens)
        tokens = tokens.where(is_kept)
    return tokens


def _masked(book: Book) -> Tokens:
    return masked(book.tokens)
