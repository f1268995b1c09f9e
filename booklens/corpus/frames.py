"""A pandas DataFrame as a manifest: the cells that it would have as a CSV file."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from booklens.corpus.cells import cell_of
from booklens.corpus.sheets import Exists, Sheet, file_in
from booklens.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd


class _FrameSheet(Sheet):
    may_hold_texts = True

    def _found(self, cell: str, exists: Exists) -> Path | None:
        """A path may also start with the folder itself, as those of `Corpus.to_frame` do."""
        if path := super()._found(cell, exists):
            return path
        path = file_in(Path(), cell, exists)
        return path if path and any(map(self.folder.samefile, path.parents)) else None

    def column_option(self, role: str) -> str:
        return f'columns={{"{role}": HEADER}}'


def sheet_of(frame: object, folder: Path) -> Sheet:
    """A named index counts as a column. Rows go by their index labels, or else their positions."""
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        kind = f"{type(frame).__module__.partition('.')[0]}.{type(frame).__name__}"
        raise UsageError(f"A corpus is a folder, a manifest or a pandas DataFrame, not a {kind}.")
    index = frame.index
    columns: list[tuple[object, pd.Index[Any] | pd.Series[Any]]] = [
        (name, index.get_level_values(at))
        for at, name in enumerate(index.names)
        if name is not None
    ]
    columns += frame.items()
    names = list(map(str, index))
    if len(set(names)) < len(names):
        names = [f"iloc[{at}]" for at in range(len(names))]
    rows = zip(names, *(_cells(column) for _, column in columns), strict=True)
    filled = {name: cells for name, *cells in rows if any(cells)}
    return _FrameSheet("the DataFrame", folder, [_header(name) for name, _ in columns], filled)


def _header(name: object) -> str:
    levels = name if isinstance(name, tuple) else [name]
    return " ".join(map(cell_of, levels)).strip()


def _cells(column: pd.Index[Any] | pd.Series[Any]) -> list[str]:
    # pandas writes dates without their midnights. In `array`, a float32 keeps its short form.
    values: Any = column.astype(str) if column.dtype.kind == "M" else column.array
    pairs = zip(values, column.isna(), strict=True)
    return ["" if is_missing else cell_of(value) for value, is_missing in pairs]
