"""Hotelling's test: every group on the same variables, or on the same number of principal components."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...engine.membership import THRESHOLD, dilution_factors, hotelling
from ...engine.progress import ProgressMonitor
from ...engine.projection import principal_components
from ...engine.source_verdicts import Verdict, Verdicts
from ...model.arrays import Floats, Ints, Texts
from ...model.messages import ArchClustError, Note, count, listing
from ...model.project import Project
from ...model.recipe import Recipe
from ..prepare import Prepared, Replaced, prepare, replacement_notes
from ..rules import check
from ..scope import Scope, scope_of
from .outcome import Assessment
from .roster import Roster, find_keys


@dataclass(frozen=True, eq=False)
class _Tested:
    """Arrays have a row for each object in scope, and then for each further one."""

    prepared: Prepared
    scores: Floats  # (objects, dimensions)
    probabilities: Floats  # (objects, groups)
    distances: Floats
    dilutions: Floats


def assess(project: Project, roster: Roster, monitor: ProgressMonitor) -> Assessment:
    project = _as_tested(project)
    check(project)
    scope = scope_of(project)
    labels = np.zeros(len(project.table), np.int64)
    labels[roster.rows] = roster.labels
    finds = roster.rows[roster.is_find]
    whole = _test(project, scope, finds, labels, len(roster.groups), monitor)

    n = len(project.table)
    probabilities = np.full((n, len(roster.groups)), np.nan)
    distances = probabilities.copy()
    dilutions = np.full(n, np.nan)
    points = np.zeros((n, whole.scores.shape[1]))
    points[np.concatenate([scope.rows, finds])] = whole.scores
    probabilities[scope.rows] = whole.probabilities[: len(scope.rows)]
    distances[scope.rows] = whole.distances[: len(scope.rows)]

    # A find is tested only on what it has: estimates taken from the references would vouch for it.
    lacking = np.column_stack([column.absent[finds] for column in scope.columns])
    patterns, pattern_of = np.unique(lacking, axis=0, return_inverse=True)
    for number, pattern in enumerate(patterns):
        monitor.report("Testing the finds", number / len(patterns))
        if 2 * pattern.sum() > len(pattern):
            continue
        rows = finds[pattern_of == number]
        part = replace(scope, columns=tuple(column for column, lacks in zip(scope.columns, pattern) if not lacks))
        with suppress(ArchClustError):  # the transform cannot do without what they lack, as with alr's divisor
            tested = _test(project, part, rows, labels, len(roster.groups), monitor.silent())
            probabilities[rows] = tested.probabilities[len(scope.rows) :]
            distances[rows] = tested.distances[len(scope.rows) :]
            dilutions[rows] = tested.dilutions[len(scope.rows) :]

    probabilities = probabilities[roster.rows]
    is_own = roster.labels[:, None] == np.arange(1, len(roster.groups) + 1)
    with_finds = replace(scope, keys=np.concatenate([scope.keys, project.table.keys[finds]]))
    replaced = whole.prepared.replaced.copy()
    replaced[len(scope.rows) :][lacking] = Replaced.NO
    notes = [*scope.notes, *replacement_notes(with_finds, replace(whole.prepared, replaced=replaced), project.recipe)]
    if lacking.any():
        incomplete = project.table.keys[finds[lacking.any(axis=1)]].tolist()
        text = (
            f"{count(len(incomplete), 'find')} with gaps: tested on the rest, or not at all where over half is missing."
        )
        notes.append(Note(text, tuple(incomplete)))
    return Assessment(
        variables=tuple(column.name for column in scope.columns),
        verdicts=_verdicts(probabilities),
        distances=distances[roster.rows],
        reasons=_reasons(probabilities, roster.groups),
        misfits=(is_own & (probabilities < THRESHOLD)).any(axis=1),
        without_own=_verdicts(np.where(is_own, np.nan, probabilities)).kinds,
        points=points[roster.rows],
        dilutions=dilutions[roster.rows],
        notes=tuple(notes),
        warnings=tuple(_size_warnings(roster, probabilities, whole.scores.shape[1])),
    )


def _as_tested(project: Project) -> Project:
    """The whole table under the test's own transform, with nothing of the clustering."""
    recipe = Recipe(
        ticks=project.recipe.ticks,
        limit_share=project.recipe.limit_share,
        divisor=project.recipe.divisor,
        transform=project.membership.transform,
        distance="euclidean",
        method="ward",
    )
    return replace(project.with_analysis(subset=None, recipe=recipe), unknowns=find_keys(project))


