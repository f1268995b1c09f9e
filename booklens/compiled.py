"""The one way in which booklens compiles a loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile with numba on first use, and keep the result on disk for later processes.

    The disk cache notices changes to the function's own file only. After editing what a compiled
    function takes from another module, delete the `__pycache__` beside it.
    """
    return cast(Function, numba.njit(cache=True, nogil=True)(function))
