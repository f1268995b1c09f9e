"""Build the model that ships with booklens, and write its card from the file as it ships."""

import argparse
import hashlib
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
import numpy as np

import booklens
from booklens.files import write_csv
from booklens.plugin.registry import registry

# On the benchmark, rarer words and the commonest words' rates add nothing in cross-validation.
PLUGINS, OPTIONS = "unigram,prose", {"unigram.min_books": 10}
MOST_BYTES, MOST_AUC_LOST = 15_000_000, 0.01
HERE = Path(__file__).parent


def verdicts_on(records: list, *, with_genre: bool) -> list[booklens.Verdict]:
    with TemporaryDirectory() as folder:
        rows = ((r.id, r.source.path.resolve(), r.genre if with_genre else "") for r in records)
        write_csv(Path(folder, "books.csv"), ("id", "path", "genre"), rows)
        return booklens.predict(folder)


def scored(full: booklens.Result, verdicts: list[booklens.Verdict]) -> booklens.Result:
    """On the full model's test books. A book that is refused counts as a toss of a coin."""
    chances = [[0.5 if each.reason else each.probability for each in verdicts]]
    mean = full.books.baselines["majority"].rating.mean()
    ratings = [[each.rating or mean for each in verdicts]]
    return replace(full, probabilities=np.array(chances), ratings=np.array(ratings))


def main(corpus: booklens.Corpus) -> None:
    shipped = registry().default_model()
    booklens.extract(corpus).check()
    with TemporaryDirectory() as folder:
        defaults = registry().default_modalities
        full = booklens.fuse(corpus, plugins=defaults, out=Path(folder, "full")).result
        small = booklens.fuse(corpus, plugins=PLUGINS, options=OPTIONS, out=Path(folder, "small"))
        shutil.copyfile(small.path, shipped.path)  # so that no receipt lands in the package

    tests = corpus.only(full.books.ids).records
    told, inferred = (verdicts_on(tests, with_genre=each) for each in (True, False))
    result, data = scored(full, told), shipped.path.read_bytes()
    if len(data) > MOST_BYTES or result.against(full).auc.value < -MOST_AUC_LOST:
        raise SystemExit(f"Not fit to ship: {len(data)} bytes, AUC {result.against(full).auc}.")
    pairs = list(zip(tests, told, inferred, strict=True))
    card = jinja2.Template((HERE / "model-card.md.jinja").read_text("utf-8"), trim_blocks=True)
    text = card.render(
        shipped=shipped,
        model=booklens.load_model(),
        megabytes=len(data) / 1e6,
        sha256=hashlib.sha256(data).hexdigest(),
        full=full,
        told=result,
        inferred=scored(full, inferred),
        right_genre=np.mean([r.genre == guess.genre for r, _, guess in pairs]),
        covered=np.mean(
            [
                v.rating_interval[0] <= r.rating <= v.rating_interval[1]
                for r, v, _ in pairs
                if v.rating
            ]
        ),
        refused=sum(bool(each.reason) for each in told),
        flagged=sum(bool(each.flags) for each in told),
    )
    (HERE.parent / "docs" / "model-card.md").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="the folder that 'booklens datasets get goodreads' wrote")
    main(booklens.Corpus(parser.parse_args().corpus))
