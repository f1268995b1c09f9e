import json
import re

import numpy as np
import pandas as pd
import pytest
import scipy
from scipy import sparse

import booklens
from booklens.contrasts.regression import Design, Regression
from booklens.errors import TrainingError, UsageError
from booklens.extraction import columns
from booklens.files import write_csv
from helpers import edit_manifest, read_csv, slow

HOSTILE = "<script>alert(1)</script> $x^$"
WORDS = [a + b + c for a in "bdfgklmp" for b in ("a", "e", "oo", "ui", "y") for c in "nrstvz"]


def fit(values, outcome, confounders, units, blocks=1):
    regression = Regression(Design(confounders, units), outcome, values.shape[1])
    for block in range(blocks):
        rows = np.flatnonzero(units % blocks == block)
        regression.add(rows, values[rows])
    return regression.estimates()


def by_the_textbook(y, outcome, confounders, units):
    """Weighted least squares, CR2 and Bell and McCaffrey's df, with every matrix written out."""
    root = np.bincount(units)[units] ** -0.5
    x, y = np.column_stack([outcome, np.ones(len(y)), confounders]) * root[:, None], y * root
    solver = np.linalg.pinv(x)
    free = np.eye(len(y)) - x @ solver
    adjusted = np.zeros((len(y), units.max() + 1))
    for unit in range(units.max() + 1):
        own = np.flatnonzero(units == unit)
        block = scipy.linalg.fractional_matrix_power(free[np.ix_(own, own)], -0.5)
        adjusted[own, unit] = block.real @ solver[0, own]
    eigenvalues = np.linalg.eigvalsh(adjusted.T @ free @ adjusted)
    robust = np.linalg.norm(adjusted.T @ free @ y)
    classical = np.linalg.norm(free @ y) * np.linalg.norm(solver[0]) / (len(y) - x.shape[1]) ** 0.5
    return solver[0] @ y, robust, classical, eigenvalues.sum() ** 2 / (eigenvalues**2).sum()


@pytest.mark.parametrize("unit", ["books", "authors"])
def test_the_streaming_regression_is_the_textbooks(unit):
    random = np.random.default_rng(0)
    units = np.arange(60) if unit == "books" else np.r_[:25, random.integers(25, size=35)]
    outcome, confounders = (random.random(60) < 0.3) * 1.0, random.normal(size=(60, 3))
    values = random.poisson(np.exp(confounders[:, :1] + random.normal(size=(60, 12)))) * 1.0
    found = fit(sparse.csr_array(values), outcome, confounders, units, blocks=3)
    assert np.allclose(found.t, fit(values, outcome, confounders, units).t)
    slope, robust, classical, freedom = np.array(
        [by_the_textbook(y, outcome, confounders, units) for y in values.T]
    ).T
    weights, count = 1 / np.bincount(units)[units], units.max() + 1
    spread = np.sqrt(weights @ (values - weights @ values / count) ** 2 / (count - 1))
    assert np.allclose(found.effect * spread, slope)
    assert found.freedom == pytest.approx(freedom[0])
    if unit == "books":
        error = np.maximum(robust, classical)
        assert 0 < (robust > classical).mean() < 1
        assert np.allclose(found.p, 2 * scipy.stats.t.sf(abs(slope / error), freedom))
        assert np.allclose(found.margin * spread, scipy.stats.t.ppf(0.975, freedom) * error)
    else:
        assert (found.error * spread > robust * 0.999).all()
        assert np.isclose(found.error * spread, robust).sum() >= 3


@pytest.mark.parametrize("in_group", [1, 3, 10, 50])
def test_rare_words_of_prolific_authors_give_no_small_p_by_chance(in_group):
    random = np.random.default_rng(in_group)
    units = np.repeat(np.arange(100), random.integers(1, 8, 100))
    habits = random.random((100, 4000)) < random.uniform(0.03, 0.3, 4000)
    values = np.sqrt(random.poisson(habits[units] * random.lognormal(1, 1, habits.shape)[units]))
    p = fit(values, (units < in_group) * 1.0, np.empty((len(units), 0)), units).p
    assert (p < 0.01).mean() < 0.012
    assert scipy.stats.false_discovery_control(p).min() > 0.05


