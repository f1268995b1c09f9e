"""Time every modality, reader, method and command on four sizes of input, beside their peers.

Writes benchmarks/timings.md. Each timing is cached in the work folder, so a second run resumes the
first. A row and its peers' rows are replaced together, once all their timings are cached. Other
rows stay as they are, unless they were timed on another kind of machine.
"""

import json
import re
import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import booklens
import cases
from cases import Case
from harness import BOOKLENS, machine, measure, parser_for
from inputs import SIZES, Inputs
from peers import PEERS

HERE = Path(__file__).parent
PAGE = HERE / "timings.md"
HEADER = """# Timings

`python benchmarks/everything.py` writes this file.
[Performance](../docs/performance.md) has the method and a summary.

Machine: {machine}.

Each cell is seconds as a whole command / as a Python call. A row with ↳ is another library doing
the work of the row above, with **how many times as long** it takes.
"""
DENSE = "dense torch"
LONG_SECONDS = 25  # past this, start-up does not matter and the call is not timed apart
# A first call pays for the imports, as a notebook's first cell does. The second is timed.
CALL = """
import time
from booklens import *
{warm_up}
started = time.perf_counter()
{call}
print("\\n", time.perf_counter() - started)
"""
Timing = dict[str, float]


@dataclass
class Bench:
    inputs: Inputs
    archive: Path

    def fields(self, case: Case, size: str, out: Path) -> dict[str, str]:
        books = self.inputs.folder(size, case.form)
        out.mkdir(exist_ok=True)
        kept = books.with_name("kept")
        paths = {"books": books, "book": min(books.glob("[0-9]*")), "out": out, "kept": kept}
        fields = {name: str(path) for name, path in (paths | {"archive": self.archive}).items()}
        for command in case.needs:
            self.run(BOOKLENS, command, fields)
        return fields

    def run(self, program: tuple, command: str, fields: dict[str, str]) -> Timing:
        words = shlex.split(command.format(**{k: shlex.quote(v) for k, v in fields.items()}))
        run = measure(*program, *words, statuses=(0, 1) if words[0] == "predict" else (0,))
        return {"process": run.seconds, "gigabytes": run.gigabytes}

    def ours(self, case: Case, size: str, program: tuple = BOOKLENS) -> Timing:
        with TemporaryDirectory(dir=self.inputs.work) as scratch:
            fields = self.fields(case, size, Path(scratch, "command"))
            runs = [self.run(program, command, fields) for command in case.commands]
            timing = {"process": sum(run["process"] for run in runs)}
            timing["gigabytes"] = max(run["gigabytes"] for run in runs)
            if case.call and program == BOOKLENS and timing["process"] < LONG_SECONDS:
                warm_up, call = (
                    case.call.format(
                        alone=each in SIZES[:2],
                        **{
                            k: repr(v)
                            for k, v in self.fields(case, each, Path(scratch, name)).items()
                        },
                    )
                    for each, name in ((case.sizes[0], "first"), (size, "second"))
                )
                run = measure(sys.executable, "-c", CALL.format(warm_up=warm_up, call=call))
                timing["call"] = float(run.output.split()[-1])
        return timing

    def peer(self, case: Case, size: str, name: str) -> Timing:
        if name == DENSE:
            return self.ours(case, size, (sys.executable, HERE / "dense_layer.py", "--as-booklens"))
        run = measure(sys.executable, HERE / "peers.py", case.name, name, self.inputs.folder(size))
        return {
            "process": run.seconds,
            "gigabytes": run.gigabytes,
            "call": float(run.output.split()[-1]),
        }

    def row(self, case: Case, peer: str, is_wanted: Callable[[str], bool]) -> dict[str, Timing]:
        found: dict[str, Timing] = {}
        for size in case.sizes:
            title = f"{case.name} {peer} {size}"
            path = self.inputs.work / "timings" / re.sub(r"\W+", "_", f"{case.group} {title}")
            if not path.exists() and is_wanted(title):
                timing = self.peer(case, size, peer) if peer else self.ours(case, size)
                path.parent.mkdir(exist_ok=True)
                path.write_text(json.dumps(timing))
                print(title, timing, file=sys.stderr, flush=True)
            if path.exists():
                found[size] = json.loads(path.read_text())
        return found


def _number(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{value:.2g}" if value >= 0.001 else "0.001"


def _line(title: str, case: Case, row: dict[str, Timing], ours: dict[str, Timing]) -> str:
    cells = []
    for size in SIZES:
        own = {name: seconds for name, seconds in row.get(size, {}).items() if name != "gigabytes"}
        ratios = [
            f"{_number(own[name] / ours[size][name])}x"
            for name in own
            if name in ours.get(size, ())
        ]
        times = " / ".join(map(_number, own.values())) or ("not run" if size in case.sizes else "")
        cells.append(f"{times} (**{' / '.join(ratios)}**)" if ratios else times)
    memory = max((timing["gigabytes"] for timing in row.values()), default=0)
    return f"| {title} | {' | '.join(cells)} | {f'{memory:.1f}' if memory else ''} |"


def earlier_rows() -> dict[str, str]:
    """By name, the page's rows from this machine, each with those of its peers."""
    text = PAGE.read_text("utf-8") if PAGE.exists() else ""
    rows = re.finditer(r"^\| `(.+?)` .*(?:\n\| ↳ .*)*", text, re.MULTILINE)
    return {row[1]: row[0] for row in rows} if machine() in text else {}


def table(bench: Bench, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    yield from (f"| | {' | '.join(SIZES)} | peak GB |", "|---" * (len(SIZES) + 2) + "|")
    group, earlier = "", earlier_rows()
    for case in (*cases.commands(), *cases.readers(), *cases.methods(), *cases.modalities()):
        if case.group != group:
            yield f"| **{(group := case.group)}** {'| ' * (len(SIZES) + 1)}|"
        names = [peer for name, peer in PEERS if name == case.name]
        names += [DENSE] * (case.name == "genre-attention")
        ours = bench.row(case, "", is_wanted)
        peers = {name: bench.row(case, name, is_wanted) for name in names}
        is_complete = all(len(row) == len(case.sizes) for row in (ours, *peers.values()))
        if is_complete or case.name not in earlier:
            yield _line(f"`{case.name}`", case, ours, {})
            yield from (_line(f"↳ {name}", case, row, ours) for name, row in peers.items())
        else:
            yield earlier[case.name]


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("archive", type=Path, help="the archive that the corpus came from")
    parser.add_argument("work", type=Path, help="a folder for inputs, stores and timings")
    parser.add_argument(
        "--only", default="", help="a regular expression for what to time, in 'ROW PEER SIZE'"
    )
    given = parser.parse_args()
    given.work.mkdir(exist_ok=True)
    bench = Bench(Inputs(booklens.Corpus(given.corpus), given.work.resolve()), given.archive)
    rows = table(bench, lambda title: bool(re.search(given.only, title)))
    PAGE.write_text("\n".join([HEADER.format(machine=machine()), *rows, ""]), "utf-8")
