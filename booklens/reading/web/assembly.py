"""From the blocks of a book's pages to the paragraphs and marks of its `Document`."""

from urllib.parse import unquote

from booklens.reading.builder import DocumentBuilder
from booklens.reading.web.blocks import UNNAMED_PICTURE, Block
from booklens.reading.web.matter import weigh
from booklens.text.document import Heading


def add_blocks(blocks: list[Block], builder: DocumentBuilder) -> dict[str, int]:
    """Returns the paragraph that each anchor in the story leads to."""
    weigh(blocks)
    places: dict[str, int] = {}
    pictures: list[Heading] = []  # headings that wait for a paragraph to stand above
    for block in blocks:
        if block.mark:
            builder.omit(block.mark.name, block.text)
            continue
        for anchor in block.anchors:
            places.setdefault(anchor, len(builder))
        if block.opens_scene:
            builder.break_scene()
        if block.picture:
            pictures.append(Heading(len(builder), block.level, block.picture))
            continue
        # Above a heading in words, a picture is its ornament, unless it names a larger division.
        builder.headings += (
            each
            for each in pictures
            if not block.level or (each.level < block.level and each.title != UNNAMED_PICTURE)
        )
        pictures = []
        builder.add(block.text, block.level, block.is_displayed)
    return places


def add_page(blocks: list[Block], builder: DocumentBuilder) -> None:
    """A page on its own, whose links may carry the address that it was saved from."""
    for block in blocks:
        block.references = [(unquote(to.partition("#")[2]), sign) for to, sign in block.references]
    add_blocks(blocks, builder)
