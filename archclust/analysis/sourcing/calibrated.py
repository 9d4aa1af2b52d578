"""The default test, from a project to an assessment."""

from dataclasses import replace

import numpy as np

from ...engine.parallel import ONE_BLAS_THREAD
from ...engine.progress import ProgressMonitor
from ...engine.source_test import NO_SOURCE, Findings, SourcingProblem, calibrated_test
from ...engine.source_verdicts import Verdict, Verdicts
from ...model.arrays import Bools, Ints, Texts
from ...model.library import FEWEST_IN_A_SOURCE
from ...model.messages import ArchClustError, Note, count, listing
from ...model.project import Project
from ...model.repeat_pairing import presumed_sample_names
from .cells import concentrations, tested_cells
from .instruments import instrument_warnings
from .outcome import Assessment
from .reasons import Reasons
from .roster import Roster

FEWEST_SPARE_REFERENCES = 3  # beyond the first of each source, to learn a spread from
RARELY_TYPICAL = 0.05  # the p-value under which a member that is named for another group is a misfit
MISFIT_BELOW = 0.01
CHANCE_MISFITS = 0.25  # that are expected in a whole table of sound members


def assess(project: Project, roster: Roster, monitor: ProgressMonitor) -> Assessment:
    cells = tested_cells(project, roster)
    gaps = np.isnan(cells.measurements.values).sum(axis=1)
    is_tested = 2 * gaps <= len(cells.columns)
    labels = roster.labels[is_tested]
    samples = _samples(presumed_sample_names(project)[roster.rows[is_tested]], labels)
    groups = _large_enough(labels, samples)
    sources = np.where(np.isin(labels - 1, groups), np.searchsorted(groups, labels - 1), NO_SOURCE)

    problem = SourcingProblem(
        measurements=cells.measurements.take(is_tested),
        sources=sources,
        samples=samples,
        diluted=concentrations(cells.columns) & project.membership.allows_dilution,
        limit_share=project.recipe.limit_share,
    )
    with ONE_BLAS_THREAD:
        findings = calibrated_test(problem, monitor)
    names = [roster.groups[group] for group in groups]
    is_find = roster.is_find[is_tested]

    verdicts = Verdicts.untested(len(is_tested), len(roster.groups))
    verdicts.put(is_tested, _among_all_groups(findings.verdicts, groups, len(roster.groups)))
    distances = np.full(verdicts.probabilities.shape, np.nan)
    distances[np.ix_(is_tested, groups)] = findings.distances
    reasons = _scattered(Reasons(cells.columns, names, problem, findings).of_all(), is_tested, "")
    reasons[~is_tested] = [f"It lacks {lacking} of the {len(cells.columns)} variables." for lacking in gaps[~is_tested]]
    return Assessment(
        variables=tuple(column.name for column in cells.columns),
        verdicts=verdicts,
        distances=distances,
        reasons=reasons,
        misfits=_scattered(_misfits(findings, sources), is_tested, False),
        without_own=_scattered(findings.without_own, is_tested, Verdict.NOT_TESTED),
        points=_scattered(findings.points, is_tested, 0),
        dilutions=_scattered(findings.dilutions, is_tested, np.nan),
        notes=(*cells.notes, *_untested_notes(project, roster, groups, is_tested)),
        warnings=tuple(instrument_warnings(cells.columns, problem, findings, is_find)),
    )


def _samples(ids: Texts, labels: Ints) -> Ints:
    """Readings with one id in one group are one sample, unless the id is blank or the whole group has it."""
    ids_by_label: dict[int, set[str]] = {}
    for name, label in zip(ids, labels.tolist()):
        ids_by_label.setdefault(label, set()).add(name)
    first_rows: dict[tuple[int, str], int] = {}
    samples = np.arange(len(ids))
    for row, (name, label) in enumerate(zip(ids, labels.tolist())):
        if name and len(ids_by_label[label]) > 1:
            samples[row] = first_rows.setdefault((label, name), row)
    return samples


def _large_enough(labels: Ints, samples: Ints) -> Ints:
    """The places, from 0, of the groups that can be tested."""
    sizes = np.bincount(labels[np.unique(samples)], minlength=1)[1:]
    groups = np.flatnonzero(sizes >= FEWEST_IN_A_SOURCE)
    if np.sum(sizes[groups] - 1) < FEWEST_SPARE_REFERENCES:
        raise ArchClustError(
            "The references are too few to show how much a source varies. "
            "The least is one group of four objects, or three groups of two. Add references."
        )
    return groups


def _among_all_groups(verdicts: Verdicts, groups: Ints, n_groups: int) -> Verdicts:
    wide = Verdicts.untested(len(verdicts.kinds), n_groups)
    wide.probabilities[:, groups] = verdicts.probabilities
    wide.shares[:, groups] = verdicts.shares
    return replace(wide, kinds=verdicts.kinds, likeliest=groups[verdicts.likeliest], second=groups[verdicts.second])


def _scattered(values: np.ndarray, places: Bools, fill: object) -> np.ndarray:
    whole = np.full((len(places), *values.shape[1:]), fill, values.dtype)
    whole[places] = values
    return whole


def _misfits(findings: Findings, sources: Ints) -> Bools:
    """The bar for a member rises with their number, so that taking out the misfits does not make new ones."""
    is_member = sources != NO_SOURCE
    verdicts = findings.verdicts
    own = verdicts.probabilities[np.arange(len(sources)), np.maximum(sources, 0)]
    is_stray = own < min(MISFIT_BELOW, CHANCE_MISFITS / is_member.sum())
    is_elsewhere = (verdicts.kinds == Verdict.MATCH) & (verdicts.likeliest != sources) & (own < RARELY_TYPICAL)
    return is_member & (is_stray | is_elsewhere)


def _untested_notes(project: Project, roster: Roster, groups: Ints, is_tested: Bools) -> list[Note]:
    notes = []
    small = [name for place, name in enumerate(roster.groups) if place not in groups]
    if small:
        notes.append(Note(f"Not used as a source, with under two references: {listing(small, 12)}."))
    if not is_tested.all():
        rows = roster.rows[~is_tested]
        text = f"{count(len(rows), 'object')} not tested, with over half of the variables missing"
        for_paper = f"Objects that lacked over half of the variables (n = {len(rows):,}) were not tested."
        keys = tuple(project.table.keys[rows].tolist())
        notes.append(Note(f"{text}: {listing(list(project.table.ids[rows]))}.", keys, for_paper=for_paper))
    return notes
