"""What the results mean, in plain sentences."""

import numpy as np

from ..engine.agreement import adjusted_rand
from ..engine.catalogue import DISTANCES, METHODS
from ..engine.distances import EUCLIDEAN
from ..engine.labels import UNGROUPED, cluster_sizes, per_object
from ..engine.stability import RELIABLE, STABLE, StabilityAtK, reading
from ..model.arrays import Bools, Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import Note, count, listing
from ..model.project import Project
from . import automatic
from .artefacts import Cause, followed_by
from .choices import in_effect, is_aitchison, method_of, steps_of
from .compare import COMPARISON, Comparison, Entry, transform_title
from .outliers import OUTLIERS, Outlier
from .provenance import MEMBERSHIP
from .quality.words import batch_notes
from .results import STABILITY, Results
from .sensitivity import SENSITIVITY
from .sourcing.words import sourcing_notes
from .spaces import GROUPING
from .suggestion import Suggestion

NO_STRUCTURE = "No K is supported: one unstructured cloud with this covariance gives clusters just as stable."
ALONE = "only one object"
ONE_SAMPLE = "only one sample"
UNSUPPORTED = "unsupported"
MERE_BULK = "only the bulk"
OUTLIERS_NAMED = 8
CLOSE_AGREEMENT = 0.9  # an ARI


def distance_title(project: Project) -> str:
    recipe = in_effect(project).recipe
    if project.table.holds_distances:
        return "Given"
    if recipe.method in METHODS and METHODS[recipe.method].chooses_k:
        return "Learned"
    if is_aitchison(recipe):
        return "Aitchison"
    return DISTANCES.title(recipe.distance)


def shown_distance_title(results: Results) -> str:
    """Name the distance that the figures show, which for one population is not a learned one."""
    return "Standardised" if automatic.is_only_standardised(results) else distance_title(results.project)


def space_sentence(results: Results) -> str:
    """Say, for a caption, on what values the distances were measured."""
    project = results.project
    if project.table.holds_distances:
        return "The distances are those of the table."
    if automatic.is_only_standardised(results):
        return "Distances are Euclidean, on the standardised softened logarithms of the values."
    if results.method.chooses_k:
        return "Distances are in the learned metric, whose unit is the standard deviation within a typical group."
    return f"Transform: {transform_title(results.recipe.transform)}. Distance: {distance_title(project)}."


def method_title(project: Project) -> str:
    if project.recipe.method not in METHODS:
        return project.recipe.method
    return method_of(project).title


def recipe_title(project: Project, separator: str = " · ") -> str:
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
    return separator.join(parts)


def supported_ks(results: Results) -> list[int] | None:
    """List the K that are more stable than in a cloud. It is None until that is known."""
    return results.suggestion.supported if results.suggestion else None


def lacks_structure(results: Results) -> bool:
    """Say whether K was to be chosen, and an unstructured cloud is known to do as well at every K."""
    return supported_ks(results) == [] and not results.method.chooses_k


def doubtful(at_k: StabilityAtK) -> Bools:
    """Mark the objects that often change cluster."""
    return at_k.reliability < RELIABLE


def cores(at_k: StabilityAtK) -> Bools:
    """Mark the reliable members of stable clusters: in a cluster that dissolves, a high reliability means nothing."""
    is_stable = per_object(at_k.jaccard, at_k.labels) > STABLE
    return (at_k.reliability >= RELIABLE) & is_stable & ~np.isin(at_k.labels, at_k.lone)


def rated_jaccards(results: Results, at_k: StabilityAtK) -> Floats:
    """Give the (K,) Jaccards by which clusters are shaded, with NaN where a high one would mislead.

    That is so for a cluster of one sample, for the mere bulk, and at a K where a cloud does as well or the clusters
    follow an artefact.
    """
    jaccards = at_k.jaccard.copy()
    jaccards[[label - 1 for label in at_k.lone]] = np.nan
    if is_doubted(results, at_k) or _only_the_bulk_is_stable(results, at_k):
        jaccards[jaccards > STABLE] = np.nan
    return jaccards


def _only_the_bulk_is_stable(results: Results, at_k: StabilityAtK) -> bool:
    """A replicate that finds one population gives a cluster its share of the objects as its Jaccard.

    So an automatic cluster that holds most of the table owes a high one to its size, unless another is stable too.
    """
    stability = results.find(STABILITY)
    if not stability or at_k is not stability.own or at_k.k < 2:
        return False
    stable_sizes = cluster_sizes(at_k.labels)[at_k.jaccard > STABLE]
    return len(stable_sizes) == 1 and bool(stable_sizes[0] > STABLE * len(at_k.labels))


