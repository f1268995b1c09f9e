"""Lists what might be boilerplate left in the books, and what might be story cut from them."""

import re

import booklens
from booklens.reading.plain import read_plain
from booklens.text.cleaning import Cleaned
from booklens.text.cuts import Abridged
from booklens.text.gutenberg import strip_boilerplate
from harness import parser_for

LEFT = re.compile(
    r"gutenberg(?:-tm| licen|\.org)|small print!|\[illustration|^produced by|e-?text prepared"
    r"|proofreading team|distributed proofread|pgdp|^\W{0,9}transcriber'?s'? note",
    re.IGNORECASE | re.MULTILINE,
)
SHOP_TALK = re.compile(
    r"gutenberg|e-?(?:text|book)|transcri|proofr|illustration|footnote|picture:|decoration|produced|scanned"
    r"|typo|spelling|punctuation|hyphen|corrected|changed|original|italic|error"
    r"|\bp(?:age|g?\.) ?\d|->",
    re.IGNORECASE,
)

corpus = booklens.Corpus(parser_for(__doc__).parse_args().corpus)
total = removed = left = doubtful = 0
for record in corpus:
    whole = Cleaned([read_plain(record.source.path)]).text
    strip_boilerplate(book := Abridged(whole))
    kept = book.text
    total, removed = total + len(whole), removed + len(whole) - len(kept)
    for match in LEFT.finditer(kept):
        left += 1
        print(f"left in {record.id}: {kept[max(match.start() - 40, 0) : match.end() + 40]!r}")
    for _, name, cut in book.removed():
        # The others are bounded by Project Gutenberg's own marks, or by brackets.
        for paragraph in cut.split("\n\n") if name.startswith("transcriber") else ():
            if len(paragraph) > 80 and not SHOP_TALK.search(paragraph):
                doubtful += 1
                print(f"cut from {record.id}: {paragraph[:110]!r}")
print(
    f"{len(corpus)} books; {removed / total:.2%} of the text cut; "
    f"{left} traces left; {doubtful} cuts to read"
)
