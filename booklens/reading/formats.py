"""The readers that ship with booklens. They register as a plugin's would."""

from booklens.plugin.hookspecs import hookimpl
from booklens.plugin.reader import Reader
from booklens.reading.epub import Epub
from booklens.reading.html import Html
from booklens.reading.markdown import Markdown
from booklens.reading.odt import Odt
from booklens.reading.pdf import Pdf
from booklens.reading.plain import PlainText
from booklens.reading.rtf import Rtf
from booklens.reading.tei import Tei
from booklens.reading.word import Docx


@hookimpl
def booklens_readers() -> list[Reader]:
    return [PlainText(), Epub(), Docx(), Odt(), Rtf(), Pdf(), Markdown(), Html(), Tei()]
