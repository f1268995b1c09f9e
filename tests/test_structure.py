"""Chapters, scenes, and front and back matter."""

import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import booklens
from booklens import Book, Document, Heading, Omission
from booklens.text.story import Story

WORDS = "the ferry left at nine and nobody on a quay thought to ask where horses had gone".split()
TITLES = ["The Ferry", "Low Water", "A Borrowed Coat", "Home Again"]
ROMAN, SPELLED = ["I", "II", "III", "IV"], ["One", "Two", "Three", "Four"]
THANKS = "My thanks go to my agent, and to all who put up with me for three years."


def prose(seed, paragraphs=6):
    random = np.random.default_rng(seed)
    sentences = (" ".join(random.choice(WORDS, 30)).capitalize() + "." for _ in range(paragraphs))
    return "\n\n".join(sentences)


def novel(headings, paragraphs=6):
    return "\n\n".join(f"{each}\n\n{prose(at, paragraphs)}" for at, each in enumerate(headings))


CHAPTERS = [f"Chapter {number}" for number in (1, 2, 3, 4)]
NOVEL = novel(CHAPTERS)


def titles(book):
    return [chapter.title for chapter in book.chapters]


def marked(paragraphs, **marks):
    """A "#" for each level marks a heading."""
    paragraphs = paragraphs.split("\n\n")
    levels = [len(each) - len(each.lstrip("#")) for each in paragraphs]
    headings = [Heading(at, level) for at, level in enumerate(levels) if level]
    return Story(Document([each.lstrip("# ") for each in paragraphs], headings, **marks))


@pytest.mark.parametrize("paragraphs", [1, 6])
@pytest.mark.parametrize(
    "form",
    [
        *("{n}", "{n}.", "{n:02}", "{r}", "{r}.", "{w}", "{W}", "{W}.", "{l}", "[{n}]", "({r})"),
        *("{n}. {t}", "{n} {t}", "{n}: {t}", "{n}) {t}", "{r}. {t}", "{r}. {t}.", "{w}: {t}"),
        *("{r}--{T}", "{n}. The tide came in", "{n}\n\n{t}", "{r}\n{T}", "{W} {T}"),
        *("Chapter {n}", "chapter {n}", "chapter {l}", "CHAPTER {r}.", "Chapter {w}: {t}"),
        *("Ch. {n}", "CHAPTER {r}.\n{T}", "Chapter {n} - {t}", "Chapter {n}: in which we go"),
        *("Part {w}", "part {n}", "PART {r}", "Stave {w}", "Leaf {r}.", "Kapitel {n}"),
        *("== CHAPTER {n} ==", "*** {n} ***", "~ {w} ~", "- {n} -", "— {r} —", "# Chapter {n}"),
        *("**Chapter {w}**", "_Chapter {n}_", "❦ {n} ❦", "Chapter {n}\n=========", "§ {n}"),
        *("        CHAPTER {W}", "Chapter {n}\n---------", "C H A P T E R {n}", '{n}. "{t}"'),
    ],
)
def test_typed_headings_that_count_upwards_are_chapters(form, paragraphs):
    headings = [
        form.format(n=at + 1, r=r, w=w, W=w.upper(), l=w.lower(), t=t, T=t.upper())
        for at, (r, w, t) in enumerate(zip(ROMAN, SPELLED, TITLES, strict=True))
    ]
    book = Book(novel(headings, paragraphs))
    assert len(book.chapters) == 4
    for at, chapter in enumerate(book.chapters):
        assert chapter.title
        assert chapter.text.endswith(prose(at, paragraphs))


@pytest.mark.parametrize(
    "headings",
    [
        ["Chapter the First", "Chapter the Second", "Chapter the Last"],
        ["Chapter Nineteen", "Chapter Twenty", "Chapter Twenty-One", "Chapter Twenty two"],
        ["Prologue", "1", "2", "Interlude", "3", "Epilogue: Ten Years On"],
        ["Chapter 1", "Chapter 2", "Chapter 2", "Chapter 3"],
        ["CHAPTER VIII", "CHAPTER IX", "CHAPTER X", "CHAPTER IX", "CHAPTER XII"],
        ["Chapter 1", "Chapter 2", "Chapter 4", "Chapter 5"],
        ["I", "2", "3", "4"],
        ["Chapter 1"],
        ["Letter 1", "Letter 2", *(f"Chapter {number}" for number in range(1, 12))],
        ["1. Notes", "2. Contents", "3. The Preface", "4. License"],
    ],
)
def test_a_count_may_have_slips_and_company(headings):
    book = Book(novel(headings))
    assert titles(book) == headings
    assert not book.left_out


