"""How results are shown and printed. Both are saved with the project, but neither is a step to undo."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

# A source is a way to class the objects: CLUSTERS, GROUPS, or COLUMN followed by a column's name.
CLUSTERS = "clusters"
GROUPS = "groups"
COLUMN = "column:"

SettingValue = bool | float | str | tuple[int | tuple[str, ...], ...]


@dataclass(frozen=True)
class View:
    """What the colours stand for, and what the user chose for the settings that figures and tables declare.

    Wherever a value names a column, the name follows the prefix COLUMN. That is how a rename finds it.
    """

    colour_by: str = CLUSTERS
    settings: Mapping[str, SettingValue] = field(default_factory=dict)  # by each setting's key

    def with_setting(self, key: str, value: SettingValue) -> "View":
        return replace(self, settings={**self.settings, key: value})

    def renamed(self, new_names: Mapping[str, str]) -> "View":
        """Follow columns to their new names. An empty new name is that of a deleted column."""
        references = {COLUMN + old: COLUMN + new for old, new in new_names.items()}

        def follow(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(follow(part) for part in value)
            return references.get(value, value)

        return View(follow(self.colour_by), {key: follow(value) for key, value in self.settings.items()})


@dataclass(frozen=True)
class Page:
    """How figures are printed."""

    width: float = 180.0  # mm
    height: float = 120.0  # mm
    font_size: float = 8.0  # points
    dpi: int = 600
    greyscale: bool = False
    legend: bool = True
    labels: bool = True  # of the rows of a dendrogram or heatmap
