"""The ways to class what was clustered: by cluster, by group, by a column, or by a pinned result."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Ints, Texts
from ..model.groups import labels_of
from ..model.table import Role, places_of
from ..model.view import CLUSTERS, COLUMN, GROUPS
from .results import Results

PINNED = "pinned"


@dataclass(frozen=True, eq=False)
class Categories:
    source: str
    title: str
    labels: Ints  # from 1, and 0 for none
    names: tuple[str, ...]


def categories(results: Results, source: str, keys: Ints | None = None) -> Categories | None:
    """For the given objects, or those clustered. None if the project has no such source."""
    project, keys = results.project, results.keys if keys is None else keys
    if source == CLUSTERS:
        names = tuple(str(number) for number in range(1, results.k + 1))
        return Categories(source, "Cluster", _looked_up(keys, results.keys, results.labels), names)
    if source == PINNED and project.pin:
        labels = _looked_up(keys, np.array(project.pin.keys), np.array(project.pin.labels))
        names = tuple(str(number) for number in range(1, max(project.pin.labels) + 1))
        return Categories(source, project.pin.title, labels, names)
    if not results.of_objects:
        return None
    if source == GROUPS and project.groups:
        return Categories(source, "Group", labels_of(project.groups, keys), tuple(g.name for g in project.groups))
    name = source.removeprefix(COLUMN)
    if not source.startswith(COLUMN) or name not in [column.name for column in project.table.having(Role.DESCRIPTION)]:
        return None
    # Numbered over the whole table, so that a category keeps its colour in every subset.
    texts = project.table.column(name).texts
    numbers = {text: number for number, text in enumerate(filter(None, dict.fromkeys(texts)), 1)}
    labels = np.array([numbers.get(text, 0) for text in texts[project.table.rows_of(keys)]], np.int64)
    return Categories(source, name, labels, tuple(numbers))


def known_sources(results: Results) -> dict[str, str]:
    """What the clusters can be compared with, and the title of each."""
    project, sources = results.project, {}
    if project.pin:
        sources[PINNED] = f"Pinned: {project.pin.title}"
    if results.of_objects:
        sources |= {GROUPS: "Groups"} if project.groups else {}
        sources |= {COLUMN + column.name: column.name for column in project.table.having(Role.DESCRIPTION)}
    return sources


def known(results: Results) -> Categories | None:
    """The chosen classes to compare with, or else the first that has a handful of them."""
    if chosen := categories(results, results.project.view.known_column):
        return chosen
    offered = (categories(results, source) for source in known_sources(results))
    return next((c for c in offered if c and c.labels.any() and 2 <= len(c.names) <= min(30, len(c.labels) / 2)), None)


def object_labels(results: Results) -> Texts:
    table, name = results.project.table, results.project.view.label_column
    if not results.of_objects or name not in table.names:
        return results.names
    column = table.column(name)
    rows = results.pipeline.scope.rows
    return np.array([column.text(row) for row in rows], object) if column.role.is_numeric else column.texts[rows]


def _looked_up(keys: Ints, known_keys: Ints, labels: Ints) -> Ints:
    if keys is known_keys:
        return labels
    places = places_of(keys, known_keys)
    return np.where(places >= 0, labels[places], 0)
