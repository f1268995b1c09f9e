"""PDF: the text of its pages and its bookmarks, from pdfium."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading.builder import DocumentBuilder
from booklens.reading.limits import MOST_PAGES, MOST_UNPACKED_BYTES, check_size
from booklens.reading.typeset import furniture, order
from booklens.reading.typeset.bookmarks import Bookmark, contents_of
from booklens.reading.typeset.lines import Page, body_size
from booklens.reading.typeset.paragraphs import displayed_among, paragraphs_of
from booklens.reading.typeset.spelling import Spelling
from booklens.reading.typeset.streams import check_streams
from booklens.text.document import Document

_FEWEST_CHARACTERS_A_PAGE = 20


class Pdf(Reader):
    """The running text: no running heads or page numbers, and hyphenated words made whole."""

    name = "pdf"
    suffixes = (".pdf",)

    def read(self, path: Path) -> Document:
        import pypdfium2 as pdfium

        check_size(path, path.stat().st_size, MOST_UNPACKED_BYTES)
        if not path.stat().st_size:
            raise ReadError(f"{path} is empty. Save it again.")
        check_streams(path)
        try:
            with closing(pdfium.PdfDocument(path)) as pdf:
                if len(pdf) > MOST_PAGES:
                    raise ReadError(f"{path} is over the limit of {MOST_PAGES:,} pages. Divide it.")
                pages = list(_pages(pdf, path))
                bookmarks = list(islice(_bookmarks(pdf, pages), MOST_PAGES))
                metadata = pdf.get_metadata_dict()
        except pdfium.PdfiumError as error:
            if "password" in str(error) or "security" in str(error):
                raise ReadError(f"{path} is encrypted. Save a copy without a password.") from error
            raise ReadError(
                f"{path} is cut off or damaged, or is no PDF. Save it again."
            ) from error
        builder = _running_text(pages, bookmarks)
        if sum(map(len, builder.paragraphs)) < _FEWEST_CHARACTERS_A_PAGE * (len(pages) - 1) + 1:
            raise ReadError(
                f"{path} has next to no text: it seems to be scanned. Run OCR on it first."
            )
        return builder.document(metadata.get("Title", ""), metadata.get("Author", ""))


def _pages(pdf: Any, path: Path) -> Iterator[Page]:
    from booklens.reading.typeset.glyphs import Glyphs

    size = 0
    for page in pdf:
        with closing(page):
            # pdfium finds lines as the page is shown, so it is turned until they are upright.
            for attempt in range(2):
                with closing(page.get_textpage()) as text:
                    check_size(path, size := size + (0 if attempt else text.count_chars()))
                    glyphs = Glyphs(text)
                    if attempt or 90 * glyphs.turns == page.get_rotation():
                        yield glyphs.page(page)
                        break
                page.set_rotation(90 * glyphs.turns)


def _bookmarks(pdf: Any, pages: list[Page]) -> Iterator[Bookmark]:
    import pypdfium2.raw as raw

    for each in pdf.get_toc():
        destination = each.get_dest()
        number, y = destination.get_index() if destination else None, None
        if number is not None and number < len(pages):
            match destination.get_view():
                case raw.PDFDEST_VIEW_XYZ, [x, top, *_] if x or top:
                    y = pages[number].upright(x, top)[1]
                case raw.PDFDEST_VIEW_FITH | raw.PDFDEST_VIEW_FITBH, [top] if top:
                    y = pages[number].upright(0, top)[1]
        yield Bookmark(" ".join(each.get_title().split()), each.level + 1, number, y)


def _running_text(pages: list[Page], bookmarks: list[Bookmark]) -> DocumentBuilder:
    builder = DocumentBuilder()
    size = body_size(line for page in pages for line in page.lines)
    watermarks = furniture.take_watermarks(pages, size)
    spelling = Spelling([line.text for page in pages for line in page.lines])
    for page in pages:
        page.lines = order.with_whole_lines(order.with_drop_caps(page.lines, size, spelling))
    heads = furniture.take_running_heads(pages, size)
    asides = []
    for number, page in enumerate(pages):
        page.lines = order.in_order(page.lines)
        asides.append((number, "footnotes", order.take_footnotes(page.lines, size)))
        asides.append((number, "sideways text", " ".join(page.slanted)))
        if number == (len(pages) - 1) // 2:  # on every page, so neither front nor back matter
            asides.append((number, "watermark", "\n".join(watermarks)))
            asides.append((number, "running heads and page numbers", "\n".join(heads)))
    paragraphs = paragraphs_of(pages, size, spelling)
    displayed = displayed_among(paragraphs, size)
    asides.reverse()
    for at, each in enumerate(paragraphs):
        while asides[-1][0] < each.page:
            builder.omit(*asides.pop()[1:])
        builder.add(each.text, is_displayed=at in displayed)
    for _, name, text in reversed(asides):
        builder.omit(name, text)
    builder.contents = contents_of(bookmarks, paragraphs)
    return builder
