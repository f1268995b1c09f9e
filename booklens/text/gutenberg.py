"""Removing what Project Gutenberg and its volunteers add to a book.

The text arrives reflowed, a paragraph a line. Every rule needs more than the word "Gutenberg",
so that a story which mentions him is left intact.
"""

import re
from collections.abc import Iterator

from booklens.text.cuts import Abridged, Cut, named
from booklens.text.search import PARAGRAPH_END, Span, paragraphs_from, paragraphs_with

_FRONT = 12  # opening paragraphs that are searched for credits
_LONGEST_NOTE = 2_000  # characters in a paragraph of boilerplate
_LONGEST_CREDIT = 800
_LONGEST_HEADER = 30_000
_MOST_PASSES = 20
_LONGEST_ERRATA = 12_000

_MARK = re.compile(
    r"(?P<start>\*{3} ?START OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"(?:[^*\n]{0,300}\*{3,9}|[^\n]{0,300}))"
    r"|(?P<end>\*{3} ?END OF TH(?:E|IS) (?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|^[* ]{0,9}(?:The )?End (?:of )?(?:the |this )?Project Gutenberg"
    r"|(?:(?<=[.!?\"*] )|(?<=end ))End of (?:the |this )?Project Gutenberg"  # run into the story
    r"(?:'s [^\n]{1,150}, by | e-?(?:book|text),? )[^\n\"]{1,200}$)",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_MARK = re.compile(r"start of|end (?:of|the|this|project)")  # far quicker, in lower case
_SMALL_PRINT = re.compile(
    r"\*(?:END[* ]THE SMALL PRINT|\*{3} SMALL PRINT! FOR COMPLETE SHAKESPEARE)[^\n]{0,200}"
)
_SMALL_PRINT_START = re.compile(r"\*{3}START\*\*THE SMALL PRINT")
_LICENCE = re.compile(
    r"project gutenberg(?:-tm|tm|\(tm\)| (?:e-?(?:text|book) of|licen[sc]e|literary archive"
    r"|also has|has (?:not )?been|edition of|online|distributed|transcriber|permission))"
    r"|gutenberg(?:\.org|\.net| e-?text)|available (?:online )?from project gutenberg"
    r"|this project gutenberg|(?-i:PROJECT GUTENBERG)",
    re.IGNORECASE,
)
_FILE_LINK = re.compile(r"gutenberg\.(?:org|net)/(?:files|dirs)/\d")
_STORY = re.compile(r"""^["']|\b(?:said|asked|replied|[Ss]?[Hh]e|him|her|my|me|I [a-z]+)\b""")
_CREDIT = re.compile(
    r"(?:(?:Produced|Transcribed|Scanned(?: and proofed)?) by:? (?:[A-Z]|an anon|the [A-Z])"
    r"|PRODUCED BY|Transcribed from the|Credits?:|Preparer's [Nn]ote|PREPARER'S NOTE|\[?(?i:"
    r"(?:(?:created as an |this )?e-?(?:text|book)"
    r"|this (?:electronic text|book(?= was transcribed))) "
    r"(?:was )?(?:prepared|produced|scanned|created|transcribed|in \d{4} by)))"
)
_PRODUCTION = re.compile(
    r"\be-?text\b|distributed proofread|pgdp\.net|html version|images of the original pages"
    r"|\bproofreading team|(?:edited|proofed|typed in),? (?:and prepared )?by [^@]{0,60}@"
)
_PRODUCTION_CUES = ("text", "proofread", "pgdp", "html", "images", "@")  # far quicker to find
_NOTE = re.compile(
    r"[-+=|*\[\]({ \d]{0,200}(?:(?:original |e-?text )?transcriber(?:'?s'?)? "
    r"(?:notes?|comments?|amendments?|changes|corrections|list of)"
    r"|err(?:ata|ors)[\w (]{0,20}noted by transcriber)\b",
    re.IGNORECASE,
)
_NOTE_CONTINUATION = re.compile(
    r"\b(?:e-?(?:text|book)|typo(?:s|graphical)?|hyphenat\w+|punctuation|spellings?|misprints?"
    r"|italics?|ascii|printer'?s'? errors?|original (?:text|book|publication|edition|document)"
    r"|(?:been|were|are) (?:\w+ )?(?:corrected|retained|preserved|normali[sz]ed|standardi[sz]ed))\b"
    r"|^(?:page|pg?\.) ?\d",
    re.IGNORECASE,
)
_CUT_START_MARK = re.compile(r"\A[^a-z*\n]{0,80}\*{3}(?:\n\n|\Z)")
# A caption may hold brackets of its own, run over paragraphs, or never close.
_BRACKETED = r"(?:[^\[\]]|\[[^\[\]]{0,200}\])"
_REST = rf"(?:{_BRACKETED}{{0,1500}}+\]|[^\n]{{0,300}}+$)"
_INSERT = re.compile(
    rf"\[(?:(?P<caption>(?i:illustrations?\b|picture:|decoration(?=\])){_REST})"
    rf"|(?P<note>(?i:transcriber(?:'?s'?)? note){_REST})"
    rf"|(?P<footnote>Footnote\b{_BRACKETED}{{0,6000}}+\])|(?P<page>(?:Pg \w{{1,6}}|Blank Page)\]))",
    re.MULTILINE,
)
_SHAKESPEARE_NOTICE = re.compile(r"<<THIS ELECTRONIC VERSION[^<>]{0,1000}>>")
_LICENCE_NAME, _NOTE_NAME = "Project Gutenberg's licence", "transcriber's notes"
_INSERT_NAMES = {"caption": "captions", "note": _NOTE_NAME, "footnote": "footnotes", "page": ""}


