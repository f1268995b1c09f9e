import os
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import percentileofscore

import booklens
from booklens.errors import ReadError, UsageError
from booklens.pages.report.contributions import rounded_to_sum
from booklens.pages.report.formatting import author_name
from booklens.pages.report.segments import Segments
from booklens.plugin.registry import registry
from helpers import slow, story

HOSTILE = "<img src=x onerror=alert(1)></title><script>alert(1)</script> & {{ 7*7 }} " + "W" * 90
GLOOM = "Death and grief. Terror! Murder and pain. They wept in misery. It was horrible. " * 60


def saved(folder, text, name="book.txt"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.fixture(scope="module")
def browser():
    if not (chromium := os.environ.get("BOOKLENS_CHROMIUM") or shutil.which("chromium")):
        pytest.skip("Install Chromium, or name it in BOOKLENS_CHROMIUM.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def opened(browser, path, width=360):
    """The page, once it has shown that it is safe, fits the width, and has text for its charts."""
    page, events = browser.new_page(viewport={"width": width, "height": 800}), []
    for event in ("request", "dialog", "console", "pageerror"):
        page.on(event, events.append)
    page.goto(path.as_uri())
    assert [getattr(event, "url", event) for event in events] == [path.as_uri()]
    assert page.locator("script, img, iframe").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    charts = page.get_by_role("img").all()
    assert charts
    assert all(chart.get_attribute("aria-label") for chart in charts)
    return page


def points_of(page):
    texts = page.locator("#contributions .points").all_inner_texts()
    return [int(text.replace("\N{MINUS SIGN}", "-")) for text in texts]


def test_a_hostile_title_stays_text_and_the_parts_add_up(browser, tmp_path):
    text = story(6000, chapters=6).replace("CHAPTER 2", "CHAPTER 2 <b>bold</b>")
    book = saved(tmp_path, f"Title: {HOSTILE}\nAuthor: <i>Me</i>\n\n{text}")
    written = booklens.report(book, genre="sci-fi", out=tmp_path / "page.html")
    page = opened(browser, written.path)
    assert page.locator("h1").inner_text() == HOSTILE
    assert page.locator("header i, table b").count() == 0
    start, *contributions, total = points_of(page)
    (verdict,) = booklens.predict(book, genre="sci-fi")
    assert start + sum(contributions) == total == round(100 * verdict.probability)
    assert page.locator(".dots .on").count() == total
    assert page.locator("section").count() == 8
    for said in ("Length", "associations and no recipe", "neither sales nor merit"):
        assert said in page.inner_text("body")
    assert page.pdf().startswith(b"%PDF")


def test_a_novel_a_play_and_poems(browser, real_data, goodreads, tmp_path):
    books = {
        "fiction": next(real_data.glob("epub/421-*.epub")),
        "drama": next(real_data.glob("epub/844-*.epub")),
        "poetry": goodreads.folder / "books" / "12242.txt",
    }
    for genre, book in books.items():
        written = booklens.report(book, out=tmp_path / f"{genre}.html")
        assert genre in written.assessment.verdict.genre
        for width in (320, 1200):
            page = opened(browser, written.path, width)
            assert page.locator("#charts svg").count() >= 3
            assert page.locator("#neighbours li").count() == 5


def test_the_report_finds_what_was_planted(tmp_path):
    text = story(8000, chapters=5).replace("CHAPTER 4\n\n", f"CHAPTER 4\n\n{GLOOM}\n\n")
    text = text.replace(", and it was so", ", and suddenly Zorbek gave a little shrug")
    found = booklens.report(saved(tmp_path, text), out=tmp_path / "page.html").assessment
    assert found.segments.titles == [f"CHAPTER {number}" for number in range(1, 6)]
    curves = {curve.title: next(iter(curve.lines.values())) for curve in found.curves}
    assert curves["Mood"].argmin() == curves["Pace"].argmax() == 3
    assert "suddenly" in [each.text for each in found.words]
    shrug = next(each for each in found.phrases if "little shrug" in each.text)
    assert shrug.count == text.count("little shrug")
    assert not any("zorbek" in each.text for each in found.words + found.phrases)
    assert found.passages.texts
    assert all(passage in found.book.text for passage in found.passages.texts)


def test_a_trained_models_contributions_and_percentile_ranks_are_true(extracted, tmp_path):
    booklens.extract(extracted, "prose", isolate=False)
    model = booklens.fuse(extracted, plugins="unigram").model
    plain = (extracted / "books" / "book-000.txt").read_text()
    half = len(plain) // 2
    text = plain[:half] + plain[half:].replace("usual", "blazing").replace("proper", "golden")
    for flat in ("general", "certain", "various", "ordinary", "similar", "suitable"):
        text = text[:half] + text[half:].replace(flat, "silver")
    found = booklens.report(
        saved(tmp_path, text), model, "adventure", out=tmp_path / "a.html"
    ).assessment
    sizes = {each.title: each.size for each in found.breakdown.contributions}
    assert found.breakdown.start + sum(sizes.values()) == pytest.approx(found.estimate, abs=1e-5)
    assert sizes["Choice of words"] > 10 * abs(sizes["Punctuation"])
    assert found.passages.scores[-2:].min() > found.passages.scores[:2].max()
    model = booklens.fuse(extracted, plugins="prose").model
    found = booklens.report(
        tmp_path / "book.txt", model, "adventure", out=tmp_path / "a.html"
    ).assessment
    prose = registry().modalities["prose"]
    liked = [
        prose.extract(record.source.open()).to_dict()["reading ease"]
        for record in booklens.Corpus(extracted)
        if record.id in model.trained_on and (record.genre, record.label) == ("adventure", 1)
    ]
    ease = found.measures[0]
    assert ease.percentile_rank(1) == pytest.approx(percentileofscore(liked, ease.value), abs=8)


def test_two_drafts(browser, tmp_path):
    old = saved(tmp_path, story(3000), "old.txt")
    new = saved(tmp_path, f"{story(3000)}\n\n{story(12_000, 1)}", "new.txt")
    written = booklens.report(new, genre="fiction", against=old, out=tmp_path / "page.html")
    before, now = (
        round(100 * each.probability) for each in booklens.predict([old, new], genre="fiction")
    )
    said = opened(browser, written.path).inner_text("#changes")
    assert f"from {before} to {now} in 100" in said
    assert "75 unchanged, 300 new or rewritten, 0 gone" in said
    booklens.report(new, against=new, out=written.path)
    assert "has the same text" in written.path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"method": "svm-mt", "plugins": "bigram", "final": True}, "no record of a test"),
        slow({"method": "genre-attention", "plugins": "unigram+rnn"}, "Themes"),
        slow({"method": "gru-regressor", "plugins": "rnn"}, "expected rating"),
        ({"target": "genre", "plugins": "unigram"}, "to be “mystery”"),
        ({"target": "rating", "threshold": 4, "plugins": "unigram"}, "“rating at least 4”"),
    ],
)
def test_any_model_gives_a_report(extracted, tmp_path, arguments, said):
    options = {"rnn.epochs": 1, "rnn.chunk": 8} if "rnn" in arguments["plugins"] else {}
    model = booklens.fuse(extracted, **arguments, options=options).path
    written = booklens.report(extracted / "books" / "book-001.txt", model, out=tmp_path / "a.html")
    found, page = written.assessment, written.path.read_text(encoding="utf-8")
    total = found.breakdown.start + sum(each.size for each in found.breakdown.contributions)
    assert total == pytest.approx(found.verdict.probability, abs=1e-4)
    assert said.lower() in page.lower()  # an aspect without effect is named in lower case
    assert "Goodreads" not in page


