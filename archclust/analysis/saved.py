"""The results that are saved with a project, so that no later library or version can change them unseen.

To have a stage saved, add it to SAVED_STAGES.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from ..engine.cloud import Band
from ..engine.partition import Grouping, Partition
from ..engine.stability import Stability
from ..engine.tree import Tree
from ..model.messages import ArchClustError, listing
from ..model.project import Project
from . import saved_checks
from .baseline import BASELINE
from .clustering import PARTITION, TREE
from .compare import COMPARISON, Comparison
from .pipeline import Cache, Pipeline, Stage
from .provenance import MEMBERSHIP, check_membership
from .results import STABILITY
from .sensitivity import SENSITIVITY, Trial
from .sourcing.outcome import Membership
from .spaces import GROUPING


@dataclass(frozen=True)
class SavedStage:
    """Declares that a stage's outcome is saved, under the stage's name."""

    stage: Stage[Any]
    outcome_type: Any  # made of dataclasses, tuples, mappings, plain values and the arrays of model/arrays.py
    check: Callable[[Any, Pipeline], None]  # raises Damage if an outcome that was read does not fit its analysis
    prose: str  # for saying which version computed it
    for_each_k: bool = False


SAVED_STAGES: Mapping[str, SavedStage] = {
    saved.stage.name: saved
    for saved in (
        SavedStage(GROUPING, Grouping, saved_checks.check_grouping, "the automatic groups"),
        SavedStage(TREE, Tree, saved_checks.check_tree, "the tree"),
        SavedStage(PARTITION, Partition, saved_checks.check_partition, "the clusters", for_each_k=True),
        SavedStage(STABILITY, Stability, saved_checks.check_stability, "the stability"),
        SavedStage(BASELINE, Band, saved_checks.check_band, "the simulated clouds"),
        SavedStage(COMPARISON, Comparison, saved_checks.check_comparison, "the comparison of recipes", for_each_k=True),
        SavedStage(SENSITIVITY, tuple[Trial, ...], saved_checks.check_trials, "the sensitivity", for_each_k=True),
        SavedStage(MEMBERSHIP, Membership, check_membership, "the verdicts"),
    )
}


@dataclass(frozen=True, eq=False)
class SavedResult:
    """The outcome of one stage of one analysis."""

    stage: str
    k: int | None  # that was asked of a stage which is saved for each K
    computed_by: str  # the version of ArchClust
    outcome: Any


class RestoredCache(Cache):
    """A cache that began with the results of a project file, and knows which version computed each."""

    def __init__(self) -> None:
        super().__init__()
        self.computed_by: dict[tuple[Stage[Any], Hashable], str] = {}


def collect(project: Project, cache: Cache) -> tuple[tuple[SavedResult, ...], ...]:
    """Gathers, for each analysis, whatever has been computed of the saved stages."""
    collected = []
    for pipeline in _pipelines(project, cache):
        collected.append(_results_of(pipeline) if pipeline else ())
    return tuple(collected)


def restore(project: Project, results: Sequence[Sequence[SavedResult]]) -> Cache:
    """Checks each analysis's results, and puts them in a cache so that they are not computed again."""
    cache = RestoredCache()
    for pipeline, own_results in zip(_pipelines(project, cache), results, strict=True):
        if pipeline is None:
            continue
        for result in own_results:
            saved = SAVED_STAGES[result.stage]
            owner = pipeline.at(result.k) if saved.for_each_k else pipeline
            saved.check(result.outcome, owner)
            key = owner.key(saved.stage)
            cache.keep(saved.stage, key, result.outcome)
            cache.computed_by[saved.stage, key] = result.computed_by
    return cache


def hold(pipeline: Pipeline) -> None:
    """Keeps an analysis's results from being crowded out of the cache, and so out of the file, by another's."""
    for saved in SAVED_STAGES.values():
        outcome = pipeline.find(saved.stage)
        if outcome is not None:
            pipeline.cache.keep(saved.stage, pipeline.key(saved.stage), outcome)


def credit(pipeline: Pipeline) -> str:
    """Names the version of ArchClust that computed the results, or each version with its part of them."""
    running = version("archclust")
    parts_by_version: dict[str, list[str]] = {}
    for saved in SAVED_STAGES.values():
        computed_by = _computed_by(pipeline, saved.stage, running)
        if computed_by != running:
            parts_by_version.setdefault(computed_by, []).append(saved.prose)
    if not parts_by_version:
        return f"ArchClust {running}"
    others = [f"ArchClust {name} for {listing(parts, len(parts))}" for name, parts in parts_by_version.items()]
    return f"{', '.join(others)}, and ArchClust {running} for the rest"


def credit_for_verdicts(project: Project, cache: Cache) -> str:
    """Names the version of ArchClust that gave the verdicts."""
    computed_by = cache.computed_by if isinstance(cache, RestoredCache) else {}
    return f"ArchClust {computed_by.get((MEMBERSHIP, MEMBERSHIP.reads(project)), version('archclust'))}"


def _computed_by(pipeline: Pipeline, stage: Stage[Any], running: str) -> str:
    if isinstance(pipeline.cache, RestoredCache):
        return pipeline.cache.computed_by.get((stage, pipeline.key(stage)), running)
    return running


def _results_of(pipeline: Pipeline) -> tuple[SavedResult, ...]:
    running = version("archclust")
    results = []
    for name, saved in SAVED_STAGES.items():
        owners = _at_each_k(pipeline) if saved.for_each_k else {None: pipeline}
        keys_saved = set()  # one comparison serves several K
        for k, owner in owners.items():
            outcome = owner.find(saved.stage)
            if outcome is not None and owner.key(saved.stage) not in keys_saved:
                keys_saved.add(owner.key(saved.stage))
                results.append(SavedResult(name, k, _computed_by(owner, saved.stage, running), outcome))
    return tuple(results)


def _at_each_k(pipeline: Pipeline) -> dict[int | None, Pipeline]:
    """Each K that is tested or chosen, and None, under which a method that chooses K for itself has its answer."""
    recipe = pipeline.recipe
    ks = {*range(2, recipe.max_k + 1), recipe.k or len(recipe.seeds)} - {0}
    return {k: pipeline.at(k) for k in (None, *sorted(ks))}


def _pipelines(project: Project, cache: Cache) -> list[Pipeline | None]:
    pipelines: list[Pipeline | None] = []
    for current in range(len(project.analyses)):
        try:
            pipelines.append(Pipeline(replace(project, current=current), cache))
        except ArchClustError:  # an analysis that cannot run has no results, and is saved all the same
            pipelines.append(None)
    return pipelines
