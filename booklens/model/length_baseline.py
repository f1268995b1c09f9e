"""The expected encoding of a book of a given length, and how far books lie from it.

Length affects all of a book's counts, so books are compared with what is typical at their own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from booklens.arrays import Floats
from booklens.fusion.solvers.gram import mapped_back
from booklens.plugin.method import Input

_FAR_MARGIN = 1.02  # beyond the farthest hundredth of the training books


@dataclass(frozen=True)
class LengthBaseline:
    """For each modality, a quadratic in the logarithm of the length.

    Attributes:
        log_lengths: the mean, the spread, the least and the greatest.
        mean_terms: the quadratic's three terms, averaged over the training books.
        rows: by modality, features by terms.
        far: by modality, the distance from the typical row at which a book is an outlier.
    """

    log_lengths: Sequence[float]
    mean_terms: Sequence[float]
    rows: dict[str, Floats]
    far: dict[str, float]

    @classmethod
    def learned(
        cls, encoded: Mapping[str, Input], lengths: Sequence[int], textual: Sequence[str]
    ) -> "LengthBaseline":
        logs = np.log([length for length in lengths if length] or [1])  # 0 is a book with no text
        about = [logs.mean(), max(logs.std(), 0.1), logs.min(), logs.max()]
        terms = _terms(about, lengths)
        baseline = cls(about, terms.mean(0).tolist(), {}, {})
        for name, each in encoded.items():
            own = terms[each.present] * (1, name in textual, name in textual)
            fit = np.linalg.solve(own.T @ own + np.diag([1e-9, 1, 1]), own.T)
            baseline.rows[name] = mapped_back(each.values, fit.T)
            distances = baseline.distances(name, each, lengths)[each.present]
            baseline.far[name] = (
                _FAR_MARGIN * float(np.quantile(distances, 0.99)) if len(own) else 0
            )
        return baseline

    def terms(self, lengths: Sequence[int]) -> Floats:
        return _terms(self.log_lengths, lengths)

    def distances(self, name: str, encoded: Input, lengths: Sequence[int]) -> Floats:
        """Of each book from the typical one of its length; 0 if it lacks the modality."""
        values, rows, terms = encoded.values, self.rows[name], self.terms(lengths)[encoded.present]
        squares = (values.power(2) if sparse.issparse(values) else values**2).sum(1)
        cross = (terms * (terms @ (rows.T @ rows) - 2 * (values @ rows))).sum(1)
        return encoded.spread(np.sqrt(np.maximum(squares + cross, 0)))


def _terms(log_lengths: Sequence[float], lengths: Sequence[int]) -> Floats:
    mean, spread, least, most = log_lengths
    scores = (np.log(np.maximum(lengths, 1)).clip(least, most) - mean) / spread
    return np.stack([np.ones_like(scores), scores, scores**2], 1)
