"""Turns the JSON of a format-1 project into that of format 2. Each module rewrites one part of it, in place."""

from typing import Any

from . import preparation, recipe, results, sourcing, view


def upgrade(content: dict[str, Any], read_member: Any = None) -> dict[str, Any]:
    for part in (preparation, recipe, view, sourcing, results):
        part.upgrade(content)
    return content
