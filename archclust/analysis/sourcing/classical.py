"""Hotelling's test: every group on the same variables, or on the same number of principal components."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...engine.membership import THRESHOLD, dilution_factors, hotelling
from ...engine.progress import ProgressMonitor
from ...engine.projection import principal_components
from ...engine.source_verdicts import Verdict, Verdicts
from ...model.arrays import Bools, Floats, Ints, Texts
from ...model.messages import ArchClustError, Note, count, listing
from ...model.project import Project
from ...model.recipe import Recipe
from ...model.table import places_of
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
    lacking = np.column_stack([column.absent[finds] for column in scope.columns])
    whole = _test(project, scope, finds, labels, len(roster.groups), monitor)
    _test_on_what_they_have(whole, project, scope, finds, labels, monitor)

    places = places_of(roster.rows, np.concatenate([scope.rows, finds]))
    in_scope = places >= 0
    probabilities = np.where(in_scope[:, None], whole.probabilities[places], np.nan)
    points = np.where(in_scope[:, None], whole.scores[places], 0)
    is_own = roster.labels[:, None] == np.arange(1, len(roster.groups) + 1)
    verdicts = _verdicts(probabilities)
    reasons = _reasons(probabilities, roster.groups)

    # Nothing is settled for an object that may belong to a group which could not be tested.
    labels_in_scope = np.where(in_scope, roster.labels, 0)
    nearest = _nearest_groups(points, labels_in_scope)
    for group in np.flatnonzero(np.isnan(probabilities).all(axis=0)):
        is_near = (nearest == group) & (verdicts.kinds != Verdict.NOT_TESTED)
        if is_near.any():
            reasons[is_near] += f" It lies nearest to {roster.groups[group]}, which could not be tested."
            verdicts.kinds[is_near & (verdicts.kinds == Verdict.MATCH)] = Verdict.DOUBTFUL
            is_within = _within_reach(points, labels_in_scope == group + 1)
            verdicts.kinds[is_near & is_within & (verdicts.kinds == Verdict.NONE)] = Verdict.NOT_TESTED

    return Assessment(
        variables=tuple(column.name for column in scope.columns),
        verdicts=verdicts,
        distances=np.where(in_scope[:, None], whole.distances[places], np.nan),
        reasons=reasons,
        misfits=(is_own & (probabilities < THRESHOLD)).any(axis=1),
        without_own=_verdicts(np.where(is_own, np.nan, probabilities)).kinds,
        points=points,
        dilutions=np.where(in_scope, whole.dilutions[places], np.nan),
        notes=tuple(_notes(project, scope, whole.prepared, project.table.keys[finds], lacking)),
        warnings=tuple(_size_warnings(roster, probabilities, whole.scores.shape[1])),
    )


def _test_on_what_they_have(
    whole: _Tested, project: Project, scope: Scope, finds: Ints, labels: Ints, monitor: ProgressMonitor
) -> None:
    """Put in `whole` a test of each find with gaps on its other variables: estimates would vouch for it."""
    first_find = len(scope.rows)
    lacking = np.column_stack([column.absent[finds] for column in scope.columns])
    patterns, pattern_of = np.unique(lacking, axis=0, return_inverse=True)
    for number in np.flatnonzero(patterns.any(axis=1)):
        monitor.report("Testing the finds", number / len(patterns))
        these = np.flatnonzero(pattern_of == number)
        places = first_find + these
        whole.probabilities[places] = np.nan
        whole.distances[places] = np.nan
        whole.dilutions[places] = np.nan
        kept = tuple(column for column, lacks in zip(scope.columns, patterns[number]) if not lacks)
        if 2 * len(kept) < len(scope.columns):
            continue
        with suppress(ArchClustError):  # the transform cannot do without what they lack, as with alr's divisor
            n_groups = whole.probabilities.shape[1]
            part = _test(project, replace(scope, columns=kept), finds[these], labels, n_groups, monitor.silent())
            whole.probabilities[places] = part.probabilities[first_find:]
            whole.distances[places] = part.distances[first_find:]
            whole.dilutions[places] = part.dilutions[first_find:]


def _notes(project: Project, scope: Scope, prepared: Prepared, keys: Ints, lacking: Bools) -> list[Note]:
    replaced = prepared.replaced.copy()
    replaced[len(scope.rows) :][lacking] = Replaced.NO
    with_finds = replace(scope, keys=np.concatenate([scope.keys, keys]))
    notes = [*scope.notes, *replacement_notes(with_finds, replace(prepared, replaced=replaced), project.recipe)]
    incomplete = keys[lacking.any(axis=1)].tolist()
    if incomplete:
        text = "with gaps: tested on the rest, or not at all where over half is missing."
        for_paper = (
            f"Objects of unknown origin with missing values (n = {len(incomplete):,}) were tested on their other "
            "variables, unless they lacked over half."
        )
        notes.append(Note(f"{count(len(incomplete), 'find')} {text}", tuple(incomplete), for_paper=for_paper))
    return notes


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


def _nearest_groups(points: Floats, labels: Ints) -> Ints:
    """The place, from 0, of the group whose mean is nearest to each point."""
    present = np.unique(labels[labels > 0])
    if not len(present):
        return np.zeros(len(points), np.int64)
    squares = [np.sum((points - points[labels == label].mean(axis=0)) ** 2, axis=1) for label in present]
    return present[np.argmin(squares, axis=0)] - 1


def _within_reach(points: Floats, is_member: Bools) -> Bools:
    """Mark the points that are at most twice as far from the members' mean as the farthest member."""
    distances = np.linalg.norm(points - points[is_member].mean(axis=0), axis=1)
    return distances <= 2 * distances[is_member].max()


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
