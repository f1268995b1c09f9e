"""Is the span as accurate as a dense first layer? Both are cross-validated over char5.

With --as-booklens, this is the command line itself, with the dense layer.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import booklens
from harness import BOOKLENS, measure, parser_for

DENSE = (sys.executable, __file__, "--as-booklens")


def run_with_a_dense_layer() -> None:
    from booklens.cli import main
    from booklens.fusion.methods.papers import GenreAttention

    sparse_rows = booklens.TfIdf._rows
    sys.argv.remove("--as-booklens")
    with (
        patch.object(booklens.TfIdf, "_rows", lambda *given: sparse_rows(*given).toarray()),
        patch.object(GenreAttention, "is_wide", lambda *_: False),
    ):
        main()


def compare(corpus: Path, store: str) -> None:
    common = (corpus, "--store", store, "--plugins", "char5")
    measure(*BOOKLENS, "extract", *common)
    for name, program in {"span": BOOKLENS, "dense": DENSE}.items():
        run = measure(*program, "evaluate", *common, "--method", "genre-attention", "--json")
        (scores,) = json.loads(run.output)
        for metric in ("weighted_f1", "auc"):
            low, high = scores["intervals"][metric]
            print(f"{name} {metric}: {scores[metric]:.3f} ({low:.3f}-{high:.3f})", flush=True)


if "--as-booklens" in sys.argv:
    run_with_a_dense_layer()
else:
    corpus = parser_for(__doc__).parse_args().corpus
    with TemporaryDirectory() as scratch:
        compare(corpus, scratch)
