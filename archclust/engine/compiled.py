"""The decorator of every compiled loop: cached on disk, and free of the interpreter's lock so that threads overlap.

The cache notices changes only in a function's own file, so no compiled function calls one in another file.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a function with Numba. Division by zero gives inf or NaN, as in NumPy."""
    loop = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # with no folder to write to, each run compiles afresh
        loop.enable_caching()
    return loop


def compiled_sum(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a sum whose terms may be added in any fixed order, which lets the processor add several at once."""
    return compiled(function, fastmath={"reassoc"})
