"""The JSON that `run` prints. docs/scripting.md lists its keys."""

from typing import Any

from ..analysis import findings
from ..analysis.compare import COMPARISON
from ..analysis.results import Results
from ..analysis.sensitivity import SENSITIVITY

Json = dict[str, Any]


def summary(results: Results) -> Json:
    """Gather the clusters, and whichever studies have been run."""
    return _clusters(results) | _stability(results) | _comparison(results) | _sensitivity(results)


def _clusters(results: Results) -> Json:
    content = {
        "ids": results.names,
        "variables": results.prepared.measured.names,
        "k": results.k,
        "labels": results.labels,
        "heights": results.tree.heights if results.cuts_the_tree else [],
        "wss": results.scatter.wss,
        "bss": results.scatter.bss,
        "tss": results.scatter.tss,
        "notes": [note.text for note in (*findings.all_notes(results), *results.project.import_report)],
    }
    if results.partition.posteriors is not None:
        content["posteriors"] = results.partition.posteriors
        content["bic"] = dict(results.partition.bics)
    return content


def _stability(results: Results) -> Json:
    stability = results.stability_by_k
    if stability is None or results.suggestion is None:
        return {"stability": {}}
    return {
        "stability": {
            str(at_k.k): {
                "ari": at_k.ari,
                "ari_sd": at_k.ari_sd,
                "jaccard": at_k.jaccard,
                "total": at_k.total,
                "reliability": at_k.reliability,
                "labels": at_k.labels,
            }
            for at_k in stability.by_k
        },
        "suggested_k": stability.own.k if stability.own else results.suggestion.k,
        "supported_k": findings.supported_ks(results),
    }


def _comparison(results: Results) -> Json:
    comparison = results.find(COMPARISON)
    if comparison is None or results.k not in comparison.ks:
        return {}
    row = comparison.ks.index(results.k)
    recipes = [
        {
            "transform": entry.transform,
            "method": entry.method,
            "labels": entry.labels[row],
            "ari": entry.aris[row],
            "total": entry.totals[row],
        }
        for entry in comparison.entries
    ]
    consensus = None if comparison.tree is None else comparison.tree.cut(results.k)
    return {"recipes": recipes, "consensus": consensus}


def _sensitivity(results: Results) -> Json:
    trials = results.find(SENSITIVITY)
    if not trials:
        return {}
    changes = [
        {"change": trial.title, "ari": trial.ari, "movers": results.names[trial.movers], "noise": trial.is_noise}
        for trial in trials
    ]
    return {"sensitivity": changes}
