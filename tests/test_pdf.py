import zlib

import pytest
from reportlab.pdfgen.canvas import Canvas

from booklens import ReadError
from booklens.reading.pdf import Pdf
from booklens.text.document import Heading

WIDTH, HEIGHT, LEFT, TOP, LEADING = 400, 600, 60, 520, 14
THINGS = "horses lamps ropes crates gulls barrels oars nets".split()


def lines_of(page):
    thing = THINGS[page]
    return [
        f"When the tide turned the ferry left with its {thing}, and",
        f"nobody on the quay thought to ask where the {thing} had",
        f"gone, or who had paid for the {thing}.",
    ]


TEXT = [" ".join(lines_of(page)) for page in range(4)]


def draw(canvas, lines, y=TOP, x=LEFT, size=11):
    canvas.setFont("Times-Roman", size)
    for at, line in enumerate(lines):
        canvas.drawString(x, y - at * LEADING, line)


@pytest.fixture
def read(tmp_path):
    def read(draw_page, count=4):
        canvas = Canvas(str(tmp_path / "a.pdf"), (WIDTH, HEIGHT))
        for page in range(count):
            draw_page(canvas, page)
            canvas.showPage()
        canvas.save()
        return Pdf().read(tmp_path / "a.pdf")

    return read


def omitted(document):
    return [(each.name, each.text) for each in document.omissions]


@pytest.mark.parametrize("head", ["Rowe / FERRY / {}", "THE FERRY", "Page {} of 4", "{}"])
@pytest.mark.parametrize("y", [565, 30])
def test_running_heads_and_page_numbers_are_gone(read, head, y):
    def page(canvas, number):
        draw(canvas, lines_of(number))
        draw(canvas, [head.format(number + 7)], y, 200)

    document = read(page)
    heads = "\n".join(head.format(number) for number in range(7, 11))
    assert document.paragraphs == TEXT
    assert omitted(document) == [("running heads and page numbers", heads)]


@pytest.mark.parametrize("refrain", ["Row, brothers, row.", "Sing low, the water is rising"])
@pytest.mark.parametrize("y", [TOP + 2 * LEADING, TOP - 3 * LEADING, 80])
def test_a_refrain_on_every_page_stays(read, refrain, y):
    def page(canvas, number):
        draw(canvas, lines_of(number))
        draw(canvas, [refrain], y)
        draw(canvas, [str(number + 1)], 30, 200)

    assert " ".join(read(page).paragraphs).count(refrain) == 4


def test_a_piece_of_a_broken_word_is_no_word(read):
    lines = ["It was a clus-", "tering, splut-", "tering, over-", "hanging thing, hanging over us."]
    document = read(lambda canvas, _: draw(canvas, lines), 1)
    assert document.paragraphs == [
        "It was a clustering, spluttering, overhanging thing, hanging over us."
    ]


@pytest.mark.parametrize("angle", [0, 45, 90])
def test_a_watermark_is_left_out_and_named(read, angle):
    def page(canvas, number):
        draw(canvas, lines_of(number))
        canvas.translate(100, 300)
        canvas.rotate(angle)
        canvas.setFillGray(0.8)
        draw(canvas, ["REVIEW COPY"], 0, 0, 36)

    document = read(page)
    assert (document.paragraphs, omitted(document)) == (TEXT, [("watermark", "REVIEW COPY")])


@pytest.mark.parametrize("shown", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn", [0, 90, 180, 270])
def test_a_page_is_read_whichever_way_it_is_turned(read, shown, drawn):
    def page(canvas, number):
        canvas.setPageSize((HEIGHT, HEIGHT))
        canvas.setPageRotation(shown * (number % 2))
        canvas.translate(300, 300)
        canvas.rotate(drawn)
        draw(canvas, lines_of(number), 200, -200)

    assert read(page).paragraphs == TEXT


@pytest.mark.parametrize("is_drawn_last", [False, True])
@pytest.mark.parametrize("opening", ["W|hen the tide", "A| tide", "A|fter the tide", "I| saw it"])
def test_a_drop_cap_joins_its_word(read, opening, is_drawn_last):
    cap, rest = opening.split("|")

    def page(canvas, _):
        first, second, third = lines_of(0)
        steps = [
            ([cap], TOP - LEADING, LEFT, 32),
            (
                [first.replace("When the tide", rest.strip()), second],
                TOP,
                LEFT + 12 + 20 * (cap != "I"),
            ),
            ([third], TOP - 2 * LEADING),
        ]
        for step in steps[is_drawn_last:] + steps[:is_drawn_last]:
            draw(canvas, *step)

    assert read(page, 1).paragraphs == [TEXT[0].replace("When the tide", cap + rest)]


@pytest.mark.parametrize(("typed", "space"), [("CHAPTER ONE", 6), ("C H A P T E R   O N E", 0)])
def test_a_letter_spaced_heading_is_made_whole(read, typed, space):
    def page(canvas, number):
        canvas.setFont("Times-Roman", 14)
        canvas.drawString(LEFT, TOP, typed, charSpace=space)
        draw(canvas, lines_of(number), TOP - 40)

    assert read(page, 1).paragraphs == ["CHAPTER ONE", TEXT[0]]


def test_a_bookmark_finds_its_heading_without_the_printed_number(read):
    def page(canvas, number):
        title = THINGS[number].title()
        canvas.bookmarkPage(title)
        canvas.addOutlineEntry(title, title)
        draw(canvas, [f"{number + 1} {title}"], size=18)
        draw(canvas, lines_of(number), TOP - 40)

    assert read(page).contents == [Heading(at) for at in (0, 2, 4, 6)]


def test_a_footnote_and_its_mark_are_left_out(read):
    def page(canvas, _):
        draw(canvas, lines := lines_of(0))
        end = LEFT + canvas.stringWidth(lines[-1])
        draw(canvas, ["1"], TOP - 2 * LEADING + 4, end, 7)
        draw(canvas, ["1 The miller had."], 80, size=9)

    document = read(page, 1)
    assert (document.paragraphs, omitted(document)) == (
        TEXT[:1],
        [("footnotes", "1 The miller had.")],
    )


def test_columns_are_read_one_after_the_other(read):
    def page(canvas, _):
        canvas.setPageSize((700, HEIGHT))
        for column in range(2):
            draw(canvas, lines_of(column), x=LEFT + 320 * column)

    assert " ".join(read(page, 1).paragraphs) == " ".join(TEXT[:2])


def test_a_scan_with_only_a_stamp_or_page_numbers_is_refused(read):
    with pytest.raises(ReadError, match=r"a\.pdf .*scanned"):
        read(lambda canvas, page: draw(canvas, [f"Scanned by the town library, page {page}"], 30))


@pytest.mark.parametrize(("kind", "cause"), [(b"Form", "limit of 100 MB"), (b"Image", "damaged")])
def test_a_stream_past_the_limit_is_refused_unless_it_is_a_picture(tmp_path, kind, cause):
    stream = zlib.compress(bytes(101_000_000), 1)
    (tmp_path / "a.pdf").write_bytes(
        b"%%PDF-1.4\n1 0 obj<</Subtype/%s>>stream\n%s" % (kind, stream)
    )
    with pytest.raises(ReadError, match=cause):
        Pdf().read(tmp_path / "a.pdf")
