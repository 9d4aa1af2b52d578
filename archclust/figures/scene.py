"""What every figure is: axes, a way to draw itself at any size and zoom, and answers to the pointer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from ..model.arrays import Floats, Ints
from .layers import Layer
from .style import Style

Span = tuple[float, float]
Zoom = tuple[Span, Span] | None  # the spans of x and y that are in sight; None for the whole figure


class NothingToDraw(Exception):
    """Raised in place of a scene. Its message is shown where the figure would be."""


@dataclass(frozen=True)
class Axis:
    """One direction of a plot."""

    span: Span  # the values at the left and right, or at the bottom and top
    title: str = ""
    scale: Literal["linear", "log", "whole", "none"] = "linear"  # "log": the values are logarithms; "none": no axis
    zooms: bool = False
    subject: tuple[str, ...] = ()  # what it shows, where that can change; typed limits and titles are kept under it


@dataclass(frozen=True)
class LegendEntry:
    """One line of a legend. With no colour, it is a heading."""

    text: str
    colour: str = ""
    symbol: int | None = None  # None for a patch of colour
    hollow: bool = False
    continues: bool = False  # whether it is a further line of the name above, and so has no swatch


@dataclass(frozen=True)
class Viewport:
    """The plot's rectangle on the page, and the values at its edges. Its methods take numbers or arrays."""

    left: float
    top: float
    right: float
    bottom: float
    xs: Span  # the values at the left and right
    ys: Span  # the values at the bottom and top

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def x(self, value: Any) -> Any:
        """Return how far across the page a value of x lies."""
        at_left, at_right = self.xs
        return self.left + (value - at_left) * (self.width / (at_right - at_left))

    def y(self, value: Any) -> Any:
        """Return how far down the page a value of y lies."""
        at_bottom, at_top = self.ys
        return self.bottom - (value - at_bottom) * (self.height / (at_top - at_bottom))

    def value_at(self, x: Any, y: Any) -> tuple[Any, Any]:
        """Return the values of x and y at a place on the page."""
        at_left, at_right = self.xs
        at_bottom, at_top = self.ys
        share_across = (x - self.left) / self.width
        share_up = (self.bottom - y) / self.height
        return at_left + share_across * (at_right - at_left), at_bottom + share_up * (at_top - at_bottom)

    def holds(self, x: Any, y: Any) -> Any:
        """Tell whether a place on the page lies in the plot's rectangle."""
        return (x >= self.left) & (x <= self.right) & (y >= self.top) & (y <= self.bottom)


@dataclass(frozen=True, eq=False)
class Pick:
    """What lies under the pointer: its words, and what a click on it does."""

    tip: str
    keys: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # the objects that a click selects
    k: int | None = None  # or the number of clusters that it chooses
    choice: Any = None  # or anything else, for the figure's tab to act on


class Margins(NamedTuple):
    """Room around a plot, on the page."""

    left: float = 0
    top: float = 0
    right: float = 0
    bottom: float = 0


@dataclass(frozen=True, eq=False)
class Inset:
    """A scene within a scene, and its rectangle on the page."""

    scene: "Scene"
    left: float
    top: float
    width: float
    height: float


class Scene:
    """A figure, ready to be laid out on the screen or on paper. A subclass sets the axes and overrides what it needs.

    Every `x` and `y` that a method takes or yields is a place on the page, unless it says otherwise.
    """

    x: Axis
    y: Axis
    legend: Sequence[LegendEntry] = ()
    framed = False  # whether the plot has a line along its top and right
    takes_legend_below = False  # whether a long legend may go under the plot
    equal_scales = False  # whether a unit is as long across as it is up
    rows = 0  # how many labelled rows there are, where each needs a line of text to be legible
    sweeps: Literal["", "lasso", "box"] = ""  # what a drag selects with
    handle: float | None = None  # the value of x at a line that can be dragged to choose K

    def __init__(self, style: Style) -> None:
        self.style = style
        self.caption = ""  # in place of its figure's, where it can say more exactly what it shows
        self.remarks: list[str] = []  # sentences that stand under the figure on screen and join its caption

    def note_typed_limits(self) -> None:
        """Adapt to limits that the user has typed. They hold exactly, even at the cost of equal scales."""
        self.equal_scales = False

    def margins(self, width: float, height: float) -> Margins:
        """Return the room that `trim` needs on a page of this size."""
        return Margins()

    def draw(self, view: Viewport) -> Iterator[Layer]:
        """Yield the layers that are cut off at the plot's edge, lowest first."""
        return iter(())

    def trim(self, view: Viewport) -> Iterator[Layer]:
        """Yield the layers that may lie in the margins, such as the names of rows."""
        return iter(())

    def insets(self, view: Viewport) -> Iterator[Inset]:
        """Yield the figures that lie within this one. Only the printer draws them."""
        return iter(())

    def highlight(self, view: Viewport, selected: Ints) -> Iterator[Layer]:
        """Yield the layers that mark the objects with these keys. They lie over all the others."""
        return iter(())

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        """Return what lies under the pointer, if anything does."""
        return None

    def sweep(self, view: Viewport, outline: Floats) -> Ints:
        """Return the keys of the objects inside an outline, which has a row of x and y for each corner."""
        return np.empty(0, np.int64)

    def k_at(self, x: float) -> int:
        """Return the number of clusters that is chosen by dragging the `handle` to this value of x."""
        raise NotImplementedError


def padded(values: Any, share: float = 0.06) -> Span:
    """Return the range of the values, widened at each end by a share of its length. It is never empty."""
    low = float(np.nanmin(values))
    high = float(np.nanmax(values))
    if high - low > 1e-9 * abs(high):
        room = (high - low) * share
    elif high != 0:
        room = abs(high) * share
    else:
        room = 1.0
    return low - room, high + room


def runs(values: np.ndarray) -> tuple[Ints, Ints]:
    """Return where each run of equal values starts, and where it stops (one past its last value)."""
    if len(values) == 0:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    changes = np.flatnonzero(values[1:] != values[:-1]) + 1
    return np.append(0, changes), np.append(changes, len(values))
