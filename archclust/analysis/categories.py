"""The ways to class what was clustered: by cluster, by group, by a column, or by a pinned result."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from ..engine.labels import UNGROUPED
from ..model.arrays import Bools, Ints
from ..model.groups import UNASSIGNED, labels_of
from ..model.project import Project
from ..model.table import Column, Role, places_of
from ..model.view import CLUSTERS, COLUMN, GROUPS, ClassLook
from .results import Results
from .view_settings import ListSetting, Offer

PINNED = "pinned"
NO_GROUP = "No group"  # what an object in no cluster is called
MOST_CLASSES_COMPARED_UNASKED = 30


@dataclass(frozen=True, eq=False)
class Categories:
    """A class for each of some objects."""

    source: str
    title: str
    labels: Ints  # from 1, and 0 for an object with no class
    names: tuple[str, ...]  # of the labels from 1
    name_of_none: str = "(none)"
    chosen_looks: Mapping[str, ClassLook] = field(default_factory=dict)  # by name

    def present(self, among: Bools | None = None) -> list[int]:
        """List the labels in use, in the order of every legend and table: as the user placed them, then the rest."""
        used = labels_in_use(self.labels if among is None else self.labels[among])
        places = {name: look.place for name, look in self.chosen_looks.items() if look.place is not None}
        if not places:
            return used
        return sorted(used, key=lambda label: places.get(self.name(label), math.inf))

    def name(self, label: int) -> str:
        return self.names[label - 1] if label else self.name_of_none

    def chosen_look(self, label: int) -> ClassLook:
        """Give what the user chose for a class, which may be nothing."""
        name = self.name(label)
        return self.chosen_looks.get(name) or ClassLook(self.source, name)

    def full_name(self, label: int) -> str:
        """Name a class so that it is understood without the title: "Cluster 2" for "2"."""
        return cluster_name(label) if self.source == CLUSTERS else self.name(label)


def cluster_name(label: int) -> str:
    return NO_GROUP if label == UNGROUPED else f"Cluster {label}"


def labels_in_use(labels: Ints) -> list[int]:
    """List the labels that occur, rising, but with 0 last."""
    used = np.flatnonzero(np.bincount(labels)).tolist()
    return sorted(used, key=lambda label: label == UNGROUPED)


def categories(results: Results, source: str, keys: Ints | None = None) -> Categories | None:
    """Class the objects with the given keys, or those that were clustered. None if the project has no such source."""
    project = results.project
    if keys is None:
        keys = results.keys
    if source == CLUSTERS:
        return clusters_of(results, keys)
    looks = project.view.looks_of(source)
    if source == PINNED and project.pin:
        labels = _look_up(keys, np.array(project.pin.keys), np.array(project.pin.labels))
        return Categories(source, project.pin.title, labels, _numbers_to(max(project.pin.labels)))
    if not results.of_objects:
        return None
    if source == GROUPS and project.groups:
        names = tuple(group.name for group in project.groups)
        return Categories(source, "Group", labels_of(project.groups, keys), names, UNASSIGNED, looks)
    for column in project.table.having(Role.DESCRIPTION):
        if source == COLUMN + column.name:
            return _by_column(column, project.is_sample, project.table.rows_of(keys), looks)
    return None


def clusters_of(results: Results, keys: Ints | None = None) -> Categories:
    """Class the objects with the given keys, or those that were clustered, by their clusters."""
    labels = results.labels if keys is None else _look_up(keys, results.keys, results.labels)
    looks = results.project.view.looks_of(CLUSTERS)
    return Categories(CLUSTERS, "Cluster", labels, _numbers_to(results.k), NO_GROUP, looks)


def _by_column(column: Column, is_sample: Bools, rows: Ints, looks: Mapping[str, ClassLook]) -> Categories:
    # Numbered over all the table's samples, so that a category keeps its colour in every subset.
    names = tuple(text for text in dict.fromkeys(column.texts[is_sample]) if text)
    label_of = {name: label for label, name in enumerate(names, 1)}
    labels = np.array([label_of.get(text, 0) for text in column.texts[rows]], np.int64)
    return Categories(COLUMN + column.name, column.name, labels, names, chosen_looks=looks)


def _numbers_to(last: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, last + 1))


def _look_up(keys: Ints, known_keys: Ints, known_labels: Ints) -> Ints:
    if keys is known_keys:
        return known_labels
    places = places_of(keys, known_keys)
    return np.where(places >= 0, known_labels[places], 0)


def known_classes(results: Results, other_than: Collection[str] = ()) -> Categories | None:
    """Give the classes to compare the clusters with: the chosen ones, or else the first source that has a handful."""
    chosen = categories(results, KNOWN_CLASSES.value(results.project))
    if chosen and chosen.source not in other_than:
        return chosen
    most = min(MOST_CLASSES_COMPARED_UNASKED, len(results.keys) / 2)
    passed_over = {*other_than, COLUMN + results.project.quality.sample_column}
    for source in known_sources(results):
        classes = None if source in passed_over else categories(results, source)
        if classes and classes.labels.any() and 2 <= len(classes.names) <= most:
            return classes
    return None


def source_titles(results: Results) -> dict[str, str]:
    """List the clusters, the groups and the descriptions, as far as there are any, with the title of each source."""
    project = results.project
    titles = {CLUSTERS: "Clusters"}
    if results.of_objects:
        if project.groups:
            titles[GROUPS] = "Groups"
        for column in project.table.having(Role.DESCRIPTION):
            titles[COLUMN + column.name] = column.name
    return titles


def known_sources(results: Results) -> dict[str, str]:
    """List what the clusters can be compared with, with the title of each source."""
    titles = source_titles(results)
    del titles[CLUSTERS]
    if pin := results.project.pin:
        return {PINNED: f"Pinned: {pin.title}", **titles}
    return titles


class KnownClassesSetting(ListSetting):
    def offer(self, project: Project, results: Results | None) -> Offer:
        titles = known_sources(results) if results else {}
        classes = known_classes(results) if results else None
        if classes:
            return Offer(titles, classes.source)
        return Offer({"": "nothing", **titles}, "")


KNOWN_CLASSES = KnownClassesSetting(key="known.source", title="Compare with", letters=18)
