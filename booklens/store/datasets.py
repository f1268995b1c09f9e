"""One modality's value for one book, as an HDF5 dataset."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import h5py
import numpy as np
from numpy.typing import NDArray

from booklens.plugin.features import Counts, Feature, Sequence, Vector
from booklens.store import hdf5
from booklens.text import FIRST_TEXT_VERSION

_KINDS = {"vector": Vector, "counts": Counts, "sequence": Sequence, "none": type(None)}
_TEXT = h5py.string_dtype()
_TEXT_IN_MEMORY = h5py.h5t.py_create(_TEXT)


class Stamp(NamedTuple):
    """The versions that a fingerprint leaves out. The defaults are those of an entry with none."""

    text_version: int = FIRST_TEXT_VERSION
    revision: int = 0

    @classmethod
    def of(cls, attributes: Mapping[str, Any]) -> "Stamp":
        return cls(**{key: int(attributes[key]) for key in cls._fields if key in attributes})


class Metadata(NamedTuple):
    """How a value was made. `text` has the digests of the file and its text, if that was read."""

    recipe: str
    fingerprint: str
    text: str
    checksum: str
    stamp: Stamp

    @property
    def made_from(self) -> str:
        """The digest of the file, if its text was read."""
        return self.text.partition(":")[0]


@dataclass(frozen=True)
class Entry:
    """A value, with the attributes that say how it was made."""

    feature: Feature | None
    attributes: Mapping[str, Any]


def _names_of(name: str) -> str:
    """The dataset with a modality's feature names. No modality's own name has a dot."""
    return f"{name}.names"


def _array(feature: Feature | None) -> NDArray[Any]:
    if feature is None:
        return np.empty(0, np.float32)
    if not isinstance(feature, Counts):
        return feature.values
    array = np.empty(len(feature.keys), [("key", "<u8"), ("count", feature.counts.dtype)])
    array["key"], array["count"] = feature.keys, feature.counts
    return array


def checksum_of(feature: Feature | None) -> str:
    return hdf5.checksum(_array(feature))


def write_entry(file: h5py.File, name: str, entry: Entry) -> None:
    feature, attributes = entry.feature, entry.attributes
    array = _array(feature)
    dataset = file.create_dataset(name, data=array)
    kind = next(kind for kind, cls in _KINDS.items() if isinstance(feature, cls))
    for key, value in {"kind": kind, "checksum": hdf5.checksum(array), **attributes}.items():
        dataset.attrs[key] = value
    if feature is not None and feature.names is not None:
        file[_names_of(name)] = np.bytes_(json.dumps(feature.names, separators=(",", ":")))


def is_entry(file: h5py.File, name: str) -> bool:
    """Whether it is a modality's value: not feature names, nor a dataset that a user added."""
    return "." not in name and "checksum" in file[name].attrs


def read_entry(file: h5py.File, name: str, with_value: bool) -> Entry:
    attrs = dict(file[name].attrs)
    value = read_value(file, name, attrs["kind"], attrs["checksum"]) if with_value else None
    return Entry(value, attrs)


def read_value(file: h5py.File, name: str, kind: str, checksum: str) -> Feature | None:
    array = hdf5.verified(file[name], checksum)
    names = json.loads(file[_names_of(name)][()]) if _names_of(name) in file else None
    match kind:
        case "counts":
            return Counts.of_arrays(array["key"].copy(), array["count"].copy(), names)
        case "vector":
            return Vector(array, names)
        case "sequence":
            return Sequence(array, names)
        case "none":
            return None
    raise ValueError(f"{name} is of no known kind")


def read_metadata(file: h5py.File, name: str, verify: bool) -> Metadata | None:
    """None unless it is an entry. With `verify`, it raises whatever `read_value` would.

    `extract` calls this for the whole store, and h5py's low-level API takes half the time.
    """
    found = h5py.h5o.open(file.id, name.encode())
    if "." in name or not h5py.h5a.exists(found, b"checksum"):
        return None
    checksum = _text(found, b"checksum")
    if verify:
        if hdf5.checksum(_bytes(found)) != checksum:
            raise ValueError(f"{name} fails its checksum")
        if _text(found, b"kind") not in _KINDS:
            raise ValueError(f"{name} is of no known kind")
        if file.id.links.exists(names := _names_of(name).encode()):
            json.loads(_bytes(h5py.h5d.open(file.id, names)).tobytes())
    json.loads(recipe := _text(found, b"recipe"))  # HDF5 has no checksum of an attribute's text
    stamped = [key for key in Stamp._fields if h5py.h5a.exists(found, key.encode())]
    stamp = Stamp(**{key: _number(found, key.encode()) for key in stamped})
    return Metadata(recipe, _text(found, b"fingerprint"), _text(found, b"text"), checksum, stamp)


def _number(holder: Any, key: bytes) -> int:
    number = np.empty((), np.int64)
    h5py.h5a.open(holder, key).read(number, h5py.h5t.NATIVE_INT64)
    return int(number)


def _text(holder: Any, key: bytes) -> str:
    text = np.empty(1, _TEXT)
    h5py.h5a.open(holder, key).read(text[0, ...], _TEXT_IN_MEMORY)
    return str(text[0], "utf-8")


def _bytes(dataset: Any) -> NDArray[np.uint8]:
    kind = dataset.get_type()
    data = np.empty(dataset.get_space().get_simple_extent_npoints() * kind.get_size(), np.uint8)
    dataset.read(h5py.h5s.ALL, h5py.h5s.ALL, data, kind)
    return data
