"""What quality control found, in notes, headlines and sentences for the methods paragraph."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ...model.accepted import fault_sentence
from ...model.arrays import Floats, Ints
from ...model.chemistry import pretty
from ...model.messages import Note, count, listing, was_or_were
from ...model.project import Project
from ...model.quality import Kind
from ...model.reference_names import identity_of
from ...model.repeat_names import split_reading
from ...model.repeat_pairing import presumed_sample_names, presumed_streaks
from ...model.runs import Batches
from .coincidences import Coincidence, coincidences
from .disagreements import Disagreement
from .merits import median_of
from .review import Review, review_of

MOST_NAMED = 4  # of the samples whose readings disagree
NEEDS = (
    "This table has no standards, blanks or repeat readings to judge the measuring by. Mark any rows that are "
    "standards or blanks, or pair the readings of each sample."
)


def kinds_phrase(project: Project, keys: Iterable[int] | None = None, most_named: int = 4) -> str:
    """Write "12 readings of 2 standards (BHVO-2 and AGV-2) and 1 blank (SiO2)", for these rows or for all."""
    wanted = set(project.table.keys.tolist() if keys is None else keys)
    parts = []
    for kind in (Kind.STANDARD, Kind.BLANK):
        readings = [each.material for each in project.quality.controls if each.kind is kind and each.key in wanted]
        names = list({identity_of(name): name for name in readings}.values())
        if names:
            phrase = f"{count(len(names), kind.value)} ({listing(names, most_named)})"
            parts.append(phrase if len(readings) == len(names) else f"{len(readings):,} readings of {phrase}")
    return " and ".join(parts)


def calibration_sentence(review: Review) -> str:
    """Say in a few words what the calibration does or would do, or why there can be none."""
    if not review.is_calibrated and review.objection_to_calibrating:
        return review.objection_to_calibrating
    variables = review.calibration.variables
    changed = f"{sum(variable.changes_values for variable in variables)} of {count(len(variables), 'variable')}"
    return f"Corrected: {changed}." if review.is_calibrated else f"Not yet applied. It would correct {changed}."


def headline(project: Project) -> str:
    """Say what the run holds, and what it lacks."""
    review = review_of(project)
    if project.table.holds_distances:
        return "A distance matrix has no readings to check."
    sentences = []
    if review.has_controls:
        sentences.append(f"The table has {kinds_phrase(project)}.")
    if len(review.sets.repeats):
        samples = len(np.unique(review.sets.repeats.materials))
        sentences.append(f"{count(samples, 'sample')} {was_or_were(samples)} read more than once.")
    if pairing := streaks_sentence(review.run.project) or _pairing_sentence(review):
        sentences.append(pairing)
    if review.has_standards and not review.run.targets.values:
        sentences.append("Recovery needs the standards' accepted values.")
    if review.run.targets.faults:
        sentences.append(fault_sentence(review.run.targets))
    if not review.has_evidence and not sentences:
        return NEEDS
    return " ".join(sentences) or "Some samples were measured in more than one batch."


def streaks_sentence(project: Project) -> str:
    """Say that rows were taken for repeats by their likeness alone, or nothing."""
    streaks = presumed_streaks(project)
    if streaks is None:
        return ""
    lengths = np.bincount(streaks)
    example = project.table.ids[streaks == np.argmax(lengths > 1)].tolist()
    return (
        f"Neighbouring rows that are nearly alike, such as {listing(example)}, count as readings of one sample: "
        f"{count(int(lengths[lengths > 1].sum()), 'row')} make {count(int(np.sum(lengths > 1)), 'sample')}."
    )


def streaks_notes(project: Project) -> list[Note]:
    """Write that sentence as a note with its remedy, if it applies."""
    if sentence := streaks_sentence(project):
        return [Note(f"{sentence} If they are different objects, say so under Data ▸ Quality ▸ Repeats.")]
    return []


def _pairing_sentence(review: Review) -> str:
    if review.run.project.quality.pairing_is_reviewed or not review.families:
        return ""
    ids = review.run.measured.ids
    likeliest = max(review.families, key=lambda family: family.is_likely)
    readings = [split_reading(name) for name in dict.fromkeys(ids[likeliest.rows])]
    example = listing([reading.stem + reading.ending for reading in readings[:2]])
    project = review.run.project
    if (presumed_sample_names(project) != project.sample_names).any():
        return f"Names such as {example} count as one sample, and are not yet paired."
    return f"Names such as {example} may be readings of one sample, and are not yet paired."


def quality_notes(project: Project) -> list[Note]:
    """List what the user should know of the standards, the repeats and the calibration."""
    if project.table.holds_distances:
        return []
    review = review_of(project)
    notes = []
    if review.has_controls:
        keys = project.table.keys[~project.is_sample]
        notes.append(Note(f"Neither clustered nor sourced: {kinds_phrase(project)}.", tuple(keys.tolist())))
    if by_likeness := streaks_notes(project):
        notes += by_likeness
    elif not project.quality.pairing_is_reviewed and any(family.is_likely for family in review.families):
        notes.append(Note(f"{_pairing_sentence(review)} To pair them, use the Quality page under Data."))
    notes += _disagreement_notes(review)
    if review.is_calibrated:
        notes += _range_notes(review)
    elif review.has_evidence:
        notes += _uncalibrated_notes(review)
    return notes


def _disagreement_notes(review: Review) -> list[Note]:
    run = review.run
    by_material: dict[int, list[Disagreement]] = defaultdict(list)
    for each in sorted(review.disagreements, key=lambda each: -each.deviation / each.mean):
        by_material[each.material].append(each)
    notes = []
    for material, (worst, *others) in list(by_material.items())[:MOST_NAMED]:
        text = (
            f"The readings of {run.materials[material].name} disagree: {pretty(worst.variable)} is "
            f"{_figure(worst.mean)} ± {_figure(worst.deviation)}"
        )
        if others:
            text += f", and they differ in {listing([pretty(each.variable) for each in others])} too"
        rows = worst.rows if worst.odd_row is None else [worst.odd_row]
        notes.append(Note(f"{text}.", tuple(run.measured.keys[rows].tolist()), worst.variable))
    more = [run.materials[material].name for material in list(by_material)[MOST_NAMED:]]
    if more:
        notes.append(Note(f"Readings also disagree in {listing(more)}. The Quality page under Data lists them."))
    return notes


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _range_notes(review: Review) -> list[Note]:
    notes = []
    table = review.run.calibrated
    for name, is_outside in review.calibration.outside_range(table).items():
        keys = table.keys[is_outside & review.run.rows_of_kind(Kind.SAMPLE)]
        if keys.size:
            text = f"{name}: {count(len(keys), 'value')} far outside the range of the calibration."
            notes.append(Note(text, tuple(keys.tolist()), name))
    return notes


def _uncalibrated_notes(review: Review) -> list[Note]:
    variables = review.calibration.variables
    drifting = [pretty(each.name) for each in variables if any(one.drift for one in each.corrections)]
    if not drifting:
        return []
    return [Note(f"The standards show drift in {listing(drifting, 8)}. The Quality page under Data can correct it.")]


def batch_notes(project: Project, keys: Ints, labels: Ints) -> list[Note]:
    """Say which of the clusters of these objects coincide with a batch, a day or an instrument."""
    notes = []
    told = set()
    for way in review_of(project).ways_measured:
        found = coincidences(labels, way.labels[project.table.rows_of(keys)])
        clusters = frozenset(each.clusters for each in found)
        if found and clusters not in told:
            told.add(clusters)
            text = (
                f"{_coincidence_clause(found, way)}. The measuring may be the cause: check that the batches agree, "
                "on the Quality page under Data."
            )
            notes.append(Note(text, tuple(keys[np.isin(labels, found[0].clusters)].tolist())))
    return notes


def _coincidence_clause(found: list[Coincidence], way: Batches) -> str:
    first = found[0]
    batches = listing([way.names[place] for place in first.batches], 3)
    if len(first.clusters) == 1:
        clause = f"Cluster {first.clusters[0]} coincides with {way.title} {batches}"
    else:
        clause = f"Clusters {listing(first.clusters, 8)} together coincide with {way.title} {batches}"
    others = sorted({cluster for each in found[1:] for cluster in each.clusters} - set(first.clusters))
    if len(others) == 1:
        clause += f", and cluster {others[0]} follows {way.title} too"
    elif others:
        clause += f", and clusters {listing(others, 8)} follow {way.title} too"
    return clause


def quality_sentences(project: Project) -> list[str]:
    """Write the precision, recovery and detection limits of the ticked variables. The steps describe a calibration."""
    review = review_of(project)
    if not review.has_evidence:
        return []
    ticked = {column.name for column in project.recipe.variables(project.table)}
    merits = [merit for merit in review.merits if merit.column.name in ticked]
    sentences = []
    if review.has_controls:
        controls = kinds_phrase(project, most_named=30)
        sentences.append(f"Quality was checked on {controls}, which took no part in the analysis.")
    if span := _span(np.array([merit.standards_rsd for merit in merits])):
        sentences.append(f"The pooled relative standard deviation (RSD) of the standards' readings was {span}.")
    if span := _span(np.array([merit.repeats_rsd for merit in merits])):
        samples = count(len(np.unique(review.sets.repeats.materials)), "sample")
        sentences.append(f"The pooled RSD of repeat readings of {samples} was {span}.")
    if span := _span(np.array([median_of(merit.recoveries) for merit in merits])):
        before = " before calibration" if review.is_calibrated else ""
        sentences.append(f"Each variable's median recovery of the accepted values{before} was {span}.")
    if any(merit.detection_limit > 0 for merit in merits):
        sentences.append("Detection limits were estimated as three standard deviations of the blanks.")
    return sentences


def _span(shares: Floats) -> str:
    percentages = 100 * shares[~np.isnan(shares)]
    if not percentages.size:
        return ""
    if len(percentages) == 1:
        return f"{percentages[0]:.1f}%"
    return f"{percentages.min():.1f}% to {percentages.max():.1f}% (median {np.median(percentages):.1f}%)"
