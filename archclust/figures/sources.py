"""How many finds come from each source, in all or in each category of a description."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..analysis.provenance import MEMBERSHIP
from ..analysis.sourcing.attribution import attribution
from ..analysis.sourcing.outcome import Membership
from ..analysis.sourcing.roster import is_sourcing
from ..analysis.tables.sourcing import NO_FINDS, SOURCES_BY, categories_of, in_natural_order
from ..model.arrays import Ints
from ..model.messages import count
from ..model.project import Project
from .figure import Figure
from .finds import source_looks
from .labels import row_labels
from .layers import Boxes, Layer, Text, quads
from .rows import nearest_place
from .scene import Axis, LegendEntry, Margins, NothingToDraw, Pick, Scene, Viewport
from .shortening import shortened_apart
from .style import Style, legible_on

HALF_HEIGHT = 0.36  # of a bar, in rows
LONGEST_NAME = 16  # ems, beside a bar
LEAST_NAME = 3.5  # ems, to which a name may be shortened


@dataclass(frozen=True, eq=False)
class Bar:
    row: int
    start: float
    stop: float
    look: LegendEntry
    keys: Ints


class SourceBars(Scene):
    """A bar for each source or, with a description, a bar for each of its categories, divided among the sources."""

    def __init__(self, project: Project, found: Membership | None, style: Style) -> None:
        super().__init__(style)
        if not found or not found.is_find.any():
            raise NothingToDraw(NO_FINDS)
        finds = attribution(project, found)
        looks = source_looks(project, finds.classes(), style)
        entries = categories_of(project, finds)
        self.bars: list[Bar] = []
        sizes: dict[str, int] = {}  # of each row, by its name
        if entries is None:
            for row, (source, look) in enumerate(looks.items()):
                keys = finds.keys[finds.sources == source]
                self.bars.append(Bar(row, 0, len(keys), look, keys))
                sizes[source] = len(keys)
            self.x = Axis((0, 1.05 * max(bar.stop for bar in self.bars)), "Finds", "whole")
        else:
            for row, entry in enumerate(in_natural_order(entries)):
                inside = entries == entry
                start = 0.0
                for source, look in looks.items():
                    keys = finds.keys[inside & (finds.sources == source)]
                    stop = start + 100 * len(keys) / inside.sum()
                    self.bars.append(Bar(row, start, stop, look, keys))
                    start = stop
                sizes[entry] = int(inside.sum())
            self.x = Axis((0, 100), "Finds (%)")
            self.legend = [LegendEntry("Source"), *(LegendEntry(look.text, look.colour) for look in looks.values())]
        self.bars = [bar for bar in self.bars if len(bar.keys)]
        names = shortened_apart(list(sizes), LONGEST_NAME * style.em, style)  # first, so that no number is cut off
        self.titles = [f"{name} ({size:,})" for name, size in zip(names, sizes.values())]
        self.rows = len(self.titles)
        self.label_room = max(map(style.measure, self.titles)) + style.line
        self.y = Axis((self.rows - 0.5, -0.5), scale="none", zooms=True)

    def margins(self, width: float, height: float) -> Margins:
        return Margins(left=self.label_room)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        for bar in self.bars:
            left = view.x(bar.start)
            right = view.x(bar.stop)
            if bar.start:  # a thin gap keeps alike colours apart
                left = min(left + self.style.line, (left + right) / 2)
            yield Boxes(
                quads(left, view.y(bar.row - HALF_HEIGHT), right, view.y(bar.row + HALF_HEIGHT)), bar.look.colour
            )
        if self.legend:
            yield from self._names(view)

    def _names(self, view: Viewport) -> Iterator[Layer]:
        """Colours repeat among many sources, so a part of a divided bar is named where there is room."""
        style = self.style
        if 2 * HALF_HEIGHT * (view.y(1) - view.y(0)) < style.row:
            return
        for bar in self.bars:
            room = view.x(bar.stop) - view.x(bar.start) - 0.5 * style.em
            if room >= min(style.measure(bar.look.text), LEAST_NAME * style.em):
                middle = view.x((bar.start + bar.stop) / 2)
                name = style.shortened(bar.look.text, room)
                yield Text(middle, view.y(bar.row), name, legible_on(bar.look.colour))

    def trim(self, view: Viewport) -> Iterator[Layer]:
        return row_labels(view, self.titles, view.left - 0.4 * self.style.em, self.label_room, self.style, before=True)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        along, down = view.value_at(x, y)
        row = nearest_place(down, self.rows)
        for bar in self.bars:
            if view.holds(x, y) and bar.row == row and bar.start <= along <= bar.stop:
                return Pick(f"{bar.look.text}: {count(len(bar.keys), 'find')}", bar.keys)
        return None


SOURCES_CHART = Figure(
    title="Finds by source",
    build=lambda results, style: SourceBars(results.project, results.find(MEMBERSHIP), style),
    caption="The finds attributed to each source, with their number in brackets.",
    needs=(MEMBERSHIP,),
    settings=(SOURCES_BY,),
    report_height=70,
    exported_if=lambda results: is_sourcing(results.project),
)
