"""Format 1 knew no standards or blanks, and clustered every row."""

from typing import Any


def upgrade(content: dict[str, Any]) -> None:
    content["project"]["quality"] = {
        "controls": [],
        "accepted": [],
        "sample_column": "",
        "pairing_is_reviewed": True,
        "batch_columns": None,
    }
