"""One `Document` from the files of a folder of chapters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from booklens.errors import ReadError, some
from booklens.progress import notes
from booklens.reading.builder import DocumentBuilder
from booklens.reading.chapter_folder import ChapterFolder
from booklens.reading.limits import check_size
from booklens.reading.readers import read_document
from booklens.text.cleaning import Cleaned
from booklens.text.document import Document, Heading, headings_of
from booklens.text.layout import TITLE, Layout
from booklens.text.matter_names import kind_of
from booklens.text.numbering import CHAPTER, numbered

_LONGEST_HEADING = 100
_LEAD = 6  # paragraphs
_MOST_NAMED = 10


def merged_document(folder: ChapterFolder) -> Document:
    """Each file's start is an entry in its contents. If any chapter cannot be read, none is."""
    if folder.fault:
        raise ReadError(folder.fault)
    documents = _documents(folder)
    book, before = DocumentBuilder(), tuple[str, ...]()
    for chapter, document in zip(folder.chapters, documents, strict=True):
        if not document.paragraphs:
            notes.warning(f"{chapter.path} holds no text.")
        elif len(documents) > 1:
            book.contents += _entries(chapter.titles, before, document, len(book))
            book.break_scene()  # where the folders are the chapters, the files are scenes
            before = chapter.titles[:-1]
        _append(book, document, len(chapter.titles))
    _tell_of_other_files(book, folder)
    title = _commonest([each.title for each in documents], len(documents) // 2 + 1)
    return book.document(title, _commonest([each.author for each in documents], 1))


def _documents(folder: ChapterFolder) -> list[Document]:
    documents, faults, size = [], [], 0
    for chapter in folder.chapters:
        try:
            document = read_document(chapter.path)
        except ReadError as error:
            faults.append(str(error))
            continue
        size += sum(map(len, [*document.paragraphs, *(each.text for each in document.omissions)]))
        check_size(folder.path, size)
        documents.append(_in_paragraphs(document))
    if faults:
        raise ReadError(
            f"Not every chapter of {folder.path} can be read. {some(faults, _MOST_NAMED, ' ')}"
        )
    return documents


def _in_paragraphs(document: Document) -> Document:
    """Plain text is divided now, since the next file may mark its paragraphs in another way."""
    marks = document.headings, document.contents, document.displayed, document.scene_breaks
    if len(document.paragraphs) != 1 or any(marks) or document.omissions:
        return document
    text = Cleaned(document.paragraphs).as_typed()
    return replace(document, paragraphs=text.split("\n\n") if text else [])


def _entries(
    titles: Sequence[str], folders_before: Sequence[str], document: Document, start: int
) -> Iterator[Heading]:
    """One for each folder that opens with this file, and the file's own."""
    *folders, title = titles
    if (at := _own_heading(document)) is not None:
        title = document.paragraphs[at] if at and start else ""
        start = start or at  # in the first file, a title page may come before it
    for level, folder in enumerate(folders, 1):
        if titles[:level] != folders_before[:level]:
            yield Heading(start, level, folder)
    yield Heading(start, len(titles), title)


def _own_heading(document: Document) -> int | None:
    """The heading that a file opens with, perhaps under a few short lines."""
    short = takewhile(lambda line: len(line) <= _LONGEST_HEADING, document.paragraphs[:_LEAD])
    lines = [Cleaned([line]).text for line in short]
    marked = {each.at for each in headings_of(document)}
    for at, line in enumerate(lines):
        if (number := numbered(line)) and number.rank == CHAPTER and not number.title[:1].islower():
            return at
    if 0 in marked or 0 in document.displayed:
        return 0
    if below := marked.intersection(range(len(lines))):
        return min(below)
    return 0 if lines and _is_typed_heading(lines[0]) else None


def _is_typed_heading(line: str) -> bool:
    if kind_of(line) or ((number := numbered(line)) and not number.title):
        return True
    return bool(line) and bool(Layout(line).kinds[0] == TITLE) and line[-1] not in ".,!?"


def _append(book: DocumentBuilder, document: Document, depth: int) -> None:
    start = len(book)
    book.headings += [replace(each, at=start + each.at) for each in headings_of(document)]
    book.contents += [
        Heading(start + each.at, depth + each.level, each.title) for each in document.contents
    ]
    book.displayed += [start + at for at in document.displayed]
    book.scene_breaks += [start + at for at in document.scene_breaks]
    book.omissions += [replace(each, at=start + each.at) for each in document.omissions]
    book.paragraphs += document.paragraphs


def _tell_of_other_files(book: DocumentBuilder, folder: ChapterFolder) -> None:
    told, size = [], 0
    for path, why in folder.passed_over.items():
        told.append(name := f"{path.relative_to(folder.path).as_posix()} ({why})")
        with suppress(ReadError):  # it is read only for its size
            check_size(path, size)
            book.omit(f"the file {name}", text := "\n\n".join(read_document(path).paragraphs))
            size += len(text)
    if told:
        notes.warning(f"Left out of {folder.path}: {some(told, _MOST_NAMED, '; ')}.")
    if folder.unplaced:
        names = some((path.name for path in folder.unplaced), _MOST_NAMED)
        notes.warning(
            f"In {folder.path}, what has no number is read last, in the order of the alphabet: "
            f"{names}. Number a chapter to place it, and move out what is none."
        )
    for first, second in folder.versions:
        notes.warning(f"{first} and {second.name} may be versions of one chapter. Both are read.")


def _commonest(names: Sequence[str], fewest: int) -> str:
    """A file's own title is often only its chapter's, so the book's is one that most share."""
    counts = Counter(filter(None, names)).most_common(1)
    return next((name for name, count in counts if count >= fewest), "")
