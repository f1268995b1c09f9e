import pytest

from booklens.reading.markdown import Markdown
from booklens.text.document import Heading


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "a.md").write_text(text, "utf-8")
        return Markdown().read(tmp_path / "a.md")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "They left.[^1] It rained.\n\n[^1]: A gloss.\n\n    And more.",
        "They left.[^elsewhere] It rained.^[A *gloss*.]",
        "::: {.a}\n::: b :::\nThey [left]{.smallcaps}. It *rained*.\n:::\n:::",
        "They left. It rained.\n{: .lead #first}",
        "They left.<!-- fix --> It rained.\n\n<!-- One.\n\nTwo. -->",
        "They left.%% fix %% It rained.\n\n%%\nOne.\n\nTwo.\n%%",
        "%% One.\n\nThey left. It rained.\n\n%% Two.",
        "[//]: # (So (it seems) they go.)\nThey left. It rained.\n[comment]: <> (Two\nlines.)",
        "They {~~went~>left~~}.{>>Why?<<} {++It ++}{--really --}{==rained==}.",
        "{% comment %}\nNo.\n{% endcomment %}\nThey left.{/* No. */} It rained.",
        '\\newpage\n\n<div style="page-break-before:always;"></div>\nThey *left*. It rained.',
        "<style>\np { margin: 0 }\n</style>\n\nThey [[Going|left]]. It ==rained==.![[a.png]]",
        "They [left][1]. It [rained](<a b.md>).\n\n[1]: http://a.b/c",
        "```{=latex}\n\\vfil\n```\n\nThey left. It rained.",
        "[TOC]\n\n{{< pagebreak >}}\n\n*They*{#a} left.![Map](a.png){width=50%} It rained. ^a1b2c3",
        "> [!NOTE]\n> They left.[^A short gloss.] It rained.",
        "[]{#a.xhtml}\n\n`<time>`{=html}They`</time>`{=html} [left]{#b.c\n.d}. It rained.",
        "| They left. It rained.",
        "> " * 50 + "They left. It rained.",
    ],
)
def test_a_dialects_marks_are_no_words(read, text):
    assert read(text).paragraphs == ["They left. It rained."]


@pytest.mark.parametrize(
    "paragraph",
    [
        "He typed <!-- and stopped.",
        "<!-- he typed.",
        "It had <style> and <title> and <del.",
        "<script> was the word.",
        "<Are you there?> <I am here> <a little>",
        "[Anna]: Hello.",
        "[Log]: 10:45",
        "{She laughs}",
        "{sigh}",
        "So ^[ and [^ stay.",
        "It was 100%% true.",
        "~~~",
        "1984. A bad year & a < b.",
    ],
)
def test_what_only_looks_like_markup_is_kept(read, paragraph):
    document = read(f"{paragraph}\n\n# Two\n\nOn.<!-- Fix. -->")
    assert document.paragraphs == [paragraph, "Two", "On."]
    assert document.headings == [Heading(1)]


def test_a_comment_neither_joins_paragraphs_nor_divides_one(read):
    assert read("A.\n\n[//]: # (No.)\nB\n<!-- No. -->\nc.").paragraphs == ["A.", "B\nc."]


def test_notes_are_told(read):
    document = read("A[^1] b.^[Two.]\n\n[^1]: One.\n\n[^unused]: Three.")
    assert [each.text for each in document.omissions] == ["Two.", "One.", "Three."]


def test_a_note_takes_no_indented_story_with_it(read):
    assert read("# A\n\n\tB.[^1]\n\n[^1]: One.\n\n\tC.").paragraphs == ["A", "B.", "C."]


def test_headings_and_scene_breaks(read):
    document = read(
        "One\n===\n\n#### Ebb {#ebb .unnumbered}\n\nThey left.\n---\nA.\n\n#\n\nB.\n\n***\nC."
    )
    assert document.paragraphs == ["One", "Ebb", "They left.", "A.", "B.", "C."]
    assert document.headings == [Heading(0, 1), Heading(1, 4)]
    assert document.scene_breaks == [3, 4, 5]


@pytest.mark.parametrize(
    "metadata",
    [
        "---\n# Mine\ntitle: 'The Ferry'\nauthor:\n  - Anon\n...\n",
        '+++\ntitle = "The Ferry"\nauthor = ["Anon"]\n+++\n',
        '---\ntitle: >-\n  The Ferry\n"a b": 1\nauthor: Anon\n---\n',
        "Title: The Ferry  \nAuthor: Anon  \nBase Header Level: 1\n",
        "% The Ferry\n% Anon\n% 1900\n",
    ],
)
def test_metadata(read, metadata):
    document = read(f"{metadata}\nThey left.")
    assert (document.title, document.author) == ("The Ferry", "Anon")
    assert document.paragraphs == ["They left."]


def test_posts_joined_end_to_end_are_chapters_and_a_letter_is_no_metadata(read):
    post = "---\nlayout: post\ntitle: {}\n---\n\nThey left.\n\n"
    document = read(post.format("Ebb") + post.format("Flood") + "---\nFrom: Anna\n\n---\n")
    assert document.paragraphs == ["Ebb", "They left.", "Flood", "They left.", "From: Anna"]
    assert (document.title, document.headings) == ("", [Heading(0), Heading(2)])
