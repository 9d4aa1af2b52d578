"""Concentrations divided by those of a published composition, or of a group or object of the user's."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..model.arrays import Floats, Ints
from ..model.messages import ArchClustError, count, listing
from ..model.project import Project
from ..model.reservoirs import RESERVOIRS
from .categories import categories, clusters_of
from .concentrations import ConcentrationReader, Concentrations
from .references import cited
from .results import Results
from .view_settings import ListSetting, ObjectsSetting, Offer, RowsSetting

OWN_CLASS = "class"
OWN_OBJECTS = "objects"
MOST_CLASSES_OFFERED = 200
FEWEST_ELEMENTS = 3


@dataclass(frozen=True, eq=False)
class Normaliser:
    """What each element is divided by."""

    name: str  # as it stands within a sentence
    description: str
    ppm: Floats  # for each element, and NaN where there is no value


@dataclass(frozen=True, eq=False)
class Patterns:
    elements: list[str]
    ratios: Concentrations  # objects × elements
    normaliser: Normaliser
    remarks: list[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class NormaliserSetting(ListSetting):
    """The name of a reservoir, or OWN_CLASS or OWN_OBJECTS. Which those are is kept apart, to follow any renaming.

    The list offers each class as its source and name, in JSON.
    """

    own_class: RowsSetting
    own_objects: ObjectsSetting

    def accepts(self, value: object) -> bool:
        return value in (*RESERVOIRS, OWN_CLASS, OWN_OBJECTS)

    def offer(self, project: Project, results: Results | None) -> Offer:
        titles = {name: reservoir.title for name, reservoir in RESERVOIRS.items()}
        chosen = self.value(project)
        if results is None:
            return Offer(titles, chosen)
        if self.own_objects.value(project) or chosen == OWN_OBJECTS:
            titles[OWN_OBJECTS] = _name_of_objects(project, self._rows_of_objects(project))
        classes = categories(results, project.view.colour_by) or clusters_of(results)
        for label in classes.present()[:MOST_CLASSES_OFFERED]:
            if label:
                titles[json.dumps([classes.source, classes.name(label)])] = classes.full_name(label)
        if chosen == OWN_CLASS:
            source, name = self._chosen_class(project)
            chosen = json.dumps([source, name])
            titles.setdefault(chosen, name)
        return Offer(titles, chosen)

    def choose(self, project: Project, value: Any) -> Project:
        if self.accepts(value):
            return super().choose(project, value)
        project = self.own_class.choose(project, (tuple(json.loads(value)),))
        return super().choose(project, OWN_CLASS)

    def choose_objects(self, project: Project, keys: Iterable[int]) -> Project:
        """Normalise to one object, or to the median of several."""
        return self.choose(self.own_objects.choose(project, tuple(map(int, keys))), OWN_OBJECTS)

    def normaliser(self, results: Results, elements: Sequence[str], ppm: Concentrations) -> Normaliser:
        """Give the chosen composition. `ppm` has a row for each row of the table."""
        project = results.project
        chosen = self.value(project)
        if chosen in RESERVOIRS:
            reservoir = RESERVOIRS[chosen]
            values = np.array([reservoir.ppm[element] for element in elements])
            return Normaliser(reservoir.prose, cited(reservoir.prose, reservoir.cites), values)
        if chosen == OWN_CLASS:
            name, rows = self._named_rows_of_class(results)
        else:
            rows = self._rows_of_objects(project)
            name = _name_of_objects(project, rows)
        if not len(rows):
            raise ArchClustError("What this diagram was normalised to is no longer there. Choose again.")
        median = ppm.take(rows).quantile(0.5)
        values = np.where(median.is_measured, median.values, np.nan)[0]
        if chosen == OWN_CLASS:
            return Normaliser(name, f"the median of {name} (n = {len(rows):,})", values)
        if len(rows) > 1:
            return Normaliser(name, f"the median of {listing(list(project.table.ids[rows]), 12)}", values)
        return Normaliser(name, name, values)

    def _chosen_class(self, project: Project) -> tuple[str, str]:
        rows = self.own_class.value(project)
        return (rows[-1][0], rows[-1][1]) if rows else ("", "")

    def _named_rows_of_class(self, results: Results) -> tuple[str, Ints]:
        project = results.project
        source, name = self._chosen_class(project)
        rows = np.flatnonzero(project.ticked_samples)
        classes = categories(results, source, project.table.keys[rows])
        if classes is None or name not in classes.names:
            return name, rows[:0]
        label = classes.names.index(name) + 1
        return classes.full_name(label), rows[classes.labels == label]

    def _rows_of_objects(self, project: Project) -> Ints:
        return np.flatnonzero(np.isin(project.table.keys, self.own_objects.value(project)))


def normaliser_setting(owner: str, default: str) -> NormaliserSetting:
    """Declare what one figure is normalised to."""
    own_class = RowsSetting(key=f"{owner}.own_class", title="Class", width=2)
    own_objects = ObjectsSetting(key=f"{owner}.own_objects", title="Objects", title_of_clearing="")
    return NormaliserSetting(
        key=f"{owner}.normaliser",
        title="Normalise to",
        default=default,
        letters=13,
        own_class=own_class,
        own_objects=own_objects,
        companions=(own_class, own_objects),
    )


def _name_of_objects(project: Project, rows: Ints) -> str:
    if len(rows) == 1:
        return str(project.table.ids[rows[0]])
    return f"median of {count(len(rows), 'object')}"


def patterns_of(results: Results, rows: Ints, wanted: Sequence[str], setting: NormaliserSetting) -> Patterns:
    """Normalise those of the wanted elements that are ticked, for some rows of the table."""
    table = results.project.table
    reader = ConcentrationReader(results.project.recipe.variables(table))
    every_row = np.arange(len(table))
    found = {element: reader.read(element, element, "ppm", every_row) for element in wanted}
    usable = {element: own for element, own in found.items() if own and own.is_measured[rows].any()}
    if len(usable) < FEWEST_ELEMENTS:
        needs = f"This diagram needs at least {FEWEST_ELEMENTS} of {listing(wanted, 30)} among the ticked variables."
        raise ArchClustError(" ".join([needs, *reader.remarks()]))
    elements = list(usable)
    ppm = Concentrations.side_by_side(list(usable.values()))
    normaliser = setting.normaliser(results, elements, ppm)

    lacking = [element for element, value in zip(elements, normaliser.ppm) if np.isnan(value)]
    if len(lacking) == len(elements):
        raise ArchClustError(f"None of these elements was measured in {normaliser.name}. Normalise to something else.")
    remarks = [f"Concentrations are divided by those of {normaliser.description}."]
    if lacking:
        remarks.append(f"That has no measured value of {listing(lacking, 30)}.")
    ratios = replace(ppm, values=ppm.values / normaliser.ppm).take(rows)
    return Patterns(elements, ratios, normaliser, [*remarks, *reader.remarks()])
