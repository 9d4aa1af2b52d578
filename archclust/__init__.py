"""Find groups in archaeometric data, and see how far they can be trusted. docs/scripting.md describes this API."""

from typing import TYPE_CHECKING, Any

from .model.messages import ArchClustError

if TYPE_CHECKING:
    from .api import Quality, Study, analyse, membership, quality, read

__all__ = ["ArchClustError", "Quality", "Study", "analyse", "membership", "quality", "read"]


def __getattr__(name: str) -> Any:
    """The engine loads on first use, so that the window opens without waiting for it."""
    if name not in __all__:
        raise AttributeError(f"module 'archclust' has no attribute {name!r}")
    from . import api

    return getattr(api, name)
