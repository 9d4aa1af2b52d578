"""Stability at its three levels: the partition, each cluster and each object."""

import numpy as np

from ...engine.stability import STABLE, StabilityAtK
from ...model.arrays import Ints
from ..baseline import BASELINE
from ..findings import doubtful, is_doubted, rated_jaccards
from ..results import STABILITY, Results
from .shape import Field, ResultTable, TableDefinition, cluster_field, id_field, jaccard_field, reliability_field


def _ari(results: Results) -> ResultTable | None:
    stability = results.find(STABILITY)
    suggestion = results.suggestion
    if not stability or not suggestion:
        return None
    fields = [
        Field("K", stability.ks, decimals=0),
        Field("Mean ARI", [at_k.ari for at_k in stability.by_k], decimals=3),
        Field("SD", [at_k.ari_sd for at_k in stability.by_k], decimals=3),
        Field("Suggested", ["yes" if k == suggestion.k else "" for k in stability.ks]),
    ]
    band = results.find(BASELINE)
    supported = suggestion.supported
    if band and supported is not None:
        fields.append(Field("Cloud from", band.low, decimals=3))
        fields.append(Field("Cloud to", band.high, decimals=3))
        fields.append(Field("Beats the cloud", ["yes" if k in supported else "no" for k in stability.ks]))
    if suggestion.followed:
        words = {k: artefact.words for k, artefact in suggestion.followed.items()}
        fields.append(Field("Follows", [words.get(k, "") for k in stability.ks]))
    return ResultTable("Stability by K", fields, ks=stability.ks)


def _jaccard(results: Results) -> ResultTable | None:
    stability = results.find(STABILITY)
    if not stability:
        return None
    totals = [at_k.total for at_k in stability.by_k]
    rated_totals = [
        np.nan if at_k.total > STABLE and is_doubted(results, at_k) else at_k.total for at_k in stability.by_k
    ]
    fields = [Field("K", stability.ks, decimals=0), jaccard_field("Total", totals, rated_totals)]
    jaccards = np.full((max(stability.ks), len(stability.ks)), np.nan)
    rated = jaccards.copy()
    for row, at_k in enumerate(stability.by_k):
        jaccards[: at_k.k, row] = at_k.jaccard
        rated[: at_k.k, row] = rated_jaccards(results, at_k)
    label_of_column = {}
    for place in range(len(jaccards)):
        label_of_column[len(fields)] = place + 1
        fields.append(jaccard_field(f"C{place + 1}", jaccards[place], rated[place]))

    def pick(row: int, column: int) -> Ints:
        if column not in label_of_column:
            return results.keys[:0]
        return results.keys[stability.by_k[row].labels == label_of_column[column]]

    note = (
        "Jaccard: under 0.6 unstable, to 0.75 doubtful, to 0.85 stable, above that highly stable. "
        "A cluster of one, or an unsupported K, is never shaded as stable."
    )
    return ResultTable("Stability by cluster", fields, note, pick=pick, ks=stability.ks)


def _reliability(results: Results) -> ResultTable | None:
    stability = results.find(STABILITY)
    if not stability:
        return None
    fields = [id_field(results)]
    note = "P3 is the object's cluster when K = 3, and P3 % its reliability there. Read it with the cluster's Jaccard."
    if shown := results.stability_at_k:
        fields.extend(_destination_fields(shown))
        note = f"At K = {shown.k}, {np.count_nonzero(doubtful(shown)):,} of {len(results.keys):,} are doubtful. {note}"
    for at_k in stability.by_k:
        fields.append(cluster_field(at_k.labels, f"P{at_k.k}"))
        fields.append(reliability_field(f"P{at_k.k}\n%", at_k.reliability))
    return ResultTable("Stability by object", fields, note, keys=results.keys)


def _destination_fields(at_k: StabilityAtK) -> list[Field]:
    """Where each object most often goes when it leaves its cluster, and how often."""
    destinations, shares = at_k.destinations()
    names = np.array(["splits off", *(f"to cluster {label}" for label in range(1, at_k.k + 1))], object)
    leaves = shares > 0
    return [
        Field(f"If it leaves\nat K = {at_k.k}", np.where(leaves, names[destinations], "")),
        Field("In % of\nreplicates", np.where(leaves, 100 * shares, np.nan), decimals=0),
    ]


ARI_TABLE = TableDefinition(_ari, needs=(STABILITY,))
JACCARD_TABLE = TableDefinition(_jaccard, needs=(STABILITY,))
RELIABILITY_TABLE = TableDefinition(_reliability, needs=(STABILITY,))
