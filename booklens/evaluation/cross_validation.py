"""Cross-validation, in which everything is learned anew inside each fold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from booklens.corpus.record import plain_name
from booklens.errors import TrainingError, UsageError, unknown
from booklens.evaluation.baselines import baselines
from booklens.evaluation.results import Result
from booklens.fusion.dataset import Dataset
from booklens.fusion.encoding import Encoding
from booklens.fusion.model import Model
from booklens.plugin.method import Method
from booklens.progress import bar
from booklens.scoring.folds import Rows, grouped_folds, splits, stratified_folds
from booklens.scoring.metrics import Array


def draw_folds(data: Dataset, folds: int, repeats: int, group_by: str | None, seed: int) -> Rows:
    """Each book's fold, repeats by books."""
    if folds < 2 or repeats < 1:
        raise UsageError("Cross-validation needs at least 2 folds and 1 repeat.")
    random = np.random.default_rng(seed)
    groups = np.arange(len(data)) if group_by is None else _groups(data, plain_name(group_by))
    if (units := len(np.unique(groups))) < folds:
        what = f"values of {group_by}" if group_by else "books"
        raise TrainingError(f"{folds} folds need as many {what}, and there are {units}.")
    if group_by is None:
        return np.array(
            [stratified_folds(data.outcomes().strata, folds, random) for _ in range(repeats)]
        )
    return np.array([grouped_folds(data.labels, groups, folds, random) for _ in range(repeats)])


def _groups(data: Dataset, column: str) -> Array:
    """A book with an empty cell is a group of its own."""
    rows = [{**record.columns, "genre": record.genre} for record in data.records]
    if column not in rows[0]:
        raise unknown("column", column, filter(None, rows[0]))
    return np.array([plain_name(row[column]) or f"\n{at}" for at, row in enumerate(rows)])


def cross_validate(
    data: Dataset,
    methods: Sequence[Method],
    folds: Rows,
    options: Mapping[str, Mapping[str, object]],
    seed: int,
) -> list[Result]:
    """Each method's held-out predictions. The methods share each fold's encodings."""
    probabilities = np.empty((len(methods), *folds.shape))
    attention: dict[int, Array] = defaultdict(lambda: np.zeros((len(data), len(data.inputs))))
    without_text: dict[str, Array] = defaultdict(lambda: np.empty(folds.shape))
    rounds = [(repeat, *split) for repeat, row in enumerate(folds) for split in splits(row)]
    with bar("Cross-validating", len(rounds)) as advance:
        for repeat, train_rows, test_rows in rounds:
            train, test = data.take(train_rows), data.take(test_rows)
            train.check_can_train()
            for name, probability in baselines(train, test).items():
                without_text[name][repeat, test_rows] = probability
            encoding, train_inputs = Encoding.fit(train, options, seed)
            test_inputs = encoding.transform(test.values)
            for at, method in enumerate(methods):
                model = Model.fit(method, train, encoding, train_inputs, seed)
                prediction = model.predict_inputs(test_inputs, test.genres)
                probabilities[at, repeat, test_rows] = prediction.probability
                if prediction.attention is not None:
                    columns = np.array([data.inputs.index(name) for name in encoding.inputs])
                    attention[at][np.ix_(test_rows, columns)] += prediction.attention / len(folds)
            advance(1)
    n_train = round(float(np.mean([len(train_rows) for _, train_rows, _ in rounds])))
    about = data.inputs, n_train, data.ids, data.genres, data.labels
    return [
        Result(method.name, *about, probabilities[at], dict(without_text), attention.get(at), folds)
        for at, method in enumerate(methods)
    ]
