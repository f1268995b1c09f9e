"""The conformance check of a modality."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from booklens.corpus.synthetic import sample_books
from booklens.errors import describe
from booklens.extraction import in_memory
from booklens.extraction.extractor import Extracted, Extractor
from booklens.extraction.workers import start_worker
from booklens.fusion.encoding import encoder_for, fitted, kind_of, present_in
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.features import Counts, Feature
from booklens.plugin.modality import Modality
from booklens.plugin.registry import registry
from booklens.plugin.resources import ensure_all
from booklens.testing.common import check_imports, expect, saved_and_read, trying
from booklens.text.book import Book

_EDGE_CASES = {
    "one word": "Hi",
    "one short sentence": "It rained.",
    "marks and no word": "* * * ... !",
    "only numbers": "1 2 3.5",
    "another script": "Жизнь прекрасна. 生活是美好的。",
    "verse without a full stop": "o love, o rose\n" * 200,
    "one very long word": "a" * 5000,
}


def check_modality(*modalities: Modality | type[Modality], books: Sequence[Book] = ()) -> None:
    """Raise AssertionError unless each modality keeps the contract. Several are checked faster.

    It must give the same value each time, in a batch, in any order and in another process; give
    every book the same features; survive tiny and odd books; read only what `reads` says; have
    an encoder whose state can be saved; and import no heavy library when it is loaded.

    Args:
        books: four or more to test it on, if the default synthetic English books do not suit it.
    """
    own = [each() if isinstance(each, type) else each for each in modalities]
    for modality in own:
        registry().modalities.check(modality)
        _check_languages(modality)
    ensure_all(resource for modality in own for resource in modality.resources())
    check_imports(own)
    books = books or sample_books()
    # Another hash seed exposes a result that depends on hash() or on the order of a set.
    seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    with start_worker(1, PYTHONHASHSEED=seed) as worker:
        for modality in own:
            fit = _corpus_fit(modality, books)
            fault = "holds something that cannot be sent to a worker. Make it in setup()."
            with trying(modality, fault):
                in_worker = worker.submit(
                    _extracted, modality, fit, list(map(_copy, books))
                ).result()
            extract = Extractor(modality, fit.copy)
            values = _check_values(modality, extract, books)
            fault = (
                "gives other values in a worker. State that is set at run time does not reach one: "
                "make it in setup(). hash() and the order of a set differ there, too."
            )
            expect(all(map(_same, in_worker, values)), modality, fault)
            _check_parts_read(modality, extract, books[0], values[0])
            _check_encoder(modality, values, _check_edge_cases(modality, extract, values))


def _check_languages(modality: Modality) -> None:
    are_codes = all(re.fullmatch("[a-z]{2}", code) for code in modality.languages)
    fault = 'must list its `languages` as ISO 639-1 codes, such as ("en",).'
    expect(are_codes, modality, fault)
    fault = "has `languages`, which are told from the text, and `reads` leaves that out."
    expect(not modality.languages or "text" in modality.reads, modality, fault)


def _copy(book: Book, **changes: Any) -> Book:
    parts = {name: getattr(book, name) for name in ("text", "cover", "title", "author")}
    return Book(**parts | changes)


def _extracted(modality: Modality, fit: State, books: list[Book]) -> list[Feature | str | None]:
    return [
        describe(each)
        if isinstance(each, BaseException)
        else Counts.of_arrays(each.keys, each.counts)
        if isinstance(each, Counts)
        else each
        for each in Extractor(modality, fit.copy)(books)
    ]


def _corpus_fit(modality: Modality, books: Sequence[Book]) -> State:
    with trying(modality, "fails in its corpus fit."):
        fits: Mapping[str, State] = in_memory.corpus_fits({modality.name: modality}, books)
    return saved_and_read(modality, fits[modality.name]) if fits else {}


def _same(first: object, second: Extracted) -> bool:
    if isinstance(first, Counts) and isinstance(second, Counts):
        return np.array_equal(first.keys, second.keys) and np.allclose(first.counts, second.counts)
    one, other = (getattr(each, "values", None) for each in (first, second))
    if one is None or other is None:
        return first is None and second is None
    # A network's floating-point sums depend on the batch, hence the tolerance.
    near = one.shape == other.shape and np.allclose(one, other, 1e-3, 1e-4, equal_nan=True)
    return bool(near and vars(first)["names"] == vars(second)["names"])


def _value(modality: Modality, extract: Extractor, book: Book, what: str) -> Feature | None:
    (outcome,) = extract([book])
    if isinstance(outcome, BaseException):
        remedy = "Where a book has no value, give None; where one number is undefined, NaN."
        raise AssertionError(
            f"{modality.name} crashes on {what}: {describe(outcome)}. {remedy}"
        ) from outcome
    is_finite = not np.isinf(getattr(outcome, "values", 0)).any()
    expect(is_finite, modality, f"gives infinity for {what}. NaN stands for undefined.")
    return outcome


def _check_values(modality: Modality, extract: Extractor, books: Sequence[Book]) -> list[Any]:
    values = [_value(modality, extract, _copy(book), "an ordinary book") for book in books]
    expect(present_in(values)[1], modality, "has no value for any book. Pass books=[...].")
    again = [extract([_copy(book)])[0] for book in books[::-1]][::-1]
    fault = (
        "is not deterministic: a book gets another value the second time. Seed it for each book."
    )
    expect(all(map(_same, again, values)), modality, fault)
    batch = extract(list(map(_copy, books)))
    expect(all(map(_same, batch, values)), modality, "gives other values in a batch than alone.")
    _check_shapes(modality, values, "ordinary books")
    return values


def _check_shapes(modality: Modality, values: Sequence[Feature | None], what: str) -> None:
    shapes = {
        (Counts,) if isinstance(v, Counts) else (type(v), v.values.shape[-1], *(v.names or ()))
        for v in values
        if v is not None
    }
    remedy = "Give every book the same kind and features, with NaN where one is undefined."
    expect(len(shapes) == 1, modality, f"changes its shape or its names for {what}. {remedy}")


def _check_edge_cases(modality: Modality, extract: Extractor, usual: list[Any]) -> list[Any]:
    unusual = []
    for what, text in _EDGE_CASES.items():
        book = f"a book of {what}"
        unusual.append(_value(modality, extract, Book(text), f"{book}, with no cover or title"))
        _check_shapes(modality, [*usual, unusual[-1]], book)
    return unusual


def _check_parts_read(modality: Modality, extract: Extractor, book: Book, value: Extracted) -> None:
    others = {"text": "Something else.", "cover": None, "title": "Another", "author": "Nobody"}
    for part in (part for part in others if part not in modality.reads):
        (changed,) = extract([_copy(book, **{part: others[part]})])
        expect(_same(changed, value), modality, f"uses the {part}, which `reads` leaves out.")


def _check_encoder(modality: Modality, values: list[Any], unusual: list[Any]) -> None:
    """The default encoders are booklens's own to test."""
    if modality.encoder() is None:
        return
    training, kind = values * 4, kind_of(modality.name, present_in(values)[1])
    labels = np.arange(len(training)) // 2 % 2
    genres = np.arange(len(training)) % 2
    outcomes = Outcomes(labels, labels.astype(np.float64) + 3, genres, genres, 2)
    with trying(modality, "has an encoder that fails."):
        first, second = (
            fitted(modality.name, encoder_for(None, modality, kind), training, outcomes, 0)[0]
            for _ in range(2)
        )
        rows, again = (_dense(part, values + unusual) for part in (first, second))
    expect(np.allclose(rows, again, atol=1e-5), modality, "has an encoder that ignores its seed.")
    restored = replace(first, encoder=encoder_for(None, modality, kind))
    with trying(modality, "has an encoder that needs more than its `state`."):
        restored.encoder.state = saved_and_read(modality, first.encoder.state)
        is_same = np.allclose(rows, _dense(restored, values + unusual), atol=1e-5)
    expect(is_same, modality, "has an encoder that gives other rows once it is saved.")


def _dense(part: Any, values: list[Any]) -> Any:
    rows = part.transform("The encoder", values).values
    return rows.toarray() if sparse.issparse(rows) else rows
