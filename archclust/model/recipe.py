"""Every choice that turns a table into results. Names are those of the engine's catalogue."""

from dataclasses import dataclass, fields, replace
from enum import StrEnum
from typing import Any

from .table import Column, Role, Table


class AdjustmentKind(StrEnum):
    SPLIT = "split"
    JOIN = "join"


@dataclass(frozen=True)
class Adjustment:
    """A split of an automatic group into its subgroups, or a join of several groups."""

    kind: AdjustmentKind
    keys: tuple[int, ...]  # the members of those groups


@dataclass(frozen=True)
class Recipe:
    ticks: tuple[tuple[str, bool], ...] = ()  # variables ticked in or out against the table's own choice
    limit_share: float = 0.65  # of the detection limit, put in place of a value below it
    subject: str = "objects"
    transform: tuple[str, ...] = ("ranks",)  # this and the distance are for a method that has none of its own
    distance: str = "euclidean"
    method: str = "auto"
    k: int | None = None  # None leaves it to the method, or else to the study of stability

    # The parameters that have been set, by name. The others have the defaults that their owners declare.
    parameters: tuple[tuple[str, int | float | str], ...] = ()

    # Parameters that name variables or objects are fields, so that edits of the table can keep them right.
    divisor: str = ""
    weights: tuple[tuple[str, float], ...] = ()
    seeds: tuple[int, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()

    scheme: str = "bootstrap"
    replicates: int = 0  # 0 is the method's usual number
    max_k: int = 0  # the largest K that is tested; 0 leaves it to the size of the table
    seed: int = 1

    grid_transforms: tuple[tuple[str, ...], ...] = (
        ("ranks",),
        ("log10",),
        ("log1p",),
        ("zscore",),
        ("robust",),
        ("clr",),
    )
    grid_methods: tuple[str, ...] = ("ward", "gaussian")

    @property
    def of_objects(self) -> bool:
        """Whether the objects are clustered, and not the variables."""
        return self.subject == "objects"

    def variables(self, table: Table) -> list[Column]:
        """List the measurements that are ticked."""
        ticks = dict(self.ticks)
        return [column for column in table.having(Role.MEASUREMENT) if ticks.get(column.name, column.used)]

    def setting(self, name: str, default: Any = None) -> Any:
        """Look up a field or a parameter."""
        if name in FIELDS:
            return getattr(self, name)
        return dict(self.parameters).get(name, default)

    def with_settings(self, **changes: Any) -> "Recipe":
        """Change fields and parameters alike."""
        new_fields = {name: value for name, value in changes.items() if name in FIELDS}
        new_parameters = {name: value for name, value in changes.items() if name not in FIELDS}
        changed = replace(self, **new_fields)
        parameters = dict(changed.parameters) | new_parameters
        return replace(changed, parameters=tuple(sorted(parameters.items())))

    def for_other_objects(self) -> "Recipe":
        """Forget what holds only for the present objects: K, splits and joins, and the objects that start clusters."""
        parameters = tuple(pair for pair in self.parameters if pair != ("start", "seeds"))
        return replace(self, k=None, seeds=(), adjustments=(), parameters=parameters)


FIELDS = tuple(field.name for field in fields(Recipe))
