"""The tables of quality control. Each is made from the project alone, as a run of standards has no clusters."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...engine.transforms import Frame
from ...model.arrays import Floats, Ints
from ...model.project import Project
from ...model.quality import Kind
from ...model.steps.calibration import Correction, Outcome
from ..quality.advice import Verdict, advice_on
from ..quality.merits import median_of
from ..quality.review import Review, review_of
from ..results import Results
from .shape import Field, ResultTable, TableDefinition, number_text, variable_field, with_unit

GOOD_RECOVERY = 10  # per cent either way
OUTCOMES = {
    Outcome.USED: "Yes",
    Outcome.NO_BETTER: "No: it is no better",
    Outcome.UNCHECKED: "No: one reading cannot be checked",
    Outcome.NO_TARGETS: "No: nothing to calibrate against",
    Outcome.REFERENCE: "No: the others are brought to this batch",
    Outcome.WITHHELD: "No: another batch would be left apart",
}


def kinds(project: Project) -> ResultTable | None:
    """Tabulate every row with its kind, the standards and blanks first."""
    run = review_of(project).run
    table = project.table
    rows = np.argsort(project.is_sample, kind="stable")
    materials = [run.materials[place] for place in run.material_of[rows]]
    fields = [
        Field(table.columns[0].name, table.ids[rows]),
        Field("Kind", [material.kind.value for material in materials], tone="flag", toned_by=~project.is_sample[rows]),
        Field("Reading of", [material.name for material in materials]),
    ]
    if run.batches.title:
        fields.append(Field("Batch", [run.batch_name(place) for place in run.batches.labels[rows]]))
    return ResultTable("Kinds", fields, "Only samples are clustered or sourced.", keys=table.keys[rows])


def precision(project: Project) -> ResultTable | None:
    """Tabulate each variable's precision, recovery and detection limit."""
    review = review_of(project)
    if not review.has_evidence:
        return None
    merits = [merit for merit in review.merits if merit.has_figures]
    if not merits:
        return None
    fields = [
        Field("Standards'\nRSD (%)", _percent([merit.standards_rsd for merit in merits]), 1),
        Field("Repeats'\nRSD (%)", _percent([merit.repeats_rsd for merit in merits]), 1),
        _recovery_field("Recovery\n(%)", [median_of(merit.recoveries) for merit in merits]),
        _recovery_field("Lowest\n(%)", [np.fmin.reduce(each.recoveries, initial=np.nan) for each in merits]),
        _recovery_field("Highest\n(%)", [np.fmax.reduce(each.recoveries, initial=np.nan) for each in merits]),
        Field("Detection\nlimit", _rounded([merit.detection_limit for merit in merits], 3)),
    ]
    note = (
        "RSDs are pooled within each material and batch. Recovery is 100 × the mean reading / the accepted value, as "
        "the median, lowest and highest of the standards. The detection limit is 3 SD of the blanks."
    )
    if review.is_calibrated:
        note += " Recovery is of the readings before calibration, and the rest after it."
    names = variable_field([with_unit(merit.column.name, merit.column.unit) for merit in merits])
    return ResultTable("Precision", [names, *_filled(fields)], note)


def standards(project: Project) -> ResultTable | None:
    """Tabulate each standard's readings of each variable in each batch, against its accepted value."""
    review = review_of(project)
    run = review.run
    sets = review.sets.standards
    merits = review.merits
    if not len(sets) or not merits:
        return None

    def by_set(values: list[Floats]) -> Floats:
        return np.array(values).T.ravel()

    counts = by_set([merit.standards.counts for merit in merits])
    shown = np.flatnonzero(counts)
    places, variables = np.divmod(shown, len(merits))
    fields = [
        Field("Standard", [run.materials[material].name for material in sets.materials[places]]),
        *_batch_fields(review, [run.batch_name(batch) for batch in sets.batches[places]]),
        variable_field([with_unit(merits[j].column.name, merits[j].column.unit) for j in variables]),
        Field("n", counts[shown], 0),
        Field("Mean", by_set([merit.standards.means for merit in merits])[shown]),
        Field("SD", _rounded(by_set([merit.standards.deviations for merit in merits])[shown], 3)),
        Field("RSD\n(%)", 100 * by_set([merit.standards.relative_deviations for merit in merits])[shown], 1),
        Field("Accepted", by_set([merit.accepted for merit in merits])[shown]),
        _recovery_field("Recovery\n(%)", by_set([merit.recoveries for merit in merits])[shown]),
    ]
    note = "The ticked readings as they were measured, without those below detection."
    if review.is_calibrated:
        after = by_set([merit.calibrated_recoveries for merit in merits])[shown]
        fields.append(_recovery_field("Calibrated\n(%)", after))
        note += " The last column is no independent check, as the same standards made the lines."

    def pick(row: int, column: int) -> Ints:
        return project.table.keys[sets.rows_in(places[row])]

    return ResultTable("Standards", fields, note, pick=pick) if shown.size else None


