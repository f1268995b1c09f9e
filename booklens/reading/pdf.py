"""PDF: lines and their positions, from pdfium."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from booklens.errors import ReadError
from booklens.plugin.reader import Document, Reader
from booklens.reading.limits import MOST_PAGES, MOST_UNPACKED_BYTES, check_size
from booklens.reading.typeset import Line, paragraphs_of

# pdfium puts U+FFFE, and no line end, where a line ends in a hyphen.
_LINE = re.compile("[^\\s\ufffe][^\r\n\ufffe]*\ufffe?")
_LAST_HYPHEN = re.compile("[\ufffe\u2010\xad]$")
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
        try:
            with closing(pdfium.PdfDocument(path)) as pdf:
                if len(pdf) > MOST_PAGES:
                    raise ReadError(f"{path} is over the limit of {MOST_PAGES:,} pages. Divide it.")
                pages, size = [], 0
                for page in pdf:
                    with closing(page), closing(page.get_textpage()) as text:
                        check_size(path, size := size + text.count_chars())
                        pages.append(list(_lines(text)))
                metadata = pdf.get_metadata_dict()
                bookmarks = {
                    " ".join(each.get_title().split()).casefold() for each in pdf.get_toc()
                }
        except pdfium.PdfiumError as error:
            if "password" in str(error) or "security" in str(error):
                raise ReadError(f"{path} is encrypted. Save a copy without a password.") from error
            raise ReadError(
                f"{path} is cut off or damaged, or is no PDF. Save it again."
            ) from error
        if size < _FEWEST_CHARACTERS_A_PAGE * len(pages):
            raise ReadError(
                f"{path} has next to no text: it seems to be scanned. Run OCR on it first."
            )
        paragraphs = paragraphs_of(pages)
        headings = [at for at, text in enumerate(paragraphs) if text.casefold() in bookmarks]
        return Document(paragraphs, headings, metadata.get("Title", ""), metadata.get("Author", ""))


def _lines(page: Any) -> Iterator[Line]:
    text, last = page.get_text_range(), page.count_chars() - 1
    for match in _LINE.finditer(text):
        words = match[0].rstrip()
        left, bottom, _, top = page.get_charbox(min(match.start(), last), loose=True)
        right = page.get_charbox(min(match.start() + len(words) - 1, last), loose=True)[2]
        yield Line(_LAST_HYPHEN.sub("-", words), left, right, bottom, top - bottom)
