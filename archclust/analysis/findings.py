"""What the results mean, in plain sentences."""

import numpy as np

from ..engine.catalogue import DISTANCES, METHODS
from ..engine.stability import RELIABLE, STABLE, StabilityAtK, reading
from ..model.arrays import Bools
from ..model.chemistry import pretty
from ..model.messages import Note, count, listing
from ..model.project import Project
from .baseline import BASELINE
from .compare import COMPARISON, transform_title
from .outliers import OUTLIERS, Outlier
from .provenance import AMBIGUOUS, MATCHES_NONE, UNTESTED, Membership
from .results import STABILITY, Results, suggested_k
from .sensitivity import SENSITIVITY

NO_STRUCTURE = "No K is supported: one unstructured cloud with this covariance gives clusters just as stable."
ALONE = "only one object"
OUTLIERS_NAMED = 8


def distance_title(project: Project) -> str:
    recipe = project.recipe
    if project.table.holds_distances:
        return "Given"
    if recipe.distance == "euclidean" and recipe.transform[-1:] in (("clr",), ("ilr",)):
        return "Aitchison"
    return DISTANCES[recipe.distance].title


def method_title(project: Project) -> str:
    euclidean = DISTANCES[project.recipe.distance].euclidean and not project.table.holds_distances
    return (
        "Generalised Ward"
        if project.recipe.method == "ward" and not euclidean
        else METHODS[project.recipe.method].title
    )


def recipe_title(project: Project) -> str:
    if project.recipe.method == "consensus":
        return method_title(project)
    parts = [] if project.table.holds_distances else [transform_title(project.recipe.transform)]
    distance = [] if distance_title(project) == "Euclidean" else [f"{distance_title(project)} distance"]
    return " · ".join([*parts, *distance, method_title(project)])


def supported_ks(results: Results) -> list[int] | None:
    """The K that are more stable than in a cloud; None until that is known."""
    stability, band = results.find(STABILITY), results.find(BASELINE)
    return [at_k.k for at_k in stability.levels if band.is_beaten(at_k.k, at_k.ari)] if stability and band else None


def doubtful(at_k: StabilityAtK) -> Bools:
    return at_k.reliability < RELIABLE


def cores(at_k: StabilityAtK) -> Bools:
    """Reliable members of stable clusters: in a cluster that dissolves, a high reliability means nothing."""
    return (
        (at_k.reliability >= RELIABLE)
        & (at_k.jaccard[at_k.labels - 1] > STABLE)
        & (np.bincount(at_k.labels)[at_k.labels] > 1)
    )


def cluster_readings(at_k: StabilityAtK) -> list[str]:
    """A lone object is matched by itself, so its Jaccard says nothing of a group."""
    return [
        reading(jaccard) if size > 1 else ALONE for jaccard, size in zip(at_k.jaccard, np.bincount(at_k.labels)[1:])
    ]


def stability_sentence(results: Results) -> str:
    stability, at_k, k = results.find(STABILITY), results.stability_at_k, results.k
    if not stability or not at_k:
        return f"Stability has not been tested for {count(k, 'cluster')}."
    by_reading, readings = dict[str, list[int]](), cluster_readings(at_k)
    for number in np.argsort(-at_k.jaccard, kind="stable") + 1:
        by_reading.setdefault(readings[number - 1], []).append(int(number))
    clauses = [f"{_clusters_are(sorted(numbers), k)} {word}" for word, numbers in by_reading.items()]
    shaky, noun = int(doubtful(at_k).sum()), results.recipe.subject
    movers = f"{shaky:,} of {len(results.keys):,} {noun} often change{'s' * (shaky == 1)} cluster"
    sentence = f"With K = {k}, {listing(clauses)}; {movers if shaky else f'no {noun[:-1]} often leaves its cluster'}."
    supported, suggested = supported_ks(results), suggested_k(stability, results.recipe)
    if supported == []:
        return f"{NO_STRUCTURE} {sentence}"
    if supported and k not in supported:
        better = stability.most_stable(tuple(supported))
        return f"{sentence} An unstructured cloud does as well at this K; try K = {better}, which beats it."
    if max(each.total for each in stability.levels) <= STABLE:
        return f"{sentence} No K gives stable clusters; the least unstable is {suggested}."
    edge = ", and the largest that was tried" * (2 < suggested == results.recipe.max_k)
    return f"{sentence} {'This is the suggested K' if suggested == k else f'The suggested K is {suggested}'}{edge}."


