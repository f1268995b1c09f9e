"""Time and memory as a corpus grows, and the streaming solvers beside the exact ones.

The corpora are 700-word passages of the benchmark's training books, each with its book's genre and
rating. The passages of the `val` books are the test set, so that no book is on both sides.
"""

import json
import random
from pathlib import Path

import booklens
from booklens.files import write_csv
from harness import BOOKLENS, auc_of, machine, measure, parser_for

METHODS = "genre-kernel,genre-attention,svm-st,svm-mt"


def cut(corpus: booklens.Corpus, folder: Path, count: int) -> None:
    passages = [
        (record, number, text)
        for record in corpus
        if not record.is_test
        for number, text in enumerate(record.source.open().passages(700))
    ]
    (folder / "books").mkdir(parents=True, exist_ok=True)
    rows = []
    for record, number, text in random.Random(0).sample(passages, count):
        path = f"books/{record.id}-{number}.txt"
        (folder / path).write_text(text, "utf-8")
        rows.append(
            (path, record.genre, record.rating, "test" if record.split == "val" else "train")
        )
    write_csv(folder / "books.csv", ("path", "genre", "rating", "split"), rows)


def fused(folder: Path, method: str, solver: str) -> str:
    options = "--method", method, "--set", f"{method}.solver={solver}", "--json"
    run = measure(*BOOKLENS, "fuse", folder, *options, "--out", folder / "model")
    return f"{method}, {solver}: {run}, {auc_of(json.loads(run.output))}"


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("work", type=Path, help="a folder for the corpora and their stores")
    parser.add_argument("--books", default="1000,10000,50000")
    parser.add_argument("--methods", default=METHODS)
    parser.add_argument("--solvers", default="auto", help="such as exact,streaming")
    arguments = parser.parse_args()
    print(machine(), flush=True)
    for count in map(int, arguments.books.split(",")):
        folder = arguments.work / str(count)
        if not (folder / "booklens-store").exists():
            cut(booklens.Corpus(arguments.corpus), folder, count)
            print(f"{count} books, extract: {measure(*BOOKLENS, 'extract', folder)}", flush=True)
        for method in filter(None, arguments.methods.split(",")):
            for solver in arguments.solvers.split(","):
                print(f"{count} books, {fused(folder, method, solver)}", flush=True)
