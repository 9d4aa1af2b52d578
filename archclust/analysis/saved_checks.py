"""Checks that a result read from a file fits its analysis. Compiled loops and figures trust these arrays blindly."""

import numpy as np

from ..engine.catalogue import METHODS, TRANSFORMS
from ..engine.cloud import Band
from ..engine.gaussian import COVARIANCE
from ..engine.partition import Grouping, Partition
from ..engine.stability import Stability, StabilityAtK
from ..engine.tree import Tree
from ..model.arrays import Ints
from ..model.damage import require
from .compare import Comparison, Entry
from .pipeline import Pipeline
from .results import STABILITY
from .sensitivity import Trial
from .spaces import PREPARED, items

BAD_TREE = "its saved tree does not fit the table"
BAD_CLUSTERS = "its saved clusters do not fit the table"
BAD_STABILITY = "its saved test of stability does not fit the table"
BAD_COMPARISON = "its saved comparison of recipes does not fit the table"
BAD_SENSITIVITY = "its saved test of sensitivity does not fit the table"


def check_tree(tree: Tree, pipeline: Pipeline) -> None:
    n = _size(pipeline)
    require(tree.pairs.shape == (n - 1, 2) and _within(tree.pairs, 0, n - 1), BAD_TREE)
    require(tree.heights.shape == (n - 1,) and np.isfinite(tree.heights).all(), BAD_TREE)
    require((tree.cut(1) == 1).all(), BAD_TREE)  # n − 1 merges leave one cluster only if each joins two


def check_partition(partition: Partition, pipeline: Pipeline) -> None:
    n = _size(pipeline)
    require(_are_labels(partition.labels, n), BAD_CLUSTERS)
    k = partition.k
    require(pipeline.recipe.k is None or 1 <= k <= pipeline.recipe.k, BAD_CLUSTERS)
    if partition.tree is not None:
        check_tree(partition.tree, pipeline)
    if partition.medoids is not None:
        require(partition.medoids.shape == (k,) and _within(partition.medoids, 0, n - 1), BAD_CLUSTERS)
    if partition.weights is not None:
        require(partition.weights.ndim == 1 and np.isfinite(partition.weights).all(), BAD_CLUSTERS)
    if partition.posteriors is not None:
        rows, components = partition.posteriors.shape
        require(rows == n and components >= k and _are_shares(partition.posteriors), BAD_CLUSTERS)
    forms = {partition.covariance, *partition.bics} - {""}
    require(forms.issubset(COVARIANCE.choices), BAD_CLUSTERS)


def check_grouping(grouping: Grouping, pipeline: Pipeline) -> None:
    check_partition(grouping.partition, pipeline.at(None))
    check_tree(grouping.tree, pipeline)
    p = len(pipeline.get(PREPARED).transformed.names)
    variables = grouping.metric.variables
    whitening = grouping.metric.whitening
    require(variables.ndim == 1 and variables.size and _within(variables, 0, p - 1), BAD_CLUSTERS)
    require(whitening.shape == (len(variables), len(variables)) and np.isfinite(whitening).all(), BAD_CLUSTERS)
    require(_are_labels(grouping.subgroups, _size(pipeline)), BAD_CLUSTERS)


def check_stability(stability: Stability, pipeline: Pipeline) -> None:
    studies = list(stability.by_k)
    if stability.own is not None:
        studies.append(stability.own)
    require(studies and list(stability.ks) == sorted(stability.ks), BAD_STABILITY)
    for at_k in studies:
        _check_stability_at_k(at_k, stability.replicates, _size(pipeline))


def _check_stability_at_k(at_k: StabilityAtK, replicates: int, n: int) -> None:
    require(_are_labels(at_k.labels, n) and at_k.jaccard.shape == (at_k.labels.max(),), BAD_STABILITY)
    require(replicates > 0 and at_k.found.shape == (replicates, n), BAD_STABILITY)
    require(at_k.moves.shape == (n, at_k.k + 1), BAD_STABILITY)
    require(_are_shares(at_k.jaccard) and _are_shares(at_k.moves), BAD_STABILITY)
    require(_are_shares(np.abs([at_k.ari, at_k.ari_sd / 2])), BAD_STABILITY)


def check_band(band: Band, pipeline: Pipeline) -> None:
    require(band.ks, BAD_STABILITY)
    stability = pipeline.find(STABILITY)
    require(stability is None or set(band.ks).issuperset(stability.ks), BAD_STABILITY)
    for bound in (band.low, band.high):
        require(bound.shape == (len(band.ks),) and _are_shares(np.abs(bound)), BAD_STABILITY)


def check_comparison(comparison: Comparison, pipeline: Pipeline) -> None:
    require(len(comparison.entries) >= 2 and comparison.ks and _ascend(comparison.ks), BAD_COMPARISON)
    for entry in comparison.entries:
        _check_entry(entry, comparison.ks, _size(pipeline))
    require((comparison.tree is None) == (comparison.stability is None), BAD_COMPARISON)
    if comparison.tree is not None and comparison.stability is not None:
        check_tree(comparison.tree, pipeline)
        check_stability(comparison.stability, pipeline)
        require(comparison.stability.ks == comparison.ks, BAD_COMPARISON)


def _check_entry(entry: Entry, ks: tuple[int, ...], n: int) -> None:
    require(entry.method in METHODS and set(entry.transform).issubset(TRANSFORMS), BAD_COMPARISON)
    require(entry.labels.shape == (len(ks), n), BAD_COMPARISON)
    for k, labels in zip(ks, entry.labels):
        require(_are_labels(labels, n) and labels.max() <= k, BAD_COMPARISON)
    for scores in (entry.aris, entry.totals):
        require(scores.shape == (len(ks),) and _are_shares(np.abs(scores)), BAD_COMPARISON)
    require(all(0 <= outlier.item < n for outlier in entry.outliers), BAD_COMPARISON)


def check_trials(trials: tuple[Trial, ...], pipeline: Pipeline) -> None:
    n = _size(pipeline)
    require(trials, BAD_SENSITIVITY)
    for trial in trials:
        require(trial.movers.ndim == 1 and _within(trial.movers, 0, n - 1), BAD_SENSITIVITY)
        require(_are_shares(np.abs([trial.ari])), BAD_SENSITIVITY)
        require(not trial.variable or trial.variable in pipeline.table.names, BAD_SENSITIVITY)


def _size(pipeline: Pipeline) -> int:
    """The number of objects, or variables, that are clustered."""
    keys, _ = items(pipeline)
    return len(keys)


def _are_labels(labels: Ints, n: int) -> bool:
    """One for each of n objects: 0 for an object in no group, and otherwise 1 to K, with no cluster empty."""
    if labels.shape != (n,) or labels.min() < 0:
        return False
    return len(np.unique(labels[labels > 0])) == labels.max()


def _within(values: np.ndarray, least: int, most: int) -> bool:
    return bool(((least <= values) & (values <= most)).all())


def _are_shares(values: np.ndarray) -> bool:
    """From 0 to 1 but for rounding, or NaN where a share is undefined."""
    return not ((values < -1e-6) | (values > 1 + 1e-6)).any()


def _ascend(ks: tuple[int, ...]) -> bool:
    return list(ks) == sorted(set(ks))
