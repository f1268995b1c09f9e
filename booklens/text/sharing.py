"""Work that several users of one object would otherwise each repeat."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Derived = TypeVar("Derived")


class Sharing:
    def shared(self, derive: Callable[..., Derived], *arguments: Any) -> Derived:
        """`derive(self, *arguments)`, worked out once and kept for as long as this object is."""
        kept: dict[Any, Any] = vars(self).setdefault("_shared", {})
        if (derive, arguments) not in kept:
            kept[derive, arguments] = derive(self, *arguments)
        return cast(Derived, kept[derive, arguments])
