import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from booklens import Book


def clean(text):
    return Book(text).text


PARAGRAPHS = [
    "The ferry left at nine, and nobody on the quay--not even the well-known clerk of the café--"
    "thought to ask where the fine grey horse had gone, or who had paid for its passage.",
    '"It isn\'t mine," said Ada. "I never saw it before... and I hope that I never shall again, '
    'whatever the harbour master may choose to write in his book."',
    "Nobody believed her.",
    "By noon the whole town had walked down to the water and back, and had agreed on a story "
    "which was wrong in every particular but much better than the truth.",
]
CLEAN = "\n\n".join(PARAGRAPHS)
WRAPPED = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPHS)


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        WRAPPED,
        WRAPPED.replace("\n", "\r\n"),
        WRAPPED.replace("\n", "\r"),
        WRAPPED.replace("\n\n", "\n  \n\n\n"),
        WRAPPED.replace("\n\n", "\n"),
        "\n".join(PARAGRAPHS),
        "\n".join(f"\t{paragraph}" for paragraph in PARAGRAPHS),
        "\n".join(textwrap.fill(each, 70, initial_indent="    ") for each in PARAGRAPHS),
        CLEAN.replace('"I', "“I").replace('"', "”").replace("'", "’"),
        CLEAN.replace("--", "—").replace("...", "…"),
        CLEAN.replace("--", " – ").replace("...", ". . ."),
        CLEAN.replace("--", " - ").replace(". ", ".  "),
        CLEAN.replace("never", "_never_").replace("fine", "ﬁne"),
        CLEAN.replace("harbour master", "har\xadbour\xa0master"),
        "\ufeff" + unicodedata.normalize("NFD", CLEAN),
    ],
    ids=range(16),
)
def test_layout_and_typography_make_no_difference(typed):
    assert clean(typed) == CLEAN


def test_a_stanza_is_a_paragraph():
    verse = "The tide is out,\n  The boats lie low.\nNo gull is about,\n  And we must go."
    verse += "\n\nSo be it,\nLove."
    assert clean(verse).split("\n\n") == [
        "The tide is out, The boats lie low. No gull is about, And we must go.",
        "So be it, Love.",
    ]


def test_control_characters_are_removed():
    assert clean("a \x1b[31mred\x07 \x9bword") == "a red word"


START = "*** START OF THE PROJECT GUTENBERG EBOOK THE\nGREY HORSE ***"
END = "*** END OF THE PROJECT GUTENBERG EBOOK THE GREY HORSE ***"
HEADER = "The Project Gutenberg eBook of The Grey Horse\n\nRelease date: 2004\n\n"
LICENCE = "\n\nUpdated editions will replace the previous one.\n\nSection 1. General Terms of Use"
CREDIT = "Produced by A. Volunteer and the Online\nDistributed Proofreading Team\n\n"


@pytest.mark.parametrize(
    "typed",
    [
        f"{HEADER}{START}\n\n{CREDIT}{WRAPPED}\n\n{END}{LICENCE}",
        f"{HEADER}{START}\n{WRAPPED}\n{END}{LICENCE}",
        f"{CREDIT}{WRAPPED}\n\nEnd of Project Gutenberg's The Grey Horse, by Anon\n",
        f"A header.\n\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*END*\n\n{WRAPPED}",
        f"Transcriber's Note:\n\nThe spelling has been retained.\n\n{WRAPPED}",
        f"+-------+\n| Transcriber's note: |\n| See the end. |\n+-------+\n\n{WRAPPED}",
        CLEAN.replace(
            "Nobody b", "[Illustration: The quay [north].\n\nFrom a sketch.]\n\nNobody b"
        ),
        CLEAN.replace("Nobody b", "[Illustration: never closed\n\nNobody b"),
        CLEAN.replace("Nobody b", "Nobody [Transcriber's note: sic] b"),
        CLEAN.replace(
            "Nobody b", "<<THIS ELECTRONIC VERSION OF THE WORKS\nIS COPYRIGHT>>\n\nNobody b"
        ),
        f"{START}\n\n{CLEAN}".replace("Nobody b", f"{END}{LICENCE}\n\n{START}\n\n{CREDIT}Nobody b"),
        f"{CLEAN} End of the Project Gutenberg EBook of The Grey Horse, by Anon{LICENCE}",
        f"Terms.\n\n**** SMALL PRINT! FOR __ COMPLETE SHAKESPEARE ****\n\n{WRAPPED}",
        CLEAN.replace("Nobody b", "[Footnote 1: A kind of boat.]\n\nNobody [Pg 7] b"),
    ],
    ids=range(14),
)
def test_gutenberg_boilerplate_is_removed(typed):
    assert clean(typed) == CLEAN


@pytest.mark.parametrize(
    "sentence",
    [
        "Gutenberg set his type by hand.",
        "She found the book on Project Gutenberg and read it twice.",
        "At midnight he opened gutenberg.org and began to read.",
        "Produced by the wind, the sound carried for miles.",
        "At the end of the Project Gutenberg ebook of Emma, she slept.",
        "The transcriber put down her pen.",
        "[Illustrious guests enter.]",
    ],
)
def test_a_story_keeps_its_own_sentences(sentence):
    text = f"{sentence}\n\n{CLEAN}\n\n{sentence}"
    assert clean(text) == text


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (f"{START}End of Project Gutenberg's book", ""),
        (f"{START}\n\nOne.{START}Produced by A\n\n{START}Two.", "One.\n\nTwo."),
        ("*END*THE SMALL PRINT!\n\nOne.\n\n" * 30, "\n\n".join(["One."] * 30)),
    ],
    ids=["uncovered by a cut", "an empty volume", "repeated small print"],
)
def test_what_fuzzing_found(typed, expected):
    assert clean(typed) == expected


@given(
    st.lists(
        st.sampled_from(['"Yes," ', "it's ", "so--", "well... ", "café ", "Ada. ", "\n\n"])
    ).map("".join)
)
def test_typography_makes_no_difference(text):
    fancy = (
        text.replace('"Y', "“Y")
        .replace('"', "”")
        .replace("'", "’")
        .replace("--", " — ")
        .replace("...", "…")
    )
    assert clean(unicodedata.normalize("NFD", fancy).replace(" ", "\xa0")) == clean(text)


PIECES = [*"ab A.,-_'\"\n\r\t—–…“’é\u0301\xad\xa0[]1", "\n\n", "[Illustration]", " - "]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_cleaning_twice_changes_nothing(text):
    assert clean(clean(text)) == clean(text)


@given(st.text("ab C.,-'\"\n"))
def test_no_letter_is_lost_and_line_ends_do_not_matter(text):
    assert [c for c in clean(text) if c.isalpha()] == [c for c in text if c.isalpha()]
    assert clean(text.replace("\n", "\r\n")) == clean(text.replace("\n", "\r")) == clean(text)
