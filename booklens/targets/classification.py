"""What outcomes of yes and no share with those of named classes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy

from booklens.arrays import Array, Floats, Indices, numbered
from booklens.errors import PluginError, some
from booklens.plugin.encoder import Outcomes
from booklens.plugin.method import Prediction
from booklens.scoring import measuring
from booklens.scoring.intervals import Measured
from booklens.scoring.metrics import as_table, confusion, decide, log_loss
from booklens.scoring.sample import Sample
from booklens.targets.ratings import against_the_cut
from booklens.targets.target import Answer, Observed, Target, number_columns

FEWEST_OF_A_CLASS = 2
_RARE = 0.25  # a class with a smaller share is better judged by average precision


@dataclass(frozen=True)
class Classification(Target):
    main_metric = "auc"
    plain_metric = "accuracy"
    constant_name = "majority"

    @property
    def kind(self) -> str:
        return "binary" if len(self.class_names) == 2 else "multiclass"

    def outcomes(
        self, observed: Observed, genres: Sequence[str], sides: Sequence[str], groups: Array | None
    ) -> Outcomes:
        labels, ratings = observed.labels, observed.ratings
        ratings = np.where(against_the_cut(labels, ratings), np.nan, ratings)
        counts = len(set(genres)), len(self.class_names)
        return Outcomes(labels, ratings, numbered(genres), numbered(sides), *counts, groups)

    def why_untrainable(self, observed: Observed) -> str:
        sizes = np.bincount(observed.labels, minlength=len(self.class_names))
        if (sizes >= FEWEST_OF_A_CLASS).sum() >= 2:
            return ""
        found = some((f"{n} {name!r}" for name, n in zip(self.class_names, sizes, strict=False)), 8)
        return (
            f"The training books are {found}. A model needs two classes, with at least "
            f"{FEWEST_OF_A_CLASS} books in each: check the labels, or the threshold."
        )

    def checked(self, prediction: Prediction, books: int) -> Prediction:
        probability, classes = np.asarray(prediction.probability, float), len(self.class_names)
        if probability.shape[:1] != (books,) or not (np.abs(probability - 0.5) < 0.500001).all():
            raise PluginError("It must give each book a probability from 0 to 1.")
        if as_table(probability).shape != (books, classes):
            raise PluginError(
                f"For {classes} classes it must give each book a probability of each. A method "
                "for two classes alone says so: targets = ('binary',)."
            )
        return replace(prediction, probability=self.decoded(as_table(probability)).probability)

    def loss(self, observed: Observed, prediction: Prediction) -> float:
        return log_loss(observed.labels, prediction.probability)

    def encoded(self, observed: Observed) -> Floats:
        return np.asarray(np.eye(len(self.class_names))[observed.labels])

    def decoded(self, means: Floats) -> Prediction:
        return Prediction(means[:, 1] if self.kind == "binary" else means)

    def constant_baseline(self, train: Observed, books: int) -> Prediction:
        # A vote and not a share: shares that differ by fold would pull the pooled AUC below chance.
        votes = np.zeros((books, len(self.class_names)))
        votes[:, np.bincount(train.labels).argmax()] = 1
        known = train.ratings[np.isfinite(train.ratings)]
        mean = np.full(books, known.mean() if len(known) else np.nan)
        return replace(self.decoded(votes), rating=mean)

    def linear_baseline(self, train_rows: Any, train: Observed, rows: Any) -> Prediction:
        from sklearn.linear_model import LogisticRegression

        soft = self.softened(train)
        books, classes = np.nonzero(soft)
        # The prior on the log-odds that a ridge penalty of 1 puts on the shares.
        model = LogisticRegression(C=1 / soft.var(0).mean(), max_iter=1000)
        model.fit(train_rows[books], classes, soft[books, classes])
        shares = np.zeros((rows.shape[0], len(self.class_names)))
        shares[:, model.classes_] = model.predict_proba(rows)
        return self.decoded(shares)

    def sample(
        self, observed: Observed, clusters: Indices, folds: Indices | None, genres: Sequence[str]
    ) -> Sample:
        return Sample.of(observed.labels, clusters, folds, genres)

    def _has_two_classes(self, observed: Observed) -> bool:
        """Scored books may have a class that training never saw."""
        return self.kind == "binary" and bool(observed.labels.max() < 2)

    def measured(
        self, sample: Sample, observed: Observed, repeats: Prediction
    ) -> dict[str, Measured]:
        of = measuring.of_two_classes if self._has_two_classes(observed) else measuring.of_classes
        found = of(sample, np.array(list(map(as_table, repeats.probability))))
        if repeats.rating is not None and np.isfinite(repeats.rating).all():
            found["mse"] = measuring.of_ratings(sample, observed.ratings, repeats.rating)
        return found

    def mcnemar_p(self, sample: Sample, first: Prediction, second: Prediction) -> float:
        return measuring.mcnemar(sample, *(decide(each.probability[0]) for each in (first, second)))

    def shown_metrics(self, observed: Observed) -> list[str]:
        is_rare = self._has_two_classes(observed) and not _RARE < observed.labels.mean() < 1 - _RARE
        return [*self.metrics, *["average_precision"] * is_rare]

    def _names(self, observed: Observed) -> dict[int, str]:
        unseen = dict(zip(observed.labels.tolist(), observed.values, strict=True))
        return unseen | dict(enumerate(self.class_names))

    def diagnostics(self, observed: Observed, repeats: Prediction) -> dict[str, Any]:
        """The confusion matrix, by true and then by predicted class; of repeats, their mean."""
        names = self._names(observed)
        each = [confusion(observed.labels, decide(p), max(names) + 1) for p in repeats.probability]
        counts = each[0] if len(each) == 1 else np.mean(each, 0).round(2)
        rows = {
            names[label]: dict(zip(self.class_names, counts[label].tolist(), strict=False))
            for label in sorted(names)
        }
        return {"confusion": rows}

    def columns(self, answer: Answer) -> dict[str, Any]:
        own = {name: answer.get(name) for name in ("probability", "predicted")}
        return own | number_columns("rating", answer)

    def cells(self, answer: Answer) -> dict[str, str]:
        return {
            "probability": f"{answer['probability']:.2f}",
            "predicted": answer["predicted"],
            "base rate": "" if answer.get("base_rate") is None else f"{answer['base_rate']:.2f}",
        }

    def misses(self, observed: Observed, prediction: Prediction) -> list[tuple[int, str, str]]:
        said, names = decide(prediction.probability), self._names(observed)
        confidence = as_table(prediction.probability).max(1)
        numbers = ["" if np.isnan(each) else f" ({each:g})" for each in observed.ratings]
        return [
            (
                at,
                f"{names[said[at]]}, {confidence[at]:.0%}",
                names[observed.labels[at]] + numbers[at],
            )
            for at in np.argsort(-confidence).tolist()
            if said[at] != observed.labels[at]
        ]

    def scores(self, prediction: Prediction) -> dict[str, Floats]:
        logits = scipy.special.logit(as_table(prediction.probability).clip(1e-4, 1 - 1e-4))
        by_class = list(zip(self.class_names, logits.T, strict=True))
        return dict(by_class[1:] if self.kind == "binary" else by_class)
