"""Words for the answer of a method that chooses K itself."""

import numpy as np

from ..engine.labels import UNGROUPED
from ..engine.partition import cluster_means
from ..model.arrays import Floats
from ..model.chemistry import pretty
from ..model.messages import count, listing
from ..model.recipe import Adjustment, AdjustmentKind
from .adjusting import adjustments_in_force, clusters_holding
from .portraits import PORTRAITS
from .results import Results
from .spaces import GROUPING

ONE_POPULATION = "No separate groups were found: the objects look like one population"
FEWEST_FOR_A_POPULATION = 15  # objects; among fewer, only a very wide gap would be noticed
MOST_VARIABLES_NAMED = 4
MOST_CLUSTERS_NAMED = 8


def what_was_found(results: Results) -> str:
    """Say how many clusters there are, in a clause that may go on."""
    if adjustments := adjustments_in_force(results):
        verb = "is" if results.k == 1 else "are"
        return f"After {counted_adjustments(adjustments)} there {verb} {count(results.k, 'cluster')}"
    if results.k == 0:
        return "No groups were found"
    if results.k == 1 and len(results.keys) < FEWEST_FOR_A_POPULATION:
        return f"No separate groups were found, but {len(results.keys)} objects are too few to rule them out"
    if results.k == 1:
        return ONE_POPULATION
    return f"{results.k} clusters were found"


def strays_clause(results: Results) -> str:
    """Say how many objects are in no cluster. It is empty if none is, or all are."""
    strays = int(np.count_nonzero(results.labels == UNGROUPED))
    if strays in (0, len(results.labels)):
        return ""
    return f"{count(strays, 'object')} {'is' if strays == 1 else 'are'} in no group"


def counted_adjustments(adjustments: tuple[Adjustment, ...]) -> str:
    """Write "1 split and 2 joins"."""
    kinds = [adjustment.kind for adjustment in adjustments]
    return listing([count(kinds.count(kind), kind.value) for kind in AdjustmentKind if kind in kinds])


def is_only_standardised(results: Results) -> bool:
    """Tell whether the method, on finding a single cloud, scaled each variable in place of learning a metric."""
    if not results.method.chooses_k:
        return False
    grouping = results.pipeline.get(GROUPING)
    whitening = grouping.metric.whitening
    return grouping.subgroups.max() <= 1 and np.array_equal(whitening, np.diag(np.diag(whitening)))


def metric_title(results: Results) -> str:
    """Name, for an axis, the space in which a method that chooses K shows the objects."""
    return "standardised" if is_only_standardised(results) else "learned metric"


def contributions(results: Results) -> Floats:
    """Give each variable's share (p,) of the sum of squares between two or more clusters, in the learned metric."""
    means = cluster_means(results.space.points, results.labels)
    sizes = np.bincount(results.labels)[1:]
    between = sizes @ (means - np.average(means, axis=0, weights=sizes)) ** 2
    return np.asarray(between / (between.sum() or 1))


def telling_variables(results: Results) -> str:
    """Name the few variables that count for more than their share in parting the clusters. None do with one cluster."""
    if results.k < 2:
        return ""
    shares = contributions(results)
    leading = np.argsort(-shares, kind="stable")[:MOST_VARIABLES_NAMED]
    names = results.prepared.transformed.names
    return listing([pretty(names[column]) for column in leading if shares[column] >= shares.mean()])


def second_thoughts(results: Results) -> str:
    """Say which clusters hide subgroups, and which are barely apart. It is empty if none, or until that is known."""
    portraits = results.find(PORTRAITS) or ()
    sentences = []
    hiding = [portrait.label for portrait in portraits if portrait.subgroups > 1]
    if hiding:
        verb = "hides" if len(hiding) == 1 else "hide"
        sentences.append(f"{_clusters(hiding).capitalize()} {verb} subgroups.")
    close = set()
    for portrait in portraits:
        if portrait.barely_apart_from:
            close.add(tuple(sorted((portrait.label, portrait.barely_apart_from))))
    if close:
        pairs = listing([f"{one} from {other}" for one, other in sorted(close)], MOST_CLUSTERS_NAMED)
        sentences.append(f"Barely apart: {pairs}.")
    return " ".join(sentences)


def adjustment_sentences(results: Results) -> list[str]:
    """State each split and join, for the methods paragraph."""
    sentences = []
    for adjustment in adjustments_in_force(results):
        keys = results.keys[np.isin(results.keys, adjustment.keys)]
        if not keys.size:  # its objects have left the analysis
            continue
        if adjustment.kind is AdjustmentKind.SPLIT:
            deed = f"split a cluster of {count(len(keys), 'object')} into the subgroups that the method had found in it"
        else:
            deed = f"joined clusters with {count(len(keys), 'object')} in all"
        if results.is_own_partition and (labels := clusters_holding(results, keys)):
            deed += f" (now {_clusters(labels)})"
        sentences.append(f"The analyst {deed}.")
    return sentences


def _clusters(labels: list[int]) -> str:
    noun = "cluster" if len(labels) == 1 else "clusters"
    return f"{noun} {listing(labels, MOST_CLUSTERS_NAMED)}"