@pytest.mark.parametrize(
    "intruder",
    [
        "Chapter 9 was the one that she dreaded.",
        "Chapter 3 of the manual said otherwise.",
        "Chapter 9",
        "Part 1 of the plan was simple.\n\nPart 2 of the plan was not.",
        "1. Buy rope.\n\n2. Mend the boat.\n\n3. Leave.",
        "One.\n\nShe waited.\n\nTwo.\n\nNothing stirred.\n\nThree.",
        "NO ENTRY",
        "Notes",
        "Contents",
        "License",
        "Acknowledgements",
    ],
)
def test_what_only_looks_like_a_heading_is_story(intruder):
    text = NOVEL.replace("Chapter 3", f"{intruder}\n\n{prose(9)}\n\nChapter 3")
    book = Book(text)
    assert (titles(book), book.text) == (CHAPTERS, text)


@pytest.mark.parametrize(
    "text",
    [
        f"{prose(1)}\n\nChapter 9 was dull.\n\n{prose(2)}\n\nChapter 10 was worse.\n\n{prose(3)}",
        f"{prose(1)}\n\n1. Buy rope.\n\n2. Mend the boat.\n\n3. Leave.\n\n{prose(2)}",
        f"The Ferry\n\n{prose(1)}",
        f"Preface\n\n{prose(1)}",
        f"By Monday it was over.\n\n{prose(1)}",
        "Acknowledgements",
    ],
    ids=range(6),
)
def test_a_text_without_chapters_stays_whole(text):
    book = Book(text)
    assert (titles(book), book.text) == ([""], text)


def test_page_numbers_are_no_chapters():
    pages = (f"{prose(at)[:-1]}\n\n{at + 1}\n\nand so on." for at in range(8))
    assert titles(Book("\n\n".join(pages))) == [""]


@pytest.mark.parametrize("inner", [["I", "II", "III"], ["Chapter 1", "Chapter 2", "Chapter 3"]])
def test_a_parts_heading_opens_its_first_chapter(inner):
    book = Book("\n\n".join(f"PART {word}\n\n{novel(inner)}" for word in ("ONE", "TWO")))
    assert titles(book) == inner * 2
    assert book.chapters[3].text.startswith("PART TWO")


def test_numbered_sections_are_no_chapters():
    sections = novel(["1", "2", "3"])
    assert titles(Book("\n\n".join(f"{each}\n\n{sections}" for each in CHAPTERS))) == CHAPTERS


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_contents_list_gives_titles_that_have_no_number(gap):
    listed = gap.join(f"{title} . . . {9 * at + 1}" for at, title in enumerate(TITLES))
    text = novel([title.upper() for title in TITLES])
    book = Book(f"CONTENTS\n\n{listed}\n\n{text}")
    assert (titles(book), book.text) == ([title.upper() for title in TITLES], text)


def test_a_listed_title_may_be_quoted_or_reworded():
    listed = ["The Ferry", '"Needs Must"', "Low Water", "A Borowed Coat", "Home Again"]
    typed = [title.upper().replace("BORO", "BORRO") for title in listed]
    assert titles(Book("\n\n".join(["Contents", *listed, novel(typed)]))) == typed


def test_empty_lines_set_off_titles_that_have_no_number():
    assert titles(Book(novel([f"\n\n{title}" for title in TITLES]))) == TITLES


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (novel([f"# {title}" for title in TITLES]), TITLES),
        (novel([f"##### {title}" for title in TITLES]), TITLES),
        ("# The Weir\n\n" + novel([f"## {title}" for title in TITLES]), TITLES),
        ("# The Weir\n\n" + novel([f"# {title}" for title in TITLES]), TITLES),
        (f"# The Weir\n\n{NOVEL}", CHAPTERS),
        (novel(["# Chapter 1", "Chapter 2", "# Chapter 3", "Chapter 4"]), CHAPTERS),
        (novel([f"# {c}\n\n## {t}" for c, t in zip(CHAPTERS, TITLES, strict=True)]), CHAPTERS),
        (
            novel(["# Spring\n\n## Ice", "## Thaw", "# Fall\n\n## Rain", "## Mud"]),
            ["Ice", "Thaw", "Rain", "Mud"],
        ),
        (novel(["# Part I\n\n## 1", "## 2", "# Part II\n\n## 1", "## 2"]), ["1", "2", "1", "2"]),
        (novel(["# Ice", "## A Letter", "# Thaw", "# Rain", "## A Song"]), ["Ice", "Thaw", "Rain"]),
        (
            novel(["# Faint Praise", "# Notes", "# Cover", "# Index", "# Home"]),
            ["Faint Praise", "Notes", "Cover", "Index", "Home"],
        ),
    ],
    ids=range(11),
)
def test_the_level_of_marked_headings_that_opens_chapters(paragraphs, expected):
    assert titles(marked(paragraphs)) == expected


