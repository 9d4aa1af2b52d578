"""Reference groups from a column, or from another project that serves as a library."""

from dataclasses import replace

import numpy as np

from . import edits, groups
from .calibrating import append_references
from .combining import append
from .messages import ArchClustError, listing
from .project import Project
from .sourcing import Library
from .steps.calibration import Calibrate, calibration_in
from .table import Role

FEWEST_IN_A_SOURCE = 2


def grouped_by(project: Project, name: str) -> Project:
    """Make the groups from a column. Objects whose entry is blank, or says that it is unknown, become the finds."""
    table = project.table
    column = table.column(name)
    texts = np.array([column.text(row) for row in range(len(table))], object)
    is_find = np.array([groups.says_unknown(text) for text in texts]) | np.isin(table.keys, list(project.unknowns))
    is_find &= project.is_sample
    is_member = project.is_sample & ~is_find
    made = groups.from_texts(texts[is_member], table.keys[is_member], name)
    if not made:
        raise ArchClustError(f"No entry of “{name}” names a group. Choose the column that holds the sources.")
    groups.check_number(made)
    project = replace(project, unknowns=frozenset(table.keys[is_find].tolist()))
    project = edits.set_groups(project, made, "The groups were defined beforehand.", afresh=True)
    if column.role is Role.MEASUREMENT:
        return edits.tick_variables(project, [name], False)
    return project


def as_one_source(project: Project) -> Project:
    """Make one group, named after the project, of all its samples that are not finds."""
    keys = frozenset(project.table.keys[project.is_sample].tolist()) - project.unknowns
    made = (groups.Group(project.title, keys, 0),)
    return edits.set_groups(project, made, "The references were taken as one group.", afresh=True)


def source_columns(project: Project) -> list[str]:
    """List the descriptions that could hold the sources, those first that best account for the chemistry."""
    names = [column.name for column in project.table.having(Role.DESCRIPTION)]
    return sorted(names, key=lambda name: -_merit(project, name))


def _merit(project: Project, name: str) -> float:
    """The mean gain in BIC, for each object, when each of the column's groups has its own mean logarithm."""
    table = project.table
    made = groups.from_texts(table.column(name).texts, table.keys)
    if not 1 < len(made) <= groups.MOST_GROUPS:
        return -np.inf
    labels = groups.labels_of(made, table.keys)
    gains = []
    for column in project.recipe.variables(table):
        usable = (labels > 0) & (column.measured_values > 0)
        logs = np.log(column.values[usable])
        own = np.unique(labels[usable], return_inverse=True)[1]
        sizes = np.bincount(own)
        if len(logs) >= FEWEST_IN_A_SOURCE * max(len(sizes), 1) and np.ptp(logs) > 0:
            within = np.sum((logs - (np.bincount(own, logs) / sizes)[own]) ** 2)
            fit = np.log(len(logs) * logs.var() / max(within, 1e-12))
            gains.append(fit - (len(sizes) - 1) * np.log(len(logs)) / len(logs))
    return float(np.mean(gains)) if gains else -np.inf


def add_library(project: Project, library: Project) -> Project:
    """Copy in the library's reference groups. The project's objects that are in no group become the finds."""
    sources = tuple(group for group in library.groups if group.is_reference and group.keys)
    if not sources:
        raise ArchClustError(f"“{library.title}” has no reference groups. Name the column that holds its sources.")
    corrections = [step for step in library.steps if step.adjusts(library.table)]
    if calibration_in(project.steps):  # the finds have their own instrument's calibration, and need no other
        corrections = [step for step in corrections if not isinstance(step, Calibrate)]
    if corrections:
        return _finds_added_to(library, project)
    rows = np.flatnonzero((groups.labels_of(sources, library.table.keys) > 0) & library.ticked_samples)
    copied = library.table.take(rows)
    new_key = dict(zip(copied.keys.tolist(), project.free_keys(len(copied)).tolist()))
    joined = append_references(project, library.title, copied, library.import_report)
    added = frozenset(joined.table.keys[len(project.table) :].tolist())

    made = project.groups
    for group in sources:
        keys = added.intersection(new_key[key] for key in group.keys if key in new_key)
        if keys:
            made = groups.add(made, replace(group, keys=keys, column=""))
    groups.check_number(made)
    ungrouped = project.table.keys[project.is_sample & (groups.labels_of(project.groups, project.table.keys) == 0)]
    joined = replace(
        joined,
        groups=project.groups,
        quality=project.quality,  # the library has settled that its references are samples
        unknowns=project.unknowns.union(ungrouped.tolist()),
        libraries=(*project.libraries, Library(library.title, _credit(library), added)),
    )
    ticked = {column.name for column in library.recipe.variables(library.table)}
    unticked = [
        c.name for c in copied.having(Role.MEASUREMENT) if c.name not in ticked and c.name in joined.table.names
    ]
    return edits.set_groups(edits.tick_variables(joined, unticked, False), made)


def _credit(library: Project) -> str:
    """References that the library had itself copied from another keep that one's credit."""
    references = frozenset().union(*(group.keys for group in library.groups if group.is_reference))
    credits = [copied.credit for copied in library.libraries if copied.keys & references]
    if references.difference(*(copied.keys for copied in library.libraries)):
        credits.insert(0, library.credit)
    return " ".join(dict.fromkeys(credit for credit in credits if credit))


def _finds_added_to(library: Project, project: Project) -> Project:
    """The library's values were corrected, so the finds must go through its steps to be comparable."""
    if project.steps or project.groups:
        raise ArchClustError(
            f"The values of “{library.title}” were corrected ({listing(library.history, 3)}), and this project's must "
            "be corrected alike. Use the library on the finds as they were imported, before any edit or group."
        )
    joined = append(library, project.title, project.table, project.import_report, as_unknowns=True)
    own_finds = library.table.keys[np.isin(library.table.keys, list(library.unknowns))]
    copied = Library(library.title, _credit(library), frozenset(library.table.keys.tolist()))
    joined = replace(joined, title=project.title, credit=project.credit, decisions=(), libraries=(copied,))
    return edits.tick_objects(joined, own_finds.tolist(), False)
