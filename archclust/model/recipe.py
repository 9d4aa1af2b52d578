"""Every choice that turns a table into results. Names are those of the engine's catalogue."""

from dataclasses import dataclass, replace

from .table import Column, Role, Table


@dataclass(frozen=True)
class Recipe:
    ticks: tuple[tuple[str, bool], ...] = ()  # variables ticked in or out against the table's own choice
    limit_share: float = 0.65  # of the detection limit, put in place of a value below it
    transform: tuple[str, ...] = ("ranks",)
    divisor: str = ""  # of alr; the last variable if empty
    subject: str = "objects"

    distance: str = "euclidean"
    power: float = 3.0
    weighting: str = "variance"
    weights: tuple[tuple[str, float], ...] = ()  # by variable; 1 where absent

    method: str = "ward"
    k: int | None = None  # None follows the suggestion of the stability study
    start: str = "random"
    starts: int = 100
    seeds: tuple[int, ...] = ()  # keys of the objects that k-means starts from
    covariance: str = "best"

    scheme: str = "bootstrap"
    replicates: int = 250
    max_k: int = 10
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

    def variables(self, table: Table) -> list[Column]:
        ticks = dict(self.ticks)
        return [column for column in table.having(Role.MEASUREMENT) if ticks.get(column.name, column.used)]

    def for_other_objects(self) -> "Recipe":
        """Forget what holds only for the present objects: K, and the objects that clusters are grown from."""
        return replace(self, k=None, seeds=(), start="random" if self.start == "seeds" else self.start)
