"""Does a step to a project, and keeps everything that refers to the table's rows and columns in line with it."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from .arrays import Ints
from .derived import recomputed
from .groups import labels_of, with_added_rows
from .project import Absentee, Pin, Project
from .steps import AnyStep
from .table import Table


def perform(project: Project, step: AnyStep) -> Project:
    """Apply a step to the project's table, and add it to the project's steps."""
    before = project.table
    after = recomputed(step.apply(before))
    new_names = {name: "" for name in before.names if name not in after.names} | step.renames
    for earlier in project.steps:
        earlier.check_later_step(before, after, new_names)
    project = with_names_followed(project, new_names)
    project = without_ticks(project, step.unticks)
    gone = before.keys[~np.isin(before.keys, after.keys)]
    project = replace(project, absentees=(*project.absentees, *absentees_of(project, gone)))
    return replace(with_table(project, after), steps=(*project.steps, step))


def prepare_new_rows(project: Project, rows: Table) -> Table:
    """Take rows that have the table's columns through every step so far, or refuse them."""
    groups = with_added_rows(project.groups, project.table.followed_by(rows), rows.keys)
    for step in project.steps:
        rows = step.apply_to_new_rows(recomputed(rows), groups)
    return rows


def absentees_of(project: Project, keys: Ints) -> list[Absentee]:
    """Note the group, the role and the analyses that each of these objects has now."""
    marks = [None, *(group.mark for group in project.groups)]
    absentees = []
    for key, label in zip(keys.tolist(), labels_of(project.groups, keys).tolist()):
        analyses = tuple(analysis.name for analysis in project.analyses if analysis.subset and key in analysis.subset)
        absentees.append(Absentee(key, group_mark=marks[label], is_unknown=key in project.unknowns, analyses=analyses))
    return absentees


def with_table(project: Project, table: Table) -> Project:
    """Give a project another table, and forget the objects that this no longer has."""
    if table.keys is project.table.keys:
        return replace(project, table=table)
    present = frozenset(table.keys.tolist())
    analyses = []
    for analysis in project.analyses:
        subset = None if analysis.subset is None else analysis.subset & present
        analyses.append(replace(analysis, subset=subset))
    return replace(
        project,
        table=table,
        groups=tuple(replace(group, keys=group.keys & present) for group in project.groups),
        analyses=tuple(analyses),
        unknowns=project.unknowns & present,
        pin=_pin_within(project.pin, present),
    )


def with_names_followed(project: Project, new_names: Mapping[str, str]) -> Project:
    """Follow columns to their new names in every setting and step. An empty new name is that of a deleted column."""
    if not new_names:
        return project

    def followed(name: str) -> str:
        return new_names.get(name, name)

    analyses = []
    for analysis in project.analyses:
        recipe = analysis.recipe
        ticks = tuple((followed(name), tick) for name, tick in recipe.ticks if followed(name))
        weights = tuple((followed(name), weight) for name, weight in recipe.weights if followed(name))
        recipe = replace(recipe, ticks=ticks, weights=weights, divisor=followed(recipe.divisor))
        analyses.append(replace(analysis, recipe=recipe))
    batch_columns = project.quality.batch_columns
    if batch_columns:
        batch_columns = tuple(followed(name) for name in batch_columns if followed(name))
    return replace(
        project.with_quality(sample_column=followed(project.quality.sample_column), batch_columns=batch_columns),
        analyses=tuple(analyses),
        batch_column=followed(project.batch_column),
        groups=tuple(replace(group, column=followed(group.column)) for group in project.groups),
        steps=tuple(step.follow_names(new_names) for step in project.steps),
        view=project.view.renamed(new_names),
    )


def without_ticks(project: Project, names: tuple[str, ...]) -> Project:
    """Let the table's own choice decide again whether these variables are used, in every analysis."""
    if not names:
        return project
    analyses = []
    for analysis in project.analyses:
        ticks = tuple((name, tick) for name, tick in analysis.recipe.ticks if name not in names)
        analyses.append(replace(analysis, recipe=replace(analysis.recipe, ticks=ticks)))
    return replace(project, analyses=tuple(analyses))


def _pin_within(pin: Pin | None, present: frozenset[int]) -> Pin | None:
    """A pinned clustering of variables has negative keys, and stays as it is."""
    if pin is None:
        return None
    labels = {key: label for key, label in zip(pin.keys, pin.labels) if key < 0 or key in present}
    if not labels:
        return None
    return replace(pin, keys=tuple(labels), labels=tuple(labels.values()))
