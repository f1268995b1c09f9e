"""An outcome of named classes, such as the genre, the period or the author."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np

from booklens.arrays import Array, Floats
from booklens.corpus.authors import author_keys
from booklens.corpus.columns import Columns, cells_in
from booklens.corpus.record import Record, plain_name
from booklens.display import TextTable
from booklens.errors import TrainingError, counted, some
from booklens.plugin.encoder import State
from booklens.plugin.method import Prediction
from booklens.progress import notes
from booklens.scoring.metrics import as_table, decide
from booklens.targets.classification import FEWEST_OF_A_CLASS, Classification
from booklens.targets.target import Answer, Observed

_MOST_CLASSES = 1_000
_MOST_CLASSES_SHOWN = 12


def class_keys(cells: Sequence[str], role: str) -> list[str]:
    """What is equal for two spellings of a class, or "" for none."""
    if role == "author":
        return [" & ".join(author_keys(cell)) for cell in cells]
    return list(map(plain_name, cells))


def _spellings(records: Sequence[Record], column: str) -> tuple[list[str], dict[str, str]]:
    """Each book's class key, and the commonest spelling of each key."""
    role, cells = Columns.of(records).role(column), cells_in(records, column)
    keys = class_keys(cells, role)
    typed = keys if role == "genre" else [" ".join(cell.split()) for cell in cells]
    rarest_first = Counter(sorted(zip(keys, typed, strict=True))).most_common()[::-1]
    return keys, dict(pair for pair, _ in rarest_first)


@dataclass(frozen=True)
class MulticlassTarget(Classification):
    """`classes` are those of the training books, in alphabetical order. Two will do."""

    classes: Sequence[str]

    metrics = ("accuracy", "macro_f1", "weighted_f1", "auc")
    compared_metrics = ("macro_f1", "weighted_f1", "auc")

    @classmethod
    def learned(cls, column: str, records: Sequence[Record], train: Sequence[Record]) -> Self:
        """A class of a single book cannot be both learned and scored, and is none."""
        sizes, names = Counter(_spellings(records, column)[0]), _spellings(train, column)[1]
        classes = [name for key, name in names.items() if sizes[key] >= FEWEST_OF_A_CLASS]
        if not classes:
            raise TrainingError(f"No two books have the same {column}, so it has no classes.")
        if len(classes) > _MOST_CLASSES:
            raise TrainingError(
                f"{column} has {len(classes):,} classes, and at most {_MOST_CLASSES:,} can be "
                "learned. Join some, or empty the cells of the rare ones."
            )
        return cls(column, sorted(classes, key=plain_name))

    @property
    def class_names(self) -> list[str]:
        return list(self.classes)

    def __str__(self) -> str:
        return self.column

    def as_state(self) -> State:
        return {"column": self.column, "cut": None, "genres": self.class_names}

    def scorable(self, records: Sequence[Record]) -> list[Record]:
        observed = self.read(records)
        sizes = np.bincount(observed.labels)[observed.labels]
        is_kept = (observed.labels < len(self.classes)) | (sizes >= FEWEST_OF_A_CLASS)
        if alone := [
            f"{records[at].id} ({observed.values[at]!r})"
            for at in np.flatnonzero(~is_kept).tolist()
        ]:
            books = counted(len(alone), "book")
            notes.warning(f"Leaving out {books} whose {self.column} no other has: {some(alone)}.")
        return list(compress(records, is_kept))

    def read(self, records: Sequence[Record]) -> Observed:
        """A class that training lacks gets a number that no model predicts."""
        keys, spellings = _spellings(records, self.column)
        own = class_keys(self.classes, Columns.of(records).role(self.column))
        numbers = {key: at for at, key in enumerate([*own, *sorted(set(keys) - set(own))])}
        names = spellings | dict(zip(own, self.classes, strict=True))
        labels = np.array([numbers[key] for key in keys], np.int64)
        values = np.array([names[key] for key in keys], object)
        return Observed(labels, np.full(len(keys), np.nan), values)

    def shown_diagnostics(
        self, method: str, observed: Observed, repeats: Prediction
    ) -> list[TextTable | str]:
        rows = self.diagnostics(observed, repeats)["confusion"]
        if len(rows) <= _MOST_CLASSES_SHOWN:
            body = [[true, *(f"{n:g}" for n in row.values())] for true, row in rows.items()]
            mean = ", as a mean over the repeats" if len(repeats.probability) > 1 else ""
            title = f"Confusion matrix of {method}{mean}:"
            return [title, [["true \\ predicted", *self.classes], *body]]
        errors = Counter({(a, b): n for a, row in rows.items() for b, n in row.items() if a != b})
        worst = (f"{a} taken for {b} ({n:g})" for (a, b), n in errors.most_common(5) if n)
        return [f"Commonest confusions of {method}: {some(worst, 5, '; ') or 'none'}."]

    def answers(self, prediction: Prediction) -> list[Answer]:
        table, predicted = as_table(prediction.probability), decide(prediction.probability)
        return [
            {
                "probability": row[label],
                "predicted": self.classes[label],
                "probabilities": dict(zip(self.classes, row, strict=True)),
            }
            for row, label in zip(table.tolist(), predicted, strict=True)
        ]

    def columns(self, answer: Answer) -> dict[str, Any]:
        by_class = answer.get("probabilities") or dict.fromkeys(self.classes)
        return super().columns(answer) | {
            f"probability_{name}": each for name, each in by_class.items()
        }

    def cells(self, answer: Answer) -> dict[str, str]:
        runners_up = Counter[str](answer["probabilities"]).most_common(3)
        others = (f"{n} {p:.2f}" for n, p in runners_up if n != answer["predicted"] and p >= 0.005)
        return super().cells(answer) | {"next likeliest": "; ".join(others)}

    def reliability(self, observed: Observed, prediction: Prediction) -> tuple[Floats, Array, str]:
        is_right = decide(prediction.probability) == observed.labels
        return as_table(prediction.probability).max(1), is_right, "right"

    def estimate(self, prediction: Prediction, predicted: Any = None) -> Floats:
        return as_table(prediction.probability)[:, self.class_names.index(predicted)]
