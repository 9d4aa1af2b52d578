"""The view of a format-1 project."""

from typing import Any


def upgrade(content: dict[str, Any]) -> None:
    pass
