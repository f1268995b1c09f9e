"""Fitted state, as JSON and named arrays in one file. Nothing is pickled."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from booklens.errors import PluginError
from booklens.files import json_digest, replacing
from booklens.plugin.encoder import State
from booklens.store import hdf5

_ARRAY = "$array"


def write_state(path: Path, content: str, state: State, *, locked: bool = False) -> None:
    arrays: dict[str, Any] = {}

    def as_json(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray) or value.dtype.kind not in "biuf":
            raise PluginError(
                f"A state holds JSON values and arrays of numbers, not a {type(value).__name__}."
            )
        name = f"arrays/{len(arrays)}"
        arrays[name] = value
        return {_ARRAY: name, "checksum": hdf5.checksum(value)}

    text = json.dumps(state, default=as_json)
    with replacing(path, locked=locked) as draft, hdf5.writing(draft, content) as file:
        file.attrs["digest"] = json_digest(text)
        file["state"] = np.bytes_(text)
        for name, array in arrays.items():
            file[name] = array


def read_state(path: Path, content: str, remedy: str) -> State:
    with hdf5.reading(path, content, remedy) as file:

        def with_arrays(value: dict[str, Any]) -> Any:
            name = value.get(_ARRAY)
            return hdf5.verified(file[name], value["checksum"]) if name else value

        text = file["state"][()].decode()
        if json_digest(text) != file.attrs["digest"]:
            raise ValueError("its description fails its checksum")
        state: State = json.loads(text, object_hook=with_arrays)
        return state
