"""The methods paragraph, written from the recipe and the data."""

import numpy as np

from ..engine.catalogue import DISTANCES, METHODS, SCHEMES
from ..engine.cloud import CLOUDS
from ..engine.labels import UNGROUPED
from ..engine.parameters import (
    Choice,
    ChoiceParameter,
    ObjectsParameter,
    Parameter,
    VariableParameter,
    WeightsParameter,
)
from ..engine.stability import NEAR_THE_BEST
from ..model.chemistry import pretty
from ..model.messages import count, listing
from ..model.recipe import Recipe
from . import automatic
from .baseline import BASELINE, MOST_REPLICATES
from .choices import is_aitchison, steps_of
from .compare import compared_methods, grid_recipe, replicates_compared, transform_title
from .findings import supported_ks
from .methods_data import data_sentences
from .prepare import replacement_sentences
from .provenance import MEMBERSHIP
from .purpose import Purpose, groups_rest_on_clusters, purpose_of
from .references import cited
from .results import STABILITY, Results
from .saved import credit
from .sourcing.methods_text import sourcing_sentences
from .suggestion import Suggestion

MEASURES_OF_STABILITY = (
    "The partition of each such replicate was compared with the original by the adjusted Rand index (ARI; Hubert & "
    "Arabie 1985), and each cluster with its best match by the Jaccard coefficient (Hennig 2007); an object's "
    "reliability is the share of its replicates in which it lay in that match."
)
SAME_MEASUREMENTS = (
    "The groups were defined on the same measurements, so the fit of their own members is no independent evidence "
    "that they are real."
)


def methods_paragraph(results: Results, with_clusters: bool = True) -> str:
    """Write what was done, in sentences for a paper. The job in hand comes first, or what it rests on."""
    found = results.find(MEMBERSHIP)
    sourcing = sourcing_sentences(results.project, found) if found else []
    if sourcing and groups_rest_on_clusters(results):
        sourcing.append(SAME_MEASUREMENTS)
    program = f"Computations used {credit(results.pipeline)}"
    if not with_clusters:
        work = [*sourcing, f"{program}."]
    else:
        clustering = _clustering_sentences(results)
        clusters_first = purpose_of(results) is Purpose.CLUSTERING or groups_rest_on_clusters(results)
        work = [*clustering, *sourcing] if clusters_first else [*sourcing, *clustering]
        work.append(f"{program}, with random seed {results.recipe.seed}.")
    return " ".join([*data_sentences(results.project), *work])


def _clustering_sentences(results: Results) -> list[str]:
    preparation = [*_omissions(results), *_replacements(results), *_transform(results)]
    has_test = results.find(MEMBERSHIP) is not None  # which prepares the values in its own way
    if preparation and has_test:
        preparation.insert(0, "For clustering, the data were prepared as follows.")
    return [*preparation, *_clustering(results), *_stability(results)]


def _omissions(results: Results) -> list[str]:
    """What the clustering left out of the ticked objects and variables."""
    project = results.project
    scope = results.pipeline.scope
    sentences = [note.for_paper for note in scope.notes if note.for_paper]
    objects = count(len(scope.rows), "object")
    if project.analysis.subset is not None:
        sentences.insert(0, f"The clustering was confined to a subset of {objects}.")
    elif project.unknowns:
        sentences.insert(0, "Objects of unknown origin were set aside.")
    has_all_objects = len(scope.rows) == np.count_nonzero(project.ticked_samples)
    has_all_variables = len(scope.columns) == len(project.recipe.variables(project.table))
    if not project.table.holds_distances and not (has_all_objects and has_all_variables):
        sentences.append(f"This left {objects} and {count(len(scope.columns), 'variable')}.")
    return sentences


def _replacements(results: Results) -> list[str]:
    return list(replacement_sentences(results.prepared.replaced, results.recipe.limit_share).values())


def _transform(results: Results) -> list[str]:
    if results.project.table.holds_distances or results.method.combines_recipes:
        return []
    steps = [
        cited(_described(step, results.recipe, results), step.cites) for step in steps_of(results.recipe.transform)
    ]
    if not steps:
        return ["Values were not transformed."]
    return [f"Values were {', then '.join(steps)}."]


def _clustering(results: Results) -> list[str]:
    method = results.method
    if method.chooses_k:
        return _own_clustering(results)
    division = f"The {results.recipe.subject} were divided into {count(results.k, 'cluster')}"
    opening = f"{division} by {cited(method.prose, method.cites)}"
    if method.follows_recipe:
        opening += f" on {_distance(results)}"
    clauses = [opening, *_parameter_phrases(method, results.recipe, results)]
    if details := method.details(results.partition):
        clauses.append(details)

    sentences = [", ".join(clauses) + "."]
    sentences += _strays(results)
    if method.combines_recipes:
        sentences.append(_recipes_combined(results))
    return sentences


def _own_clustering(results: Results) -> list[str]:
    """The clustering of a method that chooses K itself."""
    method = results.method
    clauses = [f"Clusters were sought by {cited(method.prose, method.cites)}"]
    clauses += _parameter_phrases(method, results.recipe, results)
    sentences = [", ".join(clauses) + "."]
    if method.account:
        sentences.append(method.account)
    adjustments = automatic.adjustment_sentences(results)
    sentences += adjustments
    if not results.is_own_partition:
        sentences.append(
            "In place of its answer, Ward's tree in the learned metric, held to have those clusters as branches, "
            f"was cut into {count(results.k, 'cluster')}."
        )
    elif results.k > 1 or adjustments:
        sentences.append(f"This gave {count(results.k, 'cluster')}.")
    else:
        sentences.append("The method found no separate groups.")
    sentences += _strays(results)
    if names := automatic.telling_variables(results):
        sentences.append(f"In the learned metric, the clusters differed most in {names}.")
    return sentences


