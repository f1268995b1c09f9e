from pathlib import Path
from typing import Annotated

from typer import Option

import booklens
from booklens.cli import options as shared
from booklens.cli.output import say, say_json, working
from booklens.cli.scores import say_scores
from booklens.errors import counted


def evaluate(
    corpus: shared.CorpusPath = Path(),
    method: Annotated[str, Option(metavar="A,B", help="Methods to compare.")] = "genre-attention",
    plugins: shared.StoredPlugins = None,
    folds: Annotated[int, Option(metavar="K", help="Folds in each repeat.")] = 5,
    repeats: Annotated[int, Option(metavar="R", help="Times to draw the folds anew.")] = 1,
    group_by: Annotated[
        str | None, Option(metavar="COLUMN", help="Keep each author, say, in one fold.")
    ] = None,
    concat_genre: shared.ConcatGenre = None,
    settings: shared.FusionSettings = None,
    seed: shared.Seed = 0,
    predictions: shared.Predictions = None,
    store: shared.StorePath = None,
    columns: shared.Columns = None,
    as_json: shared.AsJson = False,
) -> None:
    """Cross-validate, leaving out the books marked 'test'."""
    with working():
        results = booklens.evaluate(
            booklens.Corpus(corpus, shared.pairs(columns)),
            method,
            plugins,
            store=store,
            options=shared.pairs(settings),
            concat_genre=concat_genre,
            folds=folds,
            repeats=repeats,
            group_by=group_by,
            seed=seed,
            predictions=predictions,
        )
    if as_json:
        say_json([result.to_dict() for result in results])
        return
    by = f" by {group_by}" if group_by else ""
    books, inputs = counted(len(results[0].ids), "book"), ", ".join(results[0].plugins)
    say(f"{folds} folds{by}, {counted(repeats, 'repeat')}, {books}, over {inputs}.\n")
    say_scores(results)
