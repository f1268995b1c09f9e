"""The kit catches what it says it does, and the built-in plugins pass it."""

import random
import sys
import threading

import numpy as np
import pytest

import booklens
from booklens.corpus.synthetic import sample_books
from booklens.plugin.registry import registry
from booklens.testing import check_method, check_modality
from helpers import slow


def built_in(catalogue):
    names = [name for name in catalogue.offers if catalogue.package_of(name) == "booklens"]
    assert names
    return [catalogue[name] for name in names]


def test_a_built_in_modality_and_the_default_method_pass():
    check_modality(registry().modalities["char5"], books=sample_books(4))
    check_method(registry().methods["genre-kernel"])


@pytest.mark.slow
def test_every_built_in_modality_passes(needs):
    needs(*registry().modalities.offers)
    ready = [each for each in built_in(registry().modalities) if each.name != "lexicon"]
    check_modality(*ready, books=sample_books(4))


@pytest.mark.slow
def test_every_built_in_method_passes():
    methods = built_in(registry().methods)
    streaming = [
        registry().methods[name].configured({"solver": "streaming"})
        for name in ("genre-kernel", "svm-mt")
    ]
    quick = {"fits": 1, "epochs": 6, "learning_rate": 0.01}
    check_method(
        *(m.configured({k: quick[k] for k in quick if k in m.options}) for m in methods), *streaming
    )


def modality(extract, **members):
    class Own(booklens.Modality):
        name = "own"

    for name, member in {"extract": lambda self, book: extract(book), **members}.items():
        setattr(Own, name, member)
    return Own()


def length(book):
    return booklens.Vector([len(book.text)])


class Forgetful(booklens.Standardise):
    def fit_transform(self, values, outcomes, seed):
        self.shift = 1.0
        return super().fit_transform(values, outcomes, seed)

    def transform(self, values):
        return super().transform(values) + getattr(self, "shift", 0)


@pytest.mark.parametrize(
    ("faulty", "fault"),
    [
        slow(modality(lambda book: booklens.Vector([random.random()])), "not deterministic"),
        (
            modality(lambda book: booklens.Vector([hash(book.text) % 999])),
            "other values in a worker",
        ),
        slow(
            modality(lambda book: booklens.Vector([1] * len(book.paragraphs))), "changes its shape"
        ),
        slow(
            modality(lambda book: booklens.Vector({"a": len(book.words[1])})),
            "crashes on a book of one word",
        ),
        slow(
            modality(lambda book: booklens.Vector([len(book.text) if book.words else np.inf])),
            "infinity",
        ),
        slow(
            modality(lambda book: booklens.Vector([len(book.title)]), reads=("text",)),
            "uses the title",
        ),
        slow(modality(lambda book: {"a": 1}), "must give a booklens.Vector"),
        slow(modality(length, lock=threading.Lock()), "cannot be sent to a worker"),
        slow(modality(length, encoder=lambda self: Forgetful()), "other rows once it is saved"),
    ],
    ids=range(9),
)
def test_a_faulty_modality_is_caught(faulty, fault):
    with pytest.raises(AssertionError, match=fault):
        check_modality(faulty)


PLUGIN = """
import booklens
WORDS = []
class Listed(booklens.Modality):
    name = "listed"
    def extract(self, book):
        return booklens.Vector([book.tokens.among(WORDS).sum()])
"""


@pytest.mark.parametrize(
    ("first_line", "fault"),
    [slow("", "other values in a worker"), ("import pandas", "imports pandas when")],
)
def test_a_faulty_module_is_caught(tmp_path, monkeypatch, first_line, fault):
    (tmp_path / "listing.py").write_text(first_line + PLUGIN)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "listing", raising=False)
    import listing

    listing.WORDS.append("the")
    with pytest.raises(AssertionError, match=fault):
        check_modality(listing.Listed)


def method(**members):
    class Means(booklens.Method):
        name, kinds = "means", ("counts",)

        def fit(self, inputs, outcomes, seed):
            self.state = {"weights": inputs["counts"].values.T @ (outcomes.labels - 0.5)}
            self.spoil(outcomes)

        def predict(self, inputs, genres):
            scores = self.changed(inputs["counts"].values @ self.state["weights"])
            return booklens.Prediction(1 / (1 + np.exp(-scores / 5)))

        def spoil(self, outcomes):
            pass

        def changed(self, scores):
            return scores

    return type("Own", (Means,), {"__module__": "__main__", **members})()


@pytest.mark.parametrize(
    ("faulty", "fault"),
    [
        slow(
            method(
                spoil=lambda self, _: self.state.update(
                    weights=self.state["weights"] * random.uniform(0.2, 2)
                )
            ),
            "not deterministic",
        ),
        slow(method(spoil=lambda self, _: self.state.update(fitted=object())), "file cannot hold"),
        slow(
            method(
                spoil=lambda self, _: vars(self).update(k=1), changed=lambda self, s: s * self.k
            ),
            "more than its `state`",
        ),
        slow(method(spoil=lambda self, outcomes: 1 / (outcomes.genre_count - 1)), "tiny corpus"),
        slow(method(changed=lambda self, scores: scores - scores.mean()), "differently alone"),
        slow(method(changed=lambda self, scores: scores[:1]), "fails on ordinary books"),
        (method(changed=lambda self, scores: -scores), "does not learn"),
        slow(method(lock=threading.Lock()), "cannot be sent to a worker"),
    ],
    ids=range(8),
)
def test_a_faulty_method_is_caught(faulty, fault):
    with pytest.raises(AssertionError, match=fault):
        check_method(faulty)
