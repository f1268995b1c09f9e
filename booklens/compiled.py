"""The one way in which booklens compiles a loop."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile with numba on first use, and keep the result on disk for later processes.

    The disk cache notices changes to the function's own file only, so a compiled function calls
    no compiled function and reads no constant from another module.
    """
    return cast(Function, numba.njit(cache=True, nogil=True)(function))
