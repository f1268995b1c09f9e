"""Fetching weights and pipelines, and telling one copy of them from another."""

import hashlib
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import booklens
from booklens.errors import ResourceError
from booklens.extraction.recipe import Recipe
from booklens.plugin import parsing
from booklens.plugin.registry import registry


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "cache" / name)
    return tmp_path / "cache" / "booklens"


def publish_wheel(folder, name, version):
    (folder / (release := f"{name}-{version}")).mkdir()
    path = folder / release / f"{release}-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}/{release}/config.cfg", "settings")
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_pipeline_is_downloaded_into_the_users_cache(tmp_path, serve, cache):
    url = serve(tmp_path)
    with pytest.raises(ResourceError, match=r"xx_tiny is missing.*404"):
        booklens.SpacyModel("xx_tiny", "1.0", url).ensure()
    model = booklens.SpacyModel("xx_tiny", "1.0", url, publish_wheel(tmp_path, "xx_tiny", "1.0"))
    identity = model.identity
    model.ensure()
    assert (cache / "xx_tiny-1.0" / "config.cfg").read_text() == "settings"
    assert model.identity == identity


def test_another_wheel_than_the_published_one_is_refused(tmp_path, serve, cache):
    publish_wheel(tmp_path, "en_core_web_sm", "3.8.0")
    with pytest.raises(ResourceError, match="checksum"):
        booklens.SpacyModel(releases=serve(tmp_path)).download()
    assert not list(cache.iterdir())


def test_workers_that_want_a_pipeline_at_once_fetch_it_once(tmp_path, serve, cache, monkeypatch):
    publish_wheel(tmp_path, "xx_tiny", "1.0")
    model, urls, download = (
        booklens.SpacyModel("xx_tiny", "1.0", serve(tmp_path)),
        [],
        parsing.download,
    )
    monkeypatch.setattr(parsing, "download", lambda url, to: (urls.append(url), download(url, to)))
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(booklens.SpacyModel.ensure, [model] * 4))
    assert len(urls) == 1
    model.download()  # as a machine would that shares the folder, and not its locks
    assert (cache / "xx_tiny-1.0" / "config.cfg").read_text() == "settings"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Puts a commit into an empty Hugging Face cache, as the head of the main branch."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def commit(repository, revision, weights):
        folder = tmp_path / "hub" / f"models--{repository.replace('/', '--')}"
        for each in ("refs", f"snapshots/{revision}"):
            (folder / each).mkdir(parents=True, exist_ok=True)
        (folder / "refs" / "main").write_text(revision)
        (folder / "snapshots" / revision / "model.safetensors").write_bytes(weights)

    return commit


@pytest.mark.parametrize("kind", ["HuggingFaceFile", "HuggingFaceModel"])
def test_weights_are_known_by_their_content(hub, kind, monkeypatch):
    weights, identities = getattr(booklens, kind)("some/network"), []
    for revision, content in (("a", b"old"), ("b", b"old"), ("c", b"new"), ("c", b"edited")):
        hub("some/network", revision * 40, content)
        identities.append(weights.identity)
    assert identities[0] == identities[1]
    assert len(set(identities)) == 3
    monkeypatch.delattr(hashlib, "file_digest")  # a file is read once, and not on every run
    assert weights.identity == identities[-1]


# What the first release gave for these same weights: its stores stay current.
@pytest.mark.parametrize(
    ("name", "released"),
    [("vgg", "f97bc9ee43d74f1845759fd248a83fd4"), ("resnet", "1c505426f5b2d2ee0ec6eb201617f455")],
)
def test_the_cover_networks_are_pinned(hub, name, released):
    modality = registry().modalities[name]
    weights = modality.weights
    assert Recipe(name, modality)._lasting_digest == released
    hub(weights.repository, "a" * 40, b"other weights")
    assert Recipe(name, modality)._lasting_digest != released
    hub(weights.repository, weights.revision, b"pinned")
    hub(weights.repository, "b" * 40, b"later")
    assert weights.path.read_bytes() == b"pinned"


@pytest.mark.slow
def test_the_pinned_checksums_are_those_of_the_weights(needs):
    needs("vgg", "resnet")
    for name in ("vgg", "resnet"):
        weights = registry().modalities[name].weights
        assert weights.identity == str(weights)


def test_sentiwordnet_asks_for_what_it_reads_and_no_more():
    resources = registry().modalities["sentiwordnet"].resources()
    assert [each.name for each in resources] == ["wordnet", "sentiwordnet"]
    assert "CC BY-SA 4.0" in registry().modalities["sentiwordnet"].citation
