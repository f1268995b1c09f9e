"""Columns and tables as inputs, and the verdict on what the text adds to them."""

import json
import shutil
from datetime import date

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import BayesianRidge

import booklens
from booklens.evaluation.shrinkage import block_scales
from booklens.files import write_csv
from booklens.plugin.registry import registry
from helpers import edit_manifest, quick, read_csv, slow, slow_except, store_contents
from studies import write_study


@pytest.fixture(scope="module")
def once(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), books=150)


@pytest.fixture
def study(once, tmp_path):
    return shutil.copytree(once, tmp_path / "study")


def auc(corpus, plugins, **more):
    return booklens.evaluate(corpus, plugins=plugins, folds=3, **more)[0].scores["auc"].value


def test_the_verdict_is_on_what_the_text_adds_to_the_metadata(once, cli):
    asked = "evaluate", once, "--all-books", "--control", "year", "--json"
    (result,) = json.loads(cli(*asked).stdout)
    assert result["gain"]["intervals"]["auc"][0] < 0 < result["text_gain"]["intervals"]["auc"][0]
    assert result["with_metadata"]["auc"] > max(result["auc"], result["baselines"]["year"]["auc"])
    assert "genre-kernel gains over" in result["verdict"]
    assert result["metadata"] == ["author", "length", "year"]


def test_a_column_among_the_inputs_earns_the_text_no_credit(once):
    as_input, as_control = (
        booklens.evaluate(once, plugins=plugins, controls=controls, folds=3, ablate=ablate)[0]
        for plugins, controls, ablate in (("unigram,@Year", None, True), ("unigram", "year", False))
    )
    assert as_input.plugins == ["unigram", "@year"]
    assert as_input.ablation["@year"].auc.value > 0.05
    assert as_input.text_gain("auc") == as_control.text_gain("auc")


@pytest.mark.parametrize("knows_held_out", [True, slow(False)])
def test_no_scored_books_label_reaches_the_stacked_prediction(study, knows_held_out):
    class Forgetful(type(registry().methods["genre-kernel"])):
        name = "forgetful"

        def fit(self, inputs, outcomes, seed):
            super().fit(inputs, outcomes, seed)
            self.held_out = None

    def stacked():
        method = "genre-kernel" if knows_held_out else Forgetful
        result = booklens.fuse(study, method, controls="year").result
        return result.with_metadata.probabilities, result.text_gain("auc")[1].value

    before, gain = stacked()
    edit_manifest(
        study, lambda r: r | {"rating": 7 - float(r["rating"])} if r["split"] == "test" else r
    )
    after, flipped_gain = stacked()
    assert np.array_equal(before, after)
    assert gain > 0.05 > -0.05 > flipped_gain


def test_numbers_dates_and_categories_with_blanks(study):
    def more(row):
        day = date(int(row["year"]), 3, 25)
        return row | {
            "day": f"{day:%d/%m/%Y}",
            "some": "" if row["path"][2] == "0" else row["year"],
        }

    before = store_contents(study / "booklens-store")
    edit_manifest(study, more)
    assert auc(study, "@day") == auc(study, "@year") > 0.7
    assert auc(study, "@some") > 0.7
    assert auc(study, "@era") > 0.6
    assert store_contents(study / "booklens-store") == before


@pytest.mark.parametrize("method", slow_except(["svm-mt"], list(registry().methods.offers)))
def test_every_method_takes_metadata_and_a_saved_model_uses_it(extracted, method):
    random = np.random.default_rng(0)

    def with_hints(row):
        hint = float(row["rating"]) + 0.3 * random.normal()
        return row | {"the_hint": round(hint, 3), "side": "a" if hint > 3.5 else "b"}

    edit_manifest(extracted, with_hints)
    is_gru = method.startswith("gru")
    options = {f"{method}.epochs": 2, f"{method}.chunk": 8} if is_gru else quick(method)
    options = {key: value for key, value in options.items() if key.startswith(method)}
    plugins = f"{'rnn' if is_gru else 'unigram'},@the_hint,@side"
    fusion = booklens.fuse(extracted, method, plugins, options=options)
    assert fusion.model.metadata == ["@the_hint", "@side"]
    listed = {v.path: v.probability for v in booklens.predict(extracted, fusion.path)}
    paths = [str(extracted / "books" / f"{book}.txt") for book in fusion.result.books.ids]
    assert [listed[path] for path in paths] == pytest.approx(
        fusion.result.probabilities[0], abs=1e-4
    )
    low, high = (
        booklens.predict(paths[0], fusion.path, metadata=given)[0].probability
        for given in ({"the_hint": 2.5, "side": "b"}, {"The hint": "4,5", "side": "A"})
    )
    assert high > low


