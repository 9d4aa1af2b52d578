"""Appending a batch: more objects below the table, prepared as the table has been."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from . import iron
from .derived import recomputed
from .groups import unused_name, with_added_rows
from .kinds import with_kinds_proposed
from .messages import ArchClustError, Note, count
from .pairing import pair_columns
from .performing import perform, prepare_new_rows
from .project import Batch, Project
from .steps import AddTotalIron, AppendBatch
from .table import Column, Role, Table, check_size


def append(
    project: Project, title: str, other: Table, report: Iterable[Note] = (), as_unknowns: bool = False
) -> Project:
    """Add the objects of another table at the end, after taking them through every step so far.

    Columns are paired by chemistry and converted to this table's units. What either table lacks is missing there.
    """
    project = _with_total_iron(project, other)
    table = project.table
    if table.holds_distances or other.holds_distances:
        raise ArchClustError("Objects cannot be added to or from a distance matrix. Open tables of measurements.")
    check_size(len(table) + len(other), len(table.columns))
    keys = project.free_keys(len(other))
    incoming = replace(other, keys=keys)
    for step in project.steps:
        incoming = step.restate(incoming, table)
    paired = pair_columns(table, incoming, title)
    check_size(len(table) + len(other), len(paired.rows.columns) + 1)
    rows = prepare_new_rows(project, paired.rows)
    joined = recomputed(table.followed_by(rows))

    remarks = list(paired.remarks)
    if len(rows) < len(other):
        remarks.append(f"their {count(len(other), 'reading')} were averaged in the same way")
    if any(step.adjusts(rows) for step in project.steps):
        remarks.append("their values were corrected in the same way")
    title = unused_name(title, [batch.title for batch in project.batches])
    notes = [Note(f"{title}: {note.text}", after_import=True) for note in report]
    project = replace(
        project,
        table=joined,
        batches=(*project.batches, Batch(title, other, frozenset(keys.tolist()))),
        steps=(*project.steps, AppendBatch(title, len(rows), as_unknowns, tuple(remarks))),
        import_report=(*project.import_report, *notes),
    )
    project = with_kinds_proposed(_with_batches_shown(project, len(rows)), rows.keys)
    samples = rows.keys[project.quality.are_samples(rows.keys)]
    if as_unknowns:
        return replace(project, unknowns=project.unknowns.union(samples.tolist()))
    return replace(project, groups=with_added_rows(project.groups, project.table, samples))


def _with_total_iron(project: Project, other: Table) -> Project:
    """A table that has only ferric and ferrous iron needs their total, to be compared with one that has only that."""
    columns = project.table.columns
    parts = iron.partial_iron(columns)
    has_only_total = iron.iron_columns(other.columns) and not iron.partial_iron(other.columns)
    if parts and has_only_total and not iron.stated_totals(columns):
        return perform(project, AddTotalIron(tuple(column.name for column in parts)))
    return project


def _with_batches_shown(project: Project, new_rows: int) -> Project:
    """A description says which batch each object came from, so that a difference between batches can be seen."""
    table = project.table
    titles = np.array([*(batch.title for batch in project.batches), ""], object)[project.batch_of_rows()]
    if project.batch_column in table.names and table.column(project.batch_column).role is Role.DESCRIPTION:
        shown = table.column(project.batch_column)
        texts = np.append(shown.texts[:-new_rows], titles[-new_rows:])
        return replace(project, table=table.with_columns([replace(shown, texts=texts)]))
    shown = Column.of_texts(unused_name("Batch", table.names), Role.DESCRIPTION, titles.tolist())
    table = replace(table, columns=(table.columns[0], shown, *table.columns[1:]))
    return replace(project, table=table, batch_column=shown.name)
