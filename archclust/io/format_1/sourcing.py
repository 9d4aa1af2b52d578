"""The sourcing of a format-1 project."""

import re
from typing import Any

_FROM_COLUMN = re.compile("Groups were those of the column “(.*)”\\.")


def upgrade(content: dict[str, Any]) -> None:
    project = content["project"]
    column = _grouping_column(project.get("grouping", []))
    for group in project.get("groups", []):
        group["is_reference"] = True
        group["column"] = column

    # Only a project that chose its components has a test that still exists: the automatic reduction is gone.
    membership = {"transform": ["log10"], "components": 0, **project.get("membership", {})}
    is_classical = membership["components"] > 0
    membership["test"] = "classical" if is_classical else "calibrated"
    membership["allows_dilution"] = False
    membership["replaces_old_test"] = bool(project.get("groups")) and not is_classical
    project["membership"] = membership


def _grouping_column(sentences: list[str]) -> str:
    """Format 1 recorded the column that made the groups only in a sentence."""
    for sentence in sentences:
        found = _FROM_COLUMN.fullmatch(sentence)
        if found:
            return found[1]
    return ""