def test_the_intervals_cover_a_true_difference():
    random = np.random.default_rng(0)
    units = np.repeat(np.arange(60), random.integers(1, 6, 60))
    outcome = (units < 20) * 1.0
    values = random.normal(size=(60, 2000))[units] + random.normal(size=(len(units), 2000))
    found = fit(values + outcome[:, None], outcome, np.empty((len(units), 0)), units)
    true = 1 / np.sqrt(2 + 1 / 3 * 2 / 3)
    assert 0.94 < (abs(found.effect - true) < found.margin).mean() < 0.99


def write_corpus(folder, books=90, seed=0):
    """Liked books say "velvet", and are mostly long, late mysteries. One author says "forsooth"."""
    random, rows = np.random.default_rng(seed), []
    (folder / "books").mkdir(parents=True)
    for number in range(books):
        is_prolific = number < books // 4
        liked = is_prolific or random.random() < 0.45
        is_long, is_late, is_mystery = random.random(3) < (0.75 if liked else 0.25)
        shares = dict(zip(WORDS, 1 / np.arange(5, len(WORDS) + 5), strict=True))
        shares |= {"velvet": 0.01 + 0.1 * liked, "forsooth": 0.004 + 0.2 * is_prolific}
        shares |= {"wireless": 0.1 * is_late, "clue": 0.1 * is_mystery, "ahab": 1 * (number == 1)}
        shares |= {"grey": 0.05 * (not liked), "gray": 0.05 * liked}
        chances = np.array(list(shares.values())) / sum(shares.values())
        length = int(random.uniform(0.7, 1.3) * (150 if is_long else 30))
        lines = random.choice(list(shares), (length, 10 - 2 * liked), p=chances)
        text = " ".join(" ".join(line).capitalize() + "." for line in lines)
        (folder / "books" / f"{number}.txt").write_text(text, encoding="utf-8")
        author = "Prolific" if is_prolific else f"{WORDS[number]}, {WORDS[-number]}"
        genre, year = ["romance", "mystery"][int(is_mystery)], 1850 + 60 * is_late + number % 9
        sales = int(10 ** (2 + liked + random.normal(0, 0.15)))
        about = f"{HOSTILE} {number}", author, genre, year, sales, int(liked)
        rows.append((f"books/{number}.txt", *about))
    header = "path", "title", "author", "genre", "year", "sales", "label"
    write_csv(folder / "books.csv", header, rows)
    assert not booklens.extract(folder, "unigram,prose", isolate=False).failures
    return folder


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("contrast") / "planted")


@pytest.fixture(scope="module")
def result(planted):
    return booklens.contrast(planted, controls="year")


def findings(result):
    return set(result.to_frame().query("q < 0.05")["feature"])


def edited(planted, **columns):
    """The same books and store, under another manifest."""
    frame = pd.read_csv(planted / "books.csv").assign(**columns)
    frame["id"] = frame.index.astype(str)
    frame["path"] = [str(planted / path) for path in frame["path"]]
    return {"corpus": frame, "store": planted / "booklens-store", "plugins": "unigram"}


PLANTED = {"velvet", "grey", "gray", ".", "words a sentence"}


def test_it_finds_what_was_planted_and_not_length_genre_year_or_one_authors_habit(result):
    assert findings(result) == PLANTED
    assert result.taken_out == ["length", "genre", "year"]
    assert "ahab" not in set(result.to_frame()["feature"])


def test_the_table_agrees_with_the_texts(planted, result):
    frame, books = result.to_frame(), pd.read_csv(planted / "books.csv")
    assert np.allclose(frame["q"], scipy.stats.false_discovery_control(frame["p"]))
    assert ((frame["low"] > 0) | (frame["high"] < 0)).equals(frame["p"] < 0.05)
    tokens = [re.findall(r"\w+|\.", (planted / path).read_text().lower()) for path in books["path"]]
    books["rate"] = [10_000 * each.count("velvet") / len(each) for each in tokens]
    row, users = frame.set_index("feature").loc["velvet"], books[books["rate"] > 0]
    assert (row["books"], row["authors"]) == (len(users), users["author"].nunique())
    means = books.groupby(["label", "author"])["rate"].mean().groupby("label").mean()
    assert [row["mean_in_rest"], row["mean_in_group"]] == pytest.approx(list(means))
    assert row["low"] > 0