def test_a_report_writes_over_nothing_else_and_is_no_book(tmp_path):
    book = saved(tmp_path, "".join(f"<p>{each}</p>" for each in story().split("\n\n")), "a.html")
    for out in (book, tmp_path / "page.docx"):
        with pytest.raises(UsageError):
            booklens.report(book, out=out)
    booklens.report(book, out=tmp_path / "page.html")
    assert [record.id for record in booklens.Corpus(tmp_path)] == ["a"]
    with pytest.raises(ReadError, match="too short"):
        booklens.report(saved(tmp_path, "Once upon a time."), out=tmp_path / "none.html")
    assert not (tmp_path / "none.html").exists()


@given(st.lists(st.floats(-0.3, 0.3), min_size=1, max_size=12))
def test_rounded_points_add_up(sizes):
    points = rounded_to_sum([100 * size for size in sizes], total := round(100 * sum(sizes)))
    assert sum(points) == total
    assert np.abs(np.array(points) - 100 * np.array(sizes)).max() <= 1


@given(st.text("ab .!\n", max_size=300), st.integers(1, 20))
def test_passages_hold_every_token_once(text, words):
    book = booklens.Book(text)
    assert "".join("".join(book.passages(words)).split()) == "".join(book.text.split())
    assert len(book.passages(words, most=2)) <= 2


def test_a_segments_mean_is_that_of_its_tokens():
    segments, values = Segments(["a", "b"], np.array([0, 3, 10]), True), np.arange(10.0) ** 2
    np.testing.assert_allclose(segments.means(values), [values[:3].mean(), values[3:].mean()])


@pytest.mark.parametrize(
    ("listed", "name"),
    [("Wells, H. G. (Herbert George), 1866-1946", "H. G. Wells"), ("Kay Lee, Jr.", "Kay Lee, Jr.")],
)
def test_authors_names(listed, name):
    assert author_name(listed) == name
