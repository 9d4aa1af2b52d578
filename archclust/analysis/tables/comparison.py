"""How the clusters change with the recipe, and with each variable."""

from dataclasses import dataclass, replace

import numpy as np

from ...engine.agreement import matched
from ...engine.consensus import CONSENSUS
from ...model.arrays import Ints, Texts
from ...model.messages import listing
from ..artefacts import Artefact, followed_by
from ..categories import KNOWN_CLASSES, known_classes
from ..compare import COMPARISON, Comparison, replicates_compared
from ..findings import agreements_with_own_partition, comparison_remarks
from ..results import Results
from ..sensitivity import SENSITIVITY
from .cross import agreement_with
from .shape import Field, ResultTable, TableDefinition, cluster_field, id_field, jaccard_field, reliability_field

CONSENSUS_TITLE = "Consensus"
MOST_OUTLIERS_NAMED = 3
MOST_MOVERS_NAMED = 8


@dataclass(frozen=True, eq=False)
class RecipeRow:
    """How one recipe, the consensus of them all, or the automatic method did at one K."""

    title: str
    method: str
    transform: tuple[str, ...] | None  # None where the method does not follow the recipe's
    labels: Ints  # renumbered to match the other rows
    ari: float
    total_jaccard: float
    agreement: float = np.nan  # the mean ARI with the other recipes
    outliers: tuple[int, ...] = ()  # their places among what was clustered
    follows: Artefact | None = None

    @property
    def rated_jaccard(self) -> float:
        """The total by which it is shaded: none, where it follows an artefact."""
        return np.nan if self.follows else self.total_jaccard


def comparison_at_k(results: Results) -> Comparison | None:
    """Give the comparison of recipes, if it is done and covers the chosen K."""
    comparison = results.find(COMPARISON)
    return comparison if comparison and results.k in comparison.ks else None


def recipe_rows(results: Results, comparison: Comparison) -> list[RecipeRow]:
    """List any automatic answer, the recipes in the order of `comparison.entries`, and any consensus of them."""
    k = results.k
    place = comparison.ks.index(k)
    agreements = (comparison.agreement(k).sum(axis=1) - 1) / (len(comparison.entries) - 1)
    rows = []
    for entry, labels, agreement in zip(comparison.entries, comparison.aligned(k), agreements):
        row = RecipeRow(
            title=entry.title,
            method=entry.method,
            transform=entry.transform,
            labels=labels,
            ari=entry.aris[place],
            total_jaccard=entry.totals[place],
            agreement=agreement,
            outliers=tuple(outlier.item for outlier in entry.outliers),
        )
        rows.append(row)
    if comparison.stability:
        consensus = comparison.stability.by_k[place]
        labels = comparison.reference(k)
        rows.append(RecipeRow(CONSENSUS_TITLE, CONSENSUS.name, None, labels, consensus.ari, consensus.total))
    if results.is_own_partition:
        rows = [_own_row(results), *(replace(row, labels=matched(results.labels, row.labels)) for row in rows)]
    return [replace(row, follows=followed_by(row.labels, results.artefacts)) for row in rows]


def _own_row(results: Results) -> RecipeRow:
    at_k = results.stability_at_k
    return RecipeRow(
        title=results.method.title,
        method=results.method.name,
        transform=None,
        labels=results.labels,
        ari=at_k.ari if at_k else np.nan,
        total_jaccard=at_k.total if at_k else np.nan,
    )


def _recipes(results: Results) -> ResultTable | None:
    comparison = comparison_at_k(results)
    if not comparison:
        return None
    rows = recipe_rows(results, comparison)
    fields = [
        Field("Recipe", [row.title for row in rows]),
        Field("Stability\n(ARI)", [row.ari for row in rows], decimals=2),
        jaccard_field("Total\nJaccard", [row.total_jaccard for row in rows], [row.rated_jaccard for row in rows]),
        Field("Agreement\nwith others", [row.agreement for row in rows], decimals=2),
    ]
    if results.is_own_partition:
        aris = agreements_with_own_partition(results, np.array([row.labels for row in rows]))
        fields.append(Field("ARI with\nautomatic", aris, decimals=2))
    if classes := known_classes(results):
        with_classes = [agreement_with(row.labels, classes) for row in rows]
        fields.append(Field(f"ARI with\n{classes.title}", with_classes, decimals=2))
    if any(row.follows for row in rows):
        fields.append(Field("Follows", [row.follows.words if row.follows else "" for row in rows]))
    outliers = [listing([results.names[item] for item in row.outliers], MOST_OUTLIERS_NAMED) for row in rows]
    fields.append(Field("Outliers", outliers))
    replicates = replicates_compared(results.pipeline)
    note = f"For K = {results.k}, on {replicates} replicates, so the Stability tab differs a little."
    if results.is_own_partition:
        note = (
            f"The other recipes were asked for {results.k} clusters, and tested on {replicates} replicates. "
            "The automatic method must also find the number, so its stability is a harder test."
        )
    return ResultTable("Recipes", fields, f"{comparison_remarks(results)} {note}".strip())


def _objects_by_recipe(results: Results) -> ResultTable | None:
    comparison = comparison_at_k(results)
    if not comparison:
        return None
    fields = [id_field(results), reliability_field("Recipes\nagreeing %", comparison.loyalty(results.k))]
    rows = recipe_rows(results, comparison)
    for row in sorted(rows, key=lambda row: row.transform is not None):  # the single recipes come last
        fields.append(cluster_field(row.labels, row.title.replace(" · ", "\n")))
    note = "Each recipe's clusters are renumbered to match."
    return ResultTable("Objects by recipe", fields, note, keys=results.keys)


def _sensitivity(results: Results) -> ResultTable | None:
    trials = results.find(SENSITIVITY)
    if not trials:
        return None
    fields = [
        Field("Change", [trial.title for trial in trials], names_variables=True),
        Field("ARI with\nthe result", [trial.ari for trial in trials], decimals=2),
        Field("Objects\nmoved", [len(trial.movers) for trial in trials], decimals=0),
        Field("Only\nnoise?", ["likely" if trial.is_noise else "" for trial in trials]),
        Field("Which", [_first_few(results.names[trial.movers]) for trial in trials]),
    ]
    return ResultTable("Sensitivity", fields, pick=lambda row, _: results.keys[trials[row].movers])


def _first_few(names: Texts) -> str:
    shown = names[:MOST_MOVERS_NAMED].tolist()
    if len(names) > len(shown):
        shown.append("others")
    return listing(shown, len(shown))


RECIPES_TABLE = TableDefinition(_recipes, needs=(COMPARISON,), settings=(replace(KNOWN_CLASSES, title="Compare with"),))
OBJECTS_BY_RECIPE_TABLE = TableDefinition(_objects_by_recipe, needs=(COMPARISON,))
SENSITIVITY_TABLE = TableDefinition(_sensitivity, needs=(SENSITIVITY,))
