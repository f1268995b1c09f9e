"""Is the cost linear? Real prose and nasty runs, at 3.6 MB and at ten times that."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import booklens
from booklens.plugin.registry import registry
from harness import BOOKLENS, machine, measure, parser_for

SIZES = (3_600_000, 36_000_000)
PLUGINS = "char5,bigram,typed-ngrams,density,readability"
RUNS = [
    '"',
    ".",
    ". ",
    " ",
    "a",
    "-",
    "\n",
    "Mr. ",
    "[Illustration ",
    "Gutenberg ",
    "Transcriber's note\n\n",
    "Chapter 1\n\nSo it was.\n\nChapter 2\n\nSo it is.\n\n",
    "Notes\n\nContents\n\nPreface\n\nSo it was.\n\n",
    "* * *\n\nSo.\n\n",
]


def seconds_for(text: str) -> float:
    started, book = time.perf_counter(), booklens.Book(f"So {text} on.")
    for name in PLUGINS.split(","):
        registry().modalities[name].extract(book)
    len(book.chapters + book.left_out + book.speeches)
    return time.perf_counter() - started


corpus = booklens.Corpus(parser_for(__doc__).parse_args().corpus)
prose = "\n\n".join(record.source.open().text for record in corpus.records[:150])
print(machine(), flush=True)
for size in SIZES:
    with TemporaryDirectory() as folder:
        Path(folder, "book.txt").write_text(prose[:size], "utf-8")
        run = measure(*BOOKLENS, "extract", folder, "--plugins", PLUGINS)
        print(f"prose, {size / 1e6} MB, whole process: {run}")
seconds_for(prose[:1000])  # loads the compiled code
for name, text in {"prose": prose, **{repr(run): run for run in RUNS}}.items():
    small, large = (seconds_for((text * (size // len(text) + 1))[:size]) for size in SIZES)
    print(f"{name}: {small:.2f} s, {large:.2f} s, {large / small:.1f}x", flush=True)
