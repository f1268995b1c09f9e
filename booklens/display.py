"""Results as sentences and tables: text in a terminal, HTML in a notebook."""

import html
from collections.abc import Sequence
from typing import TypeAlias

TextTable: TypeAlias = Sequence[Sequence[object]]
"""Rows of cells, the header first."""


class Displayed:
    """A result that prints as text or HTML. A subclass lists its parts in `shown`."""

    def shown(self) -> list[TextTable | str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return as_text(self.shown())

    def _repr_html_(self) -> str:
        return "".join(map(_as_html, self.shown()))


def as_text(parts: Sequence[TextTable | str]) -> str:
    texts = (part if isinstance(part, str) else f"\n{_text_table(part)}\n" for part in parts)
    return "\n".join(texts).replace("\n\n\n", "\n\n").strip("\n")


def _text_table(rows: TextTable) -> str:
    cells = [[str(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _as_html(part: TextTable | str) -> str:
    if isinstance(part, str):
        return _element("p", part)
    rows = ("".join(_element("td" if at else "th", c) for c in row) for at, row in enumerate(part))
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _element(tag: str, content: object) -> str:
    # The classes keep a notebook from taking two dollar signs for a formula.
    looks = 'class="tex2jax_ignore mathjax_ignore" style="text-align: left"'
    return f"<{tag} {looks}>{html.escape(str(content))}</{tag}>"