@pytest.mark.parametrize(
    ("word", "trait", "careless_columns", "careless_arguments"),
    [
        ("forsooth", "author == 'Prolific'", {}, {"unit": "books"}),
        slow("wireless", "year > 1900", {}, {"controls": []}),
        slow("clue", "genre == 'mystery'", {"genre": ""}, {}),
    ],
)
def test_a_trap_is_a_finding_only_without_its_precaution(
    planted, word, trait, careless_columns, careless_arguments
):
    books = pd.read_csv(planted / "books.csv")
    label = (books.eval(trait) ^ (books.index % 10 == 9)).astype(int)
    careful = {"controls": "year", "examples": 1}
    assert word not in findings(booklens.contrast(**edited(planted, label=label), **careful))
    given = edited(planted, label=label, **careless_columns)
    assert word in findings(booklens.contrast(**given, **careful | careless_arguments))


@pytest.mark.slow
def test_long_books_do_not_seem_to_use_every_rare_word_more(planted, monkeypatch):
    sizes = np.array([(planted / "books" / f"{n}.txt").stat().st_size for n in range(90)])
    given = edited(planted, label=(sizes > np.median(sizes)) ^ (np.arange(90) % 10 == 9))

    def mean_effect():
        return (
            booklens.contrast(**given, examples=1).to_frame().query("books < 60")["effect"].mean()
        )

    assert abs(mean_effect()) < 0.1
    monkeypatch.setattr("booklens.contrasts.groups.confounders_of", lambda *_: {})
    assert mean_effect() > 0.3


def test_shuffled_labels_give_nothing(planted):
    labels = np.random.default_rng(0).permutation(pd.read_csv(planted / "books.csv")["label"])
    found = booklens.contrast(**edited(planted, label=labels))
    assert not findings(found)
    assert "No finding" in found._repr_html_()


