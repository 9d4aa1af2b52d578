"""One object against its likeliest sources, variable by variable."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..analysis.sourcing.outcome import Membership
from ..analysis.tables.shape import number_text, with_unit
from ..engine.source_model import UNSEEN_SD
from ..model.arrays import Floats, Ints
from ..model.chemistry import pretty
from ..model.project import Project
from ..model.table import Column
from .figure import Figure
from .finds import source_looks
from .labels import column_labels
from .layers import STAR, Boxes, Layer, Points, Segments, Text, quads
from .rows import nearest_place
from .scene import Axis, LegendEntry, Margins, NothingToDraw, Pick, Scene, Viewport
from .style import Style, mix

FARTHEST = 12.0  # standard deviations; anything beyond is drawn at the edge
NEAREST_EDGE = 4.0
BAR_WIDTH = 0.3  # of a variable's slot
UPWARD = 1  # places among the symbols
DOWNWARD = 4


@dataclass(frozen=True, eq=False)
class SourceRange:
    look: LegendEntry
    rows: Ints  # of its references, in the table
    quantiles: Floats  # (variables, 3): the least, the median and the most; NaN where it lacks the variable


class FindProfile(Scene):
    """The variables stand at x = 0, 1, 2 … With no `key`, the first find is shown."""

    def __init__(self, project: Project, found: Membership | None, style: Style, key: int | None = None) -> None:
        super().__init__(style)
        place = _place(found, key) if found else None
        if not found or place is None:
            raise NothingToDraw("Select an object to see it against its likeliest sources.")
        if not found.is_tested[place]:
            raise NothingToDraw(found.assessment.reasons[place])
        table = project.table
        rows = table.rows_of(found.keys)
        self.key = int(found.keys[place])
        self.row = int(rows[place])
        self.columns = [table.column(name) for name in found.assessment.variables]
        self.names = [pretty(column.name) for column in self.columns]

        verdicts = found.assessment.verdicts
        groups = list(dict.fromkeys([int(verdicts.likeliest[place]), int(verdicts.second[place])]))
        labels = found.labels.copy()
        labels[place] = 0  # a member is compared with the others of its group
        scores = np.column_stack([_standardised(column.take(rows), labels, groups[0] + 1) for column in self.columns])
        looks = source_looks(project, [found.groups[group] for group in groups], style)
        self.ranges = [
            SourceRange(look, rows[labels == group + 1], _quantiles(scores[labels == group + 1]))
            for group, look in zip(groups, looks.values())
        ]
        self.scores = scores[place]

        extent = np.nanmax(np.abs([NEAREST_EDGE, *self.scores, *self.ranges[0].quantiles.ravel()]))
        self.edge = min(1.1 * float(extent) + 1, FARTHEST)
        self.x = Axis((-0.5, len(self.names) - 0.5), scale="none", zooms=True)
        self.y = Axis((-1.08 * self.edge, 1.08 * self.edge), "SDs from the likeliest")
        self.label_room = style.widest(self.names, 6)
        self.names_across = False
        self.legend = [LegendEntry(table.ids[self.row], style.ink, STAR)]
        self.legend += [LegendEntry(source.look.text, self._pale(source)) for source in self.ranges]

    def _pale(self, source: SourceRange) -> str:
        return mix(source.look.colour, self.style.paper, 0.6)

    def _names_fit_across(self, width: float) -> bool:
        return (self.label_room + 0.3 * self.style.em) * len(self.names) < 0.65 * width

    def margins(self, width: float, height: float) -> Margins:
        self.names_across = self._names_fit_across(width)
        return Margins(bottom=1.3 * self.style.em if self.names_across else self.label_room + 0.4 * self.style.em)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        places = np.arange(len(self.names), dtype=np.float64)
        yield Segments(quads(view.left, view.y(0), view.right, view.y(0)), style.faint, style.line)
        for number, source in enumerate(self.ranges):
            middles = places + BAR_WIDTH * (number - (len(self.ranges) - 1) / 2)
            yield from self._draw_range(view, source, middles)
        known = ~np.isnan(self.scores)
        is_limit = np.array([column.has_limit[self.row] for column in self.columns])
        heights = view.y(np.clip(self.scores, -self.edge, self.edge))
        for hollow in (False, True):
            for beyond, colour in ((False, style.ink), (True, style.alert)):
                shown = known & (is_limit == hollow) & ((np.abs(self.scores) > self.edge) == beyond)
                yield Points(view.x(places[shown]), heights[shown], colour, STAR, 0.65 * style.em, hollow)

    def _draw_range(self, view: Viewport, source: SourceRange, middles: Floats) -> Iterator[Layer]:
        least, median, most = source.quantiles.T
        inside = (least <= self.edge) & (most >= -self.edge)
        left = view.x(middles - 0.45 * BAR_WIDTH)[inside]
        right = view.x(middles + 0.45 * BAR_WIDTH)[inside]
        yield Boxes(quads(left, view.y(most[inside]), right, view.y(least[inside])), self._pale(source))
        heights = view.y(median[inside])
        yield Segments(quads(left, heights, right, heights), source.look.colour, 1.5 * self.style.line)
        for beyond, height, symbol in (
            (least > self.edge, self.edge, UPWARD),
            (most < -self.edge, -self.edge, DOWNWARD),
        ):
            x = view.x(middles[beyond])
            yield Points(x, np.full(len(x), view.y(height)), source.look.colour, symbol, 0.45 * self.style.em)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        if not self.names_across:
            yield from column_labels(view, self.names, view.bottom + 0.4 * style.em, self.label_room, style)
            return
        for place, name in enumerate(self.names):
            if view.left <= view.x(place) <= view.right:
                yield Text(view.x(place), view.bottom + 0.8 * style.em, name, style.ink)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        column = self.columns[nearest_place(view.value_at(x, y)[0], len(self.columns))]
        lines = [f"{with_unit(pretty(column.name), column.unit)}: {column.text(self.row) or 'not measured'}"]
        lines += [f"{source.look.text}: {_range_text(column, source.rows)}" for source in self.ranges]
        return Pick("\n".join(lines), np.array([self.key]))


def profile_of(results: Results, style: Style, key: int | None = None) -> FindProfile:
    return FindProfile(results.project, results.find(MEMBERSHIP), style, key)


def _place(found: Membership, key: int | None) -> int | None:
    if key is not None:
        return found.place_of(key)
    finds = np.flatnonzero(found.is_find)
    return int(finds[0]) if len(finds) else None


def _standardised(column: Column, labels: Ints, label: int) -> Floats:
    """From one group's median, in the standard deviation within the groups; of the logarithms, where there are any."""
    values = column.values
    is_reference = (labels > 0) & ~np.isnan(values)
    if not is_reference.any():
        return np.full(len(values), np.nan)
    if (values[is_reference] > 0).all():
        values = np.log(np.maximum(values, 1e-6 * values[is_reference].min()))
    groups = np.unique(labels[is_reference], return_inverse=True)[1]
    known = values[is_reference]
    offsets = known - (np.bincount(groups, known) / np.bincount(groups))[groups]
    offsets = offsets[~column.has_limit[is_reference]]
    spread = np.sqrt(np.pi / 2) * np.abs(offsets).sum() / max(len(offsets), 1)  # less swayed by strays than the SD
    own = values[is_reference & (labels == label)]
    centre = np.median(own if len(own) else known)
    return (values - centre) / (spread if spread > 1e-12 else UNSEEN_SD)


def _quantiles(scores: Floats) -> Floats:
    quantiles = np.full((scores.shape[1], 3), np.nan)
    known = ~np.isnan(scores).all(axis=0)
    if known.any():
        quantiles[known] = np.nanquantile(scores[:, known], [0, 0.5, 1], axis=0).T
    return quantiles


def _range_text(column: Column, rows: Ints) -> str:
    rows = rows[~np.isnan(column.values[rows])]
    if not len(rows):
        return "no value"
    ends = rows[[column.values[rows].argmin(), column.values[rows].argmax()]]
    return " to ".join(column.texts[row] or number_text(column.values[row]) for row in ends)


FIND_PROFILE = Figure(
    title="Against its likeliest sources",
    build=profile_of,
    caption="One object (stars) and the range and median of its two likeliest sources, in standard deviations within a "
    "source. A hollow star is a limit. A triangle, or a star in colour, lies beyond the edge.",
    needs=(MEMBERSHIP,),
    exported_if=lambda results: False,
)
