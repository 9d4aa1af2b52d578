"""What the results mean, in plain sentences."""

from collections import defaultdict

import numpy as np

from ..engine.catalogue import DISTANCES, METHODS
from ..engine.distances import EUCLIDEAN
from ..engine.labels import UNGROUPED, cluster_sizes, per_object
from ..engine.stability import RELIABLE, STABLE, Stability, StabilityAtK, reading
from ..model.arrays import Bools
from ..model.chemistry import pretty
from ..model.messages import Note, count, listing
from ..model.project import Project
from .baseline import BASELINE
from .choices import in_effect, is_aitchison, method_of, steps_of
from .compare import COMPARISON, Comparison, transform_title
from .outliers import OUTLIERS, Outlier
from .provenance import MEMBERSHIP
from .results import STABILITY, Results, suggested_k
from .sensitivity import SENSITIVITY
from .sourcing.words import sourcing_notes

NO_STRUCTURE = "No K is supported: one unstructured cloud with this covariance gives clusters just as stable."
ALONE = "only one object"
OUTLIERS_NAMED = 8


def distance_title(project: Project) -> str:
    recipe = in_effect(project).recipe
    if project.table.holds_distances:
        return "Given"
    if recipe.method in METHODS and METHODS[recipe.method].chooses_k:
        return "Learned"
    if is_aitchison(recipe):
        return "Aitchison"
    return DISTANCES.title(recipe.distance)


def method_title(project: Project) -> str:
    if project.recipe.method not in METHODS:
        return project.recipe.method
    return method_of(project).title


def recipe_title(project: Project) -> str:
    """Name the transform, the distance unless it is the usual one, and the method: as far as they have a say."""
    recipe = project.recipe
    if recipe.method in METHODS and not METHODS[recipe.method].follows_recipe:
        return method_title(project)
    parts = []
    if not project.table.holds_distances:
        parts.append(transform_title(recipe.transform))
    if project.table.holds_distances or recipe.distance != EUCLIDEAN.name or is_aitchison(recipe):
        parts.append(f"{distance_title(project)} distance")
    parts.append(method_title(project))
    return " · ".join(parts)


def supported_ks(results: Results) -> list[int] | None:
    """List the K that are more stable than in a cloud. It is None until that is known."""
    stability = results.find(STABILITY)
    band = results.find(BASELINE)
    if not stability or not band:
        return None
    return [at_k.k for at_k in stability.by_k if band.is_beaten(at_k.k, at_k.ari)]


def lacks_structure(results: Results) -> bool:
    """Say whether K was to be chosen, and an unstructured cloud is known to do as well at every K."""
    return supported_ks(results) == [] and not results.is_own_partition


def doubtful(at_k: StabilityAtK) -> Bools:
    """Mark the objects that often change cluster."""
    return at_k.reliability < RELIABLE


def cores(at_k: StabilityAtK) -> Bools:
    """Mark the reliable members of stable clusters: in a cluster that dissolves, a high reliability means nothing."""
    is_stable = per_object(at_k.jaccard, at_k.labels) > STABLE
    has_company = per_object(cluster_sizes(at_k.labels).astype(float), at_k.labels) > 1
    return (at_k.reliability >= RELIABLE) & is_stable & has_company


def cluster_readings(at_k: StabilityAtK) -> list[str]:
    """Put each cluster's Jaccard into words. A lone object is matched by itself, which says nothing of a group."""
    return [reading(jaccard) if size > 1 else ALONE for jaccard, size in zip(at_k.jaccard, cluster_sizes(at_k.labels))]


def stability_sentence(results: Results) -> str:
    """Say how stable the clusters are, and whether another K would do better."""
    stability = results.find(STABILITY)
    at_k = results.stability_at_k
    if not stability or not at_k:
        return f"Stability has not been tested for {count(results.k, 'cluster')}."
    if at_k.k == 0:
        return "No group was found."
    sentence = f"With K = {at_k.k}, {_readings_clause(at_k)}; {_movers_clause(results, at_k)}."
    if results.is_own_partition:
        return sentence + _ungrouped_remark(at_k)
    if lacks_structure(results):
        return f"{NO_STRUCTURE} {sentence}"
    return f"{sentence} {_advice_on_k(results, stability)}"


def _readings_clause(at_k: StabilityAtK) -> str:
    """The most stable clusters come first."""
    readings = cluster_readings(at_k)
    numbers_by_reading = defaultdict(list)
    for place in np.argsort(-at_k.jaccard, kind="stable").tolist():
        numbers_by_reading[readings[place]].append(place + 1)
    return listing([f"{_clusters_are(sorted(numbers), at_k.k)} {word}" for word, numbers in numbers_by_reading.items()])


def _clusters_are(numbers: list[int], k: int) -> str:
    if len(numbers) == 1:
        return f"cluster {numbers[0]} is"
    if len(numbers) < k:
        return f"clusters {listing(numbers, 8)} are"
    return "both clusters are" if k == 2 else "all clusters are"


