"""The methods paragraph, written from the recipe and the data."""

import re
from importlib.metadata import version

import numpy as np

from ..engine.catalogue import DISTANCES, METHODS, SCHEMES, TRANSFORMS
from ..engine.cloud import CLOUDS
from ..engine.neighbours import DONORS
from ..engine.options import OPTIONS
from ..model.chemistry import pretty
from ..model.messages import count, listing
from .baseline import BASELINE
from .compare import replicates_compared, transform_title
from .findings import distance_title, method_title, supported_ks
from .prepare import Replaced
from .provenance import MEMBERSHIP
from .results import STABILITY, Results, suggested_k
from .rules import uses_seeds

REFERENCES = {
    "Aitchison 1982": "Aitchison, J. (1982). The statistical analysis of compositional data. Journal of the Royal "
    "Statistical Society, Series B, 44(2), 139–177.",
    "Egozcue et al. 2003": "Egozcue, J. J., Pawlowsky-Glahn, V., Mateu-Figueras, G. & Barceló-Vidal, C. (2003). "
    "Isometric logratio transformations for compositional data analysis. Mathematical Geology, 35(3), 279–300.",
    "Fraley & Raftery 2002": "Fraley, C. & Raftery, A. E. (2002). Model-based clustering, discriminant analysis, and "
    "density estimation. Journal of the American Statistical Association, 97(458), 611–631.",
    "Fred & Jain 2005": "Fred, A. L. N. & Jain, A. K. (2005). Combining multiple clusterings using evidence "
    "accumulation. IEEE Transactions on Pattern Analysis and Machine Intelligence, 27(6), 835–850.",
    "Hartigan 1975": "Hartigan, J. A. (1975). Clustering Algorithms. New York: Wiley.",
    "Hennig 2007": "Hennig, C. (2007). Cluster-wise assessment of cluster stability. Computational Statistics & Data "
    "Analysis, 52(1), 258–271.",
    "Hubert & Arabie 1985": "Hubert, L. & Arabie, P. (1985). Comparing partitions. Journal of Classification, 2(1), "
    "193–218.",
    "Kaufman & Rousseeuw 1990": "Kaufman, L. & Rousseeuw, P. J. (1990). Finding Groups in Data: An Introduction to "
    "Cluster Analysis. New York: Wiley.",
    "Martín-Fernández et al. 2003": "Martín-Fernández, J. A., Barceló-Vidal, C. & Pawlowsky-Glahn, V. (2003). Dealing "
    "with zeros and missing values in compositional data sets using nonparametric imputation. Mathematical Geology, "
    "35(3), 253–278.",
    "Ward 1963": "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. Journal of the American "
    "Statistical Association, 58(301), 236–244.",
}


def methods_paragraph(results: Results) -> str:
    sentences = [*_data(results), *_replacements(results), *_transform(results), *_clustering(results)]
    sentences += [*_stability(results), *_groups(results)]
    return " ".join(
        [*sentences, f"Computations used ArchClust {version('archclust')}, with random seed {results.recipe.seed}."]
    )


def references(paragraph: str) -> list[str]:
    return [full for short, full in REFERENCES.items() if re.search(rf"[(;] ?{re.escape(short)}[;)]", paragraph)]


def _cited(prose: str, cites: str) -> str:
    return f"{prose} ({cites})" if cites else prose


def _data(results: Results) -> list[str]:
    project, scope, frame = results.project, results.pipeline.scope, results.prepared.measured
    objects = count(len(scope.rows), "object")
    if project.table.holds_distances:
        return [f"A matrix of the distances between {objects} was analysed."]
    by_unit: dict[str, list[str]] = {}
    for name, unit in zip(frame.names, frame.units):
        by_unit.setdefault(unit, []).append(pretty(name))
    variables = "; ".join(listing(names, 100) + (f" in {unit}" if unit else "") for unit, names in by_unit.items())
    sentences = [
        *project.history,
        f"The analysis used {objects} and {count(len(frame.names), 'variable')} ({variables}).",
    ]
    others = ~np.isin(project.table.keys, [*scope.keys, *project.unknowns])
    if others.any():
        sentences.append(
            f"Of the table's objects, {others.sum():,} took no part ({listing(list(project.table.ids[others]), 12)})."
        )
    return [*sentences, *(note.text for note in scope.notes if note.variable)]


def _replacements(results: Results) -> list[str]:
    tally, share = np.bincount(results.prepared.replaced.ravel(), minlength=len(Replaced)), results.recipe.limit_share
    smallest = f"{share:g} times the variable's smallest positive measurement"
    limit = _cited(f"{share:g} times the limit", "Martín-Fernández et al. 2003" if share == 0.65 else "")
    wording = {
        Replaced.BELOW_LIMIT: f"Values below a known detection limit (n = {{}}) were replaced by {limit}.",
        Replaced.BELOW_UNKNOWN_LIMIT: f"Values below an unstated detection limit "
        f"(n = {{}}) were replaced by {smallest}.",
        Replaced.TOO_LOW: f"Values too low for the logarithm (n = {{}}) were replaced by {smallest}.",
        Replaced.ESTIMATED: f"Missing values (n = {{}}) were replaced by the median of the {DONORS} nearest objects "
        "with that variable, nearness being the mean squared difference in scaled ranks.",
    }
    return [text.format(f"{tally[code]:,}") for code, text in wording.items() if tally[code]]


