import random

import pytest

from booklens import ReadError
from booklens.reading.html import Html
from booklens.reading.plain import decode
from booklens.text.document import Heading

PROSE = (
    "The ferry left at nine, and nobody on the quay thought to ask where the horses had gone. " * 2
)
PROSE = PROSE.strip()


@pytest.fixture
def read(tmp_path):
    def read(page):
        (tmp_path / "a.html").write_bytes(page.encode() if isinstance(page, str) else page)
        return Html().read(tmp_path / "a.html")

    return read


def omitted(document):
    return [(each.name, each.text) for each in document.omissions]


@pytest.mark.parametrize(
    ("page", "paragraphs"),
    [
        ("<title>T</title><article><p>One.<p>Two.", ["One.", "Two."]),
        ("<body>One.</body></html><p>Two.", ["One.", "Two."]),
        ('<title/><script src="a"/><p>One<a id="x"/><del/> two.', ["One two."]),
        ("<p><![CDATA[Salt & <pepper>]]>.", ["Salt & <pepper>."]),
        ('<!DOCTYPE html [<!ENTITY a "b">]><p>One.', ["One."]),
        ("<p>A <!-- b.<p>C <style> d.<p>E<!---->.", ["A <!-- b.", "C d.", "E."]),
        ("<p>A<!-- <p> --><script>'<!--<b/>'</script>.", ["A."]),
        ("<p><ruby>Keswick<rp>(</rp><rt>kezzik</rt><rp>)</rp></ruby>.", ["Keswick."]),
        ("One.<br>Two.<br> <br>Three.", ["One.\nTwo.", "Three."]),
        ("<pre>A\nb\n\nC</pre>", ["A\nb", "C"]),
        ("<p><q>Say <q>no</q>.</q>", ["\u201cSay \u2018no\u2019.\u201d"]),
        (
            '<p><span style="display: block">A b</span><span style="display:block">c</span>',
            ["A b\nc"],
        ),
        (
            "<style>.v i {display:block}</style><p class=v><i>a</i><i>b</i><p><i>c</i>d",
            ["a\nb", "cd"],
        ),
        ("<figure><p>A rhyme.</p><figcaption>Fig. 1</figcaption></figure>", ["A rhyme."]),
        # Drop caps.
        ('<p><img alt="W"/>hen.', ["When."]),
        ('<div><img alt="\u201cW"/></div><p>\n HEN.', ["\u201cWHEN."]),
        ('<img alt="W"><p>When.', ["When."]),
        ('<p><img alt="A"> man.<p><img alt="A map">Here.', ["A man.", "Here."]),
        ('<p><img alt=""><span style="display:none">W</span>hen.', ["When."]),
        ('<div class="dropcap">W</div><p>hen.', ["When."]),
        ('<p><span style="display:block; float:left">W</span>hen.', ["When."]),
        ('<p><img alt="Drop cap W">hen.<p><img alt="A letter">So.', ["When.", "So."]),
        ("<div><table align=left>\n<tr>\n<td>\n<p><b>W</b></table></div><p>hen.", ["When."]),
        ('<img alt="I"><p>They.</p><img alt="V"><h2>EBB</h2>', ["They.", "EBB"]),
        ("<style>@media screen {i {display:block}}</style><i>a</i><i>b</i>", ["a\nb"]),
        # Page breaks.
        ('<p>A<span role="doc-pagebreak">7</span>b<span class="pagenum">[Pg xi]</span>.', ["Ab."]),
        ('<p epub:type="pagebreak" title="8">Nobody saw.', ["Nobody saw."]),
        ('<p>So <span epub:type="pagebreak" title="8">I</span> went.', ["So I went."]),
        ('<p>In <span epub:type="pagebreak" title="8">1984</span>.', ["In 1984."]),
        # Note references, and what only looks like one.
        ('<p>A<sup><a href="#n">1</a></sup><sup>,</sup><a href="#m"><sup>2</sup></a>.', ["A."]),
        ('<p>A<a href="#n">[3]</a> b<a href="#n">*</a>.<a href="#n">4</a>', ["A b."]),
        ('<p>A.<sup><a href="notes.html">2</a></sup>', ["A."]),
        ('<p>A.</p><div><p><a href="#cmnt_ref1">[a]</a>Slow?<p>No.</div>', ["A."]),
        ('<p>A.</p><div class="msocomtxt"><p>Slow?<p>No.</div>', ["A."]),
        ('<p>Turn to <a href="#n">12</a>, the 2<sup>nd</sup>.', ["Turn to 12, the 2nd."]),
        ('<p>By <a epub:type="noteref" href="#n">the weir</a>.', ["By the weir."]),
        ('<h2><a href="#toc">1</a></h2><h2>Part <a href="#toc">2</a></h2>', ["1", "Part 2"]),
    ],
)
def test_words_are_whole_with_nothing_added_or_lost(read, page, paragraphs):
    assert read(page).paragraphs == paragraphs


