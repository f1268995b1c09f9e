"""Options that name a user's file, whose content goes into fingerprints and saved models."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from booklens.errors import ResourceError, UsageError
from booklens.files import json_digest
from booklens.plugin.options import Option


class FileValue(str):
    """A file's absolute path, with what was read from it: the value of a `FileOption`.

    Attributes:
        digest: changes whenever the content does.
    """

    digest: str
    _content: Any = None

    @classmethod
    def restored(cls, path: str, saved: Mapping[str, Any]) -> str:
        """A model has the content. A store has only a digest, to use if the file is gone."""
        if "content" not in saved and Path(path).exists():
            return path
        value = cls(path)
        value.digest, value._content = saved["digest"], saved.get("content")
        return value

    @property
    def content(self) -> Any:
        """What the option's reader gave."""
        if self._content is None:
            raise ResourceError(
                f"The stored features were made with {self}, which is gone. Put it back, or "
                "extract them again with its new path."
            )
        return self._content


class FileOption(Option[str]):
    """A file or folder of the user's: `file = FileOption("A list of words", read_my_list)`.

    `read(path)` gives its content as JSON values, when the option is set. The value is the path,
    and `value.content` is that content. Stored features are stale once it changes, and a saved
    model holds a copy, so it works without the file. Unset, the value is "". `flags` are
    `Option`'s `is_late` and `is_required`.
    """

    def __init__(self, help: str, read: Callable[[Path], Any], **flags: Any) -> None:
        super().__init__("", help, is_path=True, **flags)
        self._read = read

    def parse(self, name: str, given: object) -> str:
        if isinstance(given, FileValue):
            return given
        try:
            if not (path := super().parse(name, given)):
                return ""
            if not Path(path).exists():
                raise UsageError(f"{name} names {path}, and there is no such file.")
            value = FileValue(path)
            value._content = self._read(Path(path))
        except OSError as error:
            raise UsageError(f"{name} names {given}, which cannot be read: {error}") from error
        value.digest = json_digest(value.content)
        return value
