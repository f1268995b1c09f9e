import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import booklens
from booklens.errors import StoreError
from helpers import edit_manifest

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
        "turns right",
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


def test_features_other_than_the_models_are_refused(extracted, tmp_path):
    model = booklens.fuse(extracted, "svm-st", "unigram").path
    booklens.extract(extracted, "unigram", max_sentences=5, isolate=False)
    with pytest.raises(StoreError, match="other options"):
        booklens.explain(model, extracted, out=tmp_path / "page.html")
