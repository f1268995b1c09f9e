"""An author's books stay together, test books stay unseen, and a score says whom it is for."""

import json
import shutil

import numpy as np
import pytest

import booklens
from booklens.corpus.authors import author_keys
from booklens.evaluation.exports import as_json
from helpers import edit_manifest, made_up_words, write_corpus

AUTHORS, EACH = 24, 4


def author_of(book_id):
    return int(book_id) // EACH


def book_by(author, number):
    """Each author has pet words, by which any model knows them."""
    pets = " ".join(f"pet{author}x{at} {made_up_words(4, number + at)}" for at in range(20))
    return f"{made_up_words(40, 1_000 + number)} {pets}"


@pytest.fixture(scope="module")
def by_authors_once(tmp_path_factory):
    """A toss of a coin for each author is the label."""
    coins = np.random.default_rng(1).permutation(AUTHORS) % 2
    books = range(AUTHORS * EACH)
    texts = [book_by(at // EACH, 20 * at) for at in books]
    rows = [{"label": coins[at // EACH], "author": f"Writer {at // EACH}"} for at in books]
    return write_corpus(tmp_path_factory.mktemp("authors"), texts, rows)


@pytest.fixture
def by_authors(by_authors_once, tmp_path):
    return shutil.copytree(by_authors_once, tmp_path / "corpus")


def authors_on_both_sides(fusion):
    return set(map(author_of, fusion.model.trained_on)) & set(
        map(author_of, fusion.result.books.ids)
    )


@pytest.mark.parametrize(
    "spellings",
    [
        ["Jane Austen", "Austen, Jane", "AUSTEN, JANE, 1775-1817", "Jane Austen (1775-1817)"],
        ["H. G. Wells", "H.G. Wells", "Wells, H. G. (Herbert George), 1866-1946"],
        ["Anne Brontë", "Bronte, Anne", "by Anne Bronte\u0308", "Anne Brontë & Tom Smith"],
        ["Terry Pratchett", "Neil Gaiman, Terry Pratchett", "Gaiman, Neil | Pratchett, Terry"],
    ],
)
def test_one_author_however_the_name_is_written(spellings):
    (key,) = author_keys(spellings[0])
    assert all(key in author_keys(spelling) for spelling in spellings)
    assert key not in author_keys("Charlotte Brontë; Jane Wells")


@pytest.mark.parametrize(
    "nobody", ["", "Anonymous", "unknown", "N/A", "-", "Microsoft Office User"]
)
def test_a_placeholder_is_no_author(nobody):
    assert author_keys(nobody) == ()


def test_recognising_an_author_earns_nothing_unless_that_is_asked_for(by_authors):
    (result,) = booklens.evaluate(by_authors, repeats=2)
    for folds in result.folds:
        authors = list(map(author_of, result.books.ids))
        assert len(set(zip(authors, folds, strict=True))) == len(set(authors))
    assert result.design == "5 folds by author"
    assert " gains over" not in result.verdict
    assert "scores are for new authors" in str(result)
    (mixed,) = booklens.evaluate(by_authors, group_by="none", all_books=True)
    assert mixed.scores["auc"].value > 0.9
    assert as_json(mixed)["authors"]["known"] > 90
    assert "known authors" in str(mixed)


def test_the_test_books_are_by_new_authors_and_the_same_everywhere(by_authors, cli):
    fusion = booklens.fuse(by_authors)
    tests = set(fusion.result.books.ids)
    assert not authors_on_both_sides(fusion)
    assert 0.15 <= len(tests) / 96 <= 0.45
    assert set(booklens.Corpus(by_authors).to_frame().query("is_test").index) == tests
    assert set(booklens.evaluate(by_authors)[0].books.ids) == set(fusion.model.trained_on)
    edit_manifest(by_authors, lambda row: {**row, "label": int(row["path"][:3]) % 2})
    assert set(booklens.fuse(by_authors).result.books.ids) == tests
    (printed,) = json.loads(cli("evaluate", by_authors, "--all-books", "--json").stdout)
    assert printed["authors"] == {"new": 96, "known": 0, "unknown": 0}


def test_fuse_takes_group_by_from_the_study(by_authors):
    (by_authors / "booklens.toml").write_text('group_by = "none"')
    assert authors_on_both_sides(booklens.fuse(by_authors))
    assert not authors_on_both_sides(booklens.fuse(by_authors, group_by="author"))
    edit_manifest(by_authors, lambda row: {**row, "series": author_of(row["path"][:3]) // 2})
    (by_authors / "booklens.toml").write_text('group_by = "series"')
    fusion = booklens.fuse(by_authors)
    tested = {author_of(each) // 2 for each in fusion.result.books.ids}
    assert not tested & {author_of(each) // 2 for each in fusion.model.trained_on}


def test_the_author_that_a_file_names_counts(by_authors):
    def moved_into_the_file(row):
        path = by_authors / row["path"]
        path.write_text(f"Author: {row.pop('author')}\n\n{path.read_text()}")
        return row

    edit_manifest(by_authors, moved_into_the_file)
    booklens.extract(by_authors, "unigram", isolate=False)
    fusion = booklens.fuse(by_authors)
    assert not authors_on_both_sides(fusion)
    assert "author" in fusion.result.baselines


def test_without_authors_or_with_too_few_it_says_so_and_goes_on(by_authors, caplog):
    edit_manifest(by_authors, lambda row: {**row, "author": ""})
    assert "authors that booklens cannot tell" in str(booklens.fuse(by_authors))
    assert "too few authors" not in caplog.text
    edit_manifest(by_authors, lambda row: {**row, "author": int(row["path"][:3]) % 2})
    for result in (booklens.fuse(by_authors).result, booklens.evaluate(by_authors)[0]):
        assert any("too few authors" in note for note in result.notes)
        assert "scores are for known authors" in str(result)


def test_a_split_column_is_obeyed_and_its_blanks_are_training_books(by_authors):
    edit_manifest(by_authors, lambda row: {**row, "split": "test" * (row["path"][2] == "0")})
    fusion = booklens.fuse(by_authors)
    assert fusion.result.books.ids == [f"{at:03}" for at in range(0, 96, 10)]
    assert fusion.to_dict()["authors"] == {"new": 0, "known": 10, "unknown": 0}


def test_a_corpus_fit_that_saw_scored_books_is_in_the_json(extracted):
    booklens.extract(extracted, "word2vec", options={"word2vec.dimensions": 12}, isolate=False)
    (result,) = booklens.evaluate(extracted, "svm-st", "word2vec", folds=2)
    assert any("corpus fit of word2vec saw the text" in note for note in as_json(result)["notes"])


def test_a_label_that_contradicts_its_rating_costs_only_that_rating(extracted):
    def labelled(row):
        is_liked = float(row["rating"]) >= 3.5
        return {**row, "label": int(is_liked != (row["title"] == f"Book {odd}"))}

    train = [record for record in booklens.Corpus(extracted) if not record.is_test]
    odd = int(max(train, key=lambda record: record.rating).id[-3:])
    edit_manifest(extracted, labelled)
    result = booklens.fuse(extracted, plugins="unigram").result
    assert result.scores["mse"].value < result.baselines["majority"]["mse"].value
    assert any(f"1 book (book-{odd:03})" in note for note in result.notes)
    edit_manifest(extracted, lambda row: {**row, "label": int(row["title"][-1]) % 2})
    result = booklens.fuse(extracted, plugins="unigram").result
    assert result.ratings is None
    assert any("no cut of the ratings" in note for note in result.notes)


@pytest.mark.slow
def test_each_experiment_gets_a_model_file_of_its_own(by_authors):
    paths = [booklens.fuse(by_authors).path]
    assert booklens.fuse(by_authors).path == paths[0]
    shutil.copy(by_authors / "books.csv", by_authors / "first.csv")
    edit_manifest(by_authors, lambda row: {**row, "label": 1 - int(row["label"])})
    paths.append(booklens.fuse(by_authors).path)
    assert booklens.fuse(by_authors / "first.csv").path == paths[0]
    booklens.extract(by_authors, "unigram", max_sentences=10, isolate=False)
    paths.append(booklens.fuse(by_authors).path)
    assert len(set(paths)) == 3
