"""Pure edits of what a project analyses: each takes a project and gives a new one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from . import groups
from .messages import ArchClustError
from .project import Absentee, Analysis, Project
from .table import Column, Role, Table
from .view import CLUSTERS, GROUPS


def tick_variables(project: Project, names: Iterable[str], used: bool) -> Project:
    ticks = dict(project.recipe.ticks) | dict.fromkeys(names, used)
    return project.with_recipe(ticks=tuple(ticks.items()))


def use_only(project: Project, names: Iterable[str]) -> Project:
    """Tick the named variables, and no others."""
    wanted = {_measurement_named(project.table, name).name for name in names}
    measurements = project.table.having(Role.MEASUREMENT)
    return project.with_recipe(ticks=tuple((column.name, column.name in wanted) for column in measurements))


def _measurement_named(table: Table, name: str) -> Column:
    """A variable may be named by its name or by its header, and in any case if that is unambiguous."""
    alike = []
    for column in table.having(Role.MEASUREMENT):
        if name.casefold() in (column.name.casefold(), column.header.casefold()):
            alike.append(column)
    if len(alike) == 1:
        return alike[0]
    column = table.column(name)
    if column.role is not Role.MEASUREMENT:
        raise ArchClustError(f"“{name}” was not read as a measurement. Change its role in the Data tab.")
    return column


def tick_objects(project: Project, keys: Iterable[int], included: bool) -> Project:
    table = project.table
    ticks = np.where(np.isin(table.keys, list(keys)), included, table.included)
    return replace(project, table=replace(table, included=ticks))


def set_groups(project: Project, changed: groups.Groups, how: str = "", afresh: bool = False) -> Project:
    """Replace the groups, and note `how` they came about. With `afresh`, they owe nothing to the earlier ones.

    An unknown that is put into a group is unknown no longer. The first groups become what the views show.
    """
    grouping: tuple[str, ...] = ()
    surviving: set[int] = set()
    if project.groups and not afresh:
        grouping = project.grouping
        surviving = {group.mark for group in changed}
    if how and how not in grouping:
        grouping = (*grouping, how)
    if changed and not project.groups:
        project = project.with_view(colour_by=GROUPS)
    elif project.groups and not changed:
        project = project.with_view(colour_by=CLUSTERS)
    grouped = frozenset().union(*(group.keys for group in changed))
    absentees = tuple(_in_surviving_group(absentee, surviving) for absentee in project.absentees)
    return replace(project, groups=changed, grouping=grouping, unknowns=project.unknowns - grouped, absentees=absentees)


def _in_surviving_group(absentee: Absentee, marks: set[int]) -> Absentee:
    """The mark of a group that is gone may be given to another, which a deleted object must not return to."""
    if absentee.group_mark is None or absentee.group_mark in marks:
        return absentee
    return replace(absentee, group_mark=None)


def mark_unknown(project: Project, keys: Iterable[int], unknown: bool) -> Project:
    marked = frozenset(keys)
    if not unknown:
        return replace(project, unknowns=project.unknowns - marked)
    return replace(project, unknowns=project.unknowns | marked, groups=groups.move(project.groups, marked, None))


def add_analysis(project: Project, name: str, subset: frozenset[int] | None) -> Project:
    """Add an analysis with the present recipe, and turn to it. Other objects start again from the suggested K."""
    recipe = project.recipe
    if subset != project.analysis.subset:
        recipe = recipe.for_other_objects()
    added = Analysis(_free_analysis_name(project.analyses, name), recipe, subset)
    project = replace(project, analyses=(*project.analyses, added), current=len(project.analyses))
    return project.with_view(colour_by=CLUSTERS)


def turn_to_analysis(project: Project, name: str) -> Project:
    names = [analysis.name for analysis in project.analyses]
    if name not in names:
        return project
    return replace(project, current=names.index(name))


def rename_analysis(project: Project, name: str) -> Project:
    others = tuple(analysis for analysis in project.analyses if analysis is not project.analysis)
    old = project.analysis.name
    new = _free_analysis_name(others, name)
    absentees = []
    for absentee in project.absentees:
        analyses = tuple(new if each == old else each for each in absentee.analyses)
        absentees.append(replace(absentee, analyses=analyses))
    return replace(project.with_analysis(name=new), absentees=tuple(absentees))


def remove_analysis(project: Project) -> Project:
    """Remove the present analysis, unless it is the only one."""
    kept = project.analyses[: project.current] + project.analyses[project.current + 1 :]
    if not kept:
        return project
    return replace(project, analyses=kept, current=0)


def _free_analysis_name(others: tuple[Analysis, ...], name: str) -> str:
    return groups.unused_name(name.strip() or "Analysis", (analysis.name for analysis in others))
