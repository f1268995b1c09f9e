"""What holds for all the built-in modalities."""

import shutil

import numpy as np
import pytest

import booklens
from booklens.corpus.synthetic import write_synthetic
from booklens.extraction.extractor import Extractor
from booklens.extraction.recipe import Recipe
from booklens.plugin.registry import registry
from helpers import edit_manifest, slow_except

NAMES = [name for name in registry().modalities.offers if name != "lexicon"]  # it needs a file
TEXTUAL = [name for name in NAMES if "text" in registry().modalities[name].reads]
WITHOUT_DOWNLOADS = [name for name in TEXTUAL if not registry().modalities[name].resources()]
ENDING = (
    'Where did the wild inspector go? "Nobody," said she, "went back to school (or joy)!" '
    "The bitter captain, at last, feared the golden storm because it was his own. "
)


def contents(feature):
    if isinstance(feature, booklens.Counts):
        return feature.keys.tolist(), feature.counts.tolist()
    return None if feature is None else np.nan_to_num(feature.values, nan=-1).tolist()


def corpus_with(plugins, folder):
    write_synthetic(folder, books=24)
    for picture in sorted(folder.glob("books/*.png"))[8:]:
        picture.unlink()
    done = booklens.extract(folder, plugins, isolate=False)
    assert not done.failures
    return folder, done.store


@pytest.fixture(scope="module")
def everything(needs, tmp_path_factory):
    needs(*NAMES)
    return corpus_with("all", tmp_path_factory.mktemp("everything"))


@pytest.fixture(scope="module")
def without_downloads(tmp_path_factory):
    return corpus_with(WITHOUT_DOWNLOADS, tmp_path_factory.mktemp("without_downloads"))


@pytest.fixture(scope="module", params=slow_except(WITHOUT_DOWNLOADS, TEXTUAL))
def extract(request):
    corpus = "without_downloads" if request.param in WITHOUT_DOWNLOADS else "everything"
    folder, store = request.getfixturevalue(corpus)
    recipe = Recipe(request.param, registry().modalities[request.param])
    load = (lambda: store.read_fit(recipe.fit_key)["state"]) if recipe.fit_key else None
    extractor = Extractor(recipe.modality, load)

    def run(book):
        (outcome,) = extractor([book])
        assert not isinstance(outcome, BaseException), outcome
        return outcome

    run.name, run.folder, run.store = request.param, folder, store
    return run


def test_a_book_gets_alone_what_it_got_in_the_corpus(extract):
    alone = extract(booklens.read_book(extract.folder / "books" / "book-020.txt"))
    assert contents(alone) == contents(extract.store.read("book-020")[extract.name].feature)


@pytest.fixture(scope="module")
def long_books(without_downloads):
    text = " ".join(path.read_text() for path in sorted(without_downloads[0].glob("books/*.txt")))
    on_one_line = " ".join(text.split()) * 7
    assert len(on_one_line) > 1_000_000
    return booklens.Book(f"{on_one_line} The end."), booklens.Book(f"{on_one_line} {ENDING * 20}")


def test_the_last_page_of_a_long_book_counts(extract, long_books):
    plain, with_ending = map(extract, long_books)
    assert contents(plain) != contents(with_ending)


def test_every_feature_has_a_name(extract):
    feature = extract(booklens.Book(ENDING * 3))
    names = feature.to_dict() if isinstance(feature, booklens.Counts) else feature.names
    assert names
    assert all(name.strip() and not name.isdigit() for name in names)


def test_adding_books_keeps_what_was_fitted(without_downloads, tmp_path):
    folder = shutil.copytree(without_downloads[0], tmp_path / "corpus")
    (folder / "books" / "new.txt").write_text(ENDING)
    with (folder / "books.csv").open("a") as manifest:
        manifest.write("books/new.txt,New,mystery,4\n")
    done = booklens.extract(folder, "word2vec,book2vec-dmm", isolate=False)
    assert {(tally.extracted, tally.up_to_date) for tally in done.modalities.values()} == {(1, 24)}


@pytest.mark.slow
def test_a_model_over_everything_predicts_what_fuse_gave(everything, tmp_path):
    folder = shutil.copytree(everything[0], tmp_path / "corpus")
    edit_manifest(
        folder,
        lambda row: {**row, "split": "test" if row["title"] in ("Book 1", "Book 23") else "train"},
    )
    plugins = "all,sentic-concepts+sentic-scores,book2vec-dbow+book2vec-dmm,unigram+resnet"
    fusion = booklens.fuse(folder, "genre-attention", plugins, options={"rnn.epochs": 1})
    assert len(fusion.model.plugins) == len(NAMES) + 3
    result = fusion.result
    for book_id, genre, probability in zip(
        result.books.ids, result.books.genres, result.probabilities[0], strict=True
    ):
        (verdict,) = booklens.predict(folder / "books" / f"{book_id}.txt", fusion.path, genre)
        assert verdict.probability == pytest.approx(probability, abs=1e-4)


def test_missing_resources_are_all_named_before_any_work(small, cli_process, tmp_path):
    cli_process.env |= {"HF_HUB_CACHE": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    refusal = cli_process("extract", small, "--plugins", "unigram,vgg,resnet", status=1).stderr
    assert "vgg16" in refusal
    assert "resnet50" in refusal
    assert not (small / "booklens-store").exists()