def _clusters_are(numbers: list[int], k: int) -> str:
    if len(numbers) == k:
        return "both clusters are" if k == 2 else "all clusters are"
    return f"cluster {numbers[0]} is" if len(numbers) == 1 else f"clusters {listing(numbers, 8)} are"


def comparison_sentence(results: Results) -> str:
    comparison, k = results.find(COMPARISON), results.k
    if not comparison or k not in comparison.ks:
        return ""
    steady, entries = int((comparison.loyalty(k) == 1).sum()), comparison.entries
    best = max(entries, key=lambda entry: np.nan_to_num(entry.aris[comparison.ks.index(k)]))
    parts = [
        f"With K = {k}, {steady:,} of {len(results.keys):,} objects stay in the same cluster under all "
        f"{len(entries)} recipes. The most stable recipe is {best.title}."
    ]
    blamed = sorted({far.item for entry in entries for far in entry.outliers if far.by_transform})
    under = [
        list(dict.fromkeys(e.transform for e in entries if any(far.item == item for far in e.outliers)))
        for item in blamed
    ]
    if len(blamed) == 1:
        titles = listing([transform_title(transform) for transform in under[0]])
        parts.append(f"{results.names[blamed[0]]} is an outlier under {titles} only.")
    elif blamed:
        parts.append(f"Logarithms make outliers of {listing(list(results.names[blamed]), 4)}.")
    return " ".join([*parts, *(f"Skipped {reason}" for reason in comparison.skipped[:1])])


def sensitivity_sentence(results: Results) -> str:
    trials = results.find(SENSITIVITY)
    if not trials:
        return ""
    worst = max(trials, key=lambda trial: len(trial.movers))
    changing = sum(bool(trial.variable) and len(trial.movers) > 0 for trial in trials)
    if not len(worst.movers):
        parts = ["No single variable, and no other replacement below detection, moves any object."]
    else:
        parts = [
            f"Leaving out one variable moves objects in {changing} of {sum(bool(t.variable) for t in trials)} cases. "
            f"The largest change is “{pretty(worst.title)}”, which moves {count(len(worst.movers), 'object')}."
        ]
    noise = [pretty(trial.variable) for trial in trials if trial.is_noise]
    return " ".join([*parts, *([f"{listing(noise, 8)} may add only noise."] if noise else [])])


def membership_sentence(found: Membership) -> str:
    members, unknowns = int((found.labels > 0).sum()), found.verdicts[found.references :]
    misfits = int(found.misfits.sum())
    parts = [
        f"Of {count(members, 'member')}, {misfits:,} {'is a misfit' if misfits == 1 else 'are misfits'} "
        "(under 1% in their own group, or likelier in another)."
    ]
    if unknowns:
        none, ambiguous, untested = (unknowns.count(verdict) for verdict in (MATCHES_NONE, AMBIGUOUS, UNTESTED))
        fates = {
            ("matches one group", "match one group"): len(unknowns) - none - ambiguous - untested,
            ("matches several", "match several"): ambiguous,
            ("matches none", "match none"): none,
            ("could not be tested",) * 2: untested,
        }
        parts.append(f"Of the unknowns, {listing([f'{n:,} {words[n > 1]}' for words, n in fates.items() if n])}.")
    return " ".join(parts)


def all_notes(results: Results) -> list[Note]:
    """The most pressing first."""
    outliers = results.find(OUTLIERS) or ()
    notes = [Note(NO_STRUCTURE)] if supported_ks(results) == [] else []
    notes += [_outlier_note(results, outlier) for outlier in outliers[:OUTLIERS_NAMED]]
    if rest := [outlier.item for outlier in outliers[OUTLIERS_NAMED:]]:
        text = f"Also far from the others: {listing(list(results.names[rest]))}."
        notes.append(Note(text, tuple(results.keys[rest].tolist())))
    if "log1p" in results.recipe.transform:
        notes.append(Note("ln(x+1) depends on the unit, and uses each column's own."))
    return [*notes, *results.notes]


def _outlier_note(results: Results, outlier: Outlier) -> Note:
    text = f"{results.names[outlier.item]} lies far from all other objects"
    if outlier.by_transform:
        text += f", but only after the transform: the logarithm magnifies its tiny {outlier.variable}"
    elif outlier.variable:
        text += f", most of all by its {'low' if outlier.is_low else 'high'} {outlier.variable}"
    return Note(f"{text}.", (int(results.keys[outlier.item]),), outlier.variable)
