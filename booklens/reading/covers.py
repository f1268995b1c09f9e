"""Cover pictures."""

from __future__ import annotations

import os
import warnings
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from booklens.errors import ReadError
from booklens.reading.limits import MOST_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

COVER_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff")
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")


def covers_in(folder: Path) -> dict[str, Path]:
    """The pictures in a folder, by the stem that a book beside them would have."""
    names = os.listdir(folder)  # noqa: PTH208 - a Path for each of 10,000 files is slow
    pictures = (folder / name for name in names if name.lower().endswith(COVER_SUFFIXES))
    return {path.stem: path for path in sorted(pictures, reverse=True)}


def read_cover(path: Path, embedded: IO[bytes] | None = None) -> Image:
    """The picture, upright and in RGB, with anything transparent on white."""
    from PIL import Image, ImageOps

    too_large = ReadError(
        f"The cover {path} is over the limit of {MOST_PIXELS // 10**6} megapixels."
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(embedded or path, formats=_FORMATS) as file,
        ):
            if file.width * file.height > MOST_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        raise ReadError(f"The cover {path} is no readable picture ({error}).") from error
    if picture.mode.startswith("I"):  # Pillow would clip 16 bits to 8 and not scale them
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("RGB")