def test_a_number_above_a_marked_title_opens_its_chapter():
    story = marked(novel([f"{at + 1}\n\n# {title}" for at, title in enumerate(TITLES)]))
    assert titles(story) == TITLES
    assert [chapter.text[0] for chapter in story.chapters] == list("1234")


@pytest.mark.parametrize("title", ["Index", "Notes", "Copyright", "Also by the River"])
def test_a_last_chapter_with_such_a_name_stays_if_it_tells_of_people(title):
    telling = "She took his coat from the peg, and he let her have it. " * 12
    story = marked(novel([f"# {each}" for each in TITLES]) + f"\n\n# {title}\n\n{telling}")
    assert titles(story) == [*TITLES, title]


def test_a_files_own_contents_and_displayed_lines_give_chapters():
    entries = [Heading(6 * at, 1, title) for at, title in enumerate(TITLES)]
    assert titles(marked(prose(1, 24), contents=entries)) == TITLES
    assert titles(marked(novel(TITLES), displayed=[0, 7, 14, 21])) == TITLES


@pytest.mark.parametrize(
    "front",
    [
        "THE WEIR\n\nby Ann Onymous",
        "Ann Onymous\n12 Quay Street\nann@example.org\n\nAbout 900 words\n\nTHE WEIR",
        "The Weir\n\nCopyright 2020 by Ann Onymous. All rights reserved.\n\nFor my mother.",
        "Contents\n\n" + "\n\n".join(CHAPTERS),
        "CONTENTS\n\n" + "\n".join(f"{c}. {t}" for c, t in zip(CHAPTERS, TITLES, strict=True)),
        "\n\n".join(f"{c}: {t}" for c, t in zip(CHAPTERS, TITLES, strict=True)),
        f"Preface\n\n{prose(8, 3)}",
        f"Acknowledgments\n\n{THANKS}",
        "The tide waits for nobody at all.\n\n--Old Saying",
    ],
    ids=range(9),
)
def test_front_matter_is_left_out_and_listed(front):
    book = Book(f"{front}\n\n{NOVEL}")
    assert (book.text, titles(book)) == (NOVEL, CHAPTERS)
    assert " ".join(part.text for part in book.front_matter).split() == front.split()


@pytest.mark.parametrize(
    "opening",
    [
        "It began with the rain.",
        prose(8),
        f"Prologue\n\n{prose(8)}",
        f"Introduction\n\n{prose(8)}",
        f"THE STORM\n\n{prose(8)}",
        'Preface\n\n"Run," she said.\n\n"Why?"\n\n"Just run."',
    ],
    ids=range(6),
)
@pytest.mark.parametrize(
    "front", ["", "THE WEIR\n\nby Ann Onymous", "Dedication\n\nFor my mother."]
)
def test_story_before_the_first_chapter_stays(front, opening):
    assert Book(f"{front}\n\n{opening}\n\n{NOVEL}").text == f"{opening}\n\n{NOVEL}"


@pytest.mark.parametrize(
    "heading",
    [
        *("License", "LICENCE", "Acknowledgements", "Bibliography", "Endnotes", "Notes"),
        *("About the Author", "== About the author ==", "Also by Ann Onymous", "Author's Note"),
    ],
)
@pytest.mark.parametrize("form", ["typed", "marked", "unnumbered", "no chapters"])
def test_back_matter_is_left_out_and_listed(form, heading):
    story = {
        "marked": novel([f"# {each}" for each in CHAPTERS]),
        "unnumbered": novel([f"# {each}" for each in TITLES]),
        "no chapters": prose(1, 20),
    }.get(form, NOVEL)
    book = marked(f"{story}\n\n{'# ' * story.startswith('#')}{heading}\n\n{THANKS}")
    assert book.text == story.replace("# ", "")
    (part,) = book.left_out
    assert (part.place, part.text) == ("back", f"{heading}\n\n{THANKS}")
    assert part.word_count == len(f"{heading} {THANKS}".split())


def test_a_last_chapter_with_such_a_name_stays_if_people_talk_in_it():
    talk = '"Your licence?"\n\n"I lost it."\n\n"Then get out of the car."'
    story = novel([f"# {title}" for title in TITLES]) + f"\n\n# License\n\n{talk}"
    assert titles(marked(story)) == [*TITLES, "License"]


def test_notes_between_chapters_take_no_story_with_them():
    notes = "FOOTNOTES:\n\n[1] A kind of boat.\n\n[2] A kind of rope."
    book = Book(NOVEL.replace("Chapter 3", f"{notes}\n\n{prose(9)}\n\nChapter 3"))
    assert book.text == NOVEL.replace("Chapter 3", f"{prose(9)}\n\nChapter 3")
    assert [(part.place, part.text) for part in book.left_out] == [("inside", notes)]


