from pathlib import Path
from typing import Annotated

from typer import Argument

import booklens


def text(book: Annotated[Path, Argument(help="A book's file, or its folder of chapters.")]) -> None:
    """Print a book's text as the modalities get it."""
    print(booklens.read_book(book).text)  # cleaning has removed the control characters
