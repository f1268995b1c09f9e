"""Tables of features in the forms that pandas, SciPy and R read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy
from scipy import sparse

from booklens.corpus.metadata import TypedColumns
from booklens.errors import UsageError, counted, some
from booklens.extraction.tabulating import Block
from booklens.files import write_csv
from booklens.outputs import Draft, Outputs
from booklens.progress import notes

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_TOP = 1_000
_SPARSE_SUFFIXES = (".npz", ".mtx")
_MOST_CELLS = 500_000_000
_LONGEST_NAME = 80  # numpy pads every name to the longest


def default_top(path: Path) -> int | None:
    """How many counted features a file keeps: in a sparse one, all."""
    return None if path.suffix.lower() in _SPARSE_SUFFIXES else DEFAULT_TOP


def claim_table(outputs: Outputs, path: Path) -> list[Path]:
    """The table's files. Matrix Market has no room for ids and names, so they go beside it."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".parquet", *_SPARSE_SUFFIXES) and not path.is_dir():
        raise UsageError(f"{path} must end in .csv or .parquet, or for counts in .npz or .mtx.")
    files = [outputs.claim(path, "features")]
    for what in ("ids", "names") if suffix == ".mtx" else ():
        files.append(outputs.claim(path.with_suffix(f".{what}.csv"), f"list of {what}"))
    return files


@dataclass(frozen=True)
class FeatureTable:
    """A row for each book: its id, its metadata, and each modality's features."""

    ids: Sequence[str]
    blocks: Mapping[str, Block]
    metadata: TypedColumns = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        return [f"{key}:{name}" for key, block in self.blocks.items() for name in block.names]

    def note_left_out(self, argument: str) -> None:
        for name, block in self.blocks.items():
            if block.left_out:
                kept, rest = len(block.names), counted(block.left_out, "rarer one")
                notes.warning(f"{name}: {kept:,} features, without {rest}. See {argument}.")

    def to_frame(self) -> pd.DataFrame:
        """The features alone, by id."""
        import pandas as pd

        if len(self.ids) * len(self.names) > _MOST_CELLS:
            raise UsageError(
                f"{len(self.names):,} columns are too many for a table. Export to .npz."
            )
        tables = (block.values for block in self.blocks.values())
        parts = [pd.DataFrame(t.toarray() if sparse.issparse(t) else t) for t in tables]
        frame = pd.concat(parts, axis=1).set_axis(self.names, axis=1)
        return frame.set_axis(pd.Index(self.ids, name="id"))

    def write(self, draft: Draft, files: Sequence[Path]) -> None:
        """Write the files that `claim_table` gave."""
        if self.metadata and (shared := [name for name in self.names if name in self.metadata]):
            raise UsageError(f"The metadata and the features both have {some(shared)}.")
        writers = {".csv": self._csv, ".parquet": self._parquet, ".npz": self._npz}
        writers.get(files[0].suffix.lower(), self._mtx)(*map(draft, files))

    def _csv(self, path: Path) -> None:
        frame = self.to_frame().astype(object)
        features = frame.where(frame.notna(), None).itertuples(index=False, name=None)
        rows = zip(self.ids, *self.metadata.values(), features, strict=True)
        write_csv(path, ["id", *self.metadata, *self.names], ((*row, *last) for *row, last in rows))

    def _parquet(self, path: Path) -> None:
        import pandas as pd

        features = self.to_frame()
        frame = pd.concat([pd.DataFrame(self.metadata, features.index), features], axis=1)
        with path.open("wb") as file:
            frame.reset_index().to_parquet(file, index=False)

    def _matrix(self) -> Any:
        return sparse.hstack([sparse.csr_array(b.values) for b in self.blocks.values()], "csr")

    def _npz(self, path: Path) -> None:
        """As `scipy.sparse.save_npz` lays it out, with more arrays."""
        matrix, names = self._matrix(), [name[:_LONGEST_NAME] for name in self.names]
        arrays = {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
        arrays |= {f"metadata_{name}": _array(values) for name, values in self.metadata.items()}
        with path.open("wb") as file:
            np.savez(file, **arrays, format=b"csr", _is_array=True, ids=self.ids, names=names)

    def _mtx(self, path: Path, ids_path: Path, names_path: Path) -> None:
        with path.open("wb") as file:
            scipy.io.mmwrite(file, self._matrix(), symmetry="general")
        rows = zip(self.ids, *self.metadata.values(), strict=True)
        write_csv(ids_path, ["id", *self.metadata], rows)
        write_csv(names_path, ["name"], ([name] for name in self.names))


def _array(values: Sequence[object]) -> Any:
    """A blank is "" or NaN, since an array with None in it would be pickled."""
    blank = "" if any(isinstance(value, str) for value in values) else np.nan
    return np.array([blank if value is None else value for value in values])