def calibration(project: Project) -> ResultTable | None:
    """Tabulate the calibration that was applied, or else the one that would be."""
    review = review_of(project)
    variables = review.calibration.variables
    corrections = [correction for variable in variables for correction in variable.corrections]
    if not corrections:
        return None
    names = [with_unit(variable.name, variable.unit) for variable in variables for _ in variable.corrections]
    is_unused = [each.line is not None and not each.uses_line for each in corrections]
    fields = [
        variable_field(names),
        *_batch_fields(review, [correction.batch or "(none)" for correction in corrections]),
        Field("Fit", [_fit_words(correction) for correction in corrections]),
        Field("Slope", [each.line.slope if each.line else np.nan for each in corrections]),
        Field("Intercept", [each.line.intercept if each.line else np.nan for each in corrections]),
        Field("Drift\n(%)", _percent([each.drift.total if each.drift else np.nan for each in corrections]), 1),
        Field("Error\nbefore (%)", _percent([each.error_before for each in corrections]), 1),
        Field("Error\nafter (%)", _percent([each.error_left_out for each in corrections]), 1),
        Field("Line used", [OUTCOMES[each.outcome] for each in corrections], tone="flag", toned_by=is_unused),
    ]
    note = (
        "Calibrated = slope × reading + intercept, after any drift is removed. Errors are root mean squares; the error "
        "after is of each material when it is left out of the fit."
    )
    return ResultTable("Calibration" if review.is_calibrated else "Proposed calibration", fields, note)


def _fit_words(correction: Correction) -> str:
    if not correction.line:
        return ""
    accepted = sum(point.is_accepted for point in correction.points)
    basis = "standards" if accepted == len(correction.points) else "shared"
    return f"{'Ratio' if correction.line.is_ratio else 'Line'}, {len(correction.points)} {basis}"


def outside_range(project: Project) -> ResultTable | None:
    """Tabulate the samples' calibrated values that lie far outside the range of the standards."""
    review = review_of(project)
    if not review.is_calibrated:
        return None
    table = review.run.calibrated
    is_sample = review.run.rows_of_kind(Kind.SAMPLE)
    marks = review.calibration.outside_range(table)
    cells = [(row, table.column(name)) for name in marks for row in np.flatnonzero(marks[name] & is_sample)]
    if not cells:
        return None
    rows = [row for row, _ in cells]
    fields = [
        Field(table.columns[0].name, table.ids[rows]),
        variable_field([with_unit(column.name, column.unit) for _, column in cells]),
        Field("Calibrated", [column.values[row] for row, column in cells]),
    ]
    note = "Under half the lowest, or over twice the highest, of the values that the line was fitted to."
    return ResultTable("Outside the range", fields, note, keys=table.keys[rows])