def is_doubted(results: Results, at_k: StabilityAtK) -> bool:
    """Say whether this partition's stability is known to be no sign of groups."""
    stability = results.find(STABILITY)
    if not stability or not results.suggestion:
        return False
    if at_k is stability.own:
        return followed_by(at_k.labels, results.artefacts) is not None
    if stability.own and stability.own.k < 2 and results.suggestion.supported is None:
        return True  # a cut of one population, which no cloud has yet vouched for
    return results.suggestion.doubts(at_k.k)


def trust_readings(results: Results, at_k: StabilityAtK) -> list[str]:
    """Put each cluster's Jaccard into words."""
    doubted = is_doubted(results, at_k)
    only_the_bulk = _only_the_bulk_is_stable(results, at_k)
    readings = []
    for label, jaccard in enumerate(at_k.jaccard, 1):
        if label in at_k.lone:
            readings.append(ALONE if results.pipeline.clustered_samples is None else ONE_SAMPLE)
        elif doubted and jaccard > STABLE:
            readings.append(UNSUPPORTED)
        elif only_the_bulk and jaccard > STABLE:
            readings.append(MERE_BULK)
        else:
            readings.append(reading(jaccard))
    return readings


def stability_sentence(results: Results) -> str:
    """Say how stable the clusters are, and whether another K would do better."""
    if results.is_own_partition:
        return _sentence_on_own_partition(results)
    at_k = results.stability_at_k
    if not results.suggestion or not at_k:
        return f"Stability has not been tested for {count(results.k, 'cluster')}."
    return _sentence_on_k(results, results.suggestion, at_k)


def _sentence_on_own_partition(results: Results) -> str:
    finding = automatic.what_was_found(results)
    if artefact := followed_by(results.labels, results.artefacts):
        finding += f", but they follow {artefact.words}"
    elif at_k := results.stability_at_k:
        finding += f", {_share_that_is_stable(rated_jaccards(results, at_k))}"
    if strays := automatic.strays_clause(results):
        return f"{finding}; {strays}."
    return f"{finding}."


def _share_that_is_stable(jaccards: Floats) -> str:
    is_pair = len(jaccards) == 2
    stable = np.count_nonzero(jaccards > STABLE)
    if stable == 0:
        return "but neither is stable" if is_pair else "but none is stable"
    if stable < len(jaccards):
        return f"{stable} of them stable"
    return f"{'both' if is_pair else 'all'} {reading(jaccards.min())}"


def _sentence_on_k(results: Results, suggestion: Suggestion, at_k: StabilityAtK) -> str:
    k = at_k.k
    if k in suggestion.followed:
        verdict = f"These {k} clusters follow {suggestion.followed[k].words}"
    elif lacks_structure(results):
        return NO_STRUCTURE
    elif suggestion.is_unsupported(k):
        verdict = f"These {k} clusters are no more stable than those of one unstructured cloud"
    else:
        verdict = _how_many_are_stable(rated_jaccards(results, at_k))
    return f"{verdict}; {_advice_on_k(results, suggestion)}."


def _how_many_are_stable(jaccards: Floats) -> str:
    k = len(jaccards)
    stable = np.count_nonzero(jaccards > STABLE)
    if stable == 0:
        return "Neither cluster is stable" if k == 2 else f"None of the {k} clusters is stable"
    if stable < k:
        return f"{stable} of the {k} clusters {'is' if stable == 1 else 'are'} stable"
    word = reading(jaccards.min())
    return f"Both clusters are {word}" if k == 2 else f"All {k} clusters are {word}"


def _advice_on_k(results: Results, suggestion: Suggestion) -> str:
    if results.method.chooses_k:
        own_k = results.pipeline.get(GROUPING).partition.k
        answer = f"has {own_k}" if own_k > 1 else "is one population"
        return f"this is a cut of the tree, and the automatic answer {answer}"
    if suggestion.k is None and suggestion.followed and results.k not in suggestion.followed:
        first = min(suggestion.followed)
        return f"no K is suggested, as the split at K = {first} follows {suggestion.followed[first].words}"
    if suggestion.k is None:
        return "no K is suggested"
    title = "most stable" if suggestion.supported is None else "suggested"
    advice = f"this is the {title} K" if suggestion.k == results.k else f"the {title} K is {suggestion.k}"
    if suggestion.k == results.recipe.max_k and suggestion.k > 2:
        advice += ", and the largest tried"
    return advice


