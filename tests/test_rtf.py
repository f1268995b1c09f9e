import random
from contextlib import suppress
from pathlib import Path

import pytest

from booklens import ReadError
from booklens.reading.rtf import read_rtf
from booklens.text.document import Heading

HEADER = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Times;}{\f1\fcharset204 Times Cyr;}"
    r"{\f2\fcharset2 Symbol;}{\f3\fcharset128 Mincho;}}{\colortbl;\red0\green0\blue0;}"
    r"{\stylesheet{Normal;}{\s1\sbasedon0 heading 1;}{\*\cs2 Strong;}{\s3\sbasedon1 Mine;}}"
    r"{\info{\title The Ferry}{\author Ann}{\operator Editor}}{\header\pard Ann / Ferry\par}"
)


def read(body, header=HEADER):
    return read_rtf(f"{header}{body}}}".encode("latin-1"), Path("a.rtf"))


@pytest.mark.parametrize(
    ("middle", "shown"),
    [
        (r"\'e9\emdash \rquote \~\_\-", "é—’\xa0-"),
        (r"\{\\\}", "{\\}"),
        ("b\r\nb", "bb"),
        (r"\u8212?\u233\'e9", "—é"),
        (r"\uc0\u8212 \uc2\u8212 --", "——"),
        (r"\u-10179?\u-8704?", "😀"),
        (r"{\f1\'e4\'e0}{\f3\'82\'a0}{\f2\'be}", "даあ—"),
        (r"{\deleted gone}{\revised b}", "b"),
        (r"{\*\atnid A}\chatn{\*\annotation Too slow?}{\*\unknown{x}}", ""),
        (r"{\pict\bin3 }}{}", ""),
        (r'{\field{\*\fldinst HYPERLINK "x"}{\fldrslt b}}', "b"),
        (r"\line ", "\n"),
    ],
)
def test_text_gives_what_is_shown(middle, shown):
    assert read(f"a{middle}c").paragraphs == [f"a{shown}c"]


def test_all_that_is_left_out_is_named():
    document = read(
        r"{\field{\*\fldinst TOC}{\fldrslt Ebb 1\par}}"
        r"They left.{\chftn{\footnote\pard\chftn At nine.}}{\v Psst}\par"
        r"{\shp{\*\shpinst{\sp{\sn fLine}{\sv 0}}{\shptxt Boxed\par}}{\shprslt Boxed}}"
    )
    assert (document.paragraphs, document.title, document.author) == (
        ["They left."],
        "The Ferry",
        "Ann",
    )
    assert {each.name: each.text for each in document.omissions} == {
        "contents": "Ebb 1",
        "footnotes": "At nine.",
        "hidden text": "Psst",
        "text boxes": "Boxed",
    }


def test_headings_are_styled_or_only_set_so():
    document = read(
        r"\pard\s3{\listtext Chapter 1\tab}Ebb\par\pard Text.\par\pard\outlinelevel1 Slack\par"
        r"\pard\page\qc Flood\par\pard Text.\par\qc Not on a new page\par"
    )
    assert document.paragraphs[0] == "Chapter 1 Ebb"
    assert (document.headings, document.displayed) == ([Heading(0, 1), Heading(2, 2)], [3])


def test_as_textedit_and_scrivener_write_it():
    header = r"{\rtf1\ansi\ansicpg1252\cocoartf2761{\fonttbl\f0\fswiss\fcharset0 Helvetica;}"
    picture = r"{{\NeXTGraphic a.png \width20 \height20}\'ac}"
    body = f"\n\\f0\\b Ebb\\\n\n\\b0 \\'93Go\\'94\\uc0\\u8232 on.{picture}\\\nIt rained."
    assert read(body, header).paragraphs == ["Ebb", "“Go”\non.", "It rained."]


def test_as_pandoc_writes_it_without_a_header():
    body = r"{\pard \outlinelevel0 \b Ebb\par}{\pard \bullet \tx360\tab Rope\par"
    assert read(body, header="").paragraphs == ["Ebb", "Rope"]


def test_the_files_code_page_holds_where_no_font_has_one():
    assert read(r"\'e4\'e0", r"{\rtf1\ansi\ansicpg1251 ").paragraphs == ["да"]


def test_a_stray_closing_brace_loses_nothing():
    assert read(r"One.\par}Two.\par").paragraphs == ["One.", "Two."]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"They left.", "not an RTF"),
        (rb"{\rtf1 They le", "cut off"),
        (rb"{\rtf1 {\pict 00", "cut off"),
        (rb"{\rtf1 " + b"{" * 2000 + b"}" * 2001, "damaged"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_says_why(data, cause):
    with pytest.raises(ReadError, match=rf"a\.rtf .*{cause}"):
        read_rtf(data, Path("a.rtf"))


def test_any_text_comes_back_as_it_was_written():
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices("a1 {}\\'é—あ", k=20)).join("ab")
        escaped = (rf"\u{ord(c)}?" if c > "~" else f"\\{c}" if c in "{}\\" else c for c in text)
        body = "".join(rng.choice(["%s", r"{\i %s}", "%s\n"]) % each for each in escaped)
        assert read(body).paragraphs == [text]


def test_any_run_of_tokens_is_read_or_refused():
    words = "par u-1 u55357 uc9 bin2 f1 s3 field fldinst fldrslt footnote stylesheet fonttbl ' *"
    tokens = [*"{}{}x;", *(f"\\{word} " for word in words.split())]
    rng = random.Random(0)
    for _ in range(500):
        with suppress(ReadError):
            "".join(read("".join(rng.choices(tokens, k=12))).paragraphs).encode()


def test_text_past_the_limit_is_refused_and_pictures_do_not_count():
    with pytest.raises(ReadError, match="limit of 100 MB"):
        read("a" * 101_000_000)
    assert read(r"a{\pict\bin101000000 " + "a" * 101_000_000 + "}c").paragraphs == ["ac"]


def test_as_word_writes_it():
    header = (
        r"{\rtf1\adeflang1025\ansi\ansicpg1252\uc1\deff0{\fonttbl{\f0\fbidi \froman\fcharset0"
        r"{\*\panose 02020603050405020304}Times{\*\falt Symbol};}}{\*\defchp \fs22 }"
        r"{\stylesheet{\ql \fs22 \snext0 Normal;}{\*\ts11\tsrowd Normal Table;}}"
        r"{\mmathPr\mmathFont34}{\*\ftnsep \pard\plain {\chftnsep \par }}\sectd \ltrsect"
    )
    run = r"{\rtlch\fcs1 \af0 \ltrch\fcs0 \insrsid1 \hich\af0\dbch\af31505\loch\f0 %s}"
    body = r"\pard\plain \ltrpar " + run % r"\'93Th" + run % r"ey left.\'94" + run % r"\par "
    assert read(body + r"{\*\themedata 504b}", header).paragraphs == ["“They left.”"]
