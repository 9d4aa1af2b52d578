"""What the clusters are like: their members, their sizes and spreads, and the merges that made them."""

import numpy as np

from ...engine.labels import UNGROUPED, cluster_members, per_object
from ...engine.quality import EXACT_UP_TO
from ...model.arrays import Floats, Ints
from ..categories import labels_in_use
from ..findings import rated_jaccards, trust_readings
from ..results import DIAGNOSTICS, Results
from .shape import (
    Field,
    ResultTable,
    TableDefinition,
    cluster_field,
    id_field,
    jaccard_field,
    number_text,
    reliability_field,
)


def silhouettes_of(results: Results) -> Floats | None:
    """Give each object's silhouette width in the partition on show, if that was measured: NaN if it has none."""
    diagnostics = results.find(DIAGNOSTICS)
    if not diagnostics:
        return None
    if results.is_own_partition:
        return diagnostics.own_silhouettes
    if results.k not in diagnostics.ks:
        return None
    return diagnostics.silhouettes[diagnostics.ks.index(results.k)]


def totals(results: Results) -> str:
    """Put the sums of squares, and the fit of the tree, into words."""
    sums = results.scatter
    sentences = [
        f"WSS {number_text(sums.wss)} ({sums.wss / sums.tss:.1%}), "
        f"BSS {number_text(sums.bss)} ({sums.bss / sums.tss:z.1%}), TSS {number_text(sums.tss)}."
    ]
    if (results.labels == UNGROUPED).any():
        sentences.append("Objects in no group count only in TSS.")
    diagnostics = results.find(DIAGNOSTICS)
    if diagnostics:
        if results.cuts_the_tree and not results.partition.tree and not np.isnan(diagnostics.cophenetic):
            sentences.append(f"Cophenetic correlation {diagnostics.cophenetic:.3f}.")
        if len(results.keys) > EXACT_UP_TO:
            sentences.append(f"Silhouettes and correlation come from a sample of {EXACT_UP_TO:,} objects.")
    return " ".join(sentences)


def _members(results: Results) -> ResultTable:
    fields = [id_field(results), cluster_field(results.labels)]
    if stability := results.stability_at_k:
        fields.append(reliability_field("Reliability %", stability.reliability))
        jaccards = per_object(stability.jaccard, stability.labels)
        rated = per_object(rated_jaccards(results, stability), stability.labels)
        fields.append(jaccard_field("Cluster's Jaccard", jaccards, rated))
    widths = silhouettes_of(results)
    if widths is not None:
        fields.append(Field("Silhouette", widths, decimals=2))
    if results.partition.posteriors is not None:
        for label, posteriors in enumerate(results.partition.posteriors.T, 1):
            fields.append(Field(f"Posterior {label}\n%", 100 * posteriors, decimals=1, tone="probability"))
    return ResultTable("Memberships", fields, keys=results.keys)


def _summary(results: Results) -> ResultTable:
    """A row for each cluster, and a last one, with only a size, for any objects in no group."""
    labels = np.array(labels_in_use(results.labels))
    sums = results.scatter

    def numbers(of_clusters: Floats) -> Floats:
        return per_object(of_clusters, labels)

    def texts(of_clusters: list[str]) -> list[str]:
        by_label = ["", *of_clusters]
        return [by_label[label] for label in labels]

    def pick(row: int, column: int) -> Ints:
        return results.keys[results.labels == labels[row]]

    fields = [
        cluster_field(labels),
        Field("Size", np.bincount(results.labels)[labels], decimals=0),
        Field("Sum of\nsquares", numbers(sums.sums)),
        Field("Variance", numbers(sums.variances)),
    ]
    widths = silhouettes_of(results)
    if widths is not None:
        means = np.array([_mean_of_known(widths[rows]) for rows in cluster_members(results.labels)])
        fields.append(Field("Silhouette", numbers(means), decimals=2))
    if stability := results.stability_at_k:
        fields.append(jaccard_field("Jaccard", numbers(stability.jaccard), numbers(rated_jaccards(results, stability))))
        fields.append(Field("Reading", texts(trust_readings(results, stability))))
    if results.partition.medoids is not None:
        fields.append(Field("Medoid", texts(results.names[results.partition.medoids].tolist())))
    return ResultTable("Clusters", fields, totals(results), pick=pick)


def _mean_of_known(values: Floats) -> float:
    known = values[~np.isnan(values)]
    return float(known.mean()) if known.size else np.nan


def _criteria(results: Results) -> ResultTable | None:
    diagnostics = results.find(DIAGNOSTICS)
    if not diagnostics:
        return None
    fields = [
        Field("K", diagnostics.ks, decimals=0),
        Field("WSS", diagnostics.wss),
        Field("WSS %", 100 * diagnostics.wss / results.scatter.tss, decimals=1),
        Field("Silhouette", np.nanmean(diagnostics.silhouettes, axis=1), decimals=3),
    ]
    for form in diagnostics.bics[0]:
        fields.append(Field(f"BIC {form}", [bics[form] for bics in diagnostics.bics], decimals=1))
    return ResultTable("Criteria by K", fields, ks=diagnostics.ks)


def _merges(results: Results) -> ResultTable | None:
    if not results.cuts_the_tree:
        return None
    nodes = results.tree.nodes
    leaves = len(results.keys)
    steps = np.arange(1, leaves)
    node_names = np.array([*results.names, *(f"Step {step}" for step in steps)], object)
    fields = [
        Field("Step", steps, decimals=0),
        Field("Joins", node_names[nodes.children[:, 0]]),
        Field("With", node_names[nodes.children[:, 1]]),
        Field("Height", results.tree.heights),
        Field("Size", nodes.sizes[leaves:], decimals=0),
    ]
    return ResultTable("Merges", fields)


MEMBERS_TABLE = TableDefinition(_members, needs=(DIAGNOSTICS,))
SUMMARY_TABLE = TableDefinition(_summary, needs=(DIAGNOSTICS,))
CRITERIA_TABLE = TableDefinition(_criteria, needs=(DIAGNOSTICS,))
MERGES_TABLE = TableDefinition(_merges)