def comparison_sentence(results: Results) -> str:
    """Say how far the recipes agree, and which is the most stable. It is empty until they have been compared."""
    comparison = results.find(COMPARISON)
    k = results.k
    if comparison and results.is_own_partition:
        return _comparison_with_own_partition(results, comparison)
    if not comparison or k not in comparison.ks:
        return ""
    steady = np.count_nonzero(comparison.loyalty(k) == 1)
    agreement = (
        f"With K = {k}, {steady:,} of {len(results.keys):,} objects stay in the same cluster under all "
        f"{len(comparison.entries)} recipes"
    )
    if best := comparison.most_stable(k, results.artefacts):
        return f"{agreement}; {_recommendation(results, comparison, best)}."
    artefact = followed_by(comparison.labels(k)[0], results.artefacts)
    assert artefact
    return f"With K = {k}, no recipe is recommended: the clusters follow {artefact.words}."


def agreements_with_own_partition(results: Results, partitions: Ints) -> Floats:
    """Give the ARI of each of the (recipes, n) partitions with the clusters shown, over the objects that are in one."""
    is_grouped = results.labels != UNGROUPED
    return np.array([adjusted_rand(results.labels[is_grouped], labels[is_grouped]) for labels in partitions])


def _comparison_with_own_partition(results: Results, comparison: Comparison) -> str:
    k = results.k
    if k not in comparison.ks:
        return "There are no separate groups for other recipes to agree with. Choose a K to compare them at."
    aris = agreements_with_own_partition(results, comparison.labels(k))
    close = np.count_nonzero(aris >= CLOSE_AGREEMENT)
    opening = f"Asked for {k} clusters,"
    if close == len(aris):
        return f"{opening} all {close} other recipes give nearly the automatic ones."
    if close:
        verb = "gives" if close == 1 else "give"
        return f"{opening} {close} of the {len(aris)} other recipes {verb} nearly the automatic ones."
    nearest = comparison.entries[int(aris.argmax())].title
    return f"{opening} no other recipe gives the automatic ones; the nearest is {nearest} (ARI {aris.max():.2f})."


def _recommendation(results: Results, comparison: Comparison, best: Entry) -> str:
    """It agrees with the table below it, in which a recipe that follows an artefact may have a higher figure."""
    highest = comparison.most_stable(results.k, artefacts=())
    assert highest
    if artefact := followed_by(highest.labels[comparison.ks.index(results.k)], results.artefacts):
        return f"the best is {best.title}, as {highest.title} only follows {artefact.words}"
    return f"the most stable is {best.title}"


def comparison_remarks(results: Results) -> str:
    """Say which outliers the transforms make, and why any recipe was skipped."""
    comparison = results.find(COMPARISON)
    if not comparison:
        return ""
    sentences = []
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
    if artefact := followed_by(results.labels, results.artefacts):
        return f"These clusters follow {artefact.words}, so no variable can be judged by them."
    if results.is_own_partition and results.k < 2:
        return "No separate groups were found, so this shows only who would split off without each variable."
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
    """List the notes on artefacts and outliers, on the transform, and on what was replaced or left out."""
    outliers = results.find(OUTLIERS) or ()
    notes = _artefact_notes(results)
    notes += [_outlier_note(results, outlier) for outlier in outliers[:OUTLIERS_NAMED]]
    others = [outlier.item for outlier in outliers[OUTLIERS_NAMED:]]
    if others:
        text = f"Also far from the others: {listing(list(results.names[others]))}."
        notes.append(Note(text, tuple(results.keys[others].tolist())))
    notes += [Note(step.note) for step in steps_of(results.recipe.transform) if step.note]
    return [*notes, *results.notes]


def _artefact_notes(results: Results) -> list[Note]:
    coinciding = batch_notes(results.project, results.keys, results.labels) if results.of_objects else []
    if artefact := followed_by(results.labels, results.artefacts):
        text = f"The clusters follow {artefact.words}, and may not be real groups."
        if artefact.cause is Cause.BATCHES:
            remedy = "Check that the batches agree, on a standard or on samples measured in both."
            return coinciding or [Note(f"{text} {remedy}")]
        remedy = f"Untick {listing([pretty(name) for name in artefact.variables], 8)} to see what the rest shows."
        return [Note(f"{text} {remedy}", variable=artefact.variables[0]), *coinciding]
    return coinciding


def _outlier_note(results: Results, outlier: Outlier) -> Note:
    text = f"{results.names[outlier.item]} lies far from all other objects"
    if outlier.by_transform:
        text += f", but only after the transform: the logarithm magnifies its tiny {outlier.variable}"
    elif outlier.variable:
        direction = "low" if outlier.is_low else "high"
        text += f", most of all by its {direction} {outlier.variable}"
    return Note(f"{text}.", (int(results.keys[outlier.item]),), outlier.variable)
