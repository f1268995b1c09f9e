import io
import zipfile

import pytest

from booklens import ReadError, read_book
from booklens.reading.word import Docx
from booklens.text.document import Heading

SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:r="urn:r" xmlns:mc="urn:mc" xmlns:v="urn:v" xmlns:o="urn:o"'
)
PROSE = "The ferry left at nine, and nobody thought to ask where the horses had gone. " * 6
CENTRED, PAGE = '<w:jc w:val="center"/>', '<w:r><w:br w:type="page"/></w:r>'


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content="", properties="", style=""):
    style = style and f'<w:pStyle w:val="{style}"/>'
    runs = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{style}{properties}</w:pPr>{runs}</w:p>"


def style(key, name, more=""):
    return f'<w:style w:styleId="{key}"><w:name w:val="{name}"/>{more}</w:style>'


def field(instruction, result=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{result}{end}"


def relations(kind, target):
    relation = f'<Relationship Id="a" Type="http://x/{kind}" Target="{target}"/>'
    return f"<Relationships>{relation}</Relationships>"


def package(body, files=(), **parts):
    parts["document"] = f"<w:body>{body}</w:body>"
    members = {
        f"word/{name}.xml": f"<w:{name} {SPACES}>{xml}</w:{name}>" for name, xml in parts.items()
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in (members | dict(files)).items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.docx"


@pytest.fixture
def read(path):
    def read(*arguments, **parts):
        path.write_bytes(package(*arguments, **parts))
        return Docx().read(path)

    return read


def omitted(document):
    return [(each.name, each.text) for each in document.omissions]


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        (
            f"<w:r><w:ruby><w:rt>{run('e')}</w:rt><w:rubyBase>{run('b')}</w:rubyBase></w:ruby></w:r>",
            "b",
        ),
        ('<w:r><w:sym w:font="Symbol" w:char="F0BE"/></w:r>', "—"),
        ("<w:r><w:noBreakHyphen/><w:softHyphen/></w:r>", "-"),
        (
            "<w:r><mc:AlternateContent><mc:Choice><w:t>b</w:t></mc:Choice>"
            "<mc:Fallback><w:t>b</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "b",
        ),
        (f"<w:smartTag><w:ins>{run('b')}</w:ins></w:smartTag><w:del>{run('x')}</w:del>", "b"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('b')}</w:sdtContent></w:sdt>", "b"),
        (run("b", '<w:vanish w:val="off"/>'), "b"),
        (field('HYPERLINK "x"', run("b")), "b"),
        (field("NOTEREF x", run("3")), ""),
        (field(r'SYMBOL 190 \f "Symbol"'), "—"),
        ('<w:r><w:fldChar w:fldCharType="begin"/></w:r>', ""),
    ],
)
def test_a_run_gives_what_word_shows(read, middle, shown):
    assert read(paragraph(run("a") + middle + run("c"))).paragraphs == [f"a{shown}c"]


def test_all_that_is_left_out_is_named(read):
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('Boxed')}</w:txbxContent></w:pict></w:r>"
    prompt = f"<w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('Click')}</w:sdtContent>"
    document = read(
        paragraph(field("TOC", run("Ebb 1")))
        + paragraph(run("They left.") + '<w:r><w:footnoteReference w:id="2"/></w:r>' + box)
        + paragraph(run("Psst", '<w:rStyle w:val="Secret"/>') + f"<w:sdt>{prompt}</w:sdt>")
        + paragraph(run("Seen.", '<w:vanish w:val="0"/>'), style="Secret"),
        styles=style("Secret", "Secret", "<w:rPr><w:vanish/></w:rPr>"),
        footnotes=f'<w:footnote w:id="2">{paragraph("At nine.")}</w:footnote>',
    )
    assert document.paragraphs == ["They left.", "Seen."]
    assert dict(omitted(document)) == {
        "contents": "Ebb 1",
        "footnotes": "At nine.",
        "text boxes": "Boxed",
        "placeholders": "Click",
        "hidden text": "Psst",
    }


def test_text_boxes_that_hold_most_of_the_text_are_the_story(read):
    story = paragraph("They left.") + paragraph("It rained.")
    box = f"<w:r><w:txbxContent>{story}</w:txbxContent></w:r>"
    assert read(paragraph(box)).paragraphs == ["They left.", "It rained."]


def test_a_drop_cap_joins_its_word_and_a_table_gives_its_cells(read):
    row = f"<w:tr><w:tc>{paragraph('Ebb')}</w:tc><w:tc>{paragraph('Flood')}</w:tc></w:tr>"
    body = paragraph("W", '<w:framePr w:dropCap="drop"/>') + paragraph("hen it rained.")
    assert read(f"{body}<w:tbl>{row}</w:tbl>").paragraphs == ["When it rained.", "Ebb", "Flood"]


