"""No GPU is at hand in CI. torch's "lazy" device stands in: it too refuses a stray CPU tensor.

It cannot run a GRU.
"""

import numpy as np
import pytest
import torch
import torch._lazy.ts_backend

import booklens
from booklens import devices
from booklens.errors import UsageError


@pytest.fixture(scope="module")
def other_device():
    torch._lazy.ts_backend.init()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(devices, "_found", lambda asked: "lazy")
        yield


def test_a_missing_device_is_refused_and_auto_finds_what_there_is(small):
    absent = "cuda" if torch.backends.mps.is_available() else "mps"
    for device, message in ((absent, f"no {absent} device"), ("gpu", "Unknown device")):
        with pytest.raises(UsageError, match=message):
            booklens.extract(small, device=device)
    with devices.using("auto"):
        assert torch.ones(2, device=booklens.current_device()).sum() == 2
    assert booklens.current_device() == "cpu"


@pytest.mark.parametrize(
    ("method", "plugins"), [("genre-kernel", "unigram"), ("genre-attention", "unigram")]
)
def test_a_model_trained_elsewhere_predicts_the_same_on_the_cpu(
    other_device, extracted, method, plugins
):
    options = {f"{method}.epochs": 1, f"{method}.fits": 1} if "attention" in method else {}
    fusion = booklens.fuse(extracted, method, plugins, options=options, device="auto")
    book = extracted / "books" / f"{fusion.result.books.ids[0]}.txt"
    (verdict,) = booklens.predict(book, fusion.path, fusion.result.books.genres[0])
    np.testing.assert_allclose(verdict.probability, fusion.result.probabilities[0, 0], atol=1e-4)
