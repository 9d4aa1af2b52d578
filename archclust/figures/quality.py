"""The standards through the run, and the calibration lines. Both are drawn from the project alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ..analysis.quality.readings import reported_variables
from ..analysis.quality.review import Review, review_of
from ..analysis.results import Results
from ..analysis.tables.shape import number_text, with_unit
from ..analysis.view_settings import ChoiceSetting, ListSetting, Offer, SwitchSetting
from ..model.arrays import Floats
from ..model.chemistry import pretty
from ..model.project import Project
from ..model.quality import Kind
from ..model.steps.calibration import Correction, VariableCalibration
from ..model.table import Column
from ..model.view import COLUMN
from .figure import Figure
from .panels import Panel, PanelGrid, Series, Trace
from .scene import LegendEntry, NothingToDraw, Scene
from .style import Style, symbol

MOST_PANELS = 12
NO_STANDARDS = "No row is a standard. Mark those that are, under Kinds."
NO_READINGS = "A standard shows here once it has accepted values, or has been read twice."
NO_LINES = "A calibration needs standards with accepted values, or samples that two batches both measured."


class _VariableSetting(ListSetting):
    def offer(self, project: Project, results: Results | None) -> Offer:
        titles = {COLUMN + column.name: pretty(column.name) for column in reported_variables(project.table)}
        return Offer({"": f"The ticked, up to {MOST_PANELS}", **titles}, self.value(project))


VARIABLE = _VariableSetting(key="quality.variable", title="Element", letters=15)
AGAINST = ChoiceSetting(
    key="quality.against",
    title="Against",
    default="order",
    titles={"order": "Reading order", "time": "Time"},
    help="Time needs a date and a time of day in every row. Without them, the order is shown.",
)
AS_CALIBRATED = SwitchSetting(
    key="quality.calibrated",
    title="After calibration",
    default=False,
    help="Show the standards' calibrated values, in place of those that were measured",
)


def _shown(project: Project, names: list[str]) -> list[str]:
    """The chosen variable, or else those of these that are ticked."""
    chosen = VARIABLE.value(project).removeprefix(COLUMN)
    if chosen in project.table.names:
        return [name for name in names if name == chosen]
    ticked = {column.name for column in project.recipe.variables(project.table)}
    return [name for name in names if name in ticked] or names


def drift_scene(project: Project, style: Style) -> Scene:
    """Plot each reading of each standard, as a percentage of its accepted value or else of its mean."""
    review = review_of(project)
    if not review.has_standards:
        raise NothingToDraw(NO_STANDARDS)
    run = review.run
    is_by_time = AGAINST.value(project) == "time" and run.is_by_clock
    places = run.times.argsort(kind="stable").argsort().astype(float) + 1
    if is_by_time:
        places = 24 * (run.times - run.times.min())
    table = run.calibrated if AS_CALIBRATED.value(project) else run.measured
    looks = {}
    for mark, material in enumerate(np.unique(review.sets.standards.materials).tolist()):
        looks[material] = LegendEntry(run.materials[material].name, style.colour(mark), symbol(mark))

    panels: list[Panel] = []
    for name in _shown(project, [column.name for column in review.variables]):
        if len(panels) < MOST_PANELS and (panel := _drift_panel(review, table.column(name), places, looks, style)):
            panels.append(panel)
    if not panels:
        raise NothingToDraw(NO_READINGS)
    x_title = "Hours from the first reading" if is_by_time else "Reading order"
    y_title = "% of accepted value" if run.targets.values else "% of mean reading"
    drawn = {series.look for panel in panels for series in panel.series}
    return PanelGrid(style, panels, x_title, y_title, [look for look in looks.values() if look in drawn])


def _drift_panel(
    review: Review, column: Column, places: Floats, looks: dict[int, LegendEntry], style: Style
) -> Panel | None:
    run = review.run
    accepted = run.targets.values.get(column.name, {})
    values = column.measured_values
    is_shown = run.rows_of_kind(Kind.STANDARD) & (values > 0)
    series = []
    traces = [Trace(np.array([places.min(), places.max()]), np.full(2, 100.0), style.soft, dashed=True)]
    for material, look in looks.items():
        rows = np.flatnonzero(is_shown & (run.material_of == material))
        rows = rows[np.argsort(places[rows])]
        identity = run.materials[material].identity
        if len(rows) < (1 if identity in accepted else 2):
            continue
        basis = "accepted value" if identity in accepted else "mean"
        shares = 100 * values[rows] / accepted.get(identity, values[rows].mean())
        tips = [
            f"{run.measured.ids[row]}\n{pretty(column.name)} {number_text(values[row])}: {share:.1f}% of its {basis}"
            for row, share in zip(rows, shares)
        ]
        series.append(Series(places[rows], shares, look, tips, list(run.measured.keys[rows, None])))
        for batch in np.unique(run.batches.labels[rows]):
            is_in_batch = run.batches.labels[rows] == batch
            traces.append(Trace(places[rows][is_in_batch], shares[is_in_batch], look.colour))
    return Panel(pretty(column.name), series, traces) if series else None


def calibration_scene(project: Project, style: Style) -> Scene:
    """Plot each batch's targets against its mean readings, with its line."""
    review = review_of(project)
    calibration = review.calibration
    fitted = {each.column: each for each in calibration.variables if any(one.line for one in each.corrections)}
    names = _shown(project, list(fitted))[:MOST_PANELS]
    if not names:
        raise NothingToDraw(NO_LINES)
    marks = {batch: mark for mark, batch in enumerate(calibration.batches)}
    panels = [_calibration_panel(review, fitted[name], marks, style) for name in names]
    drawn = [each for name in names for each in fitted[name].corrections if each.line]
    legend = []
    if len(marks) > 1:
        for batch in dict.fromkeys(each.batch for each in drawn):
            legend.append(LegendEntry(batch or "(none)", style.colour(marks[batch]), symbol(marks[batch])))
    if not all(each.uses_line for each in drawn):
        legend.append(LegendEntry("Line not used", style.soft, 0, hollow=True))
    are_accepted = all(point.is_accepted for each in drawn for point in each.points)
    return PanelGrid(style, panels, "Measured", "Accepted" if are_accepted else "Accepted, or other batch's", legend)


