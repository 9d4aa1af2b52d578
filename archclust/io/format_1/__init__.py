"""Turns the JSON of a format-1 project into that of format 2. Each module rewrites one part of it, in place."""

from typing import Any

from . import preparation, quality, recipe, results, sourcing, view


def upgrade(content: dict[str, Any], read_member: preparation.ReadMember) -> dict[str, Any]:
    recipe.upgrade(content, read_member)
    preparation.upgrade(content, read_member)
    view.upgrade(content)
    sourcing.upgrade(content)
    quality.upgrade(content)
    results.upgrade(content, read_member)
    return content
