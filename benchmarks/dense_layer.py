"""Genre attention over char5, trained in the span of the books and with a dense first layer.

Both run as whole `booklens fuse` processes for the same fits and epochs. With --accuracy, both are
also cross-validated on the same folds, each stopping early by its own validation loss.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import booklens
from harness import BOOKLENS, measure, parser_for, say_machine

DENSE = (sys.executable, __file__, "--as-booklens")


def run_with_a_dense_layer() -> None:
    from booklens.cli import main
    from booklens.fusion.methods.papers import GenreAttention

    sparse_rows = booklens.TfIdf._rows
    booklens.TfIdf._rows = lambda *arguments: sparse_rows(*arguments).toarray()
    GenreAttention.is_wide = lambda *_: False
    sys.argv.remove("--as-booklens")
    main()


def compare(corpus: Path, store: str, accuracy: bool) -> None:
    common = (corpus, "--store", store, "--plugins", "char5")
    measure(*BOOKLENS, "extract", *common)
    common += ("--method", "genre-attention", "--json")
    default = measure(*BOOKLENS, "fuse", *common)
    stopped = booklens.load_model(json.loads(default.output)["model"]).method.state["epochs"]
    epochs = round(float(np.mean(stopped)))
    print(f"by default: {default}; its {len(stopped)} fits ran {stopped} epochs")
    fixed = [f"--set=genre-attention.{option}={epochs}" for option in ("epochs", "patience")]
    ours, dense = (measure(*program, "fuse", *common, *fixed) for program in (BOOKLENS, DENSE))
    print(
        f"{epochs} epochs: span {ours}; dense {dense}; {dense.seconds / ours.seconds:.1f}x",
        flush=True,
    )
    for name, program in {"span": BOOKLENS, "dense": DENSE}.items() if accuracy else ():
        (scores,) = json.loads(measure(*program, "evaluate", *common).output)
        for metric in ("weighted_f1", "auc"):
            low, high = scores["intervals"][metric]
            print(f"{name} {metric}: {scores[metric]:.3f} ({low:.3f}-{high:.3f})", flush=True)


if "--as-booklens" in sys.argv:
    run_with_a_dense_layer()
else:
    parser = parser_for(__doc__)
    parser.add_argument("--accuracy", action="store_true")
    arguments = parser.parse_args()
    say_machine()
    with TemporaryDirectory() as scratch:
        compare(arguments.corpus, scratch, arguments.accuracy)
