"""booklens inside scikit-learn's pipelines and searches.

X holds a book for each row: a file's path or its text. A DataFrame has them in a column named
"path" or "text", or in its only one, and may have the columns "genre" and "author".
"""

from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
)

from booklens.arrays import Array
from booklens.corpus.authors import author_keys
from booklens.corpus.record import Record, plain_name
from booklens.corpus.study import Study
from booklens.errors import TrainingError, UsageError
from booklens.extraction import in_memory
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.tabulating import feature_names
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import FittedEncoder, encoder_for, fitted, kind_of, present_in
from booklens.fusion.fitting import Fitter, check_serves
from booklens.fusion.metadata_names import is_metadata
from booklens.fusion.solvers.gram import mean_row
from booklens.loading.names import Names, inputs_named, methods_named, modalities_named
from booklens.loading.options import OptionRouter, Options
from booklens.plugin.method import Input, Method, Prediction
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.scoring.metrics import as_table
from booklens.splits.groups import BookLinks
from booklens.targets.multiclass import MulticlassTarget
from booklens.targets.regression import RegressionTarget
from booklens.targets.target import Observed, Target


def _books(X: Any) -> LazyBooks:
    if isinstance(X, str | Path):
        raise UsageError("X holds a book for each row. Put a single book into a list.")
    if hasattr(X, "columns"):
        if (
            len(names := [name for name in ("path", "text") if name in X][:1] or list(X.columns))
            > 1
        ):
            raise UsageError("Give the books in one column, named 'path' or 'text'.")
        X = X[names[0]]
    return in_memory.lazy_books(X[:, 0] if getattr(X, "shape", ())[1:] == (1,) else X)


def _column(X: Any, name: str, books: int) -> list[str]:
    if name not in getattr(X, "columns", ()):
        return [""] * books
    return list(X[name].astype(object).fillna("").astype(str))


def _genres(X: Any, books: int) -> list[str]:
    return list(map(plain_name, _column(X, "genre", books)))


def _classes(y: Array) -> tuple[Target, Observed]:
    check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    observed = Observed(labels, np.full(len(y), np.nan), y)
    return MulticlassTarget("y", list(map(str, classes))), observed


def _numbers(y: Array) -> tuple[Target, Observed]:
    target = RegressionTarget.learned("y", y := check_array(y, ensure_2d=False, dtype=float))
    return target, target.observed(y)


class _BookEstimator(BaseEstimator):  # type: ignore[misc]
    plugins: Names | None
    options: Options | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def _prepare(self, books: LazyBooks, router: OptionRouter) -> dict[str, dict[str, object]]:
        """Set the modalities up on the books. Gives their encoders' options."""
        router.check_names(chosen := modalities_named(self.plugins))
        routed = {name: router.route(name, modality) for name, modality in chosen.items()}
        modalities = {name: modality for name, (modality, _) in routed.items()}
        self.recipes_, self.corpus_fits_ = in_memory.prepared(modalities, books)
        return {name: options for name, (_, options) in routed.items()}

    def _values(self, books: LazyBooks) -> dict[str, Any]:
        return in_memory.values_of(in_memory.extractors_of(self.recipes_, self.corpus_fits_), books)

    def _dataset(
        self, X: Any, ids: list[str], target: Target, observed: Observed, values: Any
    ) -> Dataset:
        records = [
            Record(id_, Source(Path(id_)), genre)
            for id_, genre in zip(ids, _genres(X, len(ids)), strict=True)
        ]
        wanted = inputs_named(
            registry().default_modalities if self.plugins is None else self.plugins
        )
        if metadata := [name for names in wanted for name in names if is_metadata(name)]:
            raise UsageError(
                f"{metadata[0]} is for 'evaluate' and 'fuse'. Use a ColumnTransformer."
            )
        inputs = [] if ["all"] in wanted else list(map("+".join, wanted))
        links = BookLinks(list(map(author_keys, _column(X, "author", len(ids)))))
        return Dataset.in_memory(target, records, observed, self.recipes_, values, inputs, links)