def test_a_book_without_its_metadata_is_predicted_and_reported_on(once, cli, tmp_path):
    model = booklens.fuse(once, plugins="unigram+@era,@year,@author", out=tmp_path / "m").path
    done = cli("predict", once / "000.txt", "--model", model)
    assert "--metadata year=VALUE" in done.stderr
    typo = cli("predict", once / "000.txt", "--model", model, "--metadata", "yaer=1", status=2)
    assert "Did you mean 'year'" in typo.stderr
    wrong = cli("predict", once / "000.txt", "--model", model, "--metadata", "year=old", status=1)
    assert "should hold numbers or dates" in wrong.stderr
    report = booklens.report(
        once / "000.txt", model, out=tmp_path / "r.html", metadata={"year": 1960}
    )
    sizes = {each.title: each.size for each in report.assessment.breakdown.contributions}
    assert sizes["year"] > 0


def table_of(study, change=lambda row: row):
    rows = [[r["path"], 1, f"{int(r['year']) / 10}", "x"] for r in read_csv(study / "books.csv")]
    return ["Filename", "Segment", "Tone", "Note"], list(map(change, rows))


def test_a_table_is_joined_by_id_or_file_name_however_it_is_saved(study, caplog):
    header, rows = table_of(study)
    write_csv(study / "liwc.csv", header, rows[::-1])
    clean = auc(study, "@liwc.csv")
    assert clean > 0.7
    assert "holds no numbers: Note" in caplog.text
    lines = [["", "ID", *header[1:]], *([n, f"{r[0][:3]}.0", *r[1:]] for n, r in enumerate(rows))]
    text = "\r\n".join(";".join(str(cell).replace(".", ",") for cell in line) for line in lines)
    (study / "liwc.csv").write_text(text, "utf-16")
    assert auc(study, f"@{study / 'liwc.csv'}") == clean


def test_a_model_takes_the_new_books_own_table(study, tmp_path):
    write_csv(study / "liwc.csv", *table_of(study))
    model = booklens.fuse(study, plugins="unigram,@liwc.csv").path
    (new := tmp_path / "new").mkdir()
    book = shutil.copy(study / "001.txt", new / "000.txt")
    said = [booklens.predict(book, model)[0].probability]
    for tone in (180, 200):
        write_csv(new / "liwc.csv", ["id", "Tone", "Segment"], [["000", tone, 1]])
        said.append(booklens.predict(book, model)[0].probability)
    assert said[1] < said[0] < said[2]
    write_csv(new / "liwc.csv", ["id", "Segment"], [["000", 1]])
    with pytest.raises(booklens.BooklensError, match="no numbers under 'Tone'"):
        booklens.predict(book, model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda row: ["000.txt", *row[1:]], "two rows for '000.txt'"),
        (lambda row: [f"other-{row[0]}", *row[1:]], "No id in"),
        (lambda row: [*row[:2], "ca. 5" if row[0] == "003.txt" else row[2], ""], "'ca. 5'"),
    ],
)
def test_a_faulty_table_is_named(study, change, message):
    write_csv(study / "liwc.csv", *table_of(study, change))
    with pytest.raises(booklens.BooklensError, match=message):
        auc(study, "@liwc.csv")


@pytest.mark.parametrize(
    ("plugins", "target"),
    [
        ("@rating", None),
        ("@label", "rating"),
        ("@year", "year"),
        ("@percent", None),
        ("@sold", None),
        ("@year", "era"),
        ("@era", "year"),
        ("@leaky.csv", None),
    ],
)
def test_the_outcome_and_its_sources_are_refused(study, plugins, target):
    def copies(row):
        rating, era = float(row["rating"]), "late" if int(row["year"]) >= 1900 else "early"
        sold = "well" if rating >= 3.5 else "ill"
        return row | {"percent": 20 * rating, "sold": sold, "label": int(rating >= 3.5), "era": era}

    edit_manifest(study, copies)
    rows = [[r["path"], r["year"], r["percent"]] for r in read_csv(study / "books.csv")]
    write_csv(study / "leaky.csv", ["file", "a", "b"], rows)
    threshold = 1900 if (plugins, target) == ("@era", "year") else None
    with pytest.raises(booklens.BooklensError, match="outcome"):
        auc(study, f"unigram,{plugins}", target=target, threshold=threshold)


def test_one_blocks_scale_is_scikit_learns_empirical_bayes():
    random = np.random.default_rng(0)
    table = random.normal(size=(400, 40))
    outcome = table @ random.normal(0, 0.3, 40) + random.normal(size=400)
    plain = BayesianRidge().fit(table, outcome)
    (scale,) = block_scales([sparse.csr_array(table)], outcome[:, None])
    assert scale**2 == pytest.approx(plain.alpha_ / plain.lambda_, rel=0.05)
    noise = sparse.csr_array(random.normal(size=(400, 40)))
    useful, useless = block_scales([sparse.csr_array(table), noise], outcome[:, None])
    assert useless < useful / 5