@pytest.mark.parametrize(
    "opening",
    [
        '<section id="faint-praise"><h1>Faint Praise</h1>',
        '<section id="praise"><h1>Praise</h1>',
        '<h1 id="_Toc411">One</h1>',
        '<body class="has-toc"><h1>One</h1>',
        '<body class="toc"><h1>One</h1>',
        '<div class="titlepage"><h1>One</h1>',
        '<section epub:type="frontmatter"><h1>Prologue</h1>',
        '<body epub:type="frontmatter"><h1>One</h1>',
    ],
)
def test_what_only_resembles_front_matter_is_story(read, opening):
    document = read(f"{opening}<p>{PROSE}")
    assert (len(document.paragraphs), document.omissions) == (2, [])


def test_a_name_is_no_evidence_in_the_middle_of_a_story(read):
    assert not read(f'<p>{PROSE}<p class="praise">Hallelujah.<p>{PROSE}').omissions


def test_what_is_left_out_is_told(read):
    links = "".join(f'<p><a href="#{name}">{name}</a>' for name in "ABC")
    document = read(
        f'<nav>Home</nav><h2>Contents</h2>{links}<p>{PROSE}<a href="#ftnt1">[1]</a>'
        '<span hidden>Psst.</span><del>Cut.</del><p><a id="ftnt1" href="#back">[1]</a> A note.'
        '<div id="sdfootnote2"><p>Another.</div><p class="copyright">Mine.'
    )
    assert document.paragraphs == [PROSE]
    assert omitted(document) == [
        *(("contents", text) for text in ("Home", "Contents", "A", "B", "C")),
        ("hidden text", "Psst."),
        ("deleted text", "Cut."),
        ("footnotes", "[1] A note."),
        ("footnotes", "Another."),
        ("copyright page", "Mine."),
    ]


def test_headings_scenes_and_displayed_lines(read):
    document = read(
        '<h1>A<br>B</h1><h5><img alt="Low Water"></h5><p>One.<hr><p>Two.<p class="scene-break">'
        '<p>Three.<p style="page-break-before: always"><b>Ebb</b><p><b>No!</b>'
    )
    assert document.paragraphs == ["A B", "One.", "Two.", "Three.", "Ebb", "No!"]
    assert document.headings == [Heading(0, 1), Heading(1, 5, "Low Water")]
    assert (document.scene_breaks, document.displayed) == ([2, 3], [4])


@pytest.mark.parametrize(
    ("declaration", "encoding", "text"),
    [
        ('<meta charset="macintosh">', "mac_roman", "\u201cCafé\u201d"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">', "koi8_r", "Паром"),
        ("<?xml version='1.0' encoding='ISO-8859-2'?>", "iso8859_2", "Łódź"),
        ("<meta charset=x-sjis>", "shift_jis", "渡し船です"),
        ('<meta charset="iso-8859-1">', "cp1252", "\u201cCafé\u201d"),
        ('<meta charset="macintosh">', "utf-8", "\u201cCafé\u201d"),
        ('<meta charset="utf-8">', "cp1252", "\u201cCafé\u201d"),
        ('<meta charset="windows-1251">', "utf-16", "Паром"),
    ],
)
@pytest.mark.parametrize("padding", ["", " "])
def test_a_declared_charset_is_honoured_unless_it_is_plainly_wrong(
    read, declaration, encoding, text, padding
):
    assert read(f"{declaration}{padding}<p>{text}".encode(encoding)).paragraphs == [text]


@pytest.mark.parametrize("separator", ["\n", " "])
def test_a_stray_windows_byte_in_utf8_gives_the_text_or_says_so(tmp_path, separator):
    text = f"\u2018Voilà,\u2019 said Zoë \u2014 so\u2026 {PROSE}{separator}" * 3
    assert decode(text.encode() + b"At the caf\xe9.", tmp_path) == text + "At the café."
    with pytest.raises(ReadError, match="UTF-8 mixed"):
        decode(f"\u201cGo.\u201d{separator}".encode() + b"At the caf\xe9.", tmp_path)


def test_windows_text_that_is_utf8_in_one_place_is_left_alone(tmp_path):
    text = "\u201cAt the café\u2026\u201d she said.\n\u201cCAFÉ\u201d"
    assert decode(text.encode("cp1252"), tmp_path) == text


def test_deep_nesting_is_read_and_endless_nesting_refused(read):
    assert read("<div>" * 3000 + "Deep.").paragraphs == ["Deep."]
    for page in ("<div>" * 60_000, "".join(f"<p><b id={at}>a" for at in range(3000))):
        with pytest.raises(ReadError, match=r"a\.html has tags that nest too deep"):
            read(page)


def test_no_word_is_lost_unseen_in_tag_soup(read):
    tags = "p div b a table td li h2 pre nav sup span section figure br hr del".split()
    marks = ["", "", " hidden", ' class="toc"', ' role="doc-footnote"', ' role="doc-pagebreak"']
    marks += [' href="#a"', ' id="praise"', ' epub:type="frontmatter"', "/"]
    choose = random.Random(0).choice
    for _ in range(200):
        words = [f"word{at}x" for at in range(25)]
        page = "".join(
            f"<{choose(['', '', '/'])}{choose(tags)}{choose(marks)}> {w} " for w in words
        )
        document = read(page)
        found = " ".join([*document.paragraphs, *(each.text for each in document.omissions)])
        assert sorted(found.split()) == sorted(words), page
