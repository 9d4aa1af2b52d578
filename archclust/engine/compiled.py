"""The decorator of every compiled loop: cached on disk, and free of the interpreter's lock so that threads overlap."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def compiled_sum(function: Callable[..., Any]) -> Callable[..., Any]:
    """For a sum whose terms may be added in any fixed order, which lets the processor add several at once."""
    return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc"})(function)
