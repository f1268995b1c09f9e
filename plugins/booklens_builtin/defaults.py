"""What booklens uses when nothing is named."""

from pathlib import Path

import booklens


@booklens.hookimpl
def booklens_default_modalities() -> list[str]:
    return ["unigram", "frequent-words", "prose"]


@booklens.hookimpl
def booklens_default_model() -> booklens.ShippedModel:
    return booklens.ShippedModel(
        "goodreads-2016",
        Path(__file__).parent / "models" / "goodreads-2016.booklens",
        "It has learned how Goodreads readers up to 2016 rated English public-domain books; "
        '"liked" is a mean of 3.5 stars or more. That is neither sales nor merit, and it is '
        "untested on today's fiction.",
    )
