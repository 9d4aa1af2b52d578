"""The recipes of a format-1 project, with every choice that its version made in silence written down.

The rules here are those of that version, on the JSON as it wrote it. They must not follow the program's own.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...model.arrays import Codes, Floats, Ints

Json = dict[str, Any]
ReadArray = Callable[[str], np.ndarray]

FIELD_DEFAULTS = {
    "ticks": [],
    "limit_share": 0.65,
    "transform": ["ranks"],
    "divisor": "",
    "subject": "objects",
    "distance": "euclidean",
    "weights": [],
    "method": "ward",
    "k": None,
    "seeds": [],
    "adjustments": [],
    "scheme": "bootstrap",
    "replicates": 250,
    "max_k": 10,
    "seed": 1,
    "grid_transforms": [["ranks"], ["log10"], ["log1p"], ["zscore"], ["robust"], ["clr"]],
    "grid_methods": ["ward", "gaussian"],
}
PARAMETER_DEFAULTS = {"covariance": "best", "power": 3.0, "start": "random", "starts": 100, "weighting": "variance"}

NEAR_THE_BEST = 0.01  # in mean ARI
METHODS_WITH_SEEDS = ("kmeans", "adaptive-kmeans")
RESCALING_STEPS = ("proportions", "closure", "mean1")
LOGARITHMS = ("log10", "clr", "alr", "ilr")
MEASURED = 0  # the status of a cell
BELOW_DETECTION = 1
FEWEST_OBJECTS = 3


def upgrade(content: Json, read_array: ReadArray) -> None:
    project = content["project"]
    results = content["results"]
    for number, analysis in enumerate(project["analyses"]):
        recipe = FIELD_DEFAULTS | PARAMETER_DEFAULTS | analysis.get("recipe", {})
        if recipe["k"] is None and number < len(results):
            recipe["k"] = _k_shown(recipe, results[number], read_array)
        if not project["table"].get("holds_distances"):
            rows = _ticked_rows(project, analysis, read_array)
            ticked = _ticked_variables(project, recipe, read_array)
            left_out = _too_seldom_measured(ticked, rows, recipe["transform"])
            kept_rows = _rows_shown(ticked, rows, recipe["transform"])
            if len(kept_rows) >= FEWEST_OBJECTS and 4 * (len(rows) - len(kept_rows)) >= len(rows):
                # Later versions would rather leave out variables than so many objects.
                analysis["subset"] = read_array(project["table"]["keys"])[kept_rows].tolist()
            ticks = dict(recipe["ticks"]) | dict.fromkeys(left_out, False)
            recipe["ticks"] = list(ticks.items())
        recipe["parameters"] = [[name, recipe.pop(name)] for name in PARAMETER_DEFAULTS]
        analysis["recipe"] = recipe


def _k_shown(recipe: Json, saved: Json, read_array: ReadArray) -> int | None:
    """None where the starting objects settle K, or where nothing had been computed, and so nothing was shown."""
    if recipe["start"] == "seeds" and recipe["method"] in METHODS_WITH_SEEDS:
        return None
    if saved.get("stability"):
        return _most_stable_k(saved["stability"]["levels"], recipe["max_k"], read_array)
    owner_of_tree = saved.get("comparison") if recipe["method"] == "consensus" else saved
    if owner_of_tree and owner_of_tree.get("tree"):
        return _k_of_widest_gap(read_array(owner_of_tree["tree"]["heights"]), recipe["max_k"])
    return None


def _most_stable_k(levels: list[Json], max_k: int, read_array: ReadArray) -> int:
    aris = {}
    for level in levels:
        k = len(read_array(level["jaccard"]))
        if k <= max_k:
            aris[k] = -1 if math.isnan(level["ari"]) else level["ari"]
    best = max(aris.values())
    return max(k for k, ari in aris.items() if ari >= best - NEAR_THE_BEST)


def _k_of_widest_gap(heights: Floats, max_k: int) -> int:
    ks = range(2, min(max_k, len(heights)) + 1)
    return max(ks, key=lambda k: heights[1 - k] - heights[-k])


@dataclass(frozen=True, eq=False)
class _Variable:
    name: str
    values: Floats
    status: Codes

    def usable_values(self, rows: Ints, transform: list[str]) -> Floats:
        """The measurements that the transform could take."""
        measured = self.values[rows][self.status[rows] == MEASURED]
        steps = [step for step in transform if step not in RESCALING_STEPS]
        if steps and steps[0] in LOGARITHMS:
            return measured[measured > 0]
        if steps and steps[0] == "log1p":
            return measured[measured >= 0]
        return measured

    def is_seldom_measured(self, rows: Ints, transform: list[str]) -> bool:
        return 2 * len(self.usable_values(rows, transform)) < len(rows)

    def was_used(self, rows: Ints, transform: list[str]) -> bool:
        if self.is_seldom_measured(rows, transform):
            return False
        usable = self.usable_values(rows, transform)
        some_were_replaced = len(usable) < np.count_nonzero(self.status[rows] <= BELOW_DETECTION)
        if some_were_replaced:
            return bool(usable.max() > 0)
        return bool(usable.min() < usable.max())


def _ticked_rows(project: Json, analysis: Json, read_array: ReadArray) -> Ints:
    keys = read_array(project["table"]["keys"])
    wanted = read_array(project["table"]["included"]) & ~np.isin(keys, project.get("unknowns", []))
    if analysis.get("subset") is not None:
        wanted &= np.isin(keys, analysis["subset"])
    return np.flatnonzero(wanted)


def _ticked_variables(project: Json, recipe: Json, read_array: ReadArray) -> list[_Variable]:
    ticks = dict(recipe["ticks"])
    return [
        _Variable(column["name"], read_array(column["values"]), read_array(column["status"]))
        for column in project["table"]["columns"]
        if column["role"] == "measurement" and ticks.get(column["name"], column.get("used", True))
    ]


def _too_seldom_measured(ticked: list[_Variable], rows: Ints, transform: list[str]) -> list[str]:
    """The ticked variables that were left out for having a usable measurement in under half of the objects.

    They were judged once, and again after the objects that lacked over half of the rest had been dropped.
    """
    if len(rows) < FEWEST_OBJECTS:
        return []
    used = [variable for variable in ticked if variable.was_used(rows, transform)]
    if not used:  # the analysis was refused, so nothing was shown
        return []
    names = [variable.name for variable in ticked if variable.is_seldom_measured(rows, transform)]
    kept_rows = _rows_mostly_measured(used, rows)
    later = [variable for variable in used if variable.is_seldom_measured(kept_rows, transform)]
    rest = [variable for variable in used if variable not in later]
    # Which objects are dropped depends on which variables are ticked, and that must not change.
    if rest and np.array_equal(_rows_mostly_measured(rest, rows), kept_rows):
        names += [variable.name for variable in later]
    return names


def _rows_shown(ticked: list[_Variable], rows: Ints, transform: list[str]) -> Ints:
    used = [variable for variable in ticked if len(rows) >= FEWEST_OBJECTS and variable.was_used(rows, transform)]
    return _rows_mostly_measured(used, rows) if used else rows


def _rows_mostly_measured(variables: list[_Variable], rows: Ints) -> Ints:
    gaps = np.sum([variable.status[rows] > BELOW_DETECTION for variable in variables], axis=0)
    return rows[2 * gaps <= len(variables)]
