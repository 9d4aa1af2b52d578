"""The stages that source the finds, and that place them among the objects that were clustered."""

from collections.abc import Hashable

import numpy as np

from ..engine.discriminant import discriminant
from ..engine.progress import ProgressMonitor
from ..engine.source_verdicts import Verdict
from ..model.arrays import Floats, Ints
from ..model.damage import require
from ..model.project import Project
from .pipeline import Cache, Pipeline, Stage
from .prepare import prepare
from .scope import lacks_over_half
from .sourcing import calibrated, classical
from .sourcing.outcome import Membership, nearest_references
from .sourcing.roster import roster_of
from .spaces import PREPARED, PROJECTION, plotted_values

NEAREST_LISTED = 3
BAD_VERDICTS = "its saved verdicts do not fit the table"


def membership(project: Project, monitor: ProgressMonitor) -> Membership:
    """Test every ticked object against every reference group. No clustering is done, or needed."""
    roster = roster_of(project)
    if project.membership.is_classical:
        assessment = classical.assess(project, roster, monitor)
    else:
        assessment = calibrated.assess(project, roster, monitor)
    is_tested = assessment.verdicts.kinds != Verdict.NOT_TESTED
    labels = np.where(is_tested, roster.labels, 0)
    finds = np.flatnonzero(roster.is_find & is_tested)
    return Membership(
        keys=project.table.keys[roster.rows],
        groups=roster.groups,
        labels=roster.labels,
        is_find=roster.is_find,
        assessment=assessment,
        nearest=nearest_references(assessment.points, labels > 0, finds, NEAREST_LISTED),
        discriminant=discriminant(assessment.points, labels),
    )


def known_membership(project: Project, cache: Cache) -> Membership | None:
    """Give the verdicts, if they have been computed or were saved with the project."""
    return cache.find(MEMBERSHIP, MEMBERSHIP.reads(project))


def saved_membership(project: Project, cache: Cache, monitor: ProgressMonitor) -> Membership:
    """Give the verdicts that were saved with the project, or compute them and keep them to be saved."""
    found = known_membership(project, cache)
    if found is None:
        found = membership(project, monitor)
        cache.store(MEMBERSHIP, MEMBERSHIP.reads(project), found)
    return found


def check_membership(found: Membership, pipeline: Pipeline) -> None:
    """Raise Damage unless verdicts that were read from a file fit its project."""
    roster = roster_of(pipeline.project)
    n = len(roster.rows)
    assessment = found.assessment
    verdicts = assessment.verdicts
    require(np.array_equal(found.keys, pipeline.table.keys[roster.rows]), BAD_VERDICTS)
    require(found.groups == roster.groups and np.array_equal(found.labels, roster.labels), BAD_VERDICTS)
    require(np.array_equal(found.is_find, roster.is_find), BAD_VERDICTS)
    require(set(assessment.variables) <= set(pipeline.table.names), BAD_VERDICTS)
    for array in (verdicts.probabilities, verdicts.shares, assessment.distances):
        require(array.shape == (n, len(found.groups)), BAD_VERDICTS)
    for column in (assessment.reasons, assessment.misfits, assessment.dilutions):
        require(column.shape == (n,), BAD_VERDICTS)
    for codes in (verdicts.kinds, assessment.without_own):
        require(codes.shape == (n,) and np.isin(codes, list(Verdict)).all(), BAD_VERDICTS)
    for sources in (verdicts.likeliest, verdicts.second):
        require(sources.shape == (n,) and np.isin(sources, range(len(found.groups))).all(), BAD_VERDICTS)
    points = assessment.points
    require(points.ndim == 2 and len(points) == n and np.isfinite(points).all(), BAD_VERDICTS)
    places = found.nearest.places
    require(places.ndim == 2 and places.shape == found.nearest.distances.shape, BAD_VERDICTS)
    require(len(places) == np.sum(found.is_find & found.is_tested) and np.isin(places, range(n)).all(), BAD_VERDICTS)
    if found.discriminant:
        scores = found.discriminant.scores
        require(scores.shape == (n, 2) and np.isfinite(scores).all(), BAD_VERDICTS)
        require(found.discriminant.shares.shape == (2,), BAD_VERDICTS)


def unknown_rows(project: Project) -> Ints:
    return np.flatnonzero(project.ticked_samples & np.isin(project.table.keys, list(project.unknowns)))


def _projected_unknowns(pipeline: Pipeline) -> tuple[Ints, Floats]:
    """The unknowns' keys, and their scores on the components of the objects that were clustered."""
    rows = unknown_rows(pipeline.project)
    loadings = pipeline.get(PROJECTION).loadings
    rows = rows[~lacks_over_half(pipeline.scope.columns, rows)]
    if loadings is None or not rows.size:
        return rows[:0], np.empty((0, 0))
    fitted = len(pipeline.get(PREPARED).measured.values)
    prepared = prepare(pipeline.table, pipeline.scope, pipeline.recipe, pipeline.monitor, rows)
    values = plotted_values(pipeline, prepared.transformed)
    return pipeline.table.keys[rows], (values[fitted:] - values[:fitted].mean(axis=0)) @ loadings


def _whole_table(project: Project) -> Hashable:
    """A table is told from another by identity, which any edit changes."""
    recipe = project.recipe
    return project.table, project.unknowns, project.quality, recipe.ticks, recipe.limit_share, recipe.divisor


def _tested_by(project: Project) -> Hashable:
    groups = tuple((group.name, group.keys, group.is_reference) for group in project.groups)
    return _whole_table(project), groups, project.membership


MEMBERSHIP = Stage(
    "membership", _tested_by, lambda pipeline: membership(pipeline.project, pipeline.monitor), kept=2, reads_scope=False
)
PROJECTED = Stage(
    "projected", lambda project: (_whole_table(project), PROJECTION.reads(project)), _projected_unknowns, kept=2
)
