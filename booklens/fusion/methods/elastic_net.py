"""The 2017 paper's regression of the rating."""

import warnings
from collections.abc import Iterator, Mapping

import numpy as np

from booklens.arrays import Floats, Indices
from booklens.fusion.solvers.gram import mapped_back
from booklens.plugin.encoder import Outcomes, State
from booklens.plugin.method import Input, Method, Prediction
from booklens.plugin.options import Option
from booklens.plugin.papers import PAPER_2017
from booklens.splits.folds import splits
from booklens.targets.calibration import no_scaling
from booklens.targets.heads import ThresholdHead, predicted, regression_head_for

L1_RATIOS = (0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99)
_PENALTIES = np.geomspace(1, 0.002, 10)  # as shares of the least one that leaves no feature


class ElasticNet(Method):
    """Elastic-net regression of the rating on all modalities side by side."""

    citation = (
        f"{PAPER_2017} Zou and Hastie (Journal of the Royal Statistical Society B, 2005), "
        "Regularization and Variable Selection via the Elastic Net."
    )
    name = "elastic-net"
    targets = ("binary", "regression")
    features = Option(1000, "Solve over this many features, those that would enter first", least=1)

    def check_outcomes(self, outcomes: Outcomes) -> None:
        regression_head_for(outcomes, self.name)

    def fit(self, inputs: Mapping[str, Input], outcomes: Outcomes, seed: int) -> None:
        head, everyone = regression_head_for(outcomes, self.name), np.arange(len(outcomes))
        ratings = head.training_targets[:, 0]
        held_out = np.empty((len(L1_RATIOS), len(_PENALTIES), len(ratings)))
        for train, held in splits(outcomes.folds(3, np.random.default_rng(seed))):
            table = _table(inputs, self._screened(inputs, ratings, train))
            for at, ratio in enumerate(L1_RATIOS):
                for step, (weights, intercept) in enumerate(
                    path(table[train], ratings[train], ratio)
                ):
                    held_out[at, step, held] = table[held] @ weights + intercept
        errors = ((held_out - ratings) ** 2).mean(2)
        at, step = map(int, np.unravel_index(errors.argmin(), errors.shape))
        chosen = self._screened(inputs, ratings, everyone)
        weights, intercept = list(path(_table(inputs, chosen), ratings, L1_RATIOS[at]))[step]
        self.state = {
            "l1_ratio": L1_RATIOS[at],
            "chosen": chosen,
            "weights": weights,
            "intercept": intercept,
            "scale": head.calibration(held_out[at, step, :, None], everyone, no_scaling),
        }
        self.held_out = everyone, predicted(self.state["scale"], held_out[at, step, :, None])

    def _screened(self, inputs: Mapping[str, Input], ratings: Floats, rows: Indices) -> State:
        """Each input's columns that covary most with the rating over `rows`, and their means."""
        covariances, means = {}, {}
        for name, each in inputs.items():
            counted = np.isin(np.flatnonzero(each.present), rows)
            share, own = counted / max(counted.sum(), 1), ratings[each.present]
            both = mapped_back(
                each.values, np.stack([counted * (own - share @ own), share], axis=1)
            )
            covariances[name], means[name] = np.abs(both[:, 0]), both[:, 1]
        pooled = np.concatenate(list(covariances.values()))
        kept = np.zeros(len(pooled), bool)
        kept[np.argsort(-pooled, kind="stable")[: self.features]] = True
        ends = np.cumsum([len(each) for each in covariances.values()])
        return {
            name: {"columns": np.flatnonzero(mask), "means": means[name][mask]}
            for name, mask in zip(inputs, np.split(kept, ends[:-1]), strict=True)
        }

    def predict(self, inputs: Mapping[str, Input], genres: Indices) -> Prediction:
        state = self.state
        outputs = _table(inputs, state["chosen"]) @ state["weights"] + state["intercept"]
        return predicted(state["scale"], outputs[:, None], ThresholdHead)


def _table(inputs: Mapping[str, Input], chosen: Mapping[str, Mapping[str, Floats]]) -> Floats:
    blocks = []
    for name, part in chosen.items():
        block = inputs[name].values[:, part["columns"]]
        block = block if isinstance(block, np.ndarray) else block.toarray()
        blocks.append(inputs[name].spread(block, missing=part["means"]))
    return np.hstack(blocks).astype(np.float64)


def path(table: Floats, ratings: Floats, l1_ratio: float) -> Iterator[tuple[Floats, float]]:
    """Weights and intercept at each penalty, from the strongest."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import enet_path

    means = table.mean(0)
    # One scale for all features and one for the rating, so that no unit tips L1 against L2.
    x_scale, y_scale = np.sqrt(np.mean((table - means) ** 2)) or 1.0, ratings.std() or 1.0
    x, y = (table - means) / x_scale, (ratings - ratings.mean()) / y_scale
    strongest = max(np.abs(x.T @ y).max() / len(y), 1e-9) / l1_ratio
    penalties = strongest * _PENALTIES ** (1 - 0.6 * l1_ratio if x.shape[1] > len(y) else 1)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = enet_path(x, y, l1_ratio=l1_ratio, alphas=penalties, tol=1e-3, max_iter=200)[1]
    for weights in fitted.T * y_scale / x_scale:
        yield weights, float(ratings.mean() - means @ weights)
