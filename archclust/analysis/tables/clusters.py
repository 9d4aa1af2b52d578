"""What the clusters are like."""

import numpy as np

from ...engine.agreement import adjusted_rand, cross_table
from ...engine.quality import EXACT_UP_TO, separation
from ...model.arrays import Floats, Ints
from ..categories import Categories, known
from ..findings import cluster_readings
from ..results import DIAGNOSTICS, Results
from .shape import Field, ResultTable, cluster_field, id_field


def silhouettes_of(results: Results) -> Floats | None:
    found = results.find(DIAGNOSTICS)
    return found.silhouettes[found.ks.index(results.k)] if found and results.k in found.ks else None


def memberships(results: Results) -> ResultTable:
    fields, partition = [id_field(results), cluster_field(results.labels)], results.partition
    if at_k := results.stability_at_k:
        fields.append(Field("Reliability %", 100 * at_k.reliability, 0, "reliability"))
        fields.append(Field("Cluster's Jaccard", at_k.jaccard[at_k.labels - 1], 2, "jaccard"))
    if (widths := silhouettes_of(results)) is not None:
        fields.append(Field("Silhouette", widths, 2))
    if partition.posteriors is not None:
        fields += [
            Field(f"Posterior {n}\n%", 100 * p, 1, "probability") for n, p in enumerate(partition.posteriors.T, 1)
        ]
    return ResultTable("Memberships", fields, keys=results.keys)


def summary(results: Results) -> ResultTable:
    sums, numbers = results.scatter, np.arange(1, results.k + 1)
    fields = [cluster_field(numbers), Field("Size", sums.sizes, 0), Field("Sum of\nsquares", sums.sums)]
    fields.append(Field("Variance", sums.variances))
    if (widths := silhouettes_of(results)) is not None:
        measured = np.bincount(results.labels, ~np.isnan(widths))[1:]
        means = np.bincount(results.labels, np.nan_to_num(widths))[1:] / np.where(measured > 0, measured, np.nan)
        fields.append(Field("Silhouette", means, 2))
    if at_k := results.stability_at_k:
        fields += [Field("Jaccard", at_k.jaccard, 2, "jaccard"), Field("Reading", cluster_readings(at_k))]
    if results.partition.medoids is not None:
        fields.append(Field("Medoid", results.names[results.partition.medoids]))
    return ResultTable("Clusters", fields, totals(results), pick=lambda row, _: results.keys[results.labels == row + 1])


def totals(results: Results) -> str:
    sums, found = results.scatter, results.find(DIAGNOSTICS)
    wss, bss, tss = (Field("", [value]).text(0) for value in (sums.wss, sums.bss, sums.tss))
    text = f"WSS {wss} ({sums.wss / sums.tss:.1%}), BSS {bss} ({sums.bss / sums.tss:z.1%}), TSS {tss}."
    if found and results.cuts_the_tree and not results.partition.tree and not np.isnan(found.cophenetic):
        text += f" Cophenetic correlation {found.cophenetic:.3f}."
    if found and len(results.keys) > EXACT_UP_TO:
        text += f" Silhouettes and correlation come from a sample of {EXACT_UP_TO:,} objects."
    return text


def criteria(results: Results) -> ResultTable | None:
    found = results.find(DIAGNOSTICS)
    if not found:
        return None
    fields = [
        Field("K", found.ks, 0),
        Field("WSS", found.wss),
        Field("WSS %", 100 * found.wss / results.scatter.tss, 1),
    ]
    fields.append(Field("Silhouette", np.nanmean(found.silhouettes, axis=1), 3))
    fields += [Field(f"BIC {form}", [bics[form] for bics in found.bics], 1) for form in found.bics[0]]
    return ResultTable("Criteria by K", fields, ks=found.ks)


def separating(results: Results) -> ResultTable | None:
    if not results.has_variables:
        return None
    frame, shares = results.prepared.transformed, separation_of(results)
    order = np.argsort(-shares, kind="stable")
    fields = [Field("Variable", [frame.names[j] for j in order]), Field("Between\nclusters %", 100 * shares[order], 1)]
    if results.partition.weights is not None:
        fields.append(Field("Adaptive\nweight", results.partition.weights[order]))
    return ResultTable(
        "Separating variables", fields, "The share of each variable's variance that lies between clusters."
    )


def separation_of(results: Results) -> Floats:
    values = results.prepared.transformed.values
    return separation(np.where(np.isnan(values), np.nanmean(values, axis=0), values), results.labels)


def agreement_with(labels: Ints, classes: Categories) -> float:
    """The ARI, over the objects that have a class."""
    classed = classes.labels > 0
    return adjusted_rand(labels[classed], classes.labels[classed]) if classed.sum() > 1 else np.nan


def cross(results: Results, classes: Categories | None = None) -> ResultTable | None:
    classes = classes or known(results)
    if not classes or not classes.labels.any():
        return None
    counts = cross_table(classes.labels + 1, results.labels)
    present = np.flatnonzero(counts.sum(axis=1))
    present = np.roll(present, -1) if present[0] == 0 else present
    names = [classes.names[label - 1] if label else "(none)" for label in present]
    fields = [
        Field(f"Cluster {n}", np.where(row > 0, row, np.nan), 0, "flag") for n, row in enumerate(counts[present].T, 1)
    ]

    def pick(row: int, column: int) -> Ints:
        in_cluster = results.labels == column if 1 <= column <= results.k else True
        return results.keys[(classes.labels == present[row]) & in_cluster]

    ari = agreement_with(results.labels, classes)
    note = f"ARI with {classes.title}: {ari:z.2f} (1 is the same partition, 0 is chance)."
    total = Field("Total", counts[present].sum(axis=1), 0)
    return ResultTable(f"By {classes.title}", [Field(classes.title, names), *fields, total], note, pick=pick)


def merges(results: Results) -> ResultTable | None:
    if not results.cuts_the_tree:
        return None
    nodes, n = results.tree.nodes, len(results.keys)
    names = np.array([*results.names, *(f"Step {step}" for step in range(1, n))], object)
    fields = [
        Field("Step", np.arange(1, n), 0),
        Field("Joins", names[nodes.children[:, 0]]),
        Field("With", names[nodes.children[:, 1]]),
    ]
    return ResultTable("Merges", [*fields, Field("Height", results.tree.heights), Field("Size", nodes.sizes[n:], 0)])
