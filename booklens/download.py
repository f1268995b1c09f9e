"""Downloading with a progress bar."""

import http.client
import urllib.request
from typing import IO

from booklens.progress import bar

MOST_BYTES = 500_000_000


def download(url: str, file: IO[bytes]) -> None:
    """Copy a URL into an open file. Every failure is an OSError."""
    try:
        with urllib.request.urlopen(url, timeout=20) as response:
            with bar("Downloading", response.length) as advance:
                while block := response.read(1 << 20):
                    advance(file.write(block))
                    if file.tell() > MOST_BYTES:
                        raise OSError(f"it is over the limit of {MOST_BYTES // 10**6} MB")
            if response.length:
                raise OSError("the connection closed early")
    except http.client.HTTPException as error:
        raise OSError(repr(error)) from error
