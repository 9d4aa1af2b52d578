"""How results are shown and printed. Both are saved with the project, but neither is a step to undo."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import msgspec

# A source is a way to class the objects: CLUSTERS, GROUPS, or COLUMN followed by a column's name.
CLUSTERS = "clusters"
GROUPS = "groups"
COLUMN = "column:"

SettingValue = bool | float | str | tuple[int | tuple[str, ...], ...]
Settings = Mapping[str, SettingValue]  # by each setting's key


@dataclass(frozen=True)
class ClassLook:
    """What the user chose for one cluster, group or category, which holds in every figure."""

    source: str
    name: str
    colour: Annotated[str, msgspec.Meta(pattern="^(#[0-9a-fA-F]{6})?$")] = ""  # a group has its own
    symbol: Annotated[int, msgspec.Meta(ge=0)] | None = None
    place: int | None = None  # in legends and tables


@dataclass(frozen=True)
class KeptFigure:
    """How a figure was set up when the user kept it. It is drawn from the data as they are now."""

    name: str
    figure: str  # its name in the catalogue
    analysis: str  # the name of the one that it shows
    colour_by: str
    settings: Settings


@dataclass(frozen=True)
class View:
    """What the colours stand for, and what the user chose for the settings that figures and tables declare.

    Wherever a value names a column, the name follows the prefix COLUMN. That is how a rename finds it.
    """

    colour_by: str = CLUSTERS
    settings: Settings = field(default_factory=dict)
    looks: tuple[ClassLook, ...] = ()
    kept: tuple[KeptFigure, ...] = ()
    plate: tuple[str, ...] = ()  # the names of the kept figures that are printed together, in order

    def with_setting(self, key: str, value: SettingValue) -> "View":
        return replace(self, settings={**self.settings, key: value})

    def looks_of(self, source: str) -> dict[str, ClassLook]:
        """Give the looks that were chosen for the classes of one source, by their names."""
        return {look.name: look for look in self.looks if look.source == source}

    def with_looks(self, looks: Iterable[ClassLook]) -> "View":
        """Take these looks in place of any that their classes had."""
        by_class = {(look.source, look.name): look for look in (*self.looks, *looks)}
        return replace(self, looks=tuple(by_class.values()))

    def keeping(self, figure: KeptFigure) -> "View":
        """Keep a figure, in place of any of the same name. A new one joins the plate."""
        by_name = {kept.name: kept for kept in self.kept}
        plate = self.plate if figure.name in by_name else (*self.plate, figure.name)
        by_name[figure.name] = figure
        return replace(self, kept=tuple(by_name.values()), plate=plate)

    def without_kept(self, name: str) -> "View":
        kept = tuple(figure for figure in self.kept if figure.name != name)
        return replace(self, kept=kept, plate=tuple(other for other in self.plate if other != name))

    def renamed(self, new_names: Mapping[str, str]) -> "View":
        """Follow columns to their new names. An empty new name is that of a deleted column."""
        references = {COLUMN + old: COLUMN + new for old, new in new_names.items()}

        def follow(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(follow(part) for part in value)
            return references.get(value, value)

        def follow_all(settings: Settings) -> Settings:
            return {key: follow(value) for key, value in settings.items()}

        return replace(
            self,
            colour_by=follow(self.colour_by),
            settings=follow_all(self.settings),
            looks=tuple(replace(look, source=follow(look.source)) for look in self.looks),
            kept=tuple(
                replace(kept, colour_by=follow(kept.colour_by), settings=follow_all(kept.settings))
                for kept in self.kept
            ),
        )

    def taken_back(self, earlier: "View", names: Collection[str], earlier_names: Collection[str]) -> "View":
        """Go back to the view of a table with other columns, without losing the looks and figures chosen since."""
        gone = [name for name in earlier_names if name not in names]
        new = [name for name in names if name not in earlier_names]
        were_renamed = len(gone) == len(new)
        present = self.renamed(dict(zip(new, gone))) if were_renamed else self
        # A figure that has only lost deleted columns gets them back.
        bereft = earlier.renamed(dict.fromkeys(gone, "")).kept
        kept = [earlier.kept[bereft.index(figure)] if figure in bereft else figure for figure in present.kept]
        return replace(earlier.with_looks(present.looks), kept=tuple(kept), plate=self.plate)

    def with_group_renamed(self, old: str, new: str) -> "View":
        """Give a group's new name all that was chosen for the old. The old keeps it too, in case of an Undo."""

        def follow(value: Any) -> Any:
            if not isinstance(value, tuple):
                return value
            others = tuple(part for part in value if part != (GROUPS, new))
            return (*others, (GROUPS, new)) if (GROUPS, old) in value else others

        def follow_all(settings: Settings) -> Settings:
            return {key: follow(value) for key, value in settings.items()}

        look = self.looks_of(GROUPS).get(old, ClassLook(GROUPS, old))
        return replace(
            self.with_looks([replace(look, name=new)]),
            settings=follow_all(self.settings),
            kept=tuple(replace(kept, settings=follow_all(kept.settings)) for kept in self.kept),
        )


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
    grows: bool = False  # whether a figure may outgrow a journal's page, to give each row's name its line
    plate_columns: Annotated[int, msgspec.Meta(ge=1)] = 2
    plate_row_height: Annotated[float, msgspec.Meta(ge=20, le=2000)] = 80.0  # mm
