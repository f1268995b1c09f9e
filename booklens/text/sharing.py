"""Memoising on an object, so that its users compute a derived value only once."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Derived = TypeVar("Derived")


class Sharing:
    def shared(self, derive: Callable[..., Derived], *arguments: Any) -> Derived:
        """`derive(self, *arguments)`, computed once and cached for this object's lifetime."""
        cached: dict[Any, Any] = vars(self).setdefault("_shared", {})
        if (derive, arguments) not in cached:
            cached[derive, arguments] = derive(self, *arguments)
        return cast(Derived, cached[derive, arguments])
