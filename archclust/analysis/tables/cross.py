"""One way to class the objects against another: the clusters against what is known, or the groups against the sites."""

from dataclasses import dataclass, replace

import numpy as np

from ...engine.agreement import adjusted_rand
from ...model.arrays import Ints
from ...model.project import Project
from ...model.view import CLUSTERS, COLUMN, GROUPS
from ..categories import (
    KNOWN_CLASSES,
    PINNED,
    Categories,
    categories,
    clusters_of,
    known_classes,
    known_sources,
    source_titles,
)
from ..results import Results
from ..summaries import MOST_SUMMARISED, plural_title, tabulated_keys
from ..view_settings import ListSetting, Offer
from .shape import Field, ResultTable, TableDefinition

TOTAL = "Total"


def agreement_with(labels: Ints, classes: Categories) -> float:
    """Give the adjusted Rand index of a partition and the classes, over the objects that have a class."""
    classed = classes.labels > 0
    if classed.sum() < 2:
        return np.nan
    return adjusted_rand(labels[classed], classes.labels[classed])


def _source_across(results: Results) -> str:
    """The window's: what the user chose, or else the groups if they are in colour and can be set against a column."""
    project = results.project
    chosen = ACROSS.value(project)
    if chosen in source_titles(results):
        return chosen
    if project.view.colour_by != GROUPS or not project.groups or not results.of_objects:
        return CLUSTERS
    if KNOWN_CLASSES.value(project) in (PINNED, *_same_as(project, GROUPS)):
        return CLUSTERS
    return GROUPS if known_classes(results, _same_as(project, GROUPS)) else CLUSTERS


def _same_as(project: Project, source: str) -> list[str]:
    """The source, and any that only repeats it: the groups and the column that they were made from."""
    twins = [GROUPS, *(COLUMN + group.column for group in project.groups if group.column)]
    return twins if source in twins else [source]


def _classes_down(results: Results, across: str) -> Categories | None:
    chosen = categories(results, KNOWN_CLASSES.value(results.project))
    if chosen and chosen.source != across:
        return chosen
    return known_classes(results, _same_as(results.project, across))


class AcrossSetting(ListSetting):
    def offer(self, project: Project, results: Results | None) -> Offer:
        if results is None:
            return Offer({CLUSTERS: "Clusters"}, CLUSTERS)
        return Offer(source_titles(results), _source_across(results))


class DownSetting(ListSetting):
    def offer(self, project: Project, results: Results | None) -> Offer:
        if results is None:
            return Offer({"": "nothing"}, "")
        across = _source_across(results)
        titles = {source: title for source, title in known_sources(results).items() if source != across}
        classes = _classes_down(results, across)
        if classes:
            return Offer(titles, classes.source)
        return Offer({"": "nothing", **titles}, "")


ACROSS = AcrossSetting(key="cross.across", title="Columns", letters=14)
DOWN = DownSetting(key=KNOWN_CLASSES.key, title="Rows", letters=18)


@dataclass(frozen=True, eq=False)
class CrossCount:
    """The objects, classed in two ways, with the labels of the table's rows and columns."""

    keys: Ints
    down: Categories
    across: Categories
    row_labels: list[int]
    column_labels: list[int]

    def fields(self, with_totals: bool) -> list[Field]:
        """Make the table's columns, if wanted with a last row of totals."""
        names = [self.down.name(label) for label in self.row_labels]
        if with_totals:
            names.append(TOTAL)
        fields = [Field(self.down.title, names)]
        for label in self.column_labels:
            counts = self._counts(self.down.labels[self.across.labels == label], with_totals)
            cells = np.where(counts > 0, counts, np.nan)
            is_shaded = (counts > 0) & (np.arange(len(counts)) < len(self.row_labels))
            fields.append(Field(self.across.full_name(label), cells, decimals=0, tone="flag", toned_by=is_shaded))
        fields.append(Field(TOTAL, self._counts(self.down.labels, with_totals), decimals=0))
        return fields

    def _counts(self, down_labels: Ints, with_total: bool) -> Ints:
        counts = np.bincount(down_labels, minlength=len(self.down.names) + 1)[self.row_labels]
        return np.append(counts, len(down_labels)) if with_total else counts

    def pick(self, row: int, column: int) -> Ints:
        """Give the keys of the objects behind a cell. The first column is that of the rows' names."""
        members = np.ones(len(self.keys), bool)
        if row < len(self.row_labels):
            members &= self.down.labels == self.row_labels[row]
        if 1 <= column <= len(self.column_labels):
            members &= self.across.labels == self.column_labels[column - 1]
        return self.keys[members]


def _cross(results: Results, source_across: str, chosen_down: Categories | None) -> ResultTable | None:
    if not chosen_down:
        return None
    keys = tabulated_keys(results, source_across, chosen_down.source)
    down = categories(results, chosen_down.source, keys)
    if not down or not down.labels.any():
        return None
    across = categories(results, source_across, keys) or clusters_of(results, keys)
    columns = across.present()
    count = CrossCount(keys, down, across, down.present(), columns[:MOST_SUMMARISED])

    if across.source == CLUSTERS:
        title = f"By {down.title}"
        ari = agreement_with(across.labels, down)
        note = f"ARI with {down.title}: {ari:z.2f} (1 is the same partition, 0 is chance)."
    else:
        title = f"{across.title} by {down.title}"
        note = f"The number of objects in each of the {plural_title(across)}."
    if len(columns) > MOST_SUMMARISED:
        note += f" Only the first {MOST_SUMMARISED} have a column, but the totals count all."
    table = ResultTable(title, count.fields(with_totals=False), note, pick=count.pick)
    return replace(table, for_print=replace(table, fields=count.fields(with_totals=True)))


def _chosen_cross(results: Results) -> ResultTable | None:
    """Of the clusters, unless the user chose other columns."""
    across = ACROSS.value(results.project)
    if across not in source_titles(results):
        across = CLUSTERS
    return _cross(results, across, _classes_down(results, across))


def _group_cross(results: Results) -> ResultTable | None:
    """Of the groups, unless that is already the chosen table."""
    project = results.project
    if ACROSS.value(project) == GROUPS or GROUPS not in source_titles(results):
        return None
    return _cross(results, GROUPS, known_classes(results, other_than=[PINNED, *_same_as(project, GROUPS)]))


def _cross_in_window(results: Results) -> ResultTable | None:
    across = _source_across(results)
    table = _cross(results, across, _classes_down(results, across))
    return table.for_print if table else None


CROSS_TABLE = TableDefinition(_chosen_cross, settings=(ACROSS, DOWN))
GROUP_CROSS_TABLE = TableDefinition(_group_cross, settings=(ACROSS, DOWN))
CROSS_WITH_TOTALS_TABLE = TableDefinition(
    _cross_in_window,
    settings=(ACROSS, DOWN),
    if_empty="There is nothing to compare with. Choose a column above, or pin a result and then change the recipe.",
)
