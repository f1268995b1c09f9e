"""The report for each kind of outcome, and the sections that plugins add."""

import re
import shutil
from dataclasses import replace

import lxml.html
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup
from scipy.stats import percentileofscore

import booklens
from booklens.plugin.registry import registry
from booklens.targets.regression import RegressionTarget
from booklens.targets.wording import wording_for
from helpers import edit_manifest, slow, story

OF_LIKING = re.compile(r"\b(liked|rated|rating|success|genres?)\b(?!-kernel)", re.IGNORECASE)
PERIODS = {"adventure": "<b>early</b>", "mystery": "middle {0}", "romance": "late"}


@pytest.fixture(scope="module")
def corpus(extracted_once, tmp_path_factory):
    """The synthetic books with outcomes of every kind, and without genres or ratings."""
    folder = shutil.copytree(extracted_once, tmp_path_factory.mktemp("outcomes") / "corpus")
    noise = np.random.default_rng(0)

    def outcomes(row):
        merit, period = float(row.pop("rating")) - 3.5, PERIODS[row.pop("genre")]
        return row | {
            "Bestseller": "yes" if merit > 0 else "no",
            "period": period,
            "side": "left" if period == "late" else "right",
            "year": round(1880 + 50 * merit),
            "sales": round(3000 * np.exp(4 * merit)),
            "luck": round(noise.normal(), 3),
        }

    edit_manifest(folder, outcomes)
    booklens.extract(folder, "prose", isolate=False).check()
    return folder


def fused(corpus, columns=None, **arguments):
    return booklens.fuse(booklens.Corpus(corpus, columns), plugins="unigram,prose", **arguments)


def reported(corpus, model, tmp_path, book=2, **arguments):
    path = corpus / "books" / f"book-{book:03}.txt"
    written = booklens.report(path, model, out=tmp_path / "page.html", **arguments)
    return written, lxml.html.fromstring(written.path.read_text("utf-8")).body


def text_of(element):
    return " ".join(element.text_content().split())


def section(page, name):
    return text_of(page.get_element_by_id(name))


def points_of(page):
    texts = (text_of(cell) for cell in page.find_class("points"))
    return [float(text.replace("\N{MINUS SIGN}", "-").replace(",", "")) for text in texts]


def ease_of(corpus, model, is_wanted):
    prose = registry().modalities["prose"]
    return [
        prose.extract(record.source.open()).to_dict()["reading ease"]
        for record in booklens.Corpus(corpus)
        if record.id in model.trained_on and is_wanted(record.columns)
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"target": "bestseller"}, "count as “bestseller”"),
        slow({"columns": {"label": "Bestseller"}}, "count as “bestseller”"),
        ({"target": "sales", "threshold": 4000}, "have sales of 4000 or more"),
    ],
)
def test_another_yes_or_no_is_named(corpus, tmp_path, arguments, said):
    _, page = reported(corpus, fused(corpus, **arguments).path, tmp_path)
    assert said in section(page, "verdict")
    assert not OF_LIKING.findall(text_of(page))


@pytest.mark.parametrize(("target", "book"), [("period", 0), ("side", 2)])
def test_named_classes(corpus, tmp_path, target, book):
    model = booklens.load_model(fused(corpus, target=target).path)
    other = corpus / "books" / "book-001.txt"
    written, page = reported(corpus, model, tmp_path, book, against=other)
    verdict, earlier = written.assessment.verdict, written.earlier.verdict
    assert verdict.predicted == {"period": PERIODS["adventure"], "side": "left"}[target]
    assert f"to be “{verdict.predicted}”" in section(page, "verdict")
    rows = page.get_element_by_id("verdict").findall(".//tr")[1:]
    assert {text_of(row[0]) for row in rows} == set(verdict.probabilities)
    start, *moves, end = points_of(page)
    assert start + sum(moves) == end == int(text_of(rows[0][1]))
    assert end == pytest.approx(100 * verdict.probability, abs=1)
    assert int(text_of(rows[0][2])) == round(100 * verdict.base_rate)
    assert written.earlier.estimate == pytest.approx(earlier.probabilities[verdict.predicted])
    assert f"the best guess was “{earlier.predicted}”" in section(page, "changes")
    own = ease_of(corpus, model, lambda cells: cells[target] == verdict.predicted)
    assert written.assessment.measures[0].percentiles[1][25] == pytest.approx(np.median(own), 1e-4)
    assert not OF_LIKING.findall(text_of(page))


