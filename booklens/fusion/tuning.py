"""Searching a method's hyper-parameters, on a fifth of the training books."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from booklens.fusion.fitting import Fitter
from booklens.plugin.method import Method
from booklens.progress import bar, notes
from booklens.splits.folds import splits

TRIALS = 25  # as the 2017 paper drew for its GRU


def tuned(method: Method, fitter: Fitter, inputs: Sequence[str] | None = None) -> Method:
    """The best of the method as it is and of random draws from its `search_space`."""
    if not method.search_space:
        notes.warning(f"{method.name} needs no --tune: it chooses its own settings.")
        return method
    random, books = np.random.default_rng(fitter.seed), fitter.train
    train, held = next(splits(books.outcomes().folds(5, random)))
    inner = Fitter(books.take(train), books.take(held), fitter.options, fitter.seed)
    grid = [
        dict(zip(method.search_space, each, strict=True))
        for each in product(*method.search_space.values())
    ]
    trials: list[dict[str, object]] = [
        {},
        *(grid[at] for at in random.permutation(len(grid))[:TRIALS]),
    ]
    once = {"fits": 1} if "fits" in method.options else {}
    losses = []
    with bar(f"Tuning {method.name}", len(trials)) as advance:
        for options in trials:
            prediction = inner.predict(inner.fit(method.configured(options | once), inputs))
            losses.append(books.target.loss(inner.held_out.observed, prediction))
            advance(1)
    return method.configured(trials[int(np.argmin(losses))])
