"""The decorator of every compiled loop: cached on disk, and free of the interpreter's lock so that threads overlap.

The cache notices changes only in a function's own file, so no compiled function calls one in another file.
"""

import sys
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _DispensableCache(FunctionCache):
    """Numba's cache, but a file that cannot be read or written only costs the time to compile again.

    A power cut or a full disk leaves empty files, at which Numba's own would stop in every later run.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling damaged bytes can raise nearly anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):  # it reads the index first, which may be damaged and read-only
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Hashable:
        """Numba's own key holds the version of macOS, so code that an installer brings would not be found."""
        _, processor, features = codegen.magic_tuple()
        return sig, sys.platform, processor, features


def compiled(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile a function with Numba. Division by zero gives inf or NaN, as in NumPy."""
    loop = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # with no folder to write to, each run compiles afresh
        loop._cache = _DispensableCache(function)
    return loop


def compiled_sum(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a sum whose terms may be added in any fixed order, which lets the processor add several at once."""
    return compiled(function, fastmath={"reassoc"})


def compiled_in_place(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that neither makes nor returns an array.

    Numba then need not count the references to each row that it takes, which is much of the time where rows are short.
    """
    return compiled(function, _nrt=False)
