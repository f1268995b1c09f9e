"""These run on a GPU if there is one. Else torch's "lazy" device stands in, as it too refuses a
stray CPU tensor. It cannot run a GRU or a cover network.
"""

import numpy as np
import pytest
import torch
import torch._lazy.ts_backend

import booklens
from booklens import devices
from booklens.corpus.synthetic import sample_books
from booklens.errors import UsageError

HAS_GPU = torch.cuda.is_available() or torch.backends.mps.is_available()
MODELS = [
    ("genre-kernel", "unigram"),
    ("genre-attention", "unigram"),
    pytest.param("bilinear", "unigram,rnn", marks=pytest.mark.gpu),
    pytest.param("gru-mt", "rnn", marks=pytest.mark.gpu),
    pytest.param("svm-mt", "bigram", marks=pytest.mark.gpu),
]


@pytest.fixture(autouse=True)
def skip_without_a_gpu(request):
    if request.node.get_closest_marker("gpu") and not HAS_GPU:
        pytest.skip("This needs a GPU.")


@pytest.fixture(scope="module")
def other_device():
    with pytest.MonkeyPatch.context() as patch:
        if not HAS_GPU:
            torch._lazy.ts_backend.init()
            patch.setattr(devices, "_found", lambda asked: "lazy")
        with devices.using("auto"):
            assert booklens.current_device() != "cpu"
        yield


def test_a_missing_device_is_refused_and_auto_finds_what_there_is(small):
    absent = "cuda" if torch.backends.mps.is_available() else "mps"
    for device, message in ((absent, f"no {absent} device"), ("gpu", "Unknown device")):
        with pytest.raises(UsageError, match=message):
            booklens.extract(small, device=device)
    with devices.using("auto"):
        assert torch.ones(2, device=booklens.current_device()).sum() == 2
    assert booklens.current_device() == "cpu"


@pytest.mark.parametrize(("method", "plugins"), MODELS)
def test_a_model_trained_elsewhere_predicts_the_same_on_the_cpu(
    other_device, extracted, method, plugins
):
    options = {f"{method}.epochs": 1, f"{method}.fits": 1} if "attention" in method else {}
    fusion = booklens.fuse(extracted, method, plugins, options=options, device="auto")
    book = extracted / "books" / f"{fusion.result.books.ids[0]}.txt"
    (verdict,) = booklens.predict(book, fusion.path, fusion.result.books.genres[0])
    np.testing.assert_allclose(verdict.probability, fusion.result.probabilities[0, 0], atol=1e-4)


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["vgg", "resnet"])
def test_a_cover_is_the_same_on_the_gpu(needs, name):
    needs(name)
    tables = []
    for device in ("cpu", "auto"):
        with devices.using(device):
            tables.append(booklens.features(sample_books(), name).to_numpy())
    np.testing.assert_allclose(*tables, atol=1e-4 * np.nanmax(tables[0]))


@pytest.mark.gpu
def test_a_seed_decides_a_model_and_leaves_the_gpus_own_state_alone(extracted):
    with devices.using("auto"):
        gpu = torch.get_device_module(booklens.current_device())
    before = gpu.get_rng_state()
    first, second = (
        booklens.fuse(extracted, "genre-attention", "unigram,rnn", device="auto").result
        for _ in range(2)
    )
    np.testing.assert_allclose(first.probabilities, second.probabilities, atol=1e-4)
    assert torch.equal(before, gpu.get_rng_state())