def _transform(results: Results) -> list[str]:
    recipe, steps = results.recipe, []
    if results.project.table.holds_distances or recipe.method == "consensus":
        return []
    for step in (TRANSFORMS[name] for name in recipe.transform):
        divisor = f" over {pretty(recipe.divisor or results.prepared.measured.names[-1])}" if step.name == "alr" else ""
        steps.append(_cited(step.prose + divisor, step.cites))
    return [f"Values were {', then '.join(steps) or 'not transformed'}."]


def _distance(results: Results) -> str:
    recipe, title = results.recipe, distance_title(results.project)
    if title in ("Given", "Aitchison"):
        return "the given distances" if title == "Given" else "Euclidean (that is, Aitchison) distance"
    prose = DISTANCES[recipe.distance].prose
    if recipe.distance == "weighted":
        own = ", ".join(f"{pretty(name)} {weight:g}" for name, weight in recipe.weights) + ", otherwise 1"
        weights = own if recipe.weighting == "own" else OPTIONS["weighting"].choices[recipe.weighting].title
        return f"{prose} (weights: {weights})"
    return f"{prose} with power {recipe.power:g}" if recipe.distance == "minkowski" else prose


def _clustering(results: Results) -> list[str]:
    recipe, method = results.recipe, METHODS[results.recipe.method]
    how = _cited(method.prose, method.cites)
    if method.name == "consensus":
        transforms = "; ".join(transform_title(transform) for transform in recipe.grid_transforms)
        methods = listing(
            [METHODS[name].prose + " with pooled covariance" * (name == "gaussian") for name in recipe.grid_methods], 20
        )
        return [
            f"The objects were divided into {results.k} clusters by {how}. The recipes were each transform of "
            f"({transforms}) with {methods}, on Euclidean distance; frequencies were pooled over K = 2 to "
            f"{max(recipe.max_k, results.k)}, the whole table and "
            f"{replicates_compared(results.pipeline)} replicates."
        ]
    details = []
    if method_title(results.project) == "Generalised Ward":
        details.append("generalised by applying its update to squared dissimilarities")
    if uses_seeds(recipe):
        details.append(f"started from {listing(list(results.names[np.isin(results.keys, recipe.seeds)]), 50)}")
    elif "start" in method.options:
        details.append(
            "started from the Ward cut"
            if recipe.start == "ward"
            else f"taking the best of {recipe.starts} k-means++ starts"
        )
    if results.partition.covariance:
        form = OPTIONS["covariance"].choices[results.partition.covariance].title.lower()
        details.append(
            f"with {form} covariances{' chosen by BIC' * (recipe.covariance == 'best')}, started from Ward's method"
        )
    parts = [
        f"The {recipe.subject} were divided into {count(results.k, 'cluster')} by {how} on {_distance(results)}",
        *details,
    ]
    return [", ".join(parts) + "."]


def _stability(results: Results) -> list[str]:
    stability, at_k, recipe = results.find(STABILITY), results.stability_at_k, results.recipe
    if not stability or not at_k:
        return []
    sentences = [
        f"Stability was assessed for K = {stability.ks[0]} to "
        f"{min(stability.ks[-1], max(recipe.max_k, stability.ks[0]))} on "
        f"{stability.replicates} {SCHEMES[recipe.scheme].prose}, each compared with the original partition by the "
        "adjusted Rand index (ARI; Hubert & Arabie 1985), and each cluster with its best match by the Jaccard "
        "coefficient (Hennig 2007); an object's reliability is the share of its replicates "
        "in which it lay in that match.",
        f"For K = {at_k.k} the mean ARI was {at_k.ari:.2f}, and the Jaccard coefficients "
        f"of clusters 1 to {at_k.k} were "
        f"{listing([f'{value:.2f}' for value in at_k.jaccard], 50)}; the largest K within 0.01 of the best mean ARI "
        f"was {suggested_k(stability, recipe)}.",
    ]
    if results.find(BASELINE):
        supported = supported_ks(results)
        sentences.append(
            f"The same procedure was run on {CLOUDS} simulated single Gaussian clouds with the covariance of the data, "
            f"whose 95% bound the mean ARI exceeded for {f'K = {listing(supported, 50)}' if supported else 'no K'}."
        )
    return sentences


def _groups(results: Results) -> list[str]:
    found = results.find(MEMBERSHIP)
    if not found:
        return []
    dropped = [f"For this test, {note.text}" for note in found.notes if note.variable and note not in results.notes]
    steps = ", then ".join(TRANSFORMS[name].prose for name in results.project.membership.transform) or "as measured"
    reduced = [f"{used} for {name}" for name, used in zip(found.groups, found.components) if used]
    on = f", on leading principal components ({listing(reduced, 50)})" if reduced else ""
    return [
        *results.project.grouping,
        f"Membership in {count(len(found.groups), 'group')} was tested by Hotelling's T² on Mahalanobis "
        f"distances, with values {steps} and each member left out of its own group{on}; "
        "a probability under 1% counted as no match.",
        *dropped,
    ]
