"""How many long prose books get chapters; and a random sample, each beside its contents list."""

import random
import re

import booklens
from harness import parser_for

CONTENTS = re.compile(r"^[ _*]*(table of )?contents[ ._:*]*$", re.IGNORECASE | re.MULTILINE)

parser = parser_for(__doc__)
parser.add_argument("--sample", type=int, default=0, help="books to print, to be compared")
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--collections", action="store_true", help="of short stories, not novels")
arguments = parser.parse_args()
records = [
    record
    for record in booklens.Corpus(arguments.corpus)
    if record.genre not in ("poetry", "drama") and record.source.size > 100_000
    if (record.genre == "short stories") == arguments.collections
]
without, listed, words, left_out = [], [], 0, 0
for record in records:
    book = record.source.open()
    sizes = [len(chapter.text) for chapter in book.chapters]
    if len(sizes) < 3 or 2 * max(sizes) > sum(sizes):
        without.append(f"{record.id} ({len(sizes)})")
    # By the file, so that a list which booklens misses is not passed over.
    text = record.source.path.read_text("utf-8", "replace")
    if heading := CONTENTS.search(text, 0, 30_000):
        listed.append((record, text[heading.end() : heading.end() + 30_000].splitlines()))
    words += len(book.text.split())
    left_out += sum(part.word_count for part in book.left_out)
print(f"{len(records)} books; {left_out / (words + left_out):.2%} of their words are left out")
print(f"{len(without)} have under 3 chapters, or half their text in one: {', '.join(without)}")
print(f"{len(listed)} have a contents list")
for record, lines in random.Random(arguments.seed).sample(listed, arguments.sample):
    chapters = record.source.open().chapters
    entries = [" ".join(line.split())[:30] for line in lines if line.strip()]
    print(
        f"\n{record.id}: {record.source.title}\n  its list:",
        *entries[: len(chapters) + 8],
        sep=" | ",
    )
    print(f"  {len(chapters)} found:", *(chapter.title[:30] for chapter in chapters), sep=" | ")
