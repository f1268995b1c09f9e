import hashlib
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import booklens
from booklens.errors import UsageError
from booklens.model.genres import genre_named
from booklens.plugin.registry import registry
from helpers import edit_manifest, read_csv, story

CARD = (Path(__file__).parents[1] / "docs" / "model-card.md").read_text(encoding="utf-8")
GENRES = list(booklens.load_model().genres)


def saved(folder, text, name="book.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def test_the_card_is_about_the_file_that_ships():
    data = registry().default_model().path.read_bytes()
    assert len(data) <= 15_000_000
    assert hashlib.sha256(data).hexdigest() in CARD


@pytest.mark.slow
def test_the_cards_auc_is_what_predict_gives(goodreads):
    tests = [record for record in goodreads if record.is_test]
    model = booklens.load_model()
    assert set(model.trained_on) <= {record.id for record in goodreads if not record.is_test}
    assert "2760" not in model.trained_on  # it holds five of the test books
    labels, chances = [], []
    for genre in GENRES:
        own = [record for record in tests if record.genre == genre]
        labels += [record.label for record in own]
        verdicts = booklens.predict([record.source.path for record in own], model, genre)
        chances += [verdict.probability or 0.5 for verdict in verdicts]
    row = next(line for line in CARD.splitlines() if "told the genre" in line)
    assert row.split("|")[3].split()[0] == f"{roc_auc_score(labels, chances):.3f}"


def test_the_shipped_model_needs_no_heavy_library(tmp_path):
    script = f"""
import sys, booklens
booklens.predict({str(saved(tmp_path, story()))!r})
booklens.report("book.txt")
print(*{{"torch", "sklearn", "matplotlib", "spacy", "pandas"}} & set(sys.modules))
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (run.returncode, run.stdout.strip()) == (0, b""), run.stderr


def test_an_inferred_genre_is_averaged_over(tmp_path):
    book, model = saved(tmp_path, story()), booklens.load_model()
    (verdict,) = booklens.predict(book, model)
    told = [booklens.predict(book, model, genre)[0] for genre in GENRES]
    weights = list(verdict.genre_probabilities.values())
    assert verdict.genre_inferred
    assert sum(weights) == pytest.approx(1)
    assert verdict.probability == pytest.approx(np.dot(weights, [t.probability for t in told]))
    assert verdict.base_rate == told[np.argmax(weights)].base_rate
    assert verdict.rating_interval[0] < verdict.rating < verdict.rating_interval[1]
    assert not any(each.genre_inferred for each in told)


def test_a_trained_model_infers_the_genres_of_unseen_books(extracted):
    model = booklens.fuse(extracted, "svm-st", "bigram").model
    tests = [record for record in booklens.Corpus(extracted) if record.is_test]
    verdicts = booklens.predict([record.source.path for record in tests], model)
    assert [verdict.genre for verdict in verdicts] == [record.genre for record in tests]
    assert sum(bool(verdict.flags) for verdict in verdicts) <= 3
    (stranger,) = booklens.predict(saved(extracted, story(2000)), model)
    assert "far from all" in stranger.flags[0]
    (seen,) = booklens.predict(extracted / "books" / f"{model.trained_on[0]}.txt", model)
    assert "was trained on. If it is that book" in seen.flags[-1]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(
            (each, "science fiction")
            for each in ("Sci-Fi", "SF", "Science_Fiction", "sceince fiction")
        ),
        *(
            (each, "detective and mystery stories")
            for each in ("mystery", "Detective & Mystery", "crime fiction")
        ),
        ("Romance novels", "love stories"),
        ("short story", "short stories"),
        ("poems", "poetry"),
        ("Plays", "drama"),
        ("novel", "fiction"),
        ("hist", "historical fiction"),
        *((each, None) for each in ("nonfiction", "non-fiction", "fantasy", "fan fiction", "?")),
    ],
)
def test_genre_names_are_forgiving(typed, meant):
    assert genre_named(typed, GENRES) == meant


@given(st.lists(st.text("abs -", min_size=1).map(lambda name: " ".join(name.split())), min_size=1))
def test_a_genres_own_name_always_means_it(known):
    assert all(genre_named(name, known) == name for name in known)


def shuffled(text):
    words = text.split()
    return " ".join(random.Random(0).sample(words, len(words)))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (story()[:600], "too short"),
        ("Der Hund lief über die Straße, und niemand sah ihn. " * 200, "not English"),
        ("生活是美好的，我们都很高兴。" * 500, "not English"),
        (Path(json.decoder.__file__).read_text(), "symbols or code"),
        ("\n".join(f"{n},{n * 7},the end" for n in range(900)), "symbols or code"),
        (shuffled(story()), "do not form sentences"),
        ("It was the end of all that he had. " * 900, "repeats"),
    ],
    ids=range(7),
)
def test_what_cannot_be_judged_gets_a_reason_and_no_number(tmp_path, text, reason):
    (verdict,) = booklens.predict(saved(tmp_path, text))
    assert reason in verdict.reason
    assert (verdict.probability, verdict.predicted, verdict.rating) == (None, None, None)


def test_a_model_of_another_language_judges_it(extracted):
    for path in (extracted / "books").glob("*.txt"):
        path.write_text(path.read_text().lower().replace("the", "der").replace("at last", "nun"))
    booklens.extract(extracted, "unigram", isolate=False)
    assert booklens.predict(path, booklens.fuse(extracted, plugins="unigram").model)[0].probability


def test_folders_and_manifests_give_a_ranked_table(tmp_path, cli):
    (tmp_path / "pile").mkdir()
    for seed, name in enumerate(("=a.txt", "b.txt", "c.txt")):
        saved(tmp_path / "pile", story(900 * (seed + 1), seed), name)
    saved(tmp_path / "pile", "Hello.", "note.txt")
    saved(tmp_path, "Path;Genre\npile/b.txt;Sci-Fi\npile/c.txt;western\n", "list.csv")
    run = cli("predict", ".", "../list.csv", "--out", "../t.csv", cwd=tmp_path / "pile", status=1)
    for said in ("goodreads-2016", "neither sales nor merit", "inferred", "Not judged: note.txt"):
        assert said in run.stdout
    assert "'western'" in run.stderr
    *judged, refused = read_csv(tmp_path / "t.csv")
    chances = [float(row["probability"]) for row in judged]
    assert chances == sorted(chances, reverse=True)
    assert [row["rank"] for row in judged] == list("12345")
    assert (refused["path"], refused["rank"], refused["probability"]) == ("note.txt", "", "")
    rows = {row["path"]: row for row in judged}
    assert "'=a.txt" in rows
    assert (rows["../pile/b.txt"]["genre"], rows["../pile/b.txt"]["genre_inferred"]) == (
        "science fiction",
        "False",
    )
    assert rows["../pile/c.txt"]["probability"] == rows["c.txt"]["probability"]


def test_the_table_never_takes_the_place_of_other_work(small):
    edit_manifest(small, lambda row: row if "001" in row["path"] else None)
    manifest = shutil.copy(small / "books.csv", small / "list.csv")
    for out in (manifest, small / "books.csv", small / "books" / "book-001.txt"):
        with pytest.raises(UsageError):
            booklens.predict(manifest, out=out)
    for _ in range(2):
        booklens.predict(manifest, out=small / "ranked.csv")
    assert len(read_csv(small / "ranked.csv")) == 1
