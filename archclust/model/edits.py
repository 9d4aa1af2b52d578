"""Pure edits of what a project analyses: each takes a project and gives a new one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from . import groups
from .messages import ArchClustError
from .project import Analysis, Project
from .table import Role
from .view import CLUSTERS, GROUPS

FROM_COLUMN = "Groups were those of the column “{}”."


def tick_variables(project: Project, names: Iterable[str], used: bool) -> Project:
    ticks = dict(project.recipe.ticks) | dict.fromkeys(names, used)
    return project.with_recipe(ticks=tuple(ticks.items()))


def use_only(project: Project, names: Iterable[str]) -> Project:
    """A variable may be named by its name or by its header, and in any case if that is unambiguous."""
    measurements, wanted = project.table.having(Role.MEASUREMENT), []
    for name in names:
        alike = [c.name for c in measurements if name.casefold() in (c.name.casefold(), c.header.casefold())]
        column = project.table.column(alike[0] if len(alike) == 1 else name)
        if column.role is not Role.MEASUREMENT:
            raise ArchClustError(f"“{name}” was not read as a measurement. Change its role in the Data tab.")
        wanted.append(column.name)
    return project.with_recipe(ticks=tuple((column.name, column.name in wanted) for column in measurements))


def tick_objects(project: Project, keys: Iterable[int], included: bool) -> Project:
    table = project.table
    ticks = np.where(np.isin(table.keys, list(keys)), included, table.included)
    return replace(project, table=replace(table, included=ticks))


def set_groups(project: Project, changed: groups.Groups, how: str = "", afresh: bool = False) -> Project:
    """An unknown that is put into a group is unknown no longer. The first groups become what the views show."""
    earlier = () if afresh or not project.groups else project.grouping
    project = replace(project, grouping=tuple(filter(None, dict.fromkeys([*earlier, how]))))
    grouped = frozenset().union(*(group.keys for group in changed))
    if bool(changed) != bool(project.groups):
        project = project.with_view(colour_by=GROUPS if changed else CLUSTERS)
    return replace(project, groups=changed, unknowns=project.unknowns - grouped)


def mark_unknown(project: Project, keys: Iterable[int], unknown: bool) -> Project:
    marked = frozenset(keys)
    if not unknown:
        return replace(project, unknowns=project.unknowns - marked)
    return replace(project, unknowns=project.unknowns | marked, groups=groups.move(project.groups, marked, None))


def add_analysis(project: Project, name: str, subset: frozenset[int] | None) -> Project:
    """With the present recipe. Other objects start again from the suggested K."""
    recipe = project.recipe
    if subset != project.analysis.subset:
        recipe = replace(recipe, k=None, seeds=(), start="random" if recipe.start == "seeds" else recipe.start)
    added = Analysis(_free_analysis_name(project.analyses, name), recipe, subset)
    project = replace(project, analyses=(*project.analyses, added), current=len(project.analyses))
    return project.with_view(colour_by=CLUSTERS)


def turn_to_analysis(project: Project, name: str) -> Project:
    places = (place for place, analysis in enumerate(project.analyses) if analysis.name == name)
    return replace(project, current=next(places, project.current))


def rename_analysis(project: Project, name: str) -> Project:
    others = tuple(analysis for analysis in project.analyses if analysis is not project.analysis)
    return project.with_analysis(name=_free_analysis_name(others, name))


def remove_analysis(project: Project) -> Project:
    kept = project.analyses[: project.current] + project.analyses[project.current + 1 :]
    return replace(project, analyses=kept, current=0) if kept else project


def _free_analysis_name(others: tuple[Analysis, ...], name: str) -> str:
    return groups.unused_name(name.strip() or "Analysis", (analysis.name for analysis in others))
