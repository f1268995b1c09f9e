import re
import runpy
from dataclasses import dataclass
from pathlib import Path

import pytest

import booklens

ROOT = Path(__file__).parents[1]
PAGES = ("*.md", "docs/*.md", "benchmarks/*.md", "plugins/*/README.md")


@pytest.fixture(scope="module")
def writer():
    return runpy.run_path(ROOT / "scripts" / "write_reference.py")


def test_the_references_are_current(writer):
    for path, text in writer["pages"]().items():
        assert path.read_text("utf-8") == text, "Run python scripts/write_reference.py."


def test_the_api_reference_has_every_export_and_what_functions_return(writer):
    documented = {name for things in writer["sections"]().values() for name in things}
    results = {"Extraction", "Report", "Checkup", "Listing", "Estimate", "Record", "Tokens"}
    assert documented | set(writer["CONSTANTS"]) >= {*booklens.__all__, *results}


def test_the_api_reference_refuses_what_is_not_explained(writer, monkeypatch):
    @dataclass
    class Novelty(booklens.Modality):
        """A new export.

        Attributes:
            told: is explained.
        """

        __module__ = "booklens"
        told: int
        untold: int
        size = booklens.Option(1)

        def extract(self, book):  # Modality explains it
            return None

        def act(self):
            return None

    monkeypatch.setattr(booklens, "Novelty", Novelty, raising=False)
    monkeypatch.setattr(booklens, "__all__", [*booklens.__all__, "Novelty"])
    with pytest.raises(SystemExit) as refusal:
        writer["pages"]()
    assert re.findall(r"Novelty\.(\w+)", str(refusal.value)) == ["untold", "size", "act"]


def without_code(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def test_every_link_leads_somewhere():
    for page in (page for pattern in PAGES for page in ROOT.glob(pattern)):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", without_code(page)):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                titles = re.findall("^#+ (.*)", without_code(path), re.MULTILINE)
                anchors = [
                    re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
                ]
                assert anchor in anchors, (page.name, target, anchor)
