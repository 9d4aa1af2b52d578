"""What every figure is: axes, a way to draw itself at any size and zoom, and answers to the pointer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ..model.arrays import Floats, Ints
from .layers import Layer
from .style import Style

Span = tuple[float, float]
Zoom = tuple[Span, Span] | None  # the values at the edges, where not all is in sight


class NothingToDraw(Exception):
    """The reason, to be shown in the figure's place."""


@dataclass(frozen=True)
class Axis:
    span: Span  # the values at the left and right, or at the bottom and top
    title: str = ""
    scale: Literal["linear", "log", "whole", "none"] = "linear"  # "log": the values are logarithms; "none": no axis
    zooms: bool = False


@dataclass(frozen=True)
class LegendEntry:
    """One line of a legend."""

    text: str
    colour: str = ""
    symbol: int | None = None  # None for a patch of colour
    hollow: bool = False


@dataclass(frozen=True)
class Viewport:
    """The plot's rectangle on the page, and the values at its edges."""

    left: float
    top: float
    right: float
    bottom: float
    xs: Span
    ys: Span

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def x(self, value: Any) -> Any:
        return self.left + (value - self.xs[0]) * (self.width / (self.xs[1] - self.xs[0]))

    def y(self, value: Any) -> Any:
        return self.bottom - (value - self.ys[0]) * (self.height / (self.ys[1] - self.ys[0]))

    def value_at(self, x: Any, y: Any) -> tuple[Any, Any]:
        across, up = (x - self.left) / self.width, (self.bottom - y) / self.height
        return self.xs[0] + across * (self.xs[1] - self.xs[0]), self.ys[0] + up * (self.ys[1] - self.ys[0])

    def holds(self, x: Any, y: Any) -> Any:
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)


@dataclass(frozen=True, eq=False)
class Pick:
    """What lies under the pointer: its words, and what a click on it selects or chooses."""

    tip: str
    keys: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    k: int | None = None
    choice: Any = None


class Scene:
    x: Axis
    y: Axis
    legend: Sequence[LegendEntry] = ()
    framed = False
    equal_scales = False
    rows = 0  # labelled rows, where each needs a line of text to be legible
    sweeps: Literal["", "lasso", "box"] = ""  # what a drag selects with
    handle: float | None = None  # the x of a line that can be dragged to choose K

    def __init__(self, style: Style) -> None:
        self.style = style

    def margins(self, width: float, height: float) -> tuple[float, float, float, float]:
        """Room for `trim` at the left, top, right and bottom."""
        return 0, 0, 0, 0

    def draw(self, view: Viewport) -> Iterator[Layer]:
        """What is cut off at the plot's edge."""
        return iter(())

    def trim(self, view: Viewport) -> Iterator[Layer]:
        """What may lie in the margins."""
        return iter(())

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        return iter(())

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        return None

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        return np.empty(0, np.int64)

    def k_at(self, x: float) -> int:
        raise NotImplementedError


def padded(values: Any, share: float = 0.06) -> Span:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = (high - low) * share if high - low > 1e-9 * abs(high) else abs(high) * share or 1.0
    return low - room, high + room


def runs(values: np.ndarray) -> tuple[Ints, Ints]:
    """Where each run of equal values starts, and where it stops."""
    starts = np.flatnonzero(np.concatenate([[True], values[1:] != values[:-1]]))[: len(values)]
    return starts, np.append(starts[1:], len(values))[: len(starts)]
