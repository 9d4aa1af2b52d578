"""What the clusters hang on: each variable, and the value put in place of one below detection."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ..engine.agreement import adjusted_rand, matched
from ..engine.parallel import in_parallel
from ..engine.quality import separation
from ..engine.transforms import rank_columns
from ..model.arrays import Floats, Ints
from ..model.edits import tick_variables
from ..model.messages import ArchClustError
from ..model.project import Project
from .artefacts import ARTEFACTS, artefacts_depend_on, followed_by
from .clouds import BELOW_DETECTION
from .clustering import PARTITION, most_threads
from .pipeline import Pipeline, Stage
from .spaces import PREPARED

LIMIT_SHARES = (0.1, 0.5, 1.0)
NOISE_P_VALUE = 0.01
NOISE_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Trial:
    title: str
    variable: str  # left out; empty where the replacement was varied
    ari: float
    movers: Ints  # places among the objects clustered
    is_noise: bool = False


@dataclass(frozen=True, eq=False)
class _Change:
    title: str
    project: Project
    variable: str = ""  # that it leaves out


def _sensitivity(pipeline: Pipeline) -> tuple[Trial, ...]:
    """The trials that change the clusters most come first."""
    if pipeline.table.holds_distances or not pipeline.recipe.of_objects or pipeline.method.combines_recipes:
        raise ArchClustError("This test needs objects clustered on their measurements by a single recipe.")
    labels = pipeline.get(PARTITION).labels
    measured = pipeline.get(PREPARED).measured
    ranks = np.nan_to_num(rank_columns(measured.values), nan=len(labels) / 2)
    # A variable that does not differ between false clusters may be just the one that tells the true groups apart.
    can_judge_noise = labels.max() > 1 and followed_by(labels, pipeline.get(ARTEFACTS)) is None

    def attempt(change: _Change) -> Trial | None:
        try:
            found = pipeline.variant(change.project).get(PARTITION).labels
        except ArchClustError:  # the recipe cannot do without it, as with the divisor of alr
            return None
        is_noise = False
        if change.variable and can_judge_noise:
            column = measured.names.index(change.variable)
            is_noise = _is_noise(ranks[:, [column]], with_it=labels, without_it=found)
        return Trial(
            title=change.title,
            variable=change.variable,
            ari=adjusted_rand(labels, found),
            movers=np.flatnonzero(matched(labels, found) != labels),
            is_noise=is_noise,
        )

    changes = _changes(pipeline)
    trials = []
    for done, trial in enumerate(in_parallel(attempt, changes, most_threads(pipeline))):
        pipeline.monitor.report("Leaving out each variable", done / len(changes))
        if trial:
            trials.append(trial)
    if not trials:
        raise ArchClustError("There is no variable that this recipe could do without. Tick more.")
    return tuple(sorted(trials, key=lambda trial: trial.ari))


def _changes(pipeline: Pipeline) -> list[_Change]:
    project = pipeline.project
    prepared = pipeline.get(PREPARED)
    changes = [
        _Change(f"Without {name}", tick_variables(project, [name], False), variable=name)
        for name in prepared.measured.names
    ]
    if np.isin(prepared.replaced, BELOW_DETECTION).any():
        changes += [
            _Change(f"Below detection as {share:g} × limit", project.with_recipe(limit_share=share))
            for share in LIMIT_SHARES
            if share != project.recipe.limit_share
        ]
    return changes


def _is_noise(ranks: Floats, with_it: Ints, without_it: Ints) -> bool:
    """A variable of (n, 1) ranks does not differ between the clusters found without it, and carries no split itself."""
    from scipy.special import chdtrc

    kruskal_wallis = (len(ranks) - 1) * max(separation(ranks, without_it)[0], 0)
    p_value = chdtrc(without_it.max() - 1, kruskal_wallis)
    return bool(p_value > NOISE_P_VALUE and separation(ranks, with_it)[0] < NOISE_SHARE)


def _sensitivity_reads(project: Project) -> Hashable:
    return PARTITION.reads(project), artefacts_depend_on(project)


SENSITIVITY = Stage("sensitivity", _sensitivity_reads, _sensitivity)
