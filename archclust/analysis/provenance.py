"""Each object's probability in each of the user's groups, and the verdict on unknowns."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..engine.discriminant import Discriminant, discriminant
from ..engine.membership import dilution_factors, probabilities
from ..engine.neighbours import nearest_among
from ..engine.progress import ProgressMonitor
from ..engine.projection import principal_components
from ..engine.space import Space
from ..model.arrays import Bools, Floats, Ints, Texts
from ..model.groups import labels_of
from ..model.messages import ArchClustError, Note, count, listing
from ..model.project import Project
from ..model.table import Table
from .pipeline import Pipeline, Stage
from .prepare import prepare
from .rules import check
from .scope import Scope, lacks_over_half, scope_of
from .spaces import PREPARED, PROJECTION, pictured

THRESHOLD = 0.01
NEAREST_SHOWN = 3
FEWEST_MEMBERS = 4
MATCHES_NONE, AMBIGUOUS, UNTESTED = "matches none", "ambiguous", "not tested"


@dataclass(frozen=True, eq=False)
class Membership:
    """Arrays have a row for each object: the reference objects, then the unknowns."""

    keys: Ints
    references: int
    groups: tuple[str, ...]
    labels: Ints  # 0 for none
    probabilities: Floats  # NaN where the test cannot be made
    components: tuple[int, ...]  # that each group was tested on; 0 for the variables themselves
    nearest: Ints  # for each unknown, the keys of the nearest objects in a group
    dilution: Floats  # for each unknown, against its likeliest group
    discriminant: Discriminant | None
    discriminated: Ints  # the labels of the groups that it tells apart
    notes: tuple[Note, ...]

    @cached_property
    def matches(self) -> Bools:
        return self.probabilities >= THRESHOLD

    @cached_property
    def likeliest(self) -> Ints:
        """The label of the group with the highest probability, or 0 if none is matched."""
        return np.where(self.matches.any(axis=1), np.nan_to_num(self.probabilities).argmax(axis=1) + 1, 0)

    @cached_property
    def misfits(self) -> Bools:
        """Members that their own group rejects, or that fit another better."""
        own = self.probabilities[np.arange(len(self.labels)), self.labels - 1]
        return (self.labels > 0) & ~np.isnan(own) & (self.likeliest != self.labels)

    @cached_property
    def verdicts(self) -> list[str]:
        found, untested = self.matches.sum(axis=1), np.isnan(self.probabilities).all(axis=1)
        names = np.array([MATCHES_NONE, *self.groups], object)[self.likeliest]
        return np.where(untested, UNTESTED, np.where(found > 1, AMBIGUOUS, names)).tolist()

    def in_table_order(self, table: Table) -> tuple[Texts, Floats, Texts]:
        """The ids, probabilities and verdicts of every row of the table, tested or not."""
        chances, verdicts = np.full((len(table), len(self.groups)), np.nan), np.full(len(table), UNTESTED, object)
        rows = table.rows_of(self.keys)
        chances[rows], verdicts[rows] = self.probabilities, self.verdicts
        return table.ids, chances, verdicts


def membership(project: Project, monitor: ProgressMonitor) -> Membership:
    """Over the whole table, whichever subset is being clustered."""
    if project.table.holds_distances or not any(group.keys for group in project.groups):
        raise ArchClustError(
            "Membership needs measurements and groups. Make groups from the clusters or from a column."
        )
    if project.membership.components < 0:
        raise ArchClustError("The number of components cannot be negative. Give 0 to leave it to the program.")
    project = _as_tested(project)
    check(project)
    table, scope, unknowns = project.table, scope_of(project), unknown_rows(project)
    keys, references = table.keys[np.concatenate([scope.rows, unknowns])], len(scope.rows)
    labels, names = labels_of(project.groups, keys), tuple(group.name for group in project.groups)
    values = prepare(table, scope, project.recipe, monitor, unknowns).transformed.values
    scores = _scores(values, references)
    if not scores.size:
        raise ArchClustError("Nothing differs after this transform. Choose another, or tick more variables.")
    chances, components = _test(scores, labels, len(names), project.membership.components)
    nearest, dilution = np.full((len(unknowns), NEAREST_SHOWN), -1), np.full(len(unknowns), np.nan)

    # An unknown is tested only on what it has: estimates taken from the references would vouch for it.
    lacking = np.array([column.absent[unknowns] for column in scope.columns]).T
    patterns, pattern_of = np.unique(lacking, axis=0, return_inverse=True)
    chances[references:] = np.nan
    for number, pattern in enumerate(patterns):
        monitor.report("Testing unknowns", number / len(patterns))
        if 2 * pattern.sum() <= len(pattern):
            these = np.flatnonzero(pattern_of == number)
            part = Scope(scope.rows, scope.keys, tuple(c for c, gone in zip(scope.columns, pattern) if not gone))
            with suppress(ArchClustError):  # the transform cannot do without what they lack, as with alr's divisor
                judged = _judge(project, part, unknowns[these], monitor)
                chances[references + these], nearest[these], dilution[these] = judged

    notes = [*scope.notes, *_size_notes(names, labels, chances, components, scores.shape[1])]
    if lacking.any():
        incomplete = tuple(table.keys[unknowns[lacking.any(axis=1)]].tolist())
        text = "lack some variables. Each is tested on the rest, or not at all if it lacks over half."
        notes.append(Note(f"Of the unknowns, {len(incomplete):,} {text}", incomplete))
    plot, told_apart = _discriminant(scores, labels)
    return Membership(
        keys, references, names, labels, chances, components, nearest, dilution, plot, told_apart, tuple(notes)
    )


def unknown_rows(project: Project) -> Ints:
    return np.flatnonzero(project.table.included & np.isin(project.table.keys, list(project.unknowns)))


def _as_tested(project: Project) -> Project:
    plain = replace(project.recipe, distance="euclidean", method="ward", subject="objects", scheme="bootstrap")
    return project.with_analysis(subset=None, recipe=replace(plain, transform=project.membership.transform))


def _scores(values: Floats, references: int) -> Floats:
    """Every non-null component of the references: a rotation, which changes no Mahalanobis distance."""
    return (values - values[:references].mean(axis=0)) @ principal_components(values[:references]).loadings


def _test(scores: Floats, labels: Ints, groups: int, chosen: int) -> tuple[Floats, tuple[int, ...]]:
    chances, used, p = np.full((len(scores), groups), np.nan), [], scores.shape[1]
    for label in range(1, groups + 1):
        members = labels == label
        n, found = int(members.sum()), None
        # Where components are needed, half of the degrees of freedom are kept, or the test would reject nothing.
        components = min(chosen, p, n - 2) if chosen else p if n - 1 > p else min(p, max(2, (n - 1) // 2))
        while n >= FEWEST_MEMBERS and components and (found := probabilities(scores[:, :components], members)) is None:
            components -= 1
        chances[:, label - 1] = np.nan if found is None else found
        used.append(0 if found is None or components == p else components)
    return chances, tuple(used)


def _judge(project: Project, scope: Scope, unknowns: Ints, monitor: ProgressMonitor) -> tuple[Floats, Ints, Floats]:
    table, references, quiet = project.table, len(scope.rows), monitor.silent()
    labels = np.concatenate([labels_of(project.groups, scope.keys), np.zeros(len(unknowns), int)])
    prepared = prepare(table, scope, project.recipe, quiet, unknowns)
    scores = _scores(prepared.transformed.values, references)
    chances = _test(scores, labels, len(project.groups), project.membership.components)[0][references:]
    shown, nearest = min(NEAREST_SHOWN, int((labels > 0).sum())), np.full((len(unknowns), NEAREST_SHOWN), -1)
    if shown:
        closest = nearest_among(Space.of_points(scores), np.arange(references, len(labels)), labels > 0, shown, quiet)
        nearest[:, :shown] = scope.keys[closest[0]]
    positive = prepared.measured.values[:, (prepared.measured.values > 0).all(axis=0)]
    best, dilution = np.nan_to_num(chances, nan=-1).argmax(axis=1) + 1, np.full(len(unknowns), np.nan)
    for label in np.unique(best[~np.isnan(chances).all(axis=1)]):
        dilution[best == label] = dilution_factors(positive[references:][best == label], positive[labels == label])
    return chances, nearest, dilution


def _discriminant(scores: Floats, labels: Ints) -> tuple[Discriminant | None, Ints]:
    sizes = np.bincount(labels)
    kept = np.flatnonzero(sizes[1:] >= 2) + 1
    freedom = int(sizes[kept].sum()) - len(kept)
    if len(kept) < 2 or freedom < 4:
        return None, kept
    components = scores.shape[1] if freedom >= 2 * scores.shape[1] else freedom // 2
    return discriminant(
        scores[:, :components], np.where(np.isin(labels, kept), np.searchsorted(kept, labels) + 1, 0)
    ), kept


def _size_notes(
    names: tuple[str, ...], labels: Ints, chances: Floats, components: tuple[int, ...], p: int
) -> list[Note]:
    untested, reduced, weak = [], [], []
    for label, (name, used) in enumerate(zip(names, components), 1):
        if np.isnan(chances[:, label - 1]).all():
            untested.append(name)
        elif used:
            reduced.append(f"{name} on {used}")
        elif (labels == label).sum() < 2 * p:
            weak.append(name)
    texts = [
        untested
        and f"Too small or too uniform to test (a group needs {FEWEST_MEMBERS} objects): {listing(untested, 12)}.",
        reduced and f"Tested on leading principal components, not all {count(p, 'dimension')}: {listing(reduced, 30)}.",
        weak
        and f"With under two objects for each variable, the test is lenient in {listing(weak)}: try fewer components.",
    ]
    return [Note(text) for text in texts if isinstance(text, str)]


def _projected_unknowns(pipeline: Pipeline) -> tuple[Ints, Floats]:
    """The unknowns' keys, and their scores on the components of the objects that were clustered."""
    rows, loadings = unknown_rows(pipeline.project), pipeline.get(PROJECTION).loadings
    rows = rows[~lacks_over_half(pipeline.scope.columns, rows)]
    if loadings is None or not rows.size:
        return rows[:0], np.empty((0, 0))
    fitted = len(pipeline.get(PREPARED).measured.values)
    values = pictured(
        prepare(pipeline.table, pipeline.scope, pipeline.recipe, pipeline.monitor, rows).transformed,
        pipeline.recipe,
        pipeline.monitor,
    )
    return pipeline.table.keys[rows], (values[fitted:] - values[:fitted].mean(axis=0)) @ loadings


def _whole_table(project: Project) -> Hashable:
    """A table is told from another by identity, which any edit changes."""
    recipe = project.recipe
    return project.table, project.unknowns, recipe.ticks, recipe.limit_share, recipe.divisor


MEMBERSHIP = Stage(
    "membership",
    lambda project: (_whole_table(project), tuple((g.name, g.keys) for g in project.groups), project.membership),
    lambda pipeline: membership(pipeline.project, pipeline.monitor),
    kept=2,
)
PROJECTED = Stage(
    "projected", lambda project: (_whole_table(project), PROJECTION.reads(project)), _projected_unknowns, kept=2
)