@pytest.mark.parametrize("target", ["year", "sales"])
def test_a_number(corpus, tmp_path, target):
    fusion = fused(corpus, target=target)
    model, result = booklens.load_model(fusion.path), fusion.result
    written, page = reported(corpus, model, tmp_path, against=corpus / "books" / "book-005.txt")
    verdict, said = written.assessment.verdict, section(page, "verdict").replace(",", "")
    low, high = verdict.rating_interval
    assert f"{target} at {verdict.rating:.0f} though anything from {low:.0f} to {high:.0f}" in said
    assert f"is {verdict.base_rate:.0f}." in said
    start, *moves, end = points_of(page)
    assert start + sum(moves) == end == round(verdict.rating)
    breakdown = written.assessment.breakdown
    exact = breakdown.start + sum(each.size for each in breakdown.contributions)
    assert exact == pytest.approx(verdict.rating, 1e-4)
    change = f"from {written.earlier.verdict.rating:.0f} to {end:.0f}."
    assert change in section(page, "changes").replace(",", "")

    true, predicted = result.books.ratings, result.ratings[0]
    if target == "year":
        assert f"within {np.median(abs(true - predicted)):.2g} of the truth" in said
    else:
        factor = np.median(np.maximum(true / predicted, predicted / true))
        assert f"within a factor of {factor:.1f} of the truth" in said
    assert "no clear gain" not in said

    upper = ease_of(corpus, model, lambda cells: int(cells[target]) >= model.target.cut)
    ease = written.assessment.measures[0]
    assert ease.percentile_rank(1) == pytest.approx(percentileofscore(upper, ease.value), abs=5)
    assert page.find_class("highest")
    assert not OF_LIKING.findall(text_of(page))
    assert "chances" not in text_of(page).lower()


def test_a_model_of_noise_is_said_to_have_no_gain(corpus, tmp_path):
    _, page = reported(corpus, fused(corpus, target="luck").path, tmp_path)
    assert "no clear gain" in section(page, "verdict")


@given(st.floats(-1, 1).filter(lambda x: abs(x) > 0.01), st.integers(-6, 12))
def test_a_number_of_any_size_keeps_three_digits(digits, power):
    number = digits * 10.0**power
    wording = wording_for(RegressionTarget("x", 0.0), {"predicted": number})
    assert float(wording.number(number).replace(",", "")) == pytest.approx(number, 0.005, 0)


def test_a_narrow_interval_gets_more_digits():
    answer = {"predicted": 51.5067, "rating_interval": [51.49, 51.52]}
    assert wording_for(RegressionTarget("latitude", 51.5), answer).number(51.5067) == "51.507"


def test_plugins_sections_stay_text_and_fail_alone(monkeypatch, caplog, tmp_path):
    def own(book, verdict):
        yield f"<i>{book.title}</i> has {verdict.probability:.3f}"
        yield Markup("<i>marked</i>")
        yield [("<i>a</i>", "b"), iter([Markup("<i>1</i>"), 2.5])]

    def halfway(book, verdict):
        yield "Half of a section"
        raise ValueError("no luck")

    pace = registry().report_parts_of(booklens.Chart)[0]
    parts = [
        booklens.Section("Broken", halfway),
        booklens.Section("<i>Own</i>", own),
        booklens.Section("Flat", lambda *_: [["no", "rows"]]),
        booklens.Section("Silent", lambda *_: None),
        booklens.Section("Short", lambda *_: "One sentence."),
        booklens.Measure("Unknown", "", "no-such-modality", "x"),
        replace(pace, title="Misformatted", shown="{:d}"),
        pace,
    ]
    monkeypatch.setattr(registry(), "_report_parts", parts)
    (tmp_path / "tale.txt").write_text(f"Title: A Tale\n\n{story()}")
    written = booklens.report(tmp_path / "tale.txt", out=tmp_path / "page.html")
    page = lxml.html.fromstring(written.path.read_text("utf-8"))
    own_section, short = page.find_class("plugin")
    assert [each.text for each in own_section.iter("h2", "p", "th", "td")] == [
        "<i>Own</i>",
        f"<i>A Tale</i> has {written.assessment.verdict.probability:.3f}",
        *("<i>marked</i>", "<i>a</i>", "b", "<i>1</i>", "2.5"),
    ]
    assert text_of(short) == "Short One sentence."
    assert "Half of" not in text_of(page)
    assert "Pace" in section(page, "charts")
    left_out = re.findall(r"goes without '(\w+)'", caplog.text)
    assert sorted(left_out) == ["Broken", "Flat", "Misformatted", "Unknown"]