class BookFeatures(TransformerMixin, _BookEstimator):  # type: ignore[misc]
    """Books to their encoded features side by side: sparse if any are counts.

    Args:
        plugins: modalities, by default the default set.
        options: as in `extract` and `fuse`, such as `{"unigram.min_books": 5}`.
        random_state: the seed.

    A book that lacks a modality gets the training mean. A sequence's GRU needs `y`.
    """

    def __init__(
        self, plugins: Names | None = None, options: Options | None = None, random_state: int = 0
    ) -> None:
        self.plugins, self.options, self.random_state = plugins, options, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the corpus fits and the encoders from these books."""
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and give the same books' rows. An encoder that needs `y` is cross-fitted."""
        options = self._prepare(books := _books(X), OptionRouter(self.options))
        extractors = in_memory.extractors_of(self.recipes_, self.corpus_fits_)
        values = in_memory.values_of(extractors, books)
        self.parts_: dict[str, FittedEncoder] = {}
        encoded, names = {}, []
        for name, recipe in self.recipes_.items():
            if not (held := present_in(values[name])[1]):
                raise TrainingError(f"None of the books has {name}.")
            encoder = encoder_for(None, recipe.modality, kind_of(name, held))
            encoder, outcomes = encoder.configured(options[name]), None
            if encoder.uses_labels:
                if y is None:
                    raise TrainingError(f"The encoder of {name} learns from labels. Give y.")
                read = _numbers if type_of_target(y) == "continuous" else _classes
                outcomes = self._dataset(X, books.ids, *read(column_or_1d(y)), values).outcomes()
            part, encoded[name] = fitted(name, encoder, values[name], outcomes, self.random_state)
            part.mean, self.parts_[name] = mean_row(encoded[name].values), part
            own = (
                part.names
                if part.keys is None
                else feature_names(part.keys, values[name], books, extractors[name])
            )
            names += [f"{name}:{each}" for each in own or range(part.width)]
        self.names_ = np.array(names, object)
        return self._side_by_side(encoded)

    def transform(self, X: Any) -> Any:
        """The rows of other books."""
        check_is_fitted(self)
        values = self._values(_books(X))
        return self._side_by_side(
            {n: part.transform(n, values[n]) for n, part in self.parts_.items()}
        )

    def _side_by_side(self, encoded: dict[str, Input]) -> Any:
        everyone = np.ones_like(next(iter(encoded.values())).present)
        sides = [self.parts_[name].filled(each, everyone) for name, each in encoded.items()]
        if any(part.kind == "counts" for part in self.parts_.values()):
            return sparse.hstack(list(map(sparse.csr_array, sides)), "csr")
        return np.hstack([side.toarray() if sparse.issparse(side) else side for side in sides])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Each column's name, as "modality:feature"."""
        check_is_fitted(self)
        return self.names_


class _BookPredictor(_BookEstimator):
    """A fusion method over books.

    Args:
        plugins: modalities, by default the default set. "a+b" joins two into one input.
        method: a fusion method, or its name.
        options: as in `extract` and `fuse`, such as `{"attention.hidden": 64}`.
        random_state: the seed.
    """

    def __init__(
        self,
        plugins: Names | None = None,
        method: str | Method = str(Study.method),
        options: Options | None = None,
        random_state: int = 0,
    ) -> None:
        self.plugins, self.method = plugins, method
        self.options, self.random_state = options, random_state

    def _fit(self, X: Any, target: Target, observed: Observed) -> Self:
        check_consistent_length((books := _books(X)).ids, observed.labels)
        router = OptionRouter(self.options, methods=methods_named(self.method))
        (method,) = router.methods()
        check_serves(method, target, observed)
        options = self._prepare(books, router)
        data = self._dataset(X, books.ids, target, observed, self._values(books))
        self.model_ = Fitter(data, None, options, self.random_state).fit(method)
        return self

    def _predict(self, X: Any) -> Prediction:
        check_is_fitted(self, "model_")
        encoding, books = self.model_.encoding, _books(X)
        inputs = encoding.joined(encoding.encoded(self._values(books)))
        return self.model_.predict_inputs(inputs, _genres(X, len(books)))


class BookClassifier(ClassifierMixin, _BookPredictor):  # type: ignore[misc]
    """Books, and their genres if X has them, to classes, by any fusion method.

    If X has authors, the splits inside training keep an author's books together.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Extract the books' features, and train on the classes `y`."""
        self._fit(X, *_classes(y := column_or_1d(y, warn=True)))
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X: Any) -> Array:
        """Books by `classes_`."""
        return as_table(self._predict(X).probability)

    def predict(self, X: Any) -> Array:
        """Each book's likeliest class."""
        likeliest = self.predict_proba(X).argmax(1)
        return np.asarray(self.classes_[likeliest])


class BookRegressor(RegressorMixin, _BookPredictor):  # type: ignore[misc]
    """Books, and their genres if X has them, to numbers, by any fusion method that can.

    A skewed `y` is learned on a log scale.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Extract the books' features, and train on the numbers `y`."""
        return self._fit(X, *_numbers(column_or_1d(y, warn=True)))

    def predict(self, X: Any) -> Array:
        """Each book's expected number, in the units of `y`."""
        return np.asarray(self._predict(X).rating)

    def predict_interval(self, X: Any) -> Array:
        """Books by the two ends of the 95% prediction interval."""
        if (ends := self._predict(X).rating_interval) is None:
            raise UsageError(f"{self.model_.method.name} gives no prediction intervals.")
        return ends