def disagreements(project: Project) -> ResultTable | None:
    """Tabulate the repeat readings that disagree."""
    review = review_of(project)
    found = review.disagreements
    if not found:
        return None
    table = review.run.calibrated
    readings = []
    odd = []
    for each in found:
        column = table.column(each.variable)
        values = [column.texts[row] or number_text(column.values[row]) for row in each.rows if not column.absent[row]]
        readings.append("; ".join(values) if len(each.rows) > 1 else "averaged")
        odd.append(np.nan if each.odd_row is None else column.values[each.odd_row])
    fields = [
        Field("Readings of", [review.run.materials[each.material].name for each in found]),
        variable_field([each.variable for each in found]),
        Field("Mean", [each.mean for each in found]),
        Field("SD", [each.deviation for each in found]),
        Field("RSD (%)", _percent([each.deviation / each.mean for each in found]), 0),
        Field("Usual\nRSD (%)", _percent([each.usual_rsd for each in found]), 1),
        Field("Odd\nreading", odd),
        Field("Readings", readings),
    ]

    def pick(row: int, column: int) -> Ints:
        odd_row = found[row].odd_row
        return table.keys[found[row].rows if odd_row is None else [odd_row]]

    note = "Their spread is over four times the usual. None is left out unless you untick it."
    return ResultTable("Readings that disagree", fields, note, pick=pick)


def elements(project: Project, in_use: Frame | None) -> ResultTable | None:
    """Tabulate the grounds for trusting each variable, ranked by its part in the variation."""
    advice = sorted(advice_on(project, in_use), key=lambda each: -np.nan_to_num(each.tau))
    if not advice or not project.is_sample.any():
        return None
    merits = [each.merit for each in advice]
    is_left_out = [each.verdict is Verdict.LEAVE_OUT for each in advice]
    fields = [
        variable_field([merit.column.name for merit in merits]),
        Field("Ticked", ["yes" if each.is_ticked else "" for each in advice]),
        Field("Below\ndetection (%)", _percent([merit.below_detection for merit in merits]), 0),
        Field("RSD\n(%)", _percent([merit.rsd for merit in merits]), 1),
        Field("Signal\nto noise", [merit.signal_to_noise for merit in merits], 1),
        Field("Batch\neffect (%)", _percent([merit.batch_effect for merit in merits]), 0),
        Field("τ.i", [each.tau for each in advice], 2),
        Field("vt/τ.i", [each.variation_over_tau for each in advice], 2),
        Field("Advice", [each.verdict.value for each in advice], tone="flag", toned_by=is_left_out),
        Field("Why", [each.reason for each in advice]),
    ]
    note = (
        "Signal to noise is the SD between samples over that between repeats. The batch effect is the batches' share "
        "of the variance. A large τ.i, or a small vt/τ.i, marks an element that brings much of the total variation, vt."
    )
    return ResultTable("Elements to trust", fields, note)


def _percent(shares: Sequence[float | None]) -> Floats:
    return 100 * np.array(shares, float)


def _rounded(values: Sequence[float] | Floats, digits: int) -> Floats:
    return np.array([float(f"{value:.{digits}g}") for value in values])


def _recovery_field(header: str, shares: Sequence[float] | Floats) -> Field:
    percentages = 100 * np.array(shares, float)
    return Field(header, percentages, 1, tone="flag", toned_by=np.abs(percentages - 100) > GOOD_RECOVERY)


def _batch_fields(review: Review, names: list[str]) -> list[Field]:
    return [Field("Batch", names)] if len(review.run.batches.names) > 1 else []


def _filled(fields: list[Field]) -> list[Field]:
    return [field for field in fields if not np.isnan(np.asarray(field.values)).all()]


def _kinds_if_any(project: Project) -> ResultTable | None:
    return kinds(project) if review_of(project).has_controls else None


def _elements_if_checked(results: Results) -> ResultTable | None:
    if not results.has_variables or not review_of(results.project).has_evidence:
        return None
    return elements(results.project, results.prepared.measured)


def _definition(build: Callable[[Project], ResultTable | None]) -> TableDefinition:
    return TableDefinition(lambda results: build(results.project))


OF_A_PROJECT: Mapping[str, Callable[[Project], ResultTable | None]] = {
    "precision": precision,
    "standards": standards,
    "calibration": calibration,
    "outside_range": outside_range,
    "disagreements": disagreements,
    "kinds": _kinds_if_any,
}
QUALITY_TABLES: Mapping[str, TableDefinition] = {
    "elements": TableDefinition(_elements_if_checked),
    **{name: _definition(build) for name, build in OF_A_PROJECT.items()},
}
