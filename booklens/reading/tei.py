"""TEI XML, as ELTeC publishes novels and DraCor plays."""

import re
from html.entities import html5
from pathlib import Path
from typing import Any

from booklens.errors import ReadError
from booklens.plugin.reader import Reader
from booklens.reading.builder import DocumentBuilder
from booklens.reading.plain import decode_page, read_bytes
from booklens.reading.tei_text import TeiText, name_of, words_in
from booklens.reading.web.source import check_tags
from booklens.text.document import Document

_ROOTS = ("TEI", "TEI.2", "teiCorpus")
_EDITION = re.compile(r"[:(][^:(]{0,20}ELTeC[^:(]{0,20}$", re.IGNORECASE)
_LIFE = re.compile(r"\([^()]{0,30}\d{4}[^()]{0,30}\)\.?$")


class Tei(Reader):
    """The body of a TEI text. Its header gives the title and the author."""

    name = "tei"
    suffixes = (".xml", ".tei")

    def read(self, path: Path) -> Document:
        root, builder = _parsed(path), DocumentBuilder()
        TeiText(builder).add(root)
        statement = root.find("{*}teiHeader/{*}fileDesc/{*}titleStmt")
        return (
            builder.document()
            if statement is None
            else builder.document(_title(statement), _author(statement))
        )


def _parsed(path: Path) -> Any:
    from lxml import etree

    if not (text := decode_page(read_bytes(path), path).strip()):
        raise ReadError(f"{path} is empty. Save it again.")
    check_tags(path, text.count("<"))
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(text.encode(errors="ignore"), parser)
    except etree.XMLSyntaxError as error:
        raise ReadError(
            f"{path} is cut off or no well-formed XML ({error.msg}). Mend it, or copy it again."
        ) from error
    if name_of(root) not in _ROOTS:
        raise ReadError(
            f"{path} is XML but not TEI: it begins with <{name_of(root)[:40]}>. "
            "Export the book as TEI, EPUB, DOCX or plain text."
        )
    _spell_out_entities(root)
    return root


def _spell_out_entities(root: Any) -> None:
    """Older files write &mdash;, from a DTD that is never fetched, or define short ones."""
    from lxml import etree

    dtd = root.getroottree().docinfo.internalDTD
    own = {each.name: each.content for each in dtd.iterentities()} if dtd else {}
    for entity in list(root.iter(etree.Entity)):
        letters = etree.Element("seg")
        letters.text = (own.get(entity.name) or html5.get(f"{entity.name};", ""))[:100]
        letters.tail = entity.tail
        entity.getparent().replace(entity, letters)


def _title(statement: Any) -> str:
    titles = sorted(statement.findall("{*}title"), key=lambda t: t.get("type", "main") != "main")
    return _EDITION.sub("", words_in(titles[0])[:500]) if titles else ""


def _author(statement: Any) -> str:
    if (author := statement.find("{*}author")) is None:
        return ""
    name = author.find("{*}persName")
    return _LIFE.sub("", words_in(author if name is None else name)[:500])
