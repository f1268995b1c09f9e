"""Tables of features in the forms that pandas, SciPy and R read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import scipy
from scipy import sparse

from booklens.errors import UsageError
from booklens.extraction.tabulating import Block
from booklens.files import check_csv_destination, check_destination, replacing, write_csv

if TYPE_CHECKING:
    import pandas as pd

SPARSE_SUFFIXES = (".npz", ".mtx")
_MOST_CELLS = 500_000_000
_LONGEST_NAME = 80  # numpy pads every name to the longest


def check_table_file(path: Path) -> None:
    check_destination(path)
    if path.suffix.lower() not in (".csv", ".parquet", *SPARSE_SUFFIXES):
        raise UsageError(f"{path} must end in .csv or .parquet, or for counts in .npz or .mtx.")
    if path.suffix.lower() == ".csv":
        check_csv_destination(path, r"id,[\"\w-]+:")


def _names(blocks: Mapping[str, Block]) -> list[str]:
    return [f"{modality}:{name}" for modality, block in blocks.items() for name in block.names]


def frame_of(ids: Sequence[str], blocks: Mapping[str, Block]) -> pd.DataFrame:
    import pandas as pd

    names = _names(blocks)
    if len(ids) * len(names) > _MOST_CELLS:
        raise UsageError(f"{len(names):,} columns are too many for a table. Export to .npz.")
    tables = (block.values for block in blocks.values())
    parts = [pd.DataFrame(t.toarray() if sparse.issparse(t) else t) for t in tables]
    return pd.concat(parts, axis=1).set_axis(names, axis=1).set_axis(pd.Index(ids, name="id"))


def write_table(path: Path, ids: Sequence[str], blocks: Mapping[str, Block]) -> list[Path]:
    names, suffix = _names(blocks), path.suffix.lower()
    if suffix == ".csv":
        frame = frame_of(ids, blocks).astype(object)
        write_csv(path, ["id", *names], frame.where(frame.notna(), None).itertuples(name=None))
        return [path]
    with replacing(path) as draft, draft.open("wb") as file:
        if suffix == ".parquet":
            frame_of(ids, blocks).reset_index().to_parquet(file, index=False)
            return [path]
        matrix = sparse.hstack([sparse.csr_array(each.values) for each in blocks.values()], "csr")
        if suffix == ".npz":  # as scipy.sparse.save_npz lays it out, with two more arrays
            arrays = {
                name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")
            }
            short = [name[:_LONGEST_NAME] for name in names]
            np.savez(file, **arrays, format=b"csr", _is_array=True, ids=ids, names=short)
            return [path]
        scipy.io.mmwrite(file, matrix, symmetry="general")
    beside = [path.with_suffix(f".{what}.csv") for what in ("ids", "names")]
    for each, header, cells in zip(beside, ("id", "name"), (ids, names), strict=True):
        write_csv(each, [header], ([cell] for cell in cells))
    return [path, *beside]
