"""Straight lines that the user draws across a plot, such as a published boundary between two kinds of glass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.view_settings import RowsSetting
from ..model.arrays import Floats
from ..model.messages import ArchClustError
from ..model.project import Project
from .labels import Placer
from .layers import Curve, Layer
from .scene import Axis, Viewport
from .style import Style
from .typed_axes import limit_as_text, read_limit

POINTS_ALONG = 201
LOG = "log"
BETWEEN_AXES = "against"
OWN_CELLS = 7  # of a saved row, before the axes' subjects


@dataclass(frozen=True)
class DividingLine:
    """A line between two points, in the variables' own units. It is straight on the scales that it was drawn on."""

    name: str
    across: tuple[float, float]
    up: tuple[float, float]
    log_across: bool
    log_up: bool

    def check(self) -> None:
        """Refuse a line that cannot be drawn."""
        if self.across[0] == self.across[1] and self.up[0] == self.up[1]:
            raise ArchClustError("A line needs two different points. Change one of its ends.")
        if (self.log_across and min(self.across) <= 0) or (self.log_up and min(self.up) <= 0):
            raise ArchClustError("A log axis cannot reach 0. Type values above 0, or first untick the log scale.")

    def swapped(self) -> "DividingLine":
        return DividingLine(self.name, self.up, self.across, self.log_up, self.log_across)


@dataclass(frozen=True, eq=False, kw_only=True)
class DividingLinesSetting(RowsSetting):
    """A row for each line: its name, four numbers and two scales, and then what its two axes show.

    So a line belongs to its pair of variables, whichever way round they are plotted.
    """

    width: int = OWN_CELLS

    def lines(self, project: Project, x: Axis, y: Axis) -> list[DividingLine]:
        found = []
        for row in self.value(project):
            line = _read_row(row)
            if line and row[OWN_CELLS:] == _pair(x, y):
                found.append(line)
            elif line and row[OWN_CELLS:] == _pair(y, x):
                found.append(line.swapped())
        return found

    def value_with(
        self, project: Project, x: Axis, y: Axis, lines: Sequence[DividingLine]
    ) -> tuple[tuple[str, ...], ...]:
        """Give the value that has just these lines on this pair of axes, and those of other pairs as before."""
        rows = [row for row in self.value(project) if row[OWN_CELLS:] not in (_pair(x, y), _pair(y, x))]
        for line in lines:
            line.check()
            numbers = [limit_as_text(number) for number in (*line.across, *line.up)]
            scales = [LOG if is_log else "" for is_log in (line.log_across, line.log_up)]
            rows.append((line.name, *numbers, *scales, *_pair(x, y)))
        return tuple(rows)


DIVIDING_LINES = DividingLinesSetting(
    key="lines.dividing", title="Lines…", help="Draw your own dividing lines, such as a published boundary"
)


def _pair(x: Axis, y: Axis) -> tuple[str, ...]:
    return (*x.subject, BETWEEN_AXES, *y.subject)


def _read_row(row: tuple[str, ...]) -> DividingLine | None:
    """None for a damaged row."""
    name, *texts, scale_across, scale_up = row[:OWN_CELLS]
    numbers = [number for number in map(read_limit, texts) if number is not None]
    if len(numbers) < len(texts):
        return None
    line = DividingLine(name, (numbers[0], numbers[1]), (numbers[2], numbers[3]), scale_across == LOG, scale_up == LOG)
    try:
        line.check()
    except ArchClustError:
        return None
    return line


def draw_dividing_lines(
    lines: Sequence[DividingLine], x_axis: Axis, y_axis: Axis, view: Viewport, placer: Placer, style: Style
) -> Iterator[Layer]:
    """Draw the part of each line that is in sight, with its name near its end."""
    for line in lines:
        x = view.x(_along(line.across, line.log_across, x_axis))
        y = view.y(_along(line.up, line.log_up, y_axis))
        is_drawable = np.isfinite(x) & np.isfinite(y)
        yield Curve(x[is_drawable], y[is_drawable], style.ink, style.line, dashed=True)
        in_sight = np.flatnonzero(view.holds(x, y))
        if line.name and len(in_sight):
            anchor = in_sight[int(0.85 * len(in_sight))]
            yield from placer.place(x[anchor], y[anchor], line.name, style.ink)


def _along(ends: tuple[float, float], is_log: bool, axis: Axis) -> Floats:
    """Evenly spaced values from end to end, on the axis's present scale. NaN where that has no place for one."""
    values = np.geomspace(*ends, POINTS_ALONG) if is_log else np.linspace(*ends, POINTS_ALONG)
    if axis.scale != "log":
        return values
    return np.log10(np.where(values > 0, values, np.nan))
