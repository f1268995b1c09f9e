"""What a GPU does to the time and the results of the work that `--device` moves there."""

import json
from pathlib import Path

import numpy as np
import scipy

import booklens
from harness import BOOKLENS, auc_of, machine, measure, parser_for
from inputs import Inputs

MODELS = {"gru-mt": "rnn", "genre-attention": "char5", "genre-kernel": "char5"}


def covers(folder: Path, name: str, devices: tuple[str, str]) -> str:
    runs, tables = [], []
    for device in devices:
        store = folder / f"{name}-{device}"
        options = "--plugins", name, "--store", store, "--device", device
        runs.append(f"{device} {measure(*BOOKLENS, 'extract', folder, *options).seconds:.1f} s")
        (table,) = booklens.export(folder, store=store, out=store / "table.npz")
        tables.append(scipy.sparse.load_npz(table).toarray())
    gap = np.abs(tables[0] - tables[1]).max() / tables[0].max()
    return f"{name}: {', '.join(runs)}; values differ by {gap:.1e} of the largest at most"


def cross_validated(folder: Path, method: str, device: str) -> str:
    options = "--method", method, "--plugins", MODELS[method], "--device", device, "--json"
    run = measure(*BOOKLENS, "evaluate", folder, "--folds", 3, *options)
    return f"{method}, {device}: {run.seconds:.1f} s, {auc_of(json.loads(run.output)[0])}"


def carried_over(folder: Path, method: str, gpu: str) -> str:
    """Trained on the GPU, and asked there and on the CPU."""
    fusion = booklens.fuse(folder, method, MODELS[method], final=True, device=gpu)
    books = [record.source.path for record in booklens.Corpus(folder)][:100]
    said = [
        booklens.predict(books, fusion.path, device=device).to_frame().set_index("path")
        for device in ("cpu", gpu)
    ]
    gap = (said[0].probability - said[1].probability).abs().max()
    return f"{method}: probabilities differ by {gap:.1e} at most"


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("work", type=Path, help="a new folder for the inputs and their stores")
    parser.add_argument("--device", default="cuda")
    given = parser.parse_args()
    both = "cpu", given.device
    corpus = Inputs(booklens.Corpus(given.corpus), given.work.resolve()).folder("all", "covers")
    print(machine(), flush=True)
    for network in ("vgg", "resnet"):
        print(covers(corpus, network, both), flush=True)
    booklens.extract(corpus, MODELS.values()).check()
    for model in MODELS:
        for each in both:
            print(cross_validated(corpus, model, each), flush=True)
    print(carried_over(corpus, "gru-mt", given.device))  # the others always predict on the CPU