def _strays(results: Results) -> list[str]:
    strays = int(np.count_nonzero(results.labels == UNGROUPED))
    return [f"It left {count(strays, 'object')} in no cluster."] if strays else []


def _distance(results: Results) -> str:
    if results.project.table.holds_distances:
        return "the given distances"
    if is_aitchison(results.recipe):
        return "Euclidean (that is, Aitchison) distance"
    return _described(DISTANCES[results.recipe.distance], results.recipe, results)


def _recipes_combined(results: Results) -> str:
    recipe = results.recipe
    transforms = "; ".join(transform_title(transform) for transform in recipe.grid_transforms)
    methods = [
        _described(METHODS[name], grid_recipe(results.project, (), name).recipe, results)
        for name in compared_methods(recipe)
    ]
    return (
        f"The recipes were each transform of ({transforms}) with {listing(methods, 20)}, on Euclidean distance; "
        f"frequencies were pooled over K = 2 to {max(recipe.max_k, results.k)}, the whole table and "
        f"{replicates_compared(results.pipeline)} replicates."
    )


def _described(choice: Choice, recipe: Recipe, results: Results) -> str:
    return " ".join([choice.prose, *_parameter_phrases(choice, recipe, results)])


def _parameter_phrases(choice: Choice, recipe: Recipe, results: Results) -> list[str]:
    phrases = [_phrase(parameter, recipe, results) for parameter in choice.parameters_in_use(recipe)]
    return [phrase for phrase in phrases if phrase]


def _phrase(parameter: Parameter, recipe: Recipe, results: Results) -> str:
    value = parameter.value(recipe)
    match parameter:
        case ChoiceParameter():
            return parameter.choices[value].prose
        case VariableParameter():
            words = pretty(value or results.prepared.measured.names[-1])
        case WeightsParameter():
            weights = [f"{pretty(name)} {weight:g}" for name, weight in value]
            words = ", ".join([*weights, "otherwise 1"])
        case ObjectsParameter():
            words = listing(list(results.names[np.isin(results.keys, value)]), 50)
        case _:
            words = f"{value:g}"
    return parameter.prose.format(words)


def _stability(results: Results) -> list[str]:
    stability = results.find(STABILITY)
    at_k = results.stability_at_k
    if not stability or not at_k:
        return []
    recipe = results.recipe
    ks = [k for k in stability.ks if k <= recipe.max_k] or stability.ks
    replicates = f"{stability.replicates} {SCHEMES[recipe.scheme].prose}"
    if results.method.chooses_k:
        replicates += ", in each of which the metric and the clusters were learned afresh"
    for_which_k = "" if results.is_own_partition else f"for K = {ks[0]} to {ks[-1]} "
    opening = "The" if results.is_own_partition else f"For K = {at_k.k} the"
    outcome = f"{opening} mean ARI was {at_k.ari:.2f}"
    if at_k.k > 1:
        jaccards = listing([f"{jaccard:.2f}" for jaccard in at_k.jaccard], 50)
        outcome += f", and the Jaccard coefficients of clusters 1 to {at_k.k} were {jaccards}"
    sentences = [f"Stability was assessed {for_which_k}on {replicates}.", MEASURES_OF_STABILITY, f"{outcome}."]
    if results.pipeline.clustered_samples is not None:
        sentences.insert(1, "The readings of one sample were drawn together, and counted once.")
    if results.find(BASELINE) and not results.is_own_partition:
        sentences += _clouds(supported_ks(results))
    if results.suggestion and not results.method.chooses_k:
        sentences += _choice_of_k(results.suggestion)
    return sentences


def _choice_of_k(suggestion: Suggestion) -> list[str]:
    sentences = []
    if suggestion.followed:
        first = min(suggestion.followed)
        sentences.append(f"The split at K = {first} followed {suggestion.followed[first].words}, and was set aside.")
    if suggestion.k is not None:
        among = "The largest K" if suggestion.supported is None else "Of the supported K, the largest"
        sentences.append(f"{among} within {NEAR_THE_BEST:g} of the best mean ARI was {suggestion.k}.")
    return sentences


def _runs(ks: list[int]) -> str:
    """Write ascending numbers briefly, as "2, 4 to 9 and 12"."""
    parts = []
    for run in np.split(ks, np.flatnonzero(np.diff(ks) > 1) + 1):
        if len(run) > 2:
            parts.append(f"{run[0]} to {run[-1]}")
        else:
            parts += [str(k) for k in run]
    return listing(parts, len(parts))


def _clouds(supported: list[int] | None) -> list[str]:
    outcome = f"This held for K = {_runs(supported)}." if supported else "This held for no K."
    return [
        f"As a null model, {CLOUDS} single Gaussian populations were simulated with the size, covariance, detection "
        f"limits and gaps of the data, and each was clustered and resampled in the same way, but with at most "
        f"{MOST_REPLICATES} replicates.",
        "A K counted as supported if its mean ARI exceeded a bound that such a population would pass, at any K, "
        "about one time in 20.",
        outcome,
    ]
