"""Tables and their notes in Markdown and LaTeX. Users' text stays text."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from booklens.display import TextTable

Parts = Sequence[TextTable | str]

_NUMBER = r"[-+]?(?:\d[\d.]*(?:e[-+]\d+)?|nan|inf)"
_ESTIMATE = re.compile(rf"({_NUMBER}) \(({_NUMBER})(?:-| to )({_NUMBER})\)")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$]|^[-+#](?!\d)|(?<=\w):(?=//)|(?<=www)\.")
_LATEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},  # after a row's end they would be its options
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "²": r"\textsuperscript{2}",
}
# What pdfLaTeX sets with no package: these, and a Latin letter with one of these accents.
_SET_AS_THEY_ARE = "ßæÆøØœŒłŁ\u0131\u2013—\u2018\u2019“”…°£€§\xd7"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_OTHER_LETTERS = (
    "% XeLaTeX and LuaLaTeX get the letter. pdfLaTeX would stop at it, and gets its number.\n"
    r"\providecommand{\booklensletter}[2]{\ifdefined\Umathchar #1\else [U+#2]\fi}"
)


@dataclass
class _Table:
    caption: str
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)


def _tables(caption: str, parts: Parts) -> list[_Table]:
    """A sentence is a note on the table before it, unless it announces the next."""
    tables: list[_Table] = []
    for part in parts:
        if not isinstance(part, str):
            rows = [[_one_line(cell) for cell in row] for row in part]
            corner = rows[0][0]
            if corner and not caption:
                is_name = ":" in corner  # as in "classics: 80 books"
                caption, rows[0][0] = (
                    f"{corner if is_name else corner[0].upper() + corner[1:]}.",
                    "",
                )
            elif not caption and tables and tables[-1].notes:
                caption = tables[-1].notes.pop()
            tables.append(_Table(_one_line(caption), rows))
            caption = ""
        elif part.endswith(":") or not tables:
            caption = f"{caption} {part.rstrip(':.')}.".strip()
        else:
            tables[-1].notes.append(_one_line(part))
    return tables


def _one_line(cell: object) -> str:
    text = unicodedata.normalize("NFC", " ".join(str(cell).split()))
    return "".join(filter(str.isprintable, text))


def as_markdown(
    caption: str, parts: Parts, citations: Sequence[str], record: Mapping[str, Any]
) -> str:
    blocks = []
    for table in _tables(caption, parts):
        header, *body = ([_markdown(cell) for cell in row] for row in table.rows)
        rule = [":--", *["--:"] * (len(header) - 1)]
        lines = (f"| {' | '.join(row)} |" for row in (header, rule, *body))
        blocks += [
            f"**{_markdown(table.caption)}**",
            "\n".join(lines),
            *map(_markdown, table.notes),
        ]
    if citations:
        blocks += ["**To cite**", "\n".join(f"- {_markdown(_one_line(c))}" for c in citations)]
    if record:
        blocks += ["**Provenance**", f"```json\n{json.dumps(record, indent=2)}\n```"]
    return "\n\n".join(blocks) + "\n"


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", text)


def as_latex(
    caption: str, parts: Parts, citations: Sequence[str], record: Mapping[str, Any]
) -> str:
    """To `\\input` into a paper. The citations and the provenance are comments."""
    tables = ["\n".join(_latex_table(table)) for table in _tables(caption, parts)]
    blocks = [r"% For \input. It needs \usepackage{booktabs}."]
    blocks += [_OTHER_LETTERS] if any(r"\booklensletter" in table for table in tables) else []
    comments = ["To cite:", *(f"- {_one_line(work)}" for work in citations)] if citations else []
    comments += ["Provenance:", *json.dumps(record, indent=2).splitlines()] if record else []
    blocks += [*tables, textwrap.indent("\n".join(comments), "% ")]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _latex_table(table: _Table) -> Iterator[str]:
    header, *body = table.rows
    yield from (
        r"\begin{table}[htbp]",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{_latex(table.caption)}}}\smallskip",
    )
    yield from (rf"\begin{{tabular}}{{l{'c' * (len(header) - 1)}}}", r"\toprule")
    yield from (_latex_row([_latex(cell) for cell in header]), r"\midrule")
    for row in body:
        # An interval goes under its value, so that the table fits the width of a page.
        values, intervals = zip(*map(_latex_cell, row), strict=True)
        yield _latex_row(values) + "[-2pt]" * any(intervals)
        yield from [_latex_row(intervals)] if any(intervals) else []
    yield from (r"\bottomrule", r"\end{tabular}")
    if table.notes:
        yield r"\par\smallskip\begin{minipage}{\linewidth}\footnotesize"
        yield from (*map(_latex, table.notes), r"\end{minipage}")
    yield r"\end{table}"


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _latex_cell(cell: str) -> tuple[str, str]:
    if not (found := _ESTIMATE.fullmatch(cell)):
        return _latex(cell), ""
    value, low, high = (re.sub("^[-+]", r"$\g<0>$", number) for number in found.groups())
    return value, rf"{{\scriptsize({low}, {high})}}"


def _latex(text: str) -> str:
    escaped = "".join(map(_latex_letter, text))
    escaped = re.sub(r"(?<=[-',])(?=[-',])", "{}", escaped)  # no ligatures
    return re.sub(r"(?<![^ (])-(?=\d)", "$-$", escaped)


def _latex_letter(letter: str) -> str:
    parts = unicodedata.normalize("NFD", letter)
    is_accented = letter < "\u0180" and parts[0].isascii() and parts[1:] in _ACCENTS
    if letter in _LATEX or is_accented or letter in _SET_AS_THEY_ARE:
        return _LATEX.get(letter, letter)
    return rf"\booklensletter{{{letter}}}{{{ord(letter):04X}}}"
