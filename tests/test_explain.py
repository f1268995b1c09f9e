import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import booklens
from booklens.corpus.synthetic import write_synthetic
from booklens.reading.source import Source
from helpers import edit_manifest, slow

HOSTILE = "<script>alert(1)</script> $x^$ \x1b"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.source = [], path.read_text(encoding="utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


def test_the_page_finds_the_planted_words_and_is_self_contained(extracted, tmp_path):
    edit_manifest(extracted, lambda row: {**row, "title": HOSTILE, "genre": row["genre"] + HOSTILE})
    booklens.extract(extracted, "density,char5", isolate=False)
    model = booklens.fuse(extracted, "genre-attention", "unigram,char5+density").path
    plots = booklens.explain(model, extracted, out=tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    for_it, against = re.search(
        r'unigram</th><td class="for">(.*?)</td>(.*?)</tr>', page.source
    ).groups()
    assert "<code>blazing</code>" in for_it
    assert "<code>ordinary</code>" in against
    for heading in (
        "By modality",
        "By genre",
        "By book",
        "characters a word",
        "worst misses",
        "right only with it",
    ):
        assert heading in page.source
    images = [attributes for tag, attributes in page.tags if tag == "img"]
    assert len(images) == len(plots) == 5
    assert all(image["src"].startswith("data:") and image["alt"] for image in images)
    assert not {tag for tag, _ in page.tags} & {"script", "link", "iframe"}
    for plot in plots:
        assert not any("script" in element.tag for element in ElementTree.parse(plot).iter())


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({"final": True}, "flatter it"),
        ({"target": "genre"}, "Outcome: genre"),
        ({"method": "elastic-net"}, "Calibration"),
    ],
)
def test_any_model_can_be_explained(extracted, tmp_path, arguments, expected):
    model = booklens.fuse(extracted, **{"method": "svm-st", **arguments}, plugins="bigram").path
    booklens.explain(model, extracted, out=tmp_path / "page.html")
    assert expected in Page(tmp_path / "page.html").source


@pytest.mark.slow
def test_stored_features_other_than_the_models_are_not_used(extracted, tmp_path, caplog):
    model = booklens.fuse(extracted, "svm-st", "unigram").path
    booklens.explain(model, extracted, out=tmp_path / "before.html")
    booklens.extract(extracted, "unigram", max_sentences=5, isolate=False)
    booklens.explain(model, extracted, out=tmp_path / "page.html")
    assert "extracted in memory" in caplog.text
    assert Page(tmp_path / "page.html").source == Page(tmp_path / "before.html").source


def table_row(page, name):
    cells = re.search(rf"<tr><td>{name}</td>(.*?)</tr>", page.source)[1]
    return [float(cell) for cell in re.findall(r'"number">([\d.]+)', cells)]


@pytest.mark.parametrize("knows_texts", [True, slow(False)], ids=["by sketches", "by its profile"])
def test_training_books_are_known_under_other_ids(extracted, tmp_path, knows_texts):
    fusion = booklens.fuse(extracted, plugins="unigram")
    model = booklens.load_model(fusion.path)
    model.training_books = model.training_books if knows_texts else None
    edition = extracted / "books" / "edition.txt"
    edition.write_text(
        "SECOND EDITION\n\n" + (edition.parent / f"{model.trained_on[0]}.txt").read_text()
    )
    with (extracted / "books.csv").open("a") as manifest:
        manifest.write("books/edition.txt,Book 120,mystery,4\n")
    edit_manifest(extracted, lambda row: {**row, "id": row["title"]})
    booklens.extract(extracted, "unigram", isolate=False)
    booklens.explain(model, extracted, out=tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert f"On the {len(fusion.result.books.ids)} books that it was not" in page.source
    assert "share text with its training books: 1." in page.source
    assert table_row(page, "genre-kernel")[2] == round(fusion.result.scores["auc"].value, 3)


def test_on_another_corpus_no_baseline_is_fitted_on_the_books_that_it_scores(extracted, tmp_path):
    model = booklens.fuse(extracted, plugins="unigram").path
    other = tmp_path / "other"
    write_synthetic(other, books=60, seed=1)  # other texts, under the same ids
    edit_manifest(other, lambda row: {**row, "author": row["title"]})
    booklens.extract(other, "unigram", isolate=False)
    booklens.explain(model, other, out=tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert "On the 60 books that it was not" in page.source
    assert table_row(page, "author and genre baseline")[2] < 0.7


@pytest.mark.slow
def test_what_only_tells_length_is_no_association_and_metadata_is_one(tmp_path):
    class Size(booklens.Modality):
        name = "size"

        def extract(self, book):
            vivid = book.tokens.among(["blazing", "silver", "wild", "golden", "bitter"]).mean()
            return booklens.Vector({"words in all": len(book.words), "vividness": vivid})

    def shortened(row):
        path, rating = tmp_path / row["path"], float(row["rating"])
        luck = int(row["title"][-1]) / 9
        text = path.read_text()
        path.write_text(text[: int(len(text) * (0.3 + 0.5 * luck + 0.2 * (rating > 3.5)))])
        return {**row, "year": 1900 + round(10 * rating + int(row["title"][5:]) % 11)}

    write_synthetic(tmp_path, books=90)
    edit_manifest(tmp_path, shortened)
    booklens.extract(tmp_path, [Size], isolate=False)
    model = booklens.fuse(tmp_path, plugins="size,@year", final=True).path
    booklens.explain(model, tmp_path, out=tmp_path / "page.html")
    source = Page(tmp_path / "page.html").source
    cells = r'<tr><td>([^<]+)</td><td>[^<]+</td><td class="number">(\S+) \((\S+) to'
    rows = {name: (float(effect), float(low)) for name, effect, low in re.findall(cells, source)}
    assert abs(rows["words in all"][0]) < 0.05
    assert rows["vividness"][1] > 0
    assert rows["year"][1] > 0


@pytest.mark.slow
def test_the_books_are_read_for_names_once_for_all_classes(extracted, tmp_path, monkeypatch):
    model = booklens.fuse(extracted, "svm-st", "unigram", target="genre").path
    opened, open_book = [], Source.open
    monkeypatch.setattr(Source, "open", lambda self: opened.append(self.path) or open_book(self))
    booklens.explain(model, extracted, out=tmp_path / "page.html")
    assert 0 < len(opened) == len(set(opened))
    mystery = Page(tmp_path / "page.html").source.partition("for “mystery”")[2]
    assert "<code>alibi</code>" in mystery.partition('class="against"')[0]
