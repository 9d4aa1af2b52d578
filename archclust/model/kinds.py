"""Edits of which rows are samples, standards and blanks."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from .arrays import Ints
from .kind_proposals import propose_kinds
from .messages import ArchClustError, Note, listing
from .project import Project
from .quality import Control, Kind
from .reference_names import material_named


def with_kinds_proposed(project: Project, keys: Ints) -> Project:
    """Propose the kinds of these new rows. They are judged among the whole table's names."""
    new = set(keys.tolist())
    proposal = propose_kinds(project.table)
    known = {control.material: control.kind for control in project.quality.controls}
    controls = {control.key: control for control in proposal.controls if control.key in new}
    if known:  # the lab's own standard, which the user has marked in earlier rows
        for key, name in zip(keys.tolist(), project.table.ids[project.table.rows_of(keys)]):
            material = material_named(name)
            if material in known and not material.isdecimal():
                controls.setdefault(key, Control(key, known[material], material))
    project = _with_doubts_noted(project, [key for key in proposal.doubtful if key in new and key not in controls])
    if not controls:
        return project
    proposed = [replace(control, is_proposed=True) for control in controls.values()]
    return project.with_quality(controls=(*project.quality.controls, *proposed))


def _with_doubts_noted(project: Project, keys: list[int]) -> Project:
    if not keys:
        return project
    names = list(dict.fromkeys(project.table.ids[np.isin(project.table.keys, keys)]))
    text = (
        f"Read as samples, though named like standards or blanks: {listing(names, 8)}. "
        "The Quality page under Data changes that."
    )
    note = Note(text, tuple(keys), after_import=bool(project.steps))
    return replace(project, import_report=(*project.import_report, note))


def set_kind(project: Project, keys: Iterable[int], kind: Kind, material: str = "") -> Project:
    """Make rows samples, standards or blanks. With no `material`, each keeps its own, or is named after its id."""
    table = project.table
    if table.holds_distances:
        raise ArchClustError("A distance matrix has no standards or blanks. To leave an object out, untick it.")
    controls = {control.key: control for control in project.quality.controls}
    for row in np.flatnonzero(np.isin(table.keys, list(keys))):
        key = int(table.keys[row])
        earlier = controls.pop(key, None)
        if kind is not Kind.SAMPLE:
            own_name = earlier.material if earlier else material_named(table.ids[row])
            controls[key] = Control(key, kind, material.strip() or own_name)
    return project.with_quality(controls=tuple(controls[key] for key in sorted(controls)))


def set_kind_by_name(project: Project, names: Iterable[str], kind: Kind) -> Project:
    """Set the kind of the rows that have one of the names, as their id or as the material that they are readings of."""
    table = project.table
    materials = np.array([material_named(name) for name in table.ids], object)
    for name in names:
        keys = table.keys[(table.ids == name) | (materials == name)].tolist()
        keys += [control.key for control in project.quality.controls if control.material == name]
        if not keys:
            raise ArchClustError(f"No row is called “{name}”. Give its id as the table has it.")
        project = set_kind(project, keys, kind)
    return project


def all_samples(project: Project) -> Project:
    """Take every row as a sample."""
    return project.with_quality(controls=())


def keep_kinds(project: Project) -> Project:
    """Accept the kinds as they were proposed."""
    return project.with_quality(controls=tuple(replace(each, is_proposed=False) for each in project.quality.controls))


def reject_proposal(project: Project) -> Project:
    """Take the rows that were proposed as standards and blanks as samples after all."""
    return project.with_quality(controls=tuple(each for each in project.quality.controls if not each.is_proposed))


def proposed_keys(project: Project) -> list[int]:
    """List the table's rows whose proposed kind the user has yet to answer."""
    keys = np.array([control.key for control in project.quality.controls if control.is_proposed], np.int64)
    return keys[np.isin(keys, project.table.keys)].tolist()
