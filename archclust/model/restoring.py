"""Going back to the table as it was imported."""

from dataclasses import replace

from .messages import ArchClustError
from .performing import absentees_of, with_names_followed, with_table, without_ticks
from .project import Absentee, Project
from .steps import NameSamples


def restore_imported(project: Project) -> Project:
    """Take back every step. The objects and columns that return have their groups, roles and settings again."""
    if not project.batches:
        raise ArchClustError("This project holds no copy of the table as it was imported. Open the lab's file again.")
    imported = project.batches[0].table
    for step in project.steps:
        project = without_ticks(project, step.unticks)
    project = with_names_followed(project, _imported_names(project))
    project = _with_absentees_back(project)
    controls = tuple(control for control in project.quality.controls if control.key in project.batches[0].keys)
    project = project.with_quality(controls=controls)
    if any(isinstance(step, NameSamples) for step in project.steps):
        project = project.with_quality(pairing_is_reviewed=False)
    return replace(
        with_table(project, imported),
        batches=project.batches[:1],
        batch_column="",
        steps=(),
        absentees=(),
        import_report=tuple(note for note in project.import_report if not note.after_import),
    )


def _imported_names(project: Project) -> dict[str, str]:
    """For each column, the name that it was imported under, or '' if it was made later."""
    names = {name: name for name in project.table.names}
    for step in reversed(project.steps):
        earlier = {new: old for old, new in step.renames.items()}
        names = {present: earlier.get(name, name) for present, name in names.items()}
    if not project.batches:
        raise ArchClustError("This project holds no copy of the table as it was imported. Open the lab's file again.")
    imported = project.batches[0].table.names
    return {present: name if name in imported else "" for present, name in names.items()}


def _with_absentees_back(project: Project) -> Project:
    standings = {standing.key: standing for standing in absentees_of(project, project.table.keys)}
    for absentee in reversed(project.absentees):
        if absentee.sample is None:
            standings[absentee.key] = absentee
        else:
            standings[absentee.key] = standings.get(absentee.sample, Absentee(absentee.key))

    members: dict[int | None, set[int]] = {}
    for key, standing in standings.items():
        members.setdefault(standing.group_mark, set()).add(key)
    analyses = []
    for analysis in project.analyses:
        subset = frozenset(key for key, standing in standings.items() if analysis.name in standing.analyses)
        analyses.append(analysis if analysis.subset is None else replace(analysis, subset=subset))
    return replace(
        project,
        groups=tuple(replace(group, keys=frozenset(members.get(group.mark, ()))) for group in project.groups),
        unknowns=frozenset(key for key, standing in standings.items() if standing.is_unknown),
        analyses=tuple(analyses),
    )