@pytest.mark.parametrize(
    "definition",
    [
        style("S", "heading 1"),
        style("S", "Überschrift 1"),
        style("S", "CSP - Chapter Title"),
        style("S", "Mine", '<w:basedOn w:val="Heading1"/>'),
        style("S", "Mine", '<w:basedOn w:val="S"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr>'),
    ],
)
def test_a_style_makes_a_heading(read, definition):
    body = paragraph("Ebb", style="S") + paragraph("Text.", style="B") + paragraph(PROSE, style="S")
    assert read(body, styles=definition + style("B", "Chapter Body")).headings == [Heading(0)]


@pytest.mark.parametrize(
    ("kind", "numbers"),
    [("decimal", "20 21"), ("upperRoman", "XX XXI"), ("cardinalText", "Twenty Twenty-one")],
)
def test_a_heading_has_its_automatic_number(read, kind, numbers):
    level = f'<w:start w:val="20"/><w:numFmt w:val="{kind}"/><w:lvlText w:val="Chapter %1"/>'
    document = read(
        paragraph(style="H") + paragraph("Text.") + paragraph("Ebb", style="H"),
        styles=style("H", "heading 1", '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>'),
        numbering=f'<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0">{level}</w:lvl>'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    )
    first, second = numbers.split()
    assert document.paragraphs == [f"Chapter {first}", "Text.", f"Chapter {second} Ebb"]


def test_a_page_break_divides_its_paragraph(read):
    document = read(paragraph(run(PROSE) + PAGE + run("Ebb", "<w:b/>")) + paragraph(PROSE))
    assert document.paragraphs[1] == "Ebb"
    assert document.displayed == [1]


@pytest.mark.parametrize(
    "titles",
    [["Chapter 1", "Chapter 2", "Chapter 3"], ["ONE", "TWO", "THREE"], ["Ebb", "Slack", "Flood"]],
)
def test_ordinary_manuscript_format(path, titles):
    contact = [
        "Ann Rowe<w:tab/>about 900 words",
        "1 Quay Street",
        "(555) 010-0199",
        "a@example.com",
    ]
    body = "".join(paragraph(line.replace("<w:tab/>", "</w:t><w:tab/><w:t>")) for line in contact)
    body += paragraph() * 8 + paragraph("THE FERRY", CENTRED) + paragraph("by Ann Rowe", CENTRED)
    for title in titles:
        body += paragraph(PAGE) + paragraph() * 4 + paragraph(title, CENTRED)
        body += paragraph(PROSE) * 2 + paragraph("#", CENTRED) + paragraph(PROSE) * 2
    path.write_bytes(package(body))
    book = read_book(path)
    assert [chapter.title for chapter in book.chapters] == titles
    assert len(book.scenes) == 6
    assert set(book.paragraphs) == {*titles, PROSE.strip()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<p>Café.</p>"),
        ("a.txt", "Café."),
        ("a.rtf", r"{\rtf1 Caf\'e9.}"),
        ("a.docx", package(paragraph("Café."))),
        (
            "a.mht",
            "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<p>Caf=C3=A9.",
        ),
    ],
    ids=lambda value: value if len(value) < 7 else "",
)
def test_an_inserted_file_is_read_in_its_place(read, name, content):
    body = paragraph("Before.") + '<w:altChunk r:id="a"/>' + paragraph("After.")
    files = {"word/_rels/document.xml.rels": relations("aFChunk", f"/{name}")}
    assert read(body, files | {name: content}).paragraphs == ["Before.", "Café.", "After."]
    with pytest.raises(ReadError, match=f"inserts {name}"):
        read(body, files)


@pytest.mark.parametrize("target", ["./word/b.xml", "/word/B.xml", "word\\b.xml", "word/%62.xml"])
def test_the_main_part_is_where_the_package_says(read, target):
    files = {
        "_rels/.rels": relations("officeDocument", target),
        "word/b.xml": f"<w:document {SPACES}>{paragraph('Here.')}</w:document>",
    }
    assert read("", files).paragraphs == ["Here."]


def test_an_external_entity_is_not_resolved(read, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><w:d {SPACES}>'
    document = read("", {"word/document.xml": f"{xml}{paragraph('They &e;left.')}</w:d>"})
    assert document.paragraphs == ["They left."]


def test_as_google_docs_writes_it(read):
    off = '<w:keepNext w:val="0"/><w:pageBreakBefore w:val="0"/><w:rPr><w:b w:val="0"/></w:rPr>'
    tagged = '<w:sdt><w:sdtPr><w:tag w:val="goog_rdk_0"/></w:sdtPr><w:sdtContent>{}</w:sdtContent>'
    rule = '<w:r><w:pict><v:rect o:hr="t"/></w:pict></w:r>'
    document = read(
        paragraph("Ebb", off, "Heading1")
        + f"{tagged.format(paragraph('They left.', off + CENTRED))}</w:sdt>"
        + paragraph(rule)
        + paragraph("It rained.", off)
    )
    assert document.paragraphs == ["Ebb", "They left.", "It rained."]
    assert (document.headings, document.displayed, document.scene_breaks) == ([Heading(0)], [], [2])
