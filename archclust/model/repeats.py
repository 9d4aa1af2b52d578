"""Decides which rows are readings of one sample, and what becomes of their groups when they are averaged."""

from dataclasses import dataclass, replace

import numpy as np

from .arrays import Bools, Ints, Texts
from .groups import labels_of, move, unused_name
from .messages import ArchClustError, listing
from .performing import absentees_of, perform
from .project import Absentee, Project
from .steps import AverageRepeats
from .steps.averaging import first_rows_of
from .table import check_reshapeable


@dataclass(frozen=True)
class Crossings:
    """The names of the samples whose readings lie in more than one batch, or more than one group."""

    batches: list[str]
    groups: list[str]


def crossings(project: Project, by: str, across_batches: bool = True) -> Crossings:
    """Find what the user must be asked before rows with the same text in the column `by` are averaged."""
    names = _sample_names(project, by)
    batches = _batches(project)
    in_role = first_rows_of(names, _are_finds(project))
    in_reach = in_role if across_batches else first_rows_of(names, in_role, batches)
    groups = labels_of(project.groups, project.table.keys)
    return Crossings(
        batches=list(dict.fromkeys(names[_in_mixed_sample(in_role, batches)])),
        groups=list(dict.fromkeys(names[_in_mixed_sample(in_reach, groups)])),
    )


def average_repeats(
    project: Project, by: str, across_batches: bool | None = None, across_groups: bool | None = None
) -> Project:
    """Make one row of those with the same text in the column `by`, which becomes its id.

    A find is never averaged with a reference, and standards and blanks keep each reading. Readings in different
    batches or groups are averaged or kept apart as the arguments say, and refused if those do not.
    """
    table = project.table
    check_reshapeable(table)
    crossed = crossings(project, by, across_batches is not False)
    _check_is_decided(across_batches, crossed.batches, "batches")
    _check_is_decided(across_groups, crossed.groups, "groups")

    boundaries: dict[str, Ints | Bools] = {"of references and of finds": _are_finds(project)}
    if not across_batches:
        boundaries["in different batches"] = _batches(project)
    if not across_groups:
        boundaries["in different groups"] = labels_of(project.groups, table.keys)
    names = _sample_names(project, by)
    first_rows = first_rows_of(names)
    kept_apart = []
    for words, classes in boundaries.items():
        if _in_mixed_sample(first_rows, classes).any():
            first_rows = first_rows_of(names, first_rows, classes)
            kept_apart.append(words)
    if np.array_equal(first_rows, np.arange(len(table))):
        but = f", except for readings {' or '.join(kept_apart)}" if kept_apart else ""
        raise ArchClustError(f"No two rows have the same {by}{but}. Choose the column that names the sample.")

    step = AverageRepeats(by, tuple(first_rows.tolist()), unused_name("Readings", table.names), tuple(kept_apart))
    averaged = perform(_with_readings_pooled(project, first_rows), step)
    averaged = _with_groups_of_samples(averaged, project, first_rows)
    return replace(averaged, absentees=(*project.absentees, *_absent_readings(project, first_rows)))


def _sample_names(project: Project, by: str) -> Texts:
    """A row with no name stays alone."""
    return np.where(project.is_sample, project.table.column(by).texts, "")


def _check_is_decided(answer: bool | None, samples: list[str], kind: str) -> None:
    if samples and answer is None:
        raise ArchClustError(
            f"The readings of {listing(samples)} are in different {kind}. Say whether to average them together."
        )


def _are_finds(project: Project) -> Bools:
    finds = project.unknowns.union(*(group.keys for group in project.groups if not group.is_reference))
    return np.isin(project.table.keys, list(finds))


def _batches(project: Project) -> Ints:
    """A reading that was typed in counts with the first batch."""
    return project.batch_of_rows().clip(0)


def _in_mixed_sample(first_rows: Ints, classes: Ints | Bools) -> Bools:
    """The rows of every sample whose readings are not all in one class."""
    return np.isin(first_rows, first_rows[classes != classes[first_rows]])


def _with_readings_pooled(project: Project, first_rows: Ints) -> Project:
    """A sample is unknown, or in a subset, if any of its readings is."""
    keys = project.table.keys

    def with_samples(members: frozenset[int]) -> frozenset[int]:
        return members.union(keys[first_rows[np.isin(keys, list(members))]].tolist())

    analyses = []
    for analysis in project.analyses:
        analyses.append(replace(analysis, subset=with_samples(analysis.subset)) if analysis.subset else analysis)
    return replace(project, analyses=tuple(analyses), unknowns=with_samples(project.unknowns))


def _with_groups_of_samples(averaged: Project, project: Project, first_rows: Ints) -> Project:
    """A sample is in the one group that any of its readings were in, and in none if they were in several."""
    keys = project.table.keys
    labels = labels_of(project.groups, keys)
    claims: dict[int, set[int]] = {}
    for row in np.flatnonzero(_in_mixed_sample(first_rows, labels) & (labels > 0)):
        claims.setdefault(int(keys[first_rows[row]]), set()).add(int(labels[row]))

    groups = move(averaged.groups, claims, None)
    for label, group in enumerate(project.groups, 1):
        samples = [key for key, own in claims.items() if own == {label} and key not in averaged.unknowns]
        groups = move(groups, samples, group.name)
    return replace(averaged, groups=groups)


def _absent_readings(project: Project, first_rows: Ints) -> list[Absentee]:
    """Readings that agreed follow their sample from now on. Those that did not each keep their own standing."""
    keys = project.table.keys
    disagree = _in_mixed_sample(first_rows, labels_of(project.groups, keys))
    absentees = absentees_of(project, keys[disagree])
    for row in np.flatnonzero(~disagree & (first_rows != np.arange(len(keys)))):
        absentees.append(Absentee(int(keys[row]), sample=int(keys[first_rows[row]])))
    return absentees
