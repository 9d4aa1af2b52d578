"""Stability at its three levels: the partition, each cluster and each object.

Where the method chose a partition for itself, that comes first, and each K is a cut of its tree.
"""

import numpy as np

from ...engine.stability import RELIABLE, STABLE, Stability, StabilityAtK
from ...model.arrays import Ints
from ..baseline import BASELINE
from ..findings import doubtful, is_doubted, rated_jaccards, trust_readings
from ..results import STABILITY, Results
from .shape import (
    Field,
    ResultTable,
    TableDefinition,
    cluster_field,
    id_field,
    jaccard_field,
    pick_cluster_of_row,
    reliability_field,
)

OWN_TITLE = "Automatic"
CUTS = "Each K is a cut of the tree, which may differ from the automatic answer with as many clusters."
READINGS = "Jaccard: under 0.6 unstable, to 0.75 doubtful, to 0.85 stable, above that highly stable."


def _rows(stability: Stability) -> dict[int | None, StabilityAtK]:
    """The partitions by their K, with a method's own under None unless it is one population."""
    rows: dict[int | None, StabilityAtK] = {}
    if stability.own and stability.own.k > 1:
        rows[None] = stability.own
    for at_k in stability.by_k:
        rows[at_k.k] = at_k
    return rows


def _k_field(rows: dict[int | None, StabilityAtK]) -> Field:
    return Field("K", [OWN_TITLE if k is None else k for k in rows], decimals=0)


def _ari(results: Results) -> ResultTable | None:
    stability = results.find(STABILITY)
    suggestion = results.suggestion
    if not stability or not suggestion:
        return None
    rows = _rows(stability)
    fields = [
        _k_field(rows),
        Field("Mean ARI", [at_k.ari for at_k in rows.values()], decimals=3),
        Field("SD", [at_k.ari_sd for at_k in rows.values()], decimals=3),
    ]
    if not stability.own:
        fields.append(Field("Suggested", ["yes" if k == suggestion.k else "" for k in rows]))
    band = results.find(BASELINE)
    if band and suggestion.supported is not None:
        for header, bounds in (("Cloud from", band.low), ("Cloud to", band.high)):
            bound_at: dict[int | None, float] = dict(zip(band.ks, bounds))
            fields.append(Field(header, [bound_at.get(k, np.nan) for k in rows], decimals=3))
        verdicts: dict[int | None, str] = {k: "yes" if k in suggestion.supported else "no" for k in stability.ks}
        fields.append(Field("Beats the cloud", [verdicts.get(k, "") for k in rows]))
    if suggestion.followed:
        words: dict[int | None, str] = {k: artefact.words for k, artefact in suggestion.followed.items()}
        fields.append(Field("Follows", [words.get(k, "") for k in rows]))
    return ResultTable("Stability by K", fields, CUTS if stability.own else "", ks=tuple(rows))


def _jaccard(results: Results) -> ResultTable | None:
    stability = results.find(STABILITY)
    if not stability:
        return None
    rows = _rows(stability)
    partitions = list(rows.values())
    totals = [at_k.total for at_k in partitions]
    rated_totals = [np.nan if at_k.total > STABLE and is_doubted(results, at_k) else at_k.total for at_k in partitions]
    fields = [_k_field(rows), jaccard_field("Total", totals, rated_totals)]
    jaccards = np.full((max(at_k.k for at_k in partitions), len(partitions)), np.nan)
    rated = jaccards.copy()
    for row, at_k in enumerate(partitions):
        jaccards[: at_k.k, row] = at_k.jaccard
        rated[: at_k.k, row] = rated_jaccards(results, at_k)
    label_of_column = {}
    for place in range(len(jaccards)):
        label_of_column[len(fields)] = place + 1
        fields.append(jaccard_field(f"C{place + 1}", jaccards[place], rated[place]))

    def pick(row: int, column: int) -> Ints:
        if column not in label_of_column:
            return results.keys[:0]
        return results.keys[partitions[row].labels == label_of_column[column]]

    note = f"{READINGS} A cluster of one, or an unsupported K, is never shaded as stable."
    if stability.own:
        note = f"{CUTS} {note}"
    return ResultTable("Stability by cluster", fields, note, pick=pick, ks=tuple(rows))


def _shown_clusters(results: Results) -> ResultTable | None:
    at_k = results.stability_at_k
    if not at_k:
        return None
    fields = [
        cluster_field(np.arange(1, at_k.k + 1)),
        Field("Size", np.bincount(at_k.labels)[1:], decimals=0),
        jaccard_field("Jaccard", at_k.jaccard, rated_jaccards(results, at_k)),
        Field("Reading", trust_readings(results, at_k)),
        Field("Doubtful\nmembers", np.bincount(at_k.labels, doubtful(at_k))[1:], decimals=0),
    ]
    note = f"Mean ARI {at_k.ari:.2f}. {READINGS} A member under {RELIABLE:.0%} reliability is doubtful."
    return ResultTable("Stability of each cluster", fields, note, pick=pick_cluster_of_row(results))


def _shown_objects(results: Results) -> ResultTable | None:
    at_k = results.stability_at_k
    if not at_k:
        return None
    fields = [id_field(results), *_shown_fields(at_k)]
    return ResultTable("Stability of each object", fields, _how_many_are_doubtful(at_k), keys=results.keys)


def _reliability(results: Results) -> ResultTable | None:
    stability = results.find(STABILITY)
    if not stability:
        return None
    fields = [id_field(results)]
    partition = "the tree is cut at K = 3" if stability.own else "K = 3"
    note = f"P3 is the object's cluster when {partition}, and P3 % its reliability there."
    if shown := results.stability_at_k:
        fields.extend(_shown_fields(shown))
        note = f"{_how_many_are_doubtful(shown)} {note}"
    for at_k in stability.by_k:
        fields.append(cluster_field(at_k.labels, f"P{at_k.k}"))
        fields.append(reliability_field(f"P{at_k.k}\n%", at_k.reliability))
    return ResultTable("Stability by object", fields, note, keys=results.keys)


def _how_many_are_doubtful(at_k: StabilityAtK) -> str:
    movers = np.count_nonzero(doubtful(at_k))
    return f"Doubtful: {movers:,} of {len(at_k.labels):,}. Read each reliability with the cluster's Jaccard."


def _shown_fields(at_k: StabilityAtK) -> list[Field]:
    """Each object's cluster and reliability, where it most often goes when it leaves, and how often."""
    destinations, shares = at_k.destinations()
    names = np.array(["splits off", *(f"to cluster {label}" for label in range(1, at_k.k + 1))], object)
    leaves = shares > 0
    return [
        cluster_field(at_k.labels),
        reliability_field("Reliability\n%", at_k.reliability),
        Field("If it leaves", np.where(leaves, names[destinations], "")),
        Field("In % of\nreplicates", np.where(leaves, 100 * shares, np.nan), decimals=0),
    ]


ARI_TABLE = TableDefinition(_ari, needs=(STABILITY, BASELINE))
JACCARD_TABLE = TableDefinition(_jaccard, needs=(STABILITY,))
RELIABILITY_TABLE = TableDefinition(_reliability, needs=(STABILITY,))
CLUSTER_TRUST_TABLE = TableDefinition(_shown_clusters, needs=(STABILITY,))
OBJECT_TRUST_TABLE = TableDefinition(_shown_objects, needs=(STABILITY,))
