"""Spider and rare-earth diagrams: normalised concentrations, as a line for each object or a band for each class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..analysis.concentrations import Concentrations
from ..analysis.elements import plotted_rows
from ..analysis.normalising import NormaliserSetting, normaliser_setting, patterns_of
from ..analysis.results import Results
from ..analysis.view_settings import ChoiceSetting, ViewSetting
from ..model.arrays import Bools, Floats, Ints
from ..model.messages import ArchClustError, count
from ..model.reservoirs import INCOMPATIBLE_ELEMENTS, RARE_EARTHS
from .class_choices import HIDDEN, SHOW_FINDS, hidden_remarks, shown_objects
from .colouring import MOST_LOOKS, colouring
from .figure import Figure
from .layers import STAR, Boxes, Curve, Layer, Points, Segments, Text, quads
from .legend import legend_of
from .objects import describe
from .scene import Axis, LegendEntry, Margins, NothingToDraw, Pick, Scene, Viewport, padded
from .style import Style, translucent

MOST_LINES = 500  # more would be one blot
SMALLEST_IN_ONE_ROW = 0.75  # of the names' type; below it they stand in two rows, by turns
AXIS_ROOM = 7  # ems that the upright axis and the page's margins may take
MOST_WITH_SYMBOLS = 30  # lines
OPACITY_OF_ALL_BANDS = 0.7  # together, so that the lines stay clear where all overlap
MOST_BAND_OPACITY = 0.22
LEAST_BAND_OPACITY = 0.04
POINTING_UP = 1  # places in SYMBOLS
POINTING_DOWN = 4

OBJECTS = "objects"
MEDIANS = "medians"
QUARTILES = "quartiles"
RANGES = "ranges"
BAND_EDGES = {QUARTILES: (0.25, 0.75), RANGES: (0.0, 1.0)}
MEANINGS = {
    OBJECTS: "Each line is one object.",
    MEDIANS: "Lines are medians.",
    QUARTILES: "Lines are medians, and bands hold the middle half of the objects.",
    RANGES: "Lines are medians, and bands span the whole range.",
}
LINES = ChoiceSetting(
    key="patterns.lines",
    title="Draw",
    titles={QUARTILES: "Middle halves", RANGES: "Whole ranges", MEDIANS: "Medians", OBJECTS: "Each object"},
    default=QUARTILES,
    letters=12,
)
SPIDER_NORMALISER = normaliser_setting("spider", default="primitive-mantle")
RARE_EARTH_NORMALISER = normaliser_setting("rare_earths", default="chondrite")


@dataclass(frozen=True, eq=False)
class Lines:
    """Some patterns that look alike: those of single objects, or the median of a class with the edges of its band."""

    look: LegendEntry
    ratios: Concentrations  # a row for each line
    keys: Ints  # of the objects behind them
    is_median: bool = False
    edges: tuple[Concentrations, ...] = ()


class PatternPlot(Scene):
    """A value beyond a limit is drawn at that limit, as a hollow triangle that no line passes through."""

    framed = True
    takes_legend_below = True
    sweeps = "box"

    def __init__(
        self, results: Results, style: Style, wanted: Sequence[str], normaliser: NormaliserSetting, keeps_gaps: bool
    ) -> None:
        super().__init__(style)
        project = results.project
        rows = plotted_rows(results)
        try:
            patterns = patterns_of(results, rows, wanted, normaliser)
        except ArchClustError as refusal:
            raise NothingToDraw(str(refusal)) from refusal
        self.results = results
        self.keys = project.table.keys[rows]
        self.ratios = patterns.ratios
        self.elements = patterns.elements
        self.slots = list(wanted) if keeps_gaps else patterns.elements
        self.places = np.array([self.slots.index(element) for element in self.elements])
        self.colouring = colouring(results, style, keys=self.keys)
        self.is_find = np.isin(self.keys, list(project.unknowns))
        self.is_shown = shown_objects(project, self.colouring.classes, self.is_find)
        self.kind = LINES.value(project)
        self.remarks = [*patterns.remarks[:1], MEANINGS[self.kind]]
        self.lines = self._object_lines(self.is_shown) if self.kind == OBJECTS else self._class_lines()

        drawn = [ratios for lines in self.lines for ratios in (lines.ratios, *lines.edges)]
        if not any(np.isfinite(ratios.values).any() for ratios in drawn):
            raise NothingToDraw("No object that is shown has these elements. Show more under Groups…")
        logarithms = np.log10(np.vstack([ratios.values for ratios in drawn]))
        title = f"Sample / {patterns.normaliser.name}"
        self.x = Axis((-0.5, len(self.slots) - 0.5), scale="none")
        self.y = Axis(padded(logarithms), title, "log", zooms=True, subject=(normaliser.key, title))
        self.remarks += [
            *_limit_remarks(drawn),
            *hidden_remarks(project, self.colouring.classes),
            *patterns.remarks[1:],
        ]
        if not style.on_screen:
            self.legend = [LegendEntry(self.colouring.title), *(lines.look for lines in self.lines[:MOST_LOOKS])]

    def _object_lines(self, wanted: Bools) -> list[Lines]:
        if np.count_nonzero(wanted) > MOST_LINES:
            raise NothingToDraw(
                f"At most {MOST_LINES} objects get their own lines, and these are {np.count_nonzero(wanted):,}. "
                "Hide some under Groups…, or draw the middle halves and select the objects that you want to see."
            )
        lines = []
        for label in self.colouring.classes.present(wanted & ~self.is_find):
            members = wanted & ~self.is_find & (self.colouring.labels == label)
            lines.append(Lines(self.colouring.looks[label], self.ratios.take(members), self.keys[members]))
        finds = wanted & self.is_find
        if finds.any():
            lines.append(Lines(self._look_of_finds, self.ratios.take(finds), self.keys[finds]))
        return lines

    def _class_lines(self) -> list[Lines]:
        """Objects in no class are no population, so they get a band only if there is no other."""
        counted = self.is_shown & ~self.is_find
        labels = self.colouring.classes.present(counted)
        if any(labels) and 0 in labels:
            labels.remove(0)
            unclassed = count(int(np.sum(counted & (self.colouring.labels == 0))), "object")
            self.remarks.append(f"The bands leave out {unclassed} in no group.")
        lines = []
        for label in labels[:MOST_LOOKS]:
            lines.append(self._summary(counted & (self.colouring.labels == label), self.colouring.looks[label]))
        if len(labels) > MOST_LOOKS:
            self.remarks.append(f"Only the first {MOST_LOOKS} groups are drawn.")
        finds = self.is_shown & self.is_find
        if np.count_nonzero(finds) > MOST_WITH_SYMBOLS:
            lines.append(self._summary(finds, self._look_of_finds))
        elif finds.any():
            lines += self._object_lines(finds)
            self.remarks.append("Each find has its own line.")
        return lines

    @property
    def _look_of_finds(self) -> LegendEntry:
        return LegendEntry("Finds", self.style.ink, STAR)

    def _summary(self, members: Bools, look: LegendEntry) -> Lines:
        ratios = self.ratios.take(members)
        edges = tuple(ratios.quantile(share) for share in BAND_EDGES.get(self.kind, ()))
        return Lines(look, ratios.quantile(0.5), self.keys[members], is_median=True, edges=edges)

    def margins(self, width: float, height: float) -> Margins:
        em = self.style.em
        plot_width = width - legend_of(self, width, height).width - AXIS_ROOM * em
        rows = self._rows_of_names(plot_width / len(self.slots))
        return Margins(bottom=(0.5 + rows) * em)

    @property
    def _name_width(self) -> float:
        return self.style.widest(self.slots, 3) + 0.1 * self.style.em

    def _rows_of_names(self, pitch: float) -> int:
        return 1 if pitch >= SMALLEST_IN_ONE_ROW * self._name_width else 2

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        x = view.x(np.arange(len(self.slots)))
        yield Segments(quads(x, view.top, x, view.bottom), style.faint, 0.5 * style.line)
        yield Segments(quads(view.left, view.y(0), view.right, view.y(0)), style.soft, 0.7 * style.line)
        for lines in self.lines:
            yield from self._draw_band(view, lines)
        yield from self._draw_all_lines(view, self.lines)

    def _draw_band(self, view: Viewport, lines: Lines) -> Iterator[Layer]:
        if not lines.edges:
            return
        lower, upper = (_on_page(view, edge)[0] for edge in lines.edges)
        known = np.isfinite(lower)
        x = view.x(self.places[known])
        ring_x = np.concatenate([x, x[::-1]])
        ring_y = np.concatenate([lower[known], upper[known][::-1]])
        opacity = min(MOST_BAND_OPACITY, OPACITY_OF_ALL_BANDS / len(self.lines))
        yield Curve(ring_x, ring_y, fill=translucent(lines.look.colour, max(opacity, LEAST_BAND_OPACITY)))
        for edge in lines.edges:
            yield from self._draw_limits(view, edge, lines.look.colour)

    def _draw_all_lines(self, view: Viewport, all_lines: list[Lines]) -> Iterator[Layer]:
        style = self.style
        are_few = sum(len(lines.ratios.values) for lines in all_lines) <= MOST_WITH_SYMBOLS
        for lines in all_lines:
            is_prominent = are_few or lines.is_median
            colour = lines.look.colour if is_prominent else translucent(lines.look.colour, 0.55)
            yield Segments(self._strokes(view, lines.ratios), colour, (1.3 if is_prominent else 0.7) * style.line)
            if is_prominent:
                x, y = self._points(view, lines.ratios, lines.ratios.is_measured)
                yield Points(x, y, lines.look.colour, lines.look.symbol or 0, 0.5 * style.em)
            yield from self._draw_limits(view, lines.ratios, lines.look.colour)

    def _strokes(self, view: Viewport, ratios: Concentrations) -> Floats:
        """A line passes over an element that was not measured, but breaks at one beyond a limit."""
        rows, columns = np.nonzero(np.isfinite(ratios.values))
        x = view.x(self.places[columns])
        y = _on_page(view, ratios)[rows, columns]
        is_measured = ratios.is_measured[rows, columns]
        are_joined = (rows[:-1] == rows[1:]) & is_measured[:-1] & is_measured[1:]
        return quads(x[:-1], y[:-1], x[1:], y[1:])[are_joined]

    def _points(self, view: Viewport, ratios: Concentrations, wanted: Bools) -> tuple[Floats, Floats]:
        rows, columns = np.nonzero(wanted & np.isfinite(ratios.values))
        return view.x(self.places[columns]), _on_page(view, ratios)[rows, columns]

    def _draw_limits(self, view: Viewport, ratios: Concentrations, colour: str) -> Iterator[Layer]:
        for beyond, symbol in ((ratios.is_below, POINTING_DOWN), (ratios.is_above, POINTING_UP)):
            x, y = self._points(view, ratios, beyond)
            yield Points(x, y, colour, symbol, 0.55 * self.style.em, hollow=True)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        yield Segments(quads(view.left, view.bottom, view.right, view.bottom), style.soft, style.line)
        pitch = view.x(1) - view.x(0)
        rows = self._rows_of_names(pitch)
        scale = min(1, rows * pitch / self._name_width)
        for place, element in enumerate(self.slots):
            colour = style.ink if element in self.elements else style.soft
            y = view.bottom + (0.9 + place % rows) * style.em
            yield Text(view.x(place), y, element, colour, scale=scale)

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        chosen = np.isin(self.keys, selected) & self.is_shown
        if not chosen.any():
            return
        inside_frame = quads(view.left + 1, view.top + 1, view.right - 1, view.bottom - 1)
        yield Boxes(inside_frame, translucent(self.style.paper, 0.72))
        if np.count_nonzero(chosen) <= MOST_LINES:
            yield from self._draw_all_lines(view, self._object_lines(chosen))
        else:
            summary = self._summary(chosen, LegendEntry("", self.style.ink))
            yield from self._draw_band(view, summary)
            yield from self._draw_all_lines(view, [summary])

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        column = int(np.abs(view.x(self.places) - x).argmin())
        gaps = [np.nan_to_num(np.abs(_on_page(view, lines.ratios)[:, column] - y), nan=np.inf) for lines in self.lines]
        nearest = int(np.argmin([gap.min() for gap in gaps]))
        if gaps[nearest].min() > self.style.em:
            return None
        lines = self.lines[nearest]
        row = int(gaps[nearest].argmin())
        value = f"{self.elements[column]}: {_ratio_text(lines.ratios, row, column)}"
        if lines.is_median:
            return Pick(f"Median of {lines.look.text}\n{value}", lines.keys)
        return Pick(f"{describe(self.results, lines.keys[row])}\n{value}", lines.keys[[row]])

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        left, top = outline.min(axis=0)
        right, bottom = outline.max(axis=0)
        x = view.x(self.places)
        y = _on_page(view, self.ratios)
        inside = (x >= left) & (x <= right) & (y >= top) & (y <= bottom)
        return self.keys[inside.any(axis=1) & self.is_shown]


def _on_page(view: Viewport, ratios: Concentrations) -> Floats:
    return np.asarray(view.y(np.log10(ratios.values)))


def _ratio_text(ratios: Concentrations, row: int, column: int) -> str:
    text = f"{ratios.values[row, column]:.3g}"
    if ratios.is_below[row, column]:
        return f"under {text}"
    return f"over {text}" if ratios.is_above[row, column] else text


def _limit_remarks(drawn: list[Concentrations]) -> list[str]:
    remarks = []
    if any(ratios.is_below.any() for ratios in drawn):
        remarks.append(
            "▽ marks an upper bound, where values are below detection; an unstated limit is the smallest measurement."
        )
    if any(ratios.is_above.any() for ratios in drawn):
        remarks.append("△ marks a lower bound, where values are above the range of measurement.")
    return remarks


def _settings(normaliser: NormaliserSetting) -> tuple[ViewSetting[Any], ...]:
    return (normaliser, LINES, replace(HIDDEN, companions=(SHOW_FINDS,)))


SPIDER = Figure(
    title="Spider diagram",
    build=lambda results, style: PatternPlot(
        results, style, INCOMPATIBLE_ELEMENTS, SPIDER_NORMALISER, keeps_gaps=False
    ),
    caption="Incompatible elements, from the most incompatible to the least.",
    settings=_settings(SPIDER_NORMALISER),
    report_height=90,
)
RARE_EARTH_PLOT = Figure(
    title="Rare-earth diagram",
    build=lambda results, style: PatternPlot(results, style, RARE_EARTHS, RARE_EARTH_NORMALISER, keeps_gaps=True),
    caption="The rare earths, by atomic number.",
    settings=_settings(RARE_EARTH_NORMALISER),
    report_height=85,
)
