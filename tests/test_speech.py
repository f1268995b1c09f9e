import math
import runpy
import tarfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import booklens
from booklens import Book
from helpers import story

# <> are a speech's marks, and {} those of a quotation inside it.
SCENE = """\
<Is it far?> she asked. <I can't see the boys' boat.>

<He said {go home,} and I went,> said Tom, <but I was goin' anyway . . . > He left 'em there.

'Twas late in the '90s. The <Nautilus> lay by the girls' school--<Look!>--and sank.

<'Tis a long tale, and the boys' part is the worst.

<And that--> She stopped."""
SPOKEN = [
    "Is it far?",
    "I can't see the boys' boat.",
    "He said go home, and I went,",
    "but I was goin' anyway...",
    "Look!",
    "'Tis a long tale, and the boys' part is the worst.",
    "And that--",
]
CONVENTIONS = {
    "straight": ['"', '"', "'", "'"],
    "straight single": ["'", "'", '"', '"'],
    "curly": "“”‘’",
    "curly single": "‘’“”",
    "guillemets": "«»‹›",
    "spaced guillemets": ["«\xa0", "\xa0»", "“", "”"],
    "reversed guillemets": "»«›‹",
    "German": "„“‚‘",
    "Polish": "„”«»",
    "Swedish": "””’’",
    "TeX": ["``", "''", "`", "'"],
    "backtick": ["`", "'", '"', '"'],
    "one kind only": '""""',
}


def speeches(text):
    return [speech.text for speech in Book(text).speeches]


def words(texts):
    return [Book(text).words for text in texts]


@pytest.mark.parametrize("marks", CONVENTIONS.values(), ids=CONVENTIONS)
def test_every_convention_gives_the_same_speeches(marks):
    text = SCENE.translate(dict(zip(b"<>{}", marks, strict=True)))
    assert words(speeches(text)) == words(SPOKEN)
    assert speeches(text)[0] == SPOKEN[0]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("“I meant to . . . “ She stopped. “Go on.”", ["I meant to ...", "Go on."]),
        ("“I was—“ She stopped.", ["I was--"]),
        ('He said," Go home." It was late.', ["Go home."]),
        ('"Go home, "he said.', ["Go home,"]),
        ('Go home," she said. "Now."', ["Go home,", "Now."]),
        ('"Go home, she said. "Now."', ["Go home, she said.", "Now."]),
        ('"Bring a 6" nail," he said. It was 5" long.', ['Bring a 6" nail,']),
        ('"One,\n\nTwo,\n\nThree," he sang.', ["One,\n\nTwo,\n\nThree,"]),
        ("'Hello', he said. 'I was goin' home' she said.", ["Hello", "I was goin' home"]),
        ("'Well, 'Arry, 'e's gone,' said Bill.", ["Well, 'Arry, 'e's gone,"]),
        ("'Tis so,' he said. 'Go.'", ["Tis so,", "Go."]),
        ('"Go."\n\n"Now."\n\n\'He said "No," to me.\'', ["Go.", "Now.", 'He said "No," to me.']),
        ('Her so-called "friend" said softly "Go home." "Home" was far.', ["Go home."]),
    ],
)
def test_marks_that_are_mistyped_or_are_no_speech(text, spoken):
    assert words(speeches(text)) == words(spoken)


@pytest.mark.parametrize("dash", ["—", "— ", "―", "– ", "--", "- "])
@pytest.mark.parametrize(
    ("paragraph", "spoken"),
    [
        ("A mile or so.", ["A mile or so."]),
        ("A mile, he said. Or two.", ["A mile,", "Or two."]),
        ("A mile, said the old man, or two.", ["A mile,", "or two."]),
        ("A mile! Aunt Edda cried, rising from her chair.", ["A mile!"]),
        ("A mile—said Tom, who knew—. Or two.", ["A mile", "Or two."]),
        ("A mile—or two, if it rains.", ["A mile--or two, if it rains."]),
        ('Well, he said it was "not far, no."', ['Well, he said it was "not far, no."']),
    ],
)
def test_a_dash_opens_a_speech_and_its_tag_is_left_out(dash, paragraph, spoken):
    text = f"{dash}Is it far?\n\n{dash}{paragraph}\n\nShe put the kettle on."
    assert speeches(text) == ["Is it far?", *spoken]


def test_other_dashes_open_no_speech():
    assert not speeches("All is well.\n\n—Julian of Norwich\n\n- Eggs.\n\n- Milk.")
    assert speeches('"One."\n\n"Two."\n\n"Three."\n\n—And so it went on.') == [
        "One.",
        "Two.",
        "Three.",
    ]


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’", "«»"])
@given(place=st.integers(0, 60), side=st.integers(0, 1))
def test_a_stray_mark_spoils_a_paragraph_at_most(marks, place, side):
    paragraph = "<Is it far?> she asked, and put the kettle on. <I can't tell.>"
    paragraph = paragraph.translate(dict(zip(b"<>", marks, strict=True)))
    spoilt = paragraph[:place] + marks[side] + paragraph[place:]
    found = speeches("\n\n".join([paragraph, spoilt, "It rained.", paragraph]))
    assert found[:2] == found[-2:] == ["Is it far?", "I can't tell."]
    assert not any("rained" in each for each in found)


@given(st.text("ab A.,?\"'`“”‘’«»— \n-1"))
def test_speeches_are_in_order_and_in_the_text(text):
    book, end = Book(text), 0
    for speech in book.speeches:
        assert end <= speech.start < speech.end
        assert book.text[speech.start : (end := speech.end)] == speech.text
    assert not book.share_of_speech < 0
    assert not book.share_of_speech > 1


def test_an_opening_has_its_own_speeches():
    assert [each.text for each in Book("« Go. » He went. « Stay. »").opening(2).speeches] == ["Go."]


@pytest.mark.parametrize(
    "text",
    [
        "Is it far? she asked.\n\nA mile, he said. He did not look up.",
        "「Is it far?」 she asked.",
        "And he said, Go down to the weir.",
        "ANNA. Is it far?\n\nTOM. A mile.",
        'Anna: Is it far?\n\nTom: A mile.\n\nAnna: Oh.\n\nTom: They call it "The Walk."',
        "ANNA\n\nIs it far?\n\nTOM\n\nA mile.\n\nANNA\n\nOh.\n\nTOM\n\nYes.",
        "...",
    ],
)
def test_the_share_of_unmarked_speech_is_undefined(text):
    assert math.isnan(Book(text).share_of_speech)


def test_a_text_in_which_nobody_speaks_has_no_speech():
    assert Book("Mr. Wells left.\n\nMr. Wells said nothing.\n\nIt rained.").share_of_speech == 0


def test_the_shipped_model_and_the_report_cope_with_an_undefined_share(tmp_path):
    path = tmp_path / "bare.txt"
    path.write_text(story().replace('"', ""))
    assessment = booklens.report(path, out=tmp_path / "report.html").assessment
    assert 0 < assessment.verdict.probability < 1
    assert "Dialogue" not in [each.measure.title for each in assessment.measures]
    page = (tmp_path / "report.html").read_text("utf-8")
    assert 'Dialogue <span class="value">cannot be told' in page


@pytest.mark.slow
def test_the_quotations_of_real_novels_are_found(real_data, tmp_path):
    with tarfile.open(real_data / "pdnc.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    benchmark = runpy.run_path(Path(__file__).parents[1] / "benchmarks" / "speech.py")
    scores = benchmark["scores"](tmp_path)
    assert len(scores) == 15
    assert scores["mean"]["overlap"].f1 >= 0.97
    assert scores["mean"]["exact"].f1 >= 0.95
