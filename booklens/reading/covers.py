"""Cover pictures."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from booklens.errors import ReadError
from booklens.reading.limits import MOST_PIXELS

if TYPE_CHECKING:
    from PIL.Image import Image

COVER_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff")
_FRONT_COVER = re.compile(
    r"(?!.*back[ _-]?cover|.*cover[ _-]?back).*(?<!dis)(?<!re)cover|front$", re.I
)
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_BITS_A_SAMPLE, _PHOTOMETRIC, _SAMPLE_FORMAT = 258, 262, 339  # TIFF's tags
_WHITE_IS_ZERO = 0
_OVEREXPOSURE = 16  # a floating-point picture's highlights may be this many times white


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in COVER_SUFFIXES


def covers_in(folder: Path) -> dict[str, Path]:
    """The pictures in a folder, by file stem."""
    names = os.listdir(folder)  # noqa: PTH208 - a Path for each of 10,000 files is slow
    return by_stem(folder / name for name in names if name.lower().endswith(COVER_SUFFIXES))


def by_stem(pictures: Iterable[Path]) -> dict[str, Path]:
    return {path.stem: path for path in sorted(pictures, reverse=True)}


def cover_inside(folder: Path, name: str) -> Path | None:
    """The picture in a book's folder that is named like the book or a cover. A map is none."""
    try:
        pictures = covers_in(folder)
    except OSError:
        return None  # reading its text will say why
    named = (stem for stem in pictures if stem == name or _FRONT_COVER.match(stem))
    return pictures.get(min(named, key=lambda stem: (len(stem), stem), default=""))


def version_for(path: Path) -> str:
    """Part of a cover's fingerprint. Raise it for the formats whose reading changes."""
    return "/2" if path.suffix.lower() in (".tif", ".tiff") else ""


def read_cover(path: Path, embedded: IO[bytes] | None = None) -> Image:
    """The picture, upright and in RGB, with anything transparent on white."""
    from PIL import Image, ImageOps

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(embedded or path, formats=_FORMATS) as file,
        ):
            if file.width * file.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            tags = dict(getattr(file, "tag_v2", {}))
            picture = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        limit = MOST_PIXELS // 10**6
        raise ReadError(f"The cover {path} is over the limit of {limit} megapixels.") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise ReadError(f"The cover {path} is no readable picture ({error}).") from error
    if picture.mode.startswith(("I", "F")):  # Pillow would clip these to 8 bits, and not scale them
        samples, clear = np.asarray(picture), picture.info.get("transparency")
        grey = _in_eight_bits(samples, tags)
        if clear is not None:
            grey[samples == clear] = 255
        picture = Image.fromarray(grey)
    if picture.has_transparency_data:
        white = Image.new("RGBA", picture.size, "white")
        picture = Image.alpha_composite(white, picture.convert("RGBA"))
    return picture.convert("RGB")


def _in_eight_bits(samples: NDArray[Any], tags: Mapping[int, Any]) -> NDArray[np.uint8]:
    """Scale to 8 bits. The real bit depth is often lower, so it is inferred from the maximum."""
    levels: NDArray[Any]
    if samples.dtype.kind == "f":
        levels = np.nan_to_num(samples.astype(np.float64), posinf=0)
        white = next((w for w in (1, 255) if levels.max() < _OVEREXPOSURE * w), 65_535)
        levels = np.rint(levels * (255 / white))
    else:
        is_signed = tags.get(_SAMPLE_FORMAT) == (2,)
        # Pillow takes all 32-bit samples for signed.
        levels = (samples if is_signed else samples.astype(np.uint32)).astype(np.int64)
        most = tags.get(_BITS_A_SAMPLE, (16,))[0]
        if levels.min() < -(1 << most - 2):  # black is the lowest number, and not 0
            levels, is_signed = levels + (1 << most - 1), False
        usual = (bits for bits in (8, 16, 24) if bits < most and levels.max() < 1 << bits)
        levels >>= next(usual, most - is_signed) - 8
    grey: NDArray[np.uint8] = levels.clip(0, 255).astype(np.uint8)
    return 255 - grey if tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO else grey
