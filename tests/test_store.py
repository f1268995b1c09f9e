import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import h5py
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays, floating_dtypes

from booklens import Counts, Sequence, Vector
from booklens.errors import DamagedFileError, PluginError, StoreError
from booklens.store.datasets import Entry
from booklens.store.states import read_state, write_state
from booklens.store.store import Store

FEATURES = st.one_of(
    st.none(),
    st.dictionaries(st.text(), st.floats(), min_size=1).map(Vector),
    st.dictionaries(st.text(), st.integers(0, 2**40)).map(Counts),
    arrays(floating_dtypes(), array_shapes(min_dims=2, max_dims=2)).map(Sequence),
)


def entry(feature):
    return Entry(feature, {"fingerprint": "f"})


@settings(max_examples=60)
@given(st.text(min_size=1), FEATURES)
def test_what_is_written_is_read_back(book_id, feature):
    with tempfile.TemporaryDirectory() as folder:
        Store(Path(folder)).write(book_id, {"m": entry(feature)})
        found = Store(Path(folder)).read(book_id)["m"]
    assert (type(found.feature), found.attributes["fingerprint"]) == (type(feature), "f")
    if feature is not None:
        np.testing.assert_equal(vars(found.feature), vars(feature))


def test_any_id_gets_a_safe_file_of_its_own(tmp_path):
    ids = ["a", "A", "../x", "a/b", "a_b", "a\\b", "CON", "nul.txt", ".", "é" * 300, "é" * 301]
    paths = [Store(tmp_path).path(book_id) for book_id in ids]
    assert len({path.name.lower() for path in paths}) == len(ids)
    assert all(path.parent == tmp_path and len(path.name) < 100 for path in paths)
    assert not {path.name.split(".")[0].lower() for path in paths} & {"con", "nul", ""}
    assert paths[0].name == "a.h5"


def test_replacing_a_modality_keeps_the_others_and_frees_its_space(tmp_path):
    store = Store(tmp_path)
    store.write("a", {"big": entry(Vector(np.ones(100_000))), "kept": entry(Vector({"x": 1}))})
    store.write("a", {"big": entry(Vector([2.0]))})
    assert store.path("a").stat().st_size < 20_000
    assert store.read("a")["kept"].feature.to_dict() == {"x": 1}
    with h5py.File(store.path("a")) as file:
        assert (file["big"][0], file["big"].attrs["kind"]) == (2, "vector")


def test_a_failed_write_leaves_the_old_file(tmp_path):
    store = Store(tmp_path)
    store.write("a", {"m": entry(Vector([1.0]))})
    with pytest.raises(TypeError):
        store.write("a", {"m": Entry(Vector([2.0]), {"fingerprint": object()})})
    assert store.read("a")["m"].feature.values == [1]
    assert [path.name for path in tmp_path.iterdir() if path.is_file()] == ["a.h5"]


def test_two_writers_lose_nothing(tmp_path):
    store, names = Store(tmp_path), [f"m{number}" for number in range(120)]
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        list(pool.map(store.write, ["a"] * 120, [{name: entry(Vector([1]))} for name in names]))
    assert set(store.read("a")) == set(names)


def test_a_changed_byte_is_noticed(tmp_path):
    store = Store(tmp_path)
    store.write("a", {"m": entry(Vector(np.ones(10_000)))})
    data = bytearray(store.path("a").read_bytes())
    data[len(data) // 2] ^= 1
    store.path("a").write_bytes(data)
    with pytest.raises(DamagedFileError, match=r"a\.h5 is damaged.*checksum"):
        store.read("a")


def test_a_newer_format_is_refused_and_never_overwritten(tmp_path):
    store = Store(tmp_path)
    store.write("a", {"m": entry(None)})
    with h5py.File(store.path("a"), "r+") as file:
        file.attrs["format_version"] = 99
    for use in (lambda: store.read("a"), lambda: store.write("a", {"m": entry(None)})):
        with pytest.raises(StoreError, match=r"a\.h5 has format 99.*Upgrade"):
            use()


def test_a_state_is_json_and_arrays_only(tmp_path):
    state = {"a": [np.arange(3), {"b": np.float32(2), "none": np.empty((0, 2))}], "c": None}
    write_state(tmp_path / "s", "model", state)
    np.testing.assert_equal(read_state(tmp_path / "s", "model", ""), state)
    for foreign in (object(), np.array([object()])):
        with pytest.raises(PluginError, match="JSON values and arrays"):
            write_state(tmp_path / "s", "model", {"a": foreign})
