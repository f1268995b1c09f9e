"""`extract --plugins all` into the corpus's own store, which must be empty."""

import sys

from harness import BOOKLENS, measure, parser_for, say_machine

corpus = parser_for(__doc__).parse_args().corpus
store = corpus / "booklens-store"
if store.exists():
    sys.exit(f"Move {store} away first.")
say_machine()
for title in ("from nothing", "again"):
    print(f"{title}: {measure(*BOOKLENS, 'extract', corpus, '--plugins', 'all')}", flush=True)
print(f"store: {sum(path.stat().st_size for path in store.rglob('*.h5')) / 1e9:.1f} GB")
