"""The user's splits and joins of the clusters that a method found for itself."""

from collections.abc import Collection

import numpy as np

from ..engine.labels import cluster_members
from ..engine.partition import Grouping
from ..model.arrays import Ints
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.recipe import Adjustment, AdjustmentKind
from .results import Results
from .spaces import GROUPING


def subgroups_in(grouping: Grouping) -> list[int]:
    """Count the subgroups of each cluster."""
    return [len(np.unique(grouping.subgroups[members])) for members in cluster_members(grouping.partition.labels)]


def is_adjustable(results: Results) -> bool:
    return results.is_own_partition and results.method.takes_adjustments


def adjustments_in_force(results: Results) -> tuple[Adjustment, ...]:
    """List the splits and joins that shaped the tree and the automatic clusters."""
    return results.recipe.adjustments if results.method.takes_adjustments else ()


def can_split(results: Results, label: int) -> bool:
    return is_adjustable(results) and subgroups_in(results.pipeline.get(GROUPING))[label - 1] > 1


def clusters_holding(results: Results, keys: Ints) -> list[int]:
    """List the clusters to which any of these objects belong."""
    labels = results.labels[np.isin(results.keys, keys)]
    return np.unique(labels[labels > 0]).tolist()


def split(results: Results, label: int) -> Project:
    """Give the project with one cluster split into its subgroups."""
    _check(results, [label])
    if not can_split(results, label):
        raise ArchClustError(
            f"Cluster {label} has no subgroups with a gap between them. To divide it all the same, analyse it alone."
        )
    return _adjusted(results, AdjustmentKind.SPLIT, [label])


def join(results: Results, labels: Collection[int]) -> Project:
    """Give the project with several clusters made one."""
    _check(results, labels)
    if len(set(labels)) < 2:
        raise ArchClustError("Joining needs at least two clusters. Choose more of them.")
    return _adjusted(results, AdjustmentKind.JOIN, labels)


def cleared(project: Project) -> Project:
    """Give the project without its splits and joins."""
    return project.with_recipe(adjustments=())


def _check(results: Results, labels: Collection[int]) -> None:
    if not is_adjustable(results):
        raise ArchClustError("Only automatic clusters can be split or joined. Use the automatic method, with no K.")
    for label in labels:
        if label not in range(1, results.k + 1):
            raise ArchClustError(f"There is no cluster {label}. Choose from 1 to {results.k}.")


def _adjusted(results: Results, kind: AdjustmentKind, labels: Collection[int]) -> Project:
    """One that reverses the last adjustment takes that back, and so leaves nothing to report."""
    keys = tuple(sorted(results.keys[np.isin(results.labels, list(labels))].tolist()))
    earlier = results.recipe.adjustments
    if earlier and earlier[-1].keys == keys and earlier[-1].kind is not kind:
        return results.project.with_recipe(adjustments=earlier[:-1])
    return results.project.with_recipe(adjustments=(*earlier, Adjustment(kind, keys)))
