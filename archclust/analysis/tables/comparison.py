"""How the clusters change with the recipe, and with each variable."""

from dataclasses import dataclass, replace

import numpy as np

from ...model.arrays import Ints, Texts
from ...model.messages import listing
from ..artefacts import Artefact, followed_by
from ..categories import KNOWN_CLASSES, known_classes
from ..compare import COMPARISON, Comparison, replicates_compared
from ..findings import comparison_remarks
from ..results import Results
from ..sensitivity import SENSITIVITY
from .cross import agreement_with
from .shape import Field, ResultTable, TableDefinition, cluster_field, id_field, jaccard_field, reliability_field

CONSENSUS_TITLE = "Consensus"
MOST_OUTLIERS_NAMED = 3
MOST_MOVERS_NAMED = 8


@dataclass(frozen=True, eq=False)
class RecipeRow:
    """How one recipe, or the consensus of them all, did at one K."""

    title: str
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


def recipe_rows(comparison: Comparison, k: int, artefacts: tuple[Artefact, ...]) -> list[RecipeRow]:
    """List the recipes in the order of `comparison.entries`, and then their consensus if there is one."""
    place = comparison.ks.index(k)
    agreements = (comparison.agreement(k).sum(axis=1) - 1) / (len(comparison.entries) - 1)
    rows = []
    for entry, labels, agreement in zip(comparison.entries, comparison.aligned(k), agreements):
        outliers = tuple(outlier.item for outlier in entry.outliers)
        rows.append(RecipeRow(entry.title, labels, entry.aris[place], entry.totals[place], agreement, outliers))
    if comparison.stability:
        consensus = comparison.stability.by_k[place]
        rows.append(RecipeRow(CONSENSUS_TITLE, comparison.reference(k), consensus.ari, consensus.total))
    return [replace(row, follows=followed_by(row.labels, artefacts)) for row in rows]


def _recipes(results: Results) -> ResultTable | None:
    comparison = comparison_at_k(results)
    if not comparison:
        return None
    rows = recipe_rows(comparison, results.k, results.artefacts)
    fields = [
        Field("Recipe", [row.title for row in rows]),
        Field("Stability\n(ARI)", [row.ari for row in rows], decimals=2),
        jaccard_field("Total\nJaccard", [row.total_jaccard for row in rows], [row.rated_jaccard for row in rows]),
        Field("Agreement\nwith others", [row.agreement for row in rows], decimals=2),
    ]
    if classes := known_classes(results):
        aris = [agreement_with(row.labels, classes) for row in rows]
        fields.append(Field(f"ARI with\n{classes.title}", aris, decimals=2))
    if any(row.follows for row in rows):
        fields.append(Field("Follows", [row.follows.words if row.follows else "" for row in rows]))
    outliers = [listing([results.names[item] for item in row.outliers], MOST_OUTLIERS_NAMED) for row in rows]
    fields.append(Field("Outliers", outliers))
    replicates = replicates_compared(results.pipeline)
    note = f"For K = {results.k}, on {replicates} replicates, so the Stability tab differs a little."
    return ResultTable("Recipes", fields, f"{comparison_remarks(results)} {note}".strip())


def _objects_by_recipe(results: Results) -> ResultTable | None:
    comparison = comparison_at_k(results)
    if not comparison:
        return None
    fields = [id_field(results), reliability_field("Recipes\nagreeing %", comparison.loyalty(results.k))]
    if comparison.tree:
        fields.append(cluster_field(comparison.reference(results.k), CONSENSUS_TITLE))
    for entry, labels in zip(comparison.entries, comparison.aligned(results.k)):
        fields.append(cluster_field(labels, entry.title.replace(" · ", "\n")))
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