def _calibration_panel(review: Review, variable: VariableCalibration, marks: dict[str, int], style: Style) -> Panel:
    run = review.run
    series = []
    traces = []
    for correction in variable.corrections:
        if not correction.line:
            continue
        mark = marks[correction.batch]
        look = LegendEntry("", style.colour(mark), symbol(mark), hollow=not correction.uses_line)
        x = np.array([point.measured for point in correction.points])
        y = np.array([point.target for point in correction.points])
        tips = [
            f"{point.name}\nMeasured {number_text(point.measured)}, against {number_text(point.target)}\n"
            f"{_equation(correction)}"
            for point in correction.points
        ]
        keys = [run.keys_of(point.name, correction.batch) for point in correction.points]
        series.append(Series(x, y, look, tips, keys))
        ends = np.array([0 if correction.line.is_ratio else x.min(), x.max()])
        traces.append(Trace(ends, correction.line.slope * ends + correction.line.intercept, look.colour))
    span = np.array([min(trace.x[0] for trace in traces), max(trace.x[1] for trace in traces)])
    title = pretty(with_unit(variable.name, variable.unit))
    return Panel(title, series, [Trace(span, span, style.soft, dashed=True), *traces])


def _equation(correction: Correction) -> str:
    assert correction.line
    sign = "−" if correction.line.intercept < 0 else "+"
    return f"Calibrated = {correction.line.slope:.4g} × measured {sign} {abs(correction.line.intercept):.4g}"


DRIFT_PLOT = Figure(
    title="Standards through the run",
    build=lambda results, style: drift_scene(results.project, style),
    caption=(
        "Each reading of a standard, as a percentage of its accepted value, or of its mean where it has none. "
        "A slope is drift, and a step is a difference between batches."
    ),
    settings=(VARIABLE, AGAINST, AS_CALIBRATED),
    report_height=115,
)
CALIBRATION_PLOT = Figure(
    title="Calibration lines",
    build=lambda results, style: calibration_scene(results.project, style),
    caption="Each material's target against its mean reading, with each batch's line. On the dashed line they agree.",
    settings=(VARIABLE,),
    report_height=115,
    exported_if=lambda results: review_of(results.project).is_calibrated,
)


@dataclass(frozen=True)
class QualityFigure:
    """A figure of the catalogue, and how to draw it where there are no clusters."""

    figure: Figure
    draw: Callable[[Project, Style], Scene]


QUALITY_FIGURES: Mapping[str, QualityFigure] = {
    "drift": QualityFigure(DRIFT_PLOT, drift_scene),
    "calibration": QualityFigure(CALIBRATION_PLOT, calibration_scene),
}
