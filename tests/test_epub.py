import unicodedata
import zipfile

import pytest

from booklens import ReadError
from booklens.reading.epub import Epub
from booklens.text.document import Heading

PROSE = " ".join(
    ["The ferry left at nine, and nobody thought to ask where the horses had gone."] * 2
)
CHAPTER = f"<h2>Ebb</h2><p>{PROSE}</p>"


@pytest.fixture
def read(tmp_path):
    def read(pages, files=None, items="", guide="", spine="", folder=""):
        """A page that is None is listed, and is not in the archive."""
        items += "".join(
            f'<item id="p{at}" href="{href}" media-type="application/xhtml+xml"/>'
            for at, href in enumerate(pages)
        )
        spine = spine or "".join(f'<itemref idref="p{at}"/>' for at in range(len(pages)))
        members = {
            "META-INF/container.xml": '<container><rootfile full-path="O/a.opf"/></container>',
            "O/a.opf": f"<package>{items}<spine>{spine}</spine><guide>{guide}</guide></package>",
        }
        members |= {f"O/{name}": text for name, text in (pages | (files or {})).items() if text}
        with zipfile.ZipFile(tmp_path / "a.epub", "w") as archive:
            for name, text in members.items():
                archive.writestr(folder + name, text)
        return Epub().read(tmp_path / "a.epub")

    return read


PAGES = {
    "cover.xhtml": "<img/>",
    "t/1.xhtml": '<h1>Part One</h1><p>Before.<a id="é"/></p><p>Ebb</p><p>They left.</p>',
    "t/2.xhtml": '<img alt="Two"/>',
    "t/3.xhtml": '<p>It rained.</p><section id="c" epub:type="colophon">Set in Times.</section>',
}
NAV = """<html xmlns:epub="http://www.idpf.org/2007/ops">
<nav epub:type="landmarks"><ol><li><a href="../t/3.xhtml">Start</a></li></ol></nav>
<nav epub:type="toc"><ol><li><a href="../cover.xhtml">Cover</a></li>
<li><a href="../t/1.xhtml">I</a><ol><li><a href="../t/1.xhtml#%C3%A9">Ebb</a></li>
<li><a href="../t/2.xhtml">Low&nbsp;<i>Water</i></a></li>
</ol></li><li><a href="../t/3.xhtml#c">Colophon</a></li></ol></nav></html>"""
POINT = '<navPoint><navLabel><text>{}</text></navLabel><content src="../{}"/>{}</navPoint>'
CHAPTERS = POINT.format("Ebb", "t/1.xhtml#é", "") + POINT.format("Low Water", "t/2.xhtml#lost", "")
NCX = f"<ncx>{POINT.format('I', 't/1.xhtml', CHAPTERS)}{POINT.format('?', 'none.xhtml', '')}</ncx>"


@pytest.mark.parametrize(
    ("table", "kind"), [(NAV, 'properties="nav"'), (NCX, 'media-type="application/x-dtbncx+xml"')]
)
def test_the_contents_lead_to_paragraphs(read, table, kind):
    document = read(PAGES, {"n/table": table}, f'<item id="n" href="n/table" {kind}/>')
    assert document.paragraphs == ["Part One", "Before.", "Ebb", "They left.", "It rained."]
    assert document.contents == [Heading(0, 1), Heading(2, 2), Heading(4, 2, "Low Water")]


def test_a_damaged_table_of_contents_costs_no_words(read):
    item = '<item id="n" href="n" properties="nav"/>'
    assert read({"a.xhtml": CHAPTER}, {"n": "\0"}, item).paragraphs == ["Ebb", PROSE]


@pytest.mark.parametrize("term", ["toc", "title-page", "cover", "copyright-page"])
def test_a_page_in_the_guide_may_also_hold_a_chapter(read, term):
    pages = {"a.xhtml": f'<p><a href="b.xhtml">Flood</a></p>{CHAPTER}', "b.xhtml": CHAPTER}
    document = read(pages, guide=f'<reference type="{term}" href="a.xhtml"/>')
    assert document.paragraphs == ["Ebb", PROSE] * 2
    assert [each.text for each in document.omissions] == ["Flood"]


def test_a_files_name_is_weak_evidence(read):
    pages = {
        "02_titlepage.xhtml": "<h1>The Ferry</h1>",
        "praise.xhtml": f"<h1>Praise</h1><p>{PROSE}</p>",
        "copyright.xhtml": CHAPTER,
        "index.xhtml": CHAPTER,
        "also-by.xhtml": "<p>The Barge</p>",
    }
    assert [each.name for each in read(pages).omissions] == ["title page", "other books"]


@pytest.mark.parametrize(
    ("href", "stored"),
    [
        ("café.xhtml", unicodedata.normalize("NFD", "café.xhtml")),
        ("caf%C3%A9.xhtml", "CAFÉ.xhtml"),
        ("a b.xhtml", "a%20b.xhtml"),
        ("a%20b.xhtml", "a%20b.xhtml"),
        ("./t/../t/a.xhtml#top", "t\\a.xhtml"),
    ],
)
def test_a_name_may_be_spelt_otherwise_in_the_archive(read, href, stored):
    assert read({href: None}, {stored: "Found."}, folder="Book/").paragraphs == ["Found."]


def test_a_name_in_utf8_without_the_flag(read, tmp_path):
    read({"caf%C3%A9.xhtml": None}, {"caf%C3%A9.xhtml": "Found."})
    with pytest.raises(ReadError, match="lacks café"):
        read({"café.xhtml": None}, {"cafXX.xhtml": "Found."})
    path = tmp_path / "a.epub"
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert Epub().read(path).paragraphs == ["Found."]


def test_a_missing_title_page_does_no_harm(read):
    assert read({"titlepage.xhtml": None, "a.xhtml": "Found."}).paragraphs == ["Found."]


def test_fallbacks_and_pages_outside_the_reading_order(read):
    item = '<item id="x" href="a.pdf" media-type="application/pdf" fallback="p0"/>'
    spine = '<itemref idref="x"/><itemref idref="p1" linear="no"/>'
    document = read({"a.xhtml": "Found.", "b.xhtml": "Aside."}, items=item, spine=spine)
    assert (document.paragraphs, document.omissions[0].text) == (["Found."], "Aside.")
    with pytest.raises(ReadError, match=r"a\.pdf"):
        read({}, items=item.replace("p0", "x"), spine=spine)


def test_style_sheets_and_notes_on_another_page(read):
    css = ".l { display: block } .up { vertical-align: super } @media print { p { display: none } }"
    pages = {
        "a.xhtml": '<link rel="stylesheet" href="a.css"/><p><i class="l">The river keeps</i>'
        '<i class="l">what it takes <a class="up" href="b.xhtml#n">a</a></i></p>',
        "b.xhtml": '<p id="n">a. Much.</p>',
    }
    document = read(pages, {"a.css": css})
    assert document.paragraphs == ["The river keeps\nwhat it takes"]
    assert [(each.name, each.text) for each in document.omissions] == [("footnotes", "a. Much.")]


def test_an_epub_of_pictures_says_so(read):
    with pytest.raises(ReadError, match="its pages are pictures"):
        read({"titlepage.xhtml": "<h1>The Ferry</h1>", "a.xhtml": "<svg><image/></svg>"})
    with pytest.raises(ReadError, match="its pages are pictures"):
        read({f"{at}.xhtml": f"<img/><p>Page {at}</p>" for at in range(5)})
    item = '<item id="x" href="a.png" media-type="image/png"/>'
    with pytest.raises(ReadError, match="its pages are pictures"):
        read({}, items=item, spine='<itemref idref="x"/>')