def test_the_command_writes_a_table_and_json_with_true_examples(cli, planted, result, tmp_path):
    said = json.loads(
        cli("contrast", planted, "--control", "year", "--out", "c.csv", "--json").stdout
    )
    table = pd.read_csv(tmp_path / "c.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(table, result.to_frame(), check_dtype=False)
    assert said["provenance"]["settings"]["unit"] == "authors"
    books = read_csv(planted / "books.csv")
    for word, label in ("velvet", "1"), ("grey", "0"):
        (examples,) = (row["examples"] for row in said["features"] if row["feature"] == word)
        assert len({each["author"] for each in examples}) == 3
        for each in examples:
            book = books[int(each["id"])]
            quoted = (each["before"] + each["match"] + each["after"]).strip("…")
            assert quoted in (planted / book["path"]).read_text()
            assert (each["match"].lower(), book["label"]) == (word, label)


def test_the_page_of_several_classes_is_one_file_and_keeps_text_as_text(planted, tmp_path):
    shelves = [f"{HOSTILE} {'ab'[n % 2]}" if n > 2 else "rare" for n in range(90)]
    books = pd.read_csv(planted / "books.csv")
    given = edited(planted, shelf=np.where(books["year"] > 1900, "late", shelves))
    found = booklens.contrast(**given, target="shelf", out=tmp_path / "c.html", examples=2)
    rising = found.to_frame().query("q < 0.05 and effect > 0")
    assert ("late", "wireless") in zip(rising["group"], rising["feature"], strict=True)
    assert len(found.groups) == 3
    page = (tmp_path / "c.html").read_text(encoding="utf-8")
    assert page.count('<img src="data:image/svg') == 3
    assert "<mark>wireless</mark>" in page.lower()
    assert "<script" not in page + found._repr_html_()


@pytest.mark.slow
def test_a_number_is_compared_by_rank_and_out_of_core_gives_the_same(planted, monkeypatch):
    found = booklens.contrast(planted, target="sales")
    assert "velvet" in findings(found)
    monkeypatch.setattr(columns, "MOST_BOOKS_AT_ONCE", 10)
    monkeypatch.setattr("booklens.contrasts.features._BLOCK_BOOKS", 7)
    given = edited(planted, sales=lambda frame: np.log(frame["sales"])) | {"plugins": None}
    again = booklens.contrast(**given, target="sales")
    pd.testing.assert_frame_equal(found.to_frame(), again.to_frame())


@pytest.mark.slow
def test_only_books_marked_as_test_books_are_left_out(planted, result):
    given = edited(planted, split=["train", "test", "val"] * 30) | {"plugins": "prose"}
    assert result.books == booklens.contrast(**given, all_books=True).books == 90
    assert booklens.contrast(**given).books == 60


@pytest.mark.parametrize(
    ("changes", "arguments", "error", "message"),
    [
        ({}, {"unit": "author"}, UsageError, "Did you mean 'authors'"),
        ({}, {"out": "c.xlsx"}, UsageError, "must end in .csv"),
        slow({}, {"controls": "label"}, UsageError, "outcome itself"),
        ({}, {"top": 0}, UsageError, "at least 1"),
        ({"split": "test"}, {}, UsageError, "--all-books"),
        slow({"author": ["Ann Ash", "Bo Beck"] * 45}, {}, TrainingError, "--unit books"),
        ({"label": [1] * 22 + [0] * 68}, {}, TrainingError, "at least 3 authors"),
        slow(
            {"genre": lambda frame: "g" + frame["label"].astype(str)}, {}, TrainingError, "nothing"
        ),
    ],
)
def test_what_cannot_be_compared_is_refused(planted, changes, arguments, error, message):
    with pytest.raises(error, match=message):
        booklens.contrast(**edited(planted, **changes), **arguments)


@pytest.mark.slow
def test_pooled_corpora_each_have_their_own_level_and_a_table_gives_features(planted, tmp_path):
    other = write_corpus(tmp_path / "other", books=40, seed=1)
    edit_manifest(other, lambda row: row if row["label"] == "1" else None)
    for path in (other / "books").iterdir():
        path.write_text(path.read_text().replace(" ban ", " elsewhere "))
    booklens.extract(other, "unigram", isolate=False)
    found = booklens.contrast([planted, other], "unigram")
    assert "corpus" in found.taken_out
    assert "velvet" in findings(found)
    assert found.to_frame().set_index("feature").loc["elsewhere", "q"] > 0.05
    books = pd.read_csv(planted / "books.csv")
    table = pd.DataFrame({"id": books.index, "warmth": books["label"] + books.index % 7 / 5})
    table.to_csv(tmp_path / "liwc.csv", index=False)
    found = booklens.contrast(planted, f"@{tmp_path / 'liwc.csv'},@year")
    assert (findings(found), found.taken_out[-1]) == ({"warmth"}, "year")


@pytest.mark.slow
def test_word_options_and_character_ngrams_get_rates_and_examples(planted, tmp_path):
    options = {"few.keep": "velvet,ban,bar", "unigram.unify_spelling": True}
    plugins, store = "unigram,few=unigram,char4,bigram", tmp_path / "store"
    booklens.extract(planted, plugins, store=store, options=options, isolate=False)
    frame = booklens.contrast(planted, store=store, controls="year").to_frame()
    rows, found = frame.set_index(["modality", "feature"]), frame.query("q < 0.05")
    assert list(found.query("modality == 'few'")["feature"]) == ["velvet"]
    assert ("unigram", "grey") not in rows.index
    assert rows.loc[("unigram", "gray"), "q"] > 0.05
    assert "[grey]" in rows.loc[("char4", "grey"), "examples"].lower()
    first = frame.query("modality == 'bigram'").iloc[0]
    assert f"[{first['feature'].replace(' .', '.')}]" in first["examples"].lower()


@pytest.mark.slow
def test_with_the_author_as_the_outcome_the_unit_is_the_book(planted):
    given = edited(planted, author=["Prolific"] * 22 + ["Ann Ash", "Bo Beck"] * 34)
    found = booklens.contrast(**given, target="author", examples=1)
    first = found.to_frame().iloc[0]
    assert (found.unit, first["group"], first["feature"]) == ("books", "Prolific", "forsooth")


def test_a_word_is_tested_once_though_two_modalities_count_it(small):
    booklens.extract(small, "frequent-words,unigram,bigram", isolate=False)
    assert set(booklens.contrast(small).to_frame().reset_index().modality) == {"unigram", "bigram"}
