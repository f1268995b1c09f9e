"""Compiling loops with numba, with a disk cache."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba

from booklens.caches import fallback_folder, has_home

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(**options: Any) -> Callable[[Function], Function]:
    """`numba.njit` with these options, cached on disk wherever this user can write."""

    def decorated(function: Function) -> Function:
        config: Any = numba.config
        usual = config.CACHE_DIR
        for folder in _cache_folders(usual):
            config.CACHE_DIR = folder  # numba reads it here, and not when it compiles
            try:
                return cast(Function, numba.njit(cache=True, **options)(function))
            except RuntimeError:  # it found no folder to write to
                continue
            finally:
                config.CACHE_DIR = usual
        return cast(Function, numba.njit(**options)(function))

    return decorated


def _cache_folders(usual: str) -> Iterator[str]:
    if usual or has_home():
        yield usual  # if empty, numba tries the module's own folder, and then the user's cache
    if spare := fallback_folder():
        yield str(spare / "numba")


def compiled(function: Function) -> Function:
    """Compile with numba on first use, and keep the result on disk for later processes.

    The disk cache notices changes to the function's own file only. After editing what a compiled
    function takes from another module, delete the `__pycache__` beside it.
    """
    return jit(nogil=True)(function)
