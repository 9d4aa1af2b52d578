"""How results are shown and printed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

CLUSTERS = "clusters"
GROUPS = "groups"
COLUMN = "column:"


@dataclass(frozen=True)
class View:
    """How results are shown. A name that the table no longer has falls back to the default."""

    colour_by: str = CLUSTERS  # or GROUPS, or COLUMN and a column's name
    label_column: str = ""
    symbol_column: str = ""
    known_column: str = ""  # that clusters are compared with
    show_trust: bool = True
    components: tuple[int, int] = (1, 2)
    arrows: bool = True
    point_labels: bool = False
    hulls: bool = False
    contours: bool = False
    bandwidth: float = 1.0
    scree: bool = False
    heatmap_order: str = "tree"
    heatmap_mode: str = "colour"
    measured_units: bool = True
    elements: tuple[str, ...] = ()  # x, y and further axes of the element plots; "Rb/Sr" is a ratio
    log_axes: bool = True
    outline: str = "ellipse"

    def renamed(self, new_names: Mapping[str, str]) -> "View":
        """Follow columns to their new names. An empty new name is that of a deleted column."""
        sources = {COLUMN + old: COLUMN + new for old, new in new_names.items()}
        return replace(
            self,
            colour_by=sources.get(self.colour_by, self.colour_by),
            known_column=sources.get(self.known_column, self.known_column),
            label_column=new_names.get(self.label_column, self.label_column),
            symbol_column=new_names.get(self.symbol_column, self.symbol_column),
            elements=tuple(new_names.get(name, name) for name in self.elements),
        )


@dataclass(frozen=True)
class Page:
    """How figures are printed."""

    width: float = 180.0  # mm
    height: float = 120.0
    font_size: float = 8.0
    dpi: int = 600
    greyscale: bool = False
    legend: bool = True
    labels: bool = True  # of the rows of a dendrogram or heatmap