def test_what_a_reader_omits_is_placed_and_joined():
    omissions = [
        Omission(0, "imprint", "Printed here."),
        *(Omission(at, "footnotes", "A “note”.") for at in (3, 9)),
        Omission(28, "colophon", "Set in Times."),
    ]
    found = marked(NOVEL, omissions=omissions).left_out
    assert [(part.name, part.place, part.word_count) for part in found] == [
        ("imprint", "front", 2),
        ("footnotes", "inside", 4),
        ("colophon", "back", 3),
    ]


@pytest.mark.parametrize(
    "mark", ["* * *", "***", "#", "---", "~", "⁂", "• • •", "oOo", ". . . . ."]
)
def test_a_scene_break_divides_and_is_no_text(mark):
    book = Book(NOVEL.replace("Chapter 3", f"{mark}\n\n{prose(9)}\n\n{mark}\n\nChapter 3"))
    assert book.text == NOVEL.replace("Chapter 3", f"{prose(9)}\n\nChapter 3")
    assert [len(chapter.scenes) for chapter in book.chapters] == [1, 2, 1, 1]
    assert book.scenes[2] == prose(9)


def test_marks_that_can_be_said_are_no_scene_break():
    text = f'{prose(1)}\n\n...\n\n"?"\n\nДа\n\n{prose(2)}'
    assert Book(text).scenes == [text]


def test_an_opening_has_its_own_chapters():
    assert titles(Book(NOVEL).opening(9)) == CHAPTERS[:2]


def test_an_excerpt_keeps_its_chapters_and_the_direction_of_its_quotes():
    book = Book(NOVEL.replace("Chapter 2\n\n", "Chapter 2\n\n« Run ! » she said.\n\n"))
    start = book.chapters[1].start
    excerpt = book.excerpt(start - 11, start + 60)
    assert excerpt.text == book.text[start - 11 : start + 60]
    assert [(each.title, each.start) for each in excerpt.chapters] == [
        ("Chapter 1", 0),
        ("Chapter 2", 11),
    ]
    assert [speech.text for speech in excerpt.speeches] == ["Run !"]


PIECES = [
    *CHAPTERS,
    *("I", "II", "Contents", "Preface", "Notes", "License", "THE END", "by Ann Onymous", "* * *"),
    *("[1] A note.", "“It’s so,” she said.", "‘Yes’ [Illustration: “No”] then", "_", prose(1, 2)),
]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.integers(0, 5)), max_size=25))
def test_no_word_is_dropped_unseen(pieces):
    paragraphs = [text for text, _ in pieces]
    headings = [Heading(at, level) for at, (_, level) in enumerate(pieces) if level in (1, 2)]
    story = Story(Document(paragraphs, headings, scene_breaks=range(0, len(pieces), 4)))

    def letters(texts):
        return sorted(filter(str.isalpha, "".join(texts)))

    assert letters([story.text, *(part.text for part in story.left_out)]) == letters(paragraphs)
    assert "\n\n".join(scene for each in story.chapters for scene in each.scenes) == story.text
    assert all(story.text.startswith(each.text, each.start) for each in story.chapters)
    assert story.as_typed.translate(str.maketrans("“”‘’", "\"\"''")) == story.text
    assert story.as_typed.count("“") == story.as_typed.count("”") == story.text.count('"') // 2


SOUND = ["1. Tablemount", "2. The Gnat", "3. Depot", "4. Herschel", "5. Storm", "6. Stilt City"]
SOUND += ["7. Garbage Gyre", "Epilogue"]


@pytest.mark.slow
def test_the_real_manuscripts(real_data, tmp_path):
    with tarfile.open(real_data / "manuscripts.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")

    def read(name):
        return booklens.read_book(tmp_path / "manuscripts" / name)

    expected = {
        "little-brother.txt": [*(f"Chapter {n}" for n in range(1, 22)), "Epilogue"],
        "blindsight.html": ["Prologue", "Theseus", "Rorschach", "Charybdis"],
        "first-draft.md": [f"Chapter {n}" for n in range(1, 32)],
    }
    for name, chapters in expected.items():
        book = read(name)
        assert titles(book) == chapters
        assert "legal services" not in book.text.lower()  # as the licences say
    names = ["draft-2025.md", "draft-2025.rtf", "chapters", "published.epub", "published.pdf"]
    *exact, typeset = [read(f"by-sound-alone/{name}") for name in names]
    assert all(book.words == exact[0].words for book in exact)
    # A hyphen at a line's end is ambiguous.
    assert len(typeset.words) == pytest.approx(len(exact[0].words), abs=10)
    # These two are different stages of the copy edit.
    edited = [read(f"by-sound-alone/copyedit.{suffix}") for suffix in ("docx", "odt")]
    assert all(titles(book) == SOUND for book in [*exact, typeset, *edited])
