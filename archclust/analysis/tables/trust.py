"""Stability at its three levels, the comparison of recipes, and what the clusters hang on."""

import numpy as np

from ...model.arrays import Ints
from ...model.messages import listing
from ..baseline import BASELINE
from ..categories import known
from ..compare import COMPARISON, replicates_compared
from ..findings import supported_ks
from ..results import STABILITY, Results, suggested_k
from ..sensitivity import SENSITIVITY
from .clusters import agreement_with
from .shape import Field, ResultTable, cluster_field, id_field


def ari(results: Results) -> ResultTable | None:
    found, band, supported = results.find(STABILITY), results.find(BASELINE), supported_ks(results)
    if not found:
        return None
    suggested = suggested_k(found, results.recipe) if supported != [] else None
    fields = [Field("K", found.ks, 0), Field("Mean ARI", [at.ari for at in found.levels], 3)]
    fields += [
        Field("SD", [at.ari_sd for at in found.levels], 3),
        Field("Suggested", ["yes" * (k == suggested) for k in found.ks]),
    ]
    if band and supported is not None:
        fields += [Field("Cloud from", band.low, 3), Field("Cloud to", band.high, 3)]
        fields.append(Field("Beats the cloud", ["yes" if k in supported else "no" for k in found.ks]))
    return ResultTable("Stability by K", fields, ks=found.ks)


def jaccard(results: Results) -> ResultTable | None:
    found = results.find(STABILITY)
    if not found:
        return None
    grid = np.array([np.pad(at.jaccard, (0, found.ks[-1] - at.k), constant_values=np.nan) for at in found.levels])
    fields = [Field("K", found.ks, 0), Field("Total", [at.total for at in found.levels], 2, "jaccard")]
    fields += [Field(f"C{number}", values, 2, "jaccard") for number, values in enumerate(grid.T, 1)]
    note = "Jaccard of each cluster: under 0.6 unstable, to 0.75 doubtful, to 0.85 stable, above that highly stable."

    def pick(row: int, column: int) -> Ints:
        return results.keys[found.levels[row].labels == column - 1]

    return ResultTable("Stability by cluster", fields, note, pick=pick, ks=found.ks)


def reliability(results: Results) -> ResultTable | None:
    found, fields = results.find(STABILITY), [id_field(results)]
    if not found:
        return None
    if at_k := results.stability_at_k:
        goal, share = at_k.destinations()
        names = np.array(["splits off", *(f"to cluster {number}" for number in range(1, at_k.k + 1))], object)
        fields.append(Field(f"If it leaves\nat K = {at_k.k}", np.where(share > 0, names[goal], "")))
        fields.append(Field("In % of\nreplicates", np.where(share > 0, 100 * share, np.nan), 0))
    for at in found.levels:
        fields += [cluster_field(at.labels, f"P{at.k}"), Field(f"P{at.k}\n%", 100 * at.reliability, 0, "reliability")]
    note = "P3 is the object's cluster when K = 3, and P3 % its reliability there. Read it with the cluster's Jaccard."
    return ResultTable("Stability by object", fields, note, results.keys)


def recipes(results: Results) -> ResultTable | None:
    found, k = results.find(COMPARISON), results.k
    if not found or k not in found.ks:
        return None
    at_k, entries, agreement = found.ks.index(k), found.entries, found.agreement(k)
    titles, partitions = [entry.title for entry in entries], list(found.labels(k))
    aris, totals = [entry.aris[at_k] for entry in entries], [entry.totals[at_k] for entry in entries]
    with_others = list((agreement.sum(axis=1) - 1) / (len(entries) - 1))
    outliers = [listing([results.names[far.item] for far in entry.outliers], 3) for entry in entries]
    if found.stability:
        at = found.stability.levels[at_k]
        titles, partitions, outliers = [*titles, "Consensus"], [*partitions, at.labels], [*outliers, ""]
        aris, totals, with_others = [*aris, at.ari], [*totals, at.total], [*with_others, np.nan]
    fields = [
        Field("Recipe", titles),
        Field("Stability\n(ARI)", aris, 2),
        Field("Total\nJaccard", totals, 2, "jaccard"),
    ]
    fields.append(Field("Agreement\nwith others", with_others, 2))
    note = f"For K = {k}, on {replicates_compared(results.pipeline)} replicates, so the Stability tab differs a little."
    if classes := known(results):
        fields.append(
            Field(f"ARI with\n{classes.title}", [agreement_with(labels, classes) for labels in partitions], 2)
        )
    return ResultTable("Recipes", [*fields, Field("Outliers", outliers)], note)


def objects_by_recipe(results: Results) -> ResultTable | None:
    found, k = results.find(COMPARISON), results.k
    if not found or k not in found.ks:
        return None
    fields = [id_field(results), Field("Recipes\nagreeing %", 100 * found.loyalty(k), 0, "reliability")]
    fields += [cluster_field(found.reference(k), "Consensus")] if found.tree else []
    fields += [
        cluster_field(labels, e.title.replace(" · ", "\n")) for e, labels in zip(found.entries, found.aligned(k))
    ]
    return ResultTable("Objects by recipe", fields, "Each recipe's clusters are renumbered to match.", results.keys)


def sensitivity(results: Results) -> ResultTable | None:
    trials = results.find(SENSITIVITY)
    if not trials:
        return None
    fields = [
        Field("Change", [trial.title for trial in trials]),
        Field("ARI with\nthe result", [trial.ari for trial in trials], 2),
        Field("Objects\nmoved", [len(trial.movers) for trial in trials], 0),
        Field("Only\nnoise?", ["likely" * trial.is_noise for trial in trials]),
        Field(
            "Which", [listing(list(results.names[trial.movers[:9]]), 8).replace("1 more", "others") for trial in trials]
        ),
    ]
    return ResultTable("Sensitivity", fields, pick=lambda row, _: results.keys[trials[row].movers])
