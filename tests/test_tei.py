import pytest

from booklens import ReadError
from booklens.reading.tei import Tei
from booklens.text.document import Heading


@pytest.fixture
def read(tmp_path):
    def read(text, statement="", prolog="", encoding="utf-8"):
        header = f"<teiHeader><fileDesc><titleStmt>{statement}</titleStmt></fileDesc></teiHeader>"
        (tmp_path / "a.xml").write_text(
            f'{prolog}<TEI xmlns="http://www.tei-c.org/ns/1.0">{header}'
            f"<standOff><p>No.</p></standOff><text>{text}</text></TEI>",
            encoding,
        )
        return Tei().read(tmp_path / "a.xml")

    return read


def test_a_novel(read):
    document = read(
        """<front><div type="titlepage"><p>THE FERRY</p></div>
        <div type="liminal"><head>Preface</head><p>Sorry.</p></div></front>
        <body><div type="group"><head>Book I</head>
          <div type="chapter"><head>Chapter 1</head><head>Ebb</head>
            <p>They <hi>left</hi><note>At nine.</note>
               the quay.</p><milestone unit="subChapter"/><p>It rained.</p></div>
          <div type="chapter" n="2"><quote><l>The river keeps</l><l>what it takes</l></quote></div>
        </div></body><back><div type="notes"><note>Gloss.</note></div></back>""",
        "<title>The Ferry : ELTeC\n edition</title><author>Weir, Ann (1801-1870).</author>",
    )
    assert (document.title, document.author) == ("The Ferry", "Weir, Ann")
    assert document.paragraphs == [
        *("Book I", "Chapter 1", "Ebb", "They left the quay.", "It rained."),
        "The river keeps\nwhat it takes",
    ]
    assert document.headings == [Heading(0, 1), Heading(1, 2)]
    assert document.contents == [Heading(0, 1), Heading(1, 2), Heading(5, 2, "Chapter 2")]
    assert document.scene_breaks == [4]
    assert [(each.at, each.name, each.text) for each in document.omissions] == [
        (0, "title page", "THE FERRY"),
        (0, "Preface", "Preface\n\nSorry."),
        (3, "notes", "At nine."),
        (6, "notes", "Gloss."),
    ]


def test_a_play(read):
    document = read(
        """<front><castList><castItem>Ann</castItem></castList>
        <div type="prologue"><p>Hush.</p></div></front>
        <body><div type="act"><head>Act I</head><stage>A quay.</stage>
        <sp><speaker>Ann</speaker><stage>(aside)</stage><p>Gone.</p><p>Quite.</p></sp>
        <sp><speaker>Tobin.</speaker><lg><l>The river</l><l>keeps.</l></lg></sp></div></body>""",
        '<title type="sub">A Farce</title><title type="main">The Ferry</title><author><persName>'
        "<forename>Ann</forename><surname>Weir</surname></persName><idno>Q1</idno></author>",
    )
    assert (document.title, document.author) == ("The Ferry", "Ann Weir")
    assert document.paragraphs == [
        *("Hush.", "Act I", "A quay.", "Ann (aside) Gone.", "Quite."),
        "Tobin.\nThe river\nkeeps.",
    ]
    assert [each.name for each in document.omissions] == ["cast list"]


@pytest.mark.parametrize(
    "paragraph",
    [
        "The <choice>\n<sic>fery</sic>\n<corr>ferry</corr>\n</choice> left, <sic>alas</sic>.",
        'The fer-\n  <lb break="no"/>\n ry<lb/>left, al<pb n="2"/>as<!-- so -->.',
        'The fer-<fw>THE FERRY</fw>\n<pb break="no"/>ry <del>went</del><add>left</add>, alas.',
        "The <app><lem>ferry</lem><rdg>boat</rdg></app> left,<gap><desc>torn</desc></gap> alas.",
        "<s><w>The</w>\n<w>ferry</w>\n<w>left</w>\n<pc>,</pc>\n<w>alas</w>\n<pc>.</pc></s>",
        '<w>The</w><w join="right">fer</w> <w>ry</w><w>left</w><pc>,</pc><w>alas</w><pc>.</pc>',
    ],
)
def test_an_editors_marks_leave_the_reading_text(read, paragraph):
    assert read(f"<body><p>{paragraph}</p></body>").paragraphs == ["The ferry left, alas."]


def test_speech_that_is_only_tagged_gets_its_marks(read):
    document = read('<p><said>Go,</said> he said. <q>"No."</q></p><p>"<said>Why?</said>"</p>')
    assert document.paragraphs == ['\u201cGo,\u201d he said. "No."', '"Why?"']


def test_entities_and_a_declared_encoding(read, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.txt").write_text("hidden")
    prolog = (
        '<?xml version="1.0" encoding="iso-8859-2"?><!DOCTYPE TEI SYSTEM "tei.dtd" '
        '[<!ENTITY secret SYSTEM "secret.txt"><!ENTITY A "Ann">]>'
    )
    document = read("<p>&A;&mdash;Łódź&secret;.</p>", prolog=prolog, encoding="iso8859_2")
    assert document.paragraphs == ["Ann\u2014Łódź."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("<FictionBook/>", "is XML but not TEI"),
        ("<TEI><text><p>They", "is cut off"),
        ("<TEI>" + "<div>" * 500 + "</div>" * 500 + "</TEI>", "depth"),
    ],
    ids=["empty", "other", "cut", "deep"],
)
def test_other_files_are_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "a.xml").write_text(content)
    with pytest.raises(ReadError, match=rf"a\.xml.* {cause}"):
        Tei().read(tmp_path / "a.xml")


def test_the_deepest_nesting_that_xml_allows(read):
    for name in ("div", "p", "note", "choice"):
        read(f"<{name}>" * 250 + "Deep." + f"</{name}>" * 250)
    assert len(read("<div><head>A" * 100 + "</head></div>" * 100).paragraphs) == 100
