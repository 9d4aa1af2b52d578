"""What the clusters hang on: each variable, and the value put in place of one below detection."""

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
from .clustering import PARTITION, most_threads
from .pipeline import Pipeline, Stage
from .prepare import Replaced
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


def _sensitivity(pipeline: Pipeline) -> tuple[Trial, ...]:
    if pipeline.table.holds_distances or pipeline.recipe.subject != "objects" or pipeline.recipe.method == "consensus":
        raise ArchClustError("This test needs objects clustered on their measurements by a single recipe.")
    labels, prepared = pipeline.get(PARTITION).labels, pipeline.get(PREPARED)
    names = prepared.measured.names
    ranked = np.nan_to_num(rank_columns(prepared.measured.values), nan=len(labels) / 2)
    variants = [(f"Without {name}", name, tick_variables(pipeline.project, [name], False)) for name in names]
    if np.isin(prepared.replaced, (Replaced.BELOW_LIMIT, Replaced.BELOW_UNKNOWN_LIMIT, Replaced.TOO_LOW)).any():
        shares = (share for share in LIMIT_SHARES if share != pipeline.recipe.limit_share)
        variants += [
            (f"Below detection as {s:g} × limit", "", pipeline.project.with_recipe(limit_share=s)) for s in shares
        ]

    def attempt(variant: tuple[str, str, Project]) -> Trial | None:
        title, name, project = variant
        try:
            found = pipeline.variant(project).get(PARTITION).labels
        except ArchClustError:  # the recipe cannot do without it, as with the divisor of alr
            return None
        is_noise = bool(name) and _is_noise(ranked[:, [names.index(name)]], labels, found)
        return Trial(
            title, name, adjusted_rand(labels, found), np.flatnonzero(matched(labels, found) != labels), is_noise
        )

    trials = []
    for done, trial in enumerate(in_parallel(attempt, variants, most_threads(pipeline))):
        pipeline.monitor.report("Leaving out each variable", done / len(variants))
        trials += [trial] if trial else []
    if not trials:
        raise ArchClustError("There is no variable that this recipe could do without. Tick more.")
    return tuple(sorted(trials, key=lambda trial: trial.ari))


def _is_noise(ranks: Floats, with_it: Ints, without_it: Ints) -> bool:
    """It does not differ between the clusters found without it, and carries no split of its own."""
    from scipy.special import chdtrc

    kruskal_wallis = (len(ranks) - 1) * max(separation(ranks, without_it)[0], 0)
    return bool(
        chdtrc(without_it.max() - 1, kruskal_wallis) > NOISE_P_VALUE and separation(ranks, with_it)[0] < NOISE_SHARE
    )


SENSITIVITY = Stage("sensitivity", PARTITION.reads, _sensitivity)
