"""Files that released versions wrote must keep opening, and keep their meaning."""

import json
from pathlib import Path

import pytest

import booklens

FORMATS = sorted((Path(__file__).parent / "formats").iterdir())


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_its_models_give_what_they_gave(folder):
    for method, probability in json.loads((folder / "probabilities.json").read_text()).items():
        (verdict,) = booklens.predict(
            folder / "book-001.txt", folder / f"{method}.model", "mystery"
        )
        assert verdict.probability == pytest.approx(probability, abs=1e-3)


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_its_store_is_whole_and_current(folder):
    found = booklens.check(folder, store=folder / "store")
    assert found.is_sound
    assert {name: tally["current"] for name, tally in found.store.items()} == {
        "density": 1,
        "rnn": 1,
        "unigram": 1,
    }