def _movers_clause(results: Results, at_k: StabilityAtK) -> str:
    noun = "object" if results.of_objects else "variable"
    movers = np.count_nonzero(doubtful(at_k))
    if not movers:
        return f"no {noun} often leaves its cluster"
    verb = "changes" if movers == 1 else "change"
    return f"{movers:,} of {count(len(results.keys), noun)} often {verb} cluster"


def _ungrouped_remark(at_k: StabilityAtK) -> str:
    ungrouped = int(np.count_nonzero(at_k.labels == UNGROUPED))
    if not ungrouped:
        return ""
    verb = "is" if ungrouped == 1 else "are"
    return f" {count(ungrouped, 'object')} {verb} in no cluster."


def _advice_on_k(results: Results, stability: Stability) -> str:
    supported = supported_ks(results)
    if supported and results.k not in supported:
        better = stability.most_stable(tuple(supported))
        return f"An unstructured cloud does as well at this K; try K = {better}, which beats it."
    suggested = suggested_k(stability, results.recipe)
    if max(at_k.total for at_k in stability.by_k) <= STABLE:
        return f"No K gives stable clusters; the least unstable is {suggested}."
    advice = "This is the suggested K" if suggested == results.k else f"The suggested K is {suggested}"
    if suggested == results.recipe.max_k and suggested > 2:
        advice += ", and the largest that was tried"
    return f"{advice}."


def comparison_sentence(results: Results) -> str:
    """Say how far the recipes agree, and which is the most stable. It is empty until they have been compared."""
    comparison = results.find(COMPARISON)
    k = results.k
    if not comparison or k not in comparison.ks:
        return ""
    steady = np.count_nonzero(comparison.loyalty(k) == 1)
    row = comparison.ks.index(k)
    best = max(comparison.entries, key=lambda entry: np.nan_to_num(entry.aris[row]))
    sentences = [
        f"With K = {k}, {steady:,} of {len(results.keys):,} objects stay in the same cluster under all "
        f"{len(comparison.entries)} recipes.",
        f"The most stable recipe is {best.title}.",
    ]
    if outliers := _outliers_of_transforms(results, comparison):
        sentences.append(outliers)
    if comparison.skipped:
        sentences.append(f"Skipped {comparison.skipped[0]}")
    return " ".join(sentences)


def _outliers_of_transforms(results: Results, comparison: Comparison) -> str:
    blamed = sorted({far.item for entry in comparison.entries for far in entry.outliers if far.by_transform})
    if not blamed:
        return ""
    if len(blamed) > 1:
        return f"Logarithms make outliers of {listing(list(results.names[blamed]), 4)}."
    (item,) = blamed
    transforms = []
    for entry in comparison.entries:
        if entry.transform not in transforms and any(far.item == item for far in entry.outliers):
            transforms.append(entry.transform)
    titles = listing([transform_title(transform) for transform in transforms])
    return f"{results.names[item]} is an outlier under {titles} only."


def sensitivity_sentence(results: Results) -> str:
    """Say what the clusters hang on. It is empty until that has been tested."""
    trials = results.find(SENSITIVITY)
    if not trials:
        return ""
    worst = max(trials, key=lambda trial: len(trial.movers))
    omissions = [trial for trial in trials if trial.variable]
    changing = [trial for trial in omissions if trial.movers.size]
    if worst.movers.size:
        sentence = (
            f"Leaving out one variable moves objects in {len(changing)} of {len(omissions)} cases. "
            f"The largest change is “{pretty(worst.title)}”, which moves {count(len(worst.movers), 'object')}."
        )
    else:
        sentence = "No single variable, and no other replacement below detection, moves any object."
    noise = [pretty(trial.variable) for trial in trials if trial.is_noise]
    if noise:
        sentence += f" {listing(noise, 8)} may add only noise."
    return sentence


def all_notes(results: Results) -> list[Note]:
    """List the notes on the results, the most pressing first."""
    notes = notes_on_data(results)
    if lacks_structure(results):
        notes.insert(0, Note(NO_STRUCTURE))
    membership = results.find(MEMBERSHIP)
    if membership:
        notes += [note for note in sourcing_notes(results.project, membership) if note not in notes]
    return notes


def notes_on_data(results: Results) -> list[Note]:
    """List the notes on outliers, on the transform, and on what was replaced or left out."""
    outliers = results.find(OUTLIERS) or ()
    notes = [_outlier_note(results, outlier) for outlier in outliers[:OUTLIERS_NAMED]]
    others = [outlier.item for outlier in outliers[OUTLIERS_NAMED:]]
    if others:
        text = f"Also far from the others: {listing(list(results.names[others]))}."
        notes.append(Note(text, tuple(results.keys[others].tolist())))
    notes += [Note(step.note) for step in steps_of(results.recipe.transform) if step.note]
    return [*notes, *results.notes]


def _outlier_note(results: Results, outlier: Outlier) -> Note:
    text = f"{results.names[outlier.item]} lies far from all other objects"
    if outlier.by_transform:
        text += f", but only after the transform: the logarithm magnifies its tiny {outlier.variable}"
    elif outlier.variable:
        direction = "low" if outlier.is_low else "high"
        text += f", most of all by its {direction} {outlier.variable}"
    return Note(f"{text}.", (int(results.keys[outlier.item]),), outlier.variable)