def strip_boilerplate(book: Abridged) -> None:
    # One removal may expose more, such as a credit that followed a note.
    sought = {"gutenberg", "transcriber"}
    for _ in range(_MOST_PASSES):
        size = len(book.text)
        _one_pass(book, sought)
        if len(book.text) == size:
            break


def _one_pass(book: Abridged, sought: set[str]) -> None:
    def having(word: str) -> list[Span]:
        """A word that is not there is not sought again."""
        if not (found := paragraphs_with(book.text, word) if word in sought else []):
            sought.discard(word)
        return found

    if mentions := having("gutenberg"):
        book.cut(named(_outside_marks(book.text, mentions), _LICENCE_NAME))
    book.cut(named(_small_print(book.text), _LICENCE_NAME))
    inserts = _matches(_INSERT, "[", book.text)
    book.cut(Cut(*match.span(), _INSERT_NAMES[str(match.lastgroup)]) for match in inserts)
    notices = _matches(_SHAKESPEARE_NOTICE, "<", book.text)
    book.cut(named((match.span() for match in notices), _LICENCE_NAME))
    book.cut(named(_notes(book.text, having("transcriber")), _NOTE_NAME))
    book.cut(named(_licence_paragraphs(book.text, having("gutenberg")), _LICENCE_NAME))
    book.cut(named(_credits(book.text), "transcribers' credits"))


def _matches(pattern: re.Pattern[str], opening: str, text: str) -> Iterator[re.Match[str]]:
    """Finding a match's first character is far quicker than running the pattern throughout."""
    at = 0
    while (at := text.find(opening, at)) >= 0:
        if match := pattern.match(text, at):
            yield match
        at = match.end() if match else at + 1


def _outside_marks(text: str, mentions: list[Span]) -> Iterator[Span]:
    """What is not between start and end marks. A file of several volumes has several pairs."""
    mentions = [
        (start, end) for start, end in mentions if _MAY_MARK.search(text[start:end].lower())
    ]
    marks = [mark for start, end in mentions for mark in _MARK.finditer(text, start, end)]
    closed: int | None = 0 if marks and marks[0]["start"] else None
    limits = [*(mark.start() for mark in marks[1:]), len(text)]
    for mark, limit in zip(marks, limits, strict=False):
        closed = mark.start() if closed is None else closed
        if mark["start"]:
            yield closed, mark.end()
            if closed:  # a later volume has its own credits
                volume = text[mark.end() : min(limit, mark.end() + _LONGEST_HEADER)]
                start = mark.end() + len(volume) - len(volume.lstrip())
                yield from ((start + a, start + b) for a, b in _credits(volume.strip()))
            closed = None
    if closed is not None:
        yield closed, len(text)


def _small_print(text: str) -> Iterator[Span]:
    """The licence of the 1990s, which closes the header or follows a volume."""
    position = 0
    for closing in _matches(_SMALL_PRINT, "*", text):
        opening = _SMALL_PRINT_START.search(text, position, closing.start())
        ends_header = (
            not position and closing.start() < _LONGEST_HEADER and closing.end() < len(text)
        )
        yield 0 if ends_header else (opening or closing).start(), closing.end()
        position = closing.end()


def _licence_paragraphs(text: str, mentions: list[Span]) -> Iterator[Span]:
    for start, end in mentions:
        paragraph = text[start:end]
        is_short = len(paragraph) < _LONGEST_NOTE
        is_licence = _LICENCE.search(paragraph) and not _STORY.search(paragraph)
        if is_short and (is_licence or _FILE_LINK.search(paragraph)):
            yield start, end


def _credits(text: str) -> Iterator[Span]:
    if cut_mark := _CUT_START_MARK.match(text):
        yield cut_mark.span()
    kept = 0
    for start, end in paragraphs_from(text, 0):
        paragraph = text[start:end]
        if len(paragraph) < _LONGEST_CREDIT and _is_credit(paragraph):
            yield start, end
        elif (kept := kept + 1) == _FRONT:
            return


def _is_credit(paragraph: str) -> bool:
    lower = paragraph.lower()
    is_shop_talk = any(cue in lower for cue in _PRODUCTION_CUES) and _PRODUCTION.search(lower)
    return bool(_CREDIT.match(paragraph) or (is_shop_talk and not _STORY.search(paragraph)))


def _notes(text: str, mentions: list[Span]) -> Iterator[Span]:
    """A note spans the next paragraphs about the edition, or all the rest if it is near the end."""
    covered = 0
    for start, end in mentions:
        if start < covered or end - start > 3 * _LONGEST_NOTE or not _NOTE.match(text, start):
            continue
        is_footnote = text[start] == "[" and text[start + 1].isdigit()
        if len(text) - start < min(_LONGEST_ERRATA, len(text) // 10) and not is_footnote:
            end = len(text)
        for next_start, next_end in paragraphs_from(text, end + len(PARAGRAPH_END)):
            following = text[next_start:next_end]
            if len(following) > _LONGEST_NOTE or not _NOTE_CONTINUATION.search(following):
                break
            end = next_end
        covered = end
        yield start, end
