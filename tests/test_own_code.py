"""A modality of the user's own: when its code has changed, what it gives, and when it fails."""

import importlib
import runpy
import sys

import pytest

import booklens
from booklens.plugin.code import code_digest
from booklens.plugin.registry import registry

HELPER = """
from numbers_used import FACTOR
def score(book): return FACTOR * len(book.words) + 1
def with_keyword(book, *, more=1): return more
class Scorer:
    def __call__(self, book): return score(book)
scorer = Scorer()
"""
CACHING = """
_seen, _lexicon = {}, None
class Lazy:
    def __init__(self): self.table = None
    def get(self): self.table = self.other = "loaded"
lazy = Lazy()
def score(book):
    global _lexicon
    _seen[book], _lexicon = lazy.get(), {"a"}
"""


@pytest.fixture
def modality_in(tmp_path, monkeypatch):
    """Writes files, and gives the modality of the one named `own`, imported afresh."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in list(sys.modules):
            if name.partition(".")[0] in ("beside", "numbers_used", "kit", "library"):
                del sys.modules[name]

    def load(top, inside, files, own="script"):
        source = f"{top}\nclass Own:\n    def extract(self, book):\n        {inside}"
        for name, text in {**files, own: source}.items():
            (path := tmp_path / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        forget()
        importlib.invalidate_caches()
        if own == "script":
            return runpy.run_path(str(tmp_path / "script.py"), run_name="script")["Own"]()
        return importlib.import_module(own.replace("/", ".")).Own()

    yield load
    forget()


@pytest.mark.parametrize(
    ("top", "inside", "own"),
    [
        ("from beside import score", "score(book)", "script"),
        ("import beside", "beside.score(book)", "script"),
        ("import beside as b", "getattr(b, 'score')(book)", "script"),
        ("from beside import scorer", "scorer(book)", "script"),
        ("import beside, functools\nf = functools.partial(beside.score)", "f(book)", "script"),
        ("", "from beside import score", "script"),
        ("", "import kit.parts", "script"),
        ("import kit.parts", "kit.parts.score(book)", "kit/own"),
        ("from . import parts", "parts.score(book)", "kit/own"),
        ("", "from .parts import score", "kit/own"),
        ("", "from . import parts", "kit/own"),
    ],
)
def test_an_edit_to_what_it_imports_counts(modality_in, top, inside, own):
    def digest_of(helper, factor):
        files = {"beside": helper, "kit/__init__": "", "kit/parts": helper}
        modality = modality_in(top, inside, files | {"numbers_used": f"FACTOR = {factor}"}, own)
        loaded = set(sys.modules)
        digest = code_digest(modality)
        assert not {"beside", "kit.parts"} & (set(sys.modules) - loaded)
        return digest

    first = digest_of(HELPER, 2)
    assert digest_of(f"# a comment\n{HELPER}", 2) == first
    assert first not in (digest_of(HELPER.replace("+ 1", "- 1"), 2), digest_of(HELPER, 3))


def test_an_installed_library_does_not_count(modality_in, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    use = "import library as top", "import library; top.score(book)"
    digests = {
        code_digest(modality_in(*use, {"site-packages/library": f"def score(book): return {n}"}))
        for n in (1, 2)
    }
    assert len(digests) == 1


def test_filling_a_cache_is_no_edit(modality_in):
    modality = modality_in("import beside", "beside.score(book)", {"beside": CACHING})
    before = code_digest(modality)
    modality.extract("a book")
    assert code_digest(modality) == before


@pytest.fixture
def register():
    return lambda name, **members: booklens.register(
        type("Own", (booklens.Modality,), {"name": name, **members})
    )


def test_features_takes_a_vector_that_is_not_annotated(register):
    registry().modalities.offers.clear()
    register("bare", extract=lambda _, book: booklens.Vector({"words": len(book.words)}))
    register("counting", extract=lambda _, book: booklens.Counts(book.word_counts))
    assert booklens.features("It rained all day.").to_dict() == {"bare:words": {"0": 4}}


def test_a_failing_setup_is_reported_once(small, register):
    register("moody", setup=lambda *_: 1 / 0, extract=lambda *_: None)
    done = booklens.extract(small, "moody,unigram", isolate=False)
    (failure,) = done.failures
    assert str(failure).startswith("every book (moody): Setting moody up failed. ZeroDivisionError")
    assert (done.modalities["moody"].failed, done.modalities["unigram"].extracted) == (12, 12)
