"""booklens inside scikit-learn's pipelines and searches.

X holds a book for each row: a file's path or its text. A DataFrame has them in a column named
"path" or "text", or in its only one, and may have a column "genre".
"""

from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from booklens.api.arguments import Names, Options, inputs_named, options_by_name
from booklens.api.extract import chosen_modalities
from booklens.api.loading import methods_named
from booklens.arrays import Array
from booklens.corpus.record import Record, plain_name
from booklens.corpus.study import Study
from booklens.errors import TrainingError, UsageError
from booklens.extraction import in_memory
from booklens.extraction.extractor import Extractor
from booklens.extraction.lazy_books import LazyBooks
from booklens.extraction.recipe import Recipe
from booklens.extraction.tabulating import feature_names
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import Encoded, encoder_for, fitted, kind_of, present_in
from booklens.fusion.fitting import Fitter
from booklens.fusion.solvers.gram import mean_row
from booklens.plugin.method import Input, Method
from booklens.plugin.registry import registry
from booklens.reading.source import Source
from booklens.targets.target import Target


def _books_and_genres(X: Any) -> tuple[LazyBooks, list[str]]:
    if isinstance(X, str | Path):
        raise UsageError("X holds a book for each row. Put a single book into a list.")
    genres = []
    if hasattr(X, "columns"):
        genres = list(map(plain_name, X["genre"].fillna("").astype(str))) if "genre" in X else []
        names = [name for name in ("path", "text") if name in X] or list(X.columns)
        if len(names) > 1:
            raise UsageError("Give the books in one column, named 'path' or 'text'.")
        X = X[names[0]]
    shelf = in_memory.lazy_books(
        X[:, 0] if np.shape(getattr(X, "shape", ())) == (2,) and X.shape[1] == 1 else X
    )
    return shelf, genres or [""] * len(shelf)


class _OnBooks(BaseEstimator):  # type: ignore[misc]
    plugins: Names | None
    options: Options | None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def _prepared(self, shelf: LazyBooks, *others: str) -> dict[str, Any]:
        """Fit the modalities on the books. Gives the options left for encoders and `others`."""
        chosen = chosen_modalities(self.plugins)
        options = options_by_name(self.options, [*chosen, *others])
        self.modalities_ = {
            name: each.configured(
                {o: options[name].pop(o) for o in each.options if o in options[name]}
            )
            for name, each in chosen.items()
        }
        self.corpus_fits_ = in_memory.corpus_fits(self.modalities_, shelf)
        return options

    def _extractors(self) -> dict[str, Extractor]:
        return in_memory.extractors_of(self.modalities_, self.corpus_fits_)

    def _values(self, shelf: LazyBooks) -> dict[str, Any]:
        return in_memory.values_of(self._extractors(), shelf)


def _dataset(shelf: LazyBooks, genres: list[str], y: Any, **rest: Any) -> Dataset:
    classes, labels = np.unique(y, return_inverse=True)
    records = [
        Record(book_id, Source(Path(book_id)), genre, label=int(label))
        for book_id, genre, label in zip(shelf.ids, genres, labels, strict=True)
    ]
    target = Target("class", genres=list(map(str, classes)))
    parts: dict[str, Any] = {"inputs": [], "recipes": {}, "values": {}} | rest
    return Dataset(records, **parts, target=target, sides=genres, lengths=[0] * len(records))


class BookFeatures(TransformerMixin, _OnBooks):  # type: ignore[misc]
    """Books to their encoded features side by side: sparse if any are counts.

    Args:
        plugins: modalities, by default the default set.
        options: of a modality or else of its encoder, such as `{"unigram.min_books": 5}`.

    A book that lacks a modality gets the training mean. A sequence's GRU needs `y`.
    """

    def __init__(
        self, plugins: Names | None = None, options: Options | None = None, random_state: int = 0
    ) -> None:
        self.plugins, self.options, self.random_state = plugins, options, random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        shelf, genres = _books_and_genres(X)
        options, extractors = self._prepared(shelf), self._extractors()
        values = in_memory.values_of(extractors, shelf)
        self.parts_: dict[str, Encoded] = {}
        encoded, names = {}, []
        for name, modality in self.modalities_.items():
            if not (held := present_in(values[name])[1]):
                raise TrainingError(f"None of the books has {name}.")
            encoder = encoder_for(None, modality, kind_of(name, held)).configured(options[name])
            if encoder.uses_labels and y is None:
                raise TrainingError(f"The encoder of {name} learns from labels. Give y.")
            outcomes = _dataset(shelf, genres, y).outcomes() if encoder.uses_labels else None
            part, encoded[name] = fitted(name, encoder, values[name], outcomes, self.random_state)
            part.mean, self.parts_[name] = mean_row(encoded[name].values), part
            own = (
                part.names
                if part.keys is None
                else feature_names(part.keys, values[name], shelf, extractors[name])
            )
            names += [f"{name}:{each}" for each in own or range(part.width)]
        self.names_ = np.array(names, object)
        return self._side_by_side(encoded)

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        values = self._values(_books_and_genres(X)[0])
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
        check_is_fitted(self)
        return self.names_


class BookClassifier(ClassifierMixin, _OnBooks):  # type: ignore[misc]
    """Books, and their genres if X has them, to classes, by any fusion method.

    Args:
        plugins: modalities, by default the default set. "a+b" joins two into one input.
        options: of the method, a modality or its encoder, such as `{"attention.hidden": 64}`.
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

    def fit(self, X: Any, y: Any) -> Self:
        (shelf, genres), y = _books_and_genres(X), column_or_1d(y, warn=True)
        check_consistent_length(shelf.ids, y)
        check_classification_targets(y)
        (method,) = methods_named(self.method)
        options, values = self._prepared(shelf, method.name), self._values(shelf)
        wanted = inputs_named(
            registry().default_modalities if self.plugins is None else self.plugins
        )
        inputs = list(values) if ["all"] in wanted else list(map("+".join, wanted))
        recipes = {name: Recipe(name, each) for name, each in self.modalities_.items()}
        data = _dataset(shelf, genres, y, inputs=inputs, recipes=recipes, values=values)
        fitter = Fitter(data, data.take(np.arange(0)), options, self.random_state)
        self.model_ = fitter.fit(method.configured(options[method.name]))
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        (shelf, genres), encoding = _books_and_genres(X), self.model_.encoding
        inputs = encoding.joined(encoding.encoded(self._values(shelf)))
        chances = self.model_.predict_inputs(inputs, genres).probability
        return chances if chances.ndim == 2 else np.stack([1 - chances, chances], 1)

    def predict(self, X: Any) -> Array:
        likeliest = self.predict_proba(X).argmax(1)
        return np.asarray(self.classes_[likeliest])
