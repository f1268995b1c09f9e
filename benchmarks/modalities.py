"""Each modality as a whole `extract` process into an empty store, beside its peer.

A name with "+" extracts several together.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import booklens
from booklens.files import write_csv
from harness import BOOKLENS, measure, parser_for, say_machine
from peers import PEERS

parser = parser_for(__doc__)
parser.add_argument("plugins", nargs="+")
parser.add_argument("--every", type=int, default=1, help="take only every so many books")
parser.add_argument("--peers", action="store_true", help="time the usual library too")
arguments = parser.parse_args()
records = booklens.Corpus(arguments.corpus.resolve()).records[:: arguments.every]
megabytes = sum(record.source.path.stat().st_size for record in records) / 1e6
say_machine()
print(f"{len(records)} books, {megabytes:.0f} MB")

with TemporaryDirectory() as scratch:
    manifest, listing = Path(scratch, "books.csv"), Path(scratch, "paths")
    write_csv(manifest, ("path", "split"), ((str(r.source.path), r.split) for r in records))
    listing.write_text("\n".join(str(record.source.path) for record in records), "utf-8")
    for name in arguments.plugins:
        with TemporaryDirectory() as store:
            ours = measure(*BOOKLENS, "extract", manifest, "--store", store, "--plugins", name)
            size = (
                sum(path.stat().st_size for path in Path(store).glob("*.h5")) / len(records) / 1e3
            )
        line = f"{name}: {ours}, {megabytes / ours.seconds:.1f} MB/s, {size:.0f} kB a book"
        if arguments.peers and name in PEERS:
            theirs = measure(sys.executable, Path(__file__).with_name("peers.py"), name, listing)
            line += f"; {PEERS[name][0]} {theirs}; {theirs.seconds / ours.seconds:.1f}x"
        print(line, flush=True)