def _test(
    project: Project, scope: Scope, further: Ints, labels: Ints, n_groups: int, monitor: ProgressMonitor
) -> _Tested:
    prepared = prepare(project.table, scope, project.recipe, monitor, further)
    labels = labels[np.concatenate([scope.rows, further])]
    values = prepared.transformed.values
    fitted = values[: len(scope.rows)]
    # Every component that is not null: a rotation, which changes no Mahalanobis distance.
    scores = (values - fitted.mean(axis=0)) @ principal_components(fitted).loadings
    if not scores.size:
        raise ArchClustError("Nothing differs after this transform. Choose another, or tick more variables.")
    if project.membership.components:
        scores = scores[:, : project.membership.components]

    probabilities = np.full((len(scores), n_groups), np.nan)
    distances = probabilities.copy()
    for group in range(n_groups):
        found = hotelling(scores, labels == group + 1)
        if found:
            probabilities[:, group] = found.probabilities
            distances[:, group] = found.distances
    return _Tested(prepared, scores, probabilities, distances, _dilutions(prepared, probabilities, labels))


def _dilutions(prepared: Prepared, probabilities: Floats, labels: Ints) -> Floats:
    values = prepared.measured.values
    positive = values[:, (values > 0).all(axis=0)]
    verdicts = _verdicts(probabilities)
    dilutions = np.full(len(values), np.nan)
    for group in np.unique(verdicts.likeliest[verdicts.kinds != Verdict.NOT_TESTED]):
        nearest = verdicts.likeliest == group
        dilutions[nearest] = dilution_factors(positive[nearest], positive[labels == group + 1])
    return dilutions


def _verdicts(probabilities: Floats) -> Verdicts:
    n_matches = np.sum(probabilities >= THRESHOLD, axis=1)
    kinds = np.select([n_matches == 1, n_matches > 1], [Verdict.MATCH, Verdict.SEVERAL], Verdict.NONE)
    kinds[np.isnan(probabilities).all(axis=1)] = Verdict.NOT_TESTED
    ranking = np.argsort(-probabilities, axis=1, kind="stable")  # NaN comes last
    return Verdicts(
        kinds=kinds,
        likeliest=ranking[:, 0],
        second=ranking[:, min(1, ranking.shape[1] - 1)],
        probabilities=probabilities,
        shares=np.full(probabilities.shape, np.nan),
    )


def _reasons(probabilities: Floats, groups: tuple[str, ...]) -> Texts:
    reasons = []
    for row in probabilities:
        matches = [f"{groups[group]} ({row[group]:.1%})" for group in np.argsort(-row) if row[group] >= THRESHOLD]
        if np.isnan(row).all():
            reasons.append("It lacks too many variables, or no group is large enough for this test.")
        elif matches:
            reasons.append(f"{THRESHOLD:.0%} or more in {listing(matches)}, and in no other group that was tested.")
        else:
            reasons.append(f"Under {THRESHOLD:.0%} in every group that was tested.")
    return np.array(reasons, object)


def _size_warnings(roster: Roster, probabilities: Floats, dimensions: int) -> list[Note]:
    untested = []
    lenient = []
    for group, name in enumerate(roster.groups):
        if np.isnan(probabilities[:, group]).all():
            untested.append(name)
        elif np.sum(roster.labels == group + 1) < 2 * dimensions:
            lenient.append(name)
    remedy = "Use the calibrated test, or fewer components."
    notes = []
    if untested:
        need = f"on {count(dimensions, 'dimension')}, which takes {dimensions + 2} objects"
        notes.append(Note(f"Too small or too uniform to test {need}: {listing(untested, 12)}. {remedy}"))
    if lenient:
        notes.append(
            Note(f"With under two objects for each dimension, the test is lenient in {listing(lenient)}. {remedy}")
        )
    return notes
