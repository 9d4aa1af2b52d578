"""The marks that every figure is made of.

Places and sizes are on the page: from the top left, in the style's units. A colour is #rrggbb or #rrggbbaa.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..model.arrays import Floats

Side = Literal["left", "center", "right"]


@dataclass(frozen=True, eq=False)
class Segments:
    """Separate straight lines."""

    ends: Floats  # rows of x0, y0, x1, y1
    colour: str
    width: float

    @property
    def is_empty(self) -> bool:
        return len(self.ends) == 0


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through points, and the area that it encloses. Either is left out if it has no colour."""

    x: Floats
    y: Floats
    colour: str = ""
    width: float = 0
    fill: str = ""
    dashed: bool = False

    @property
    def is_empty(self) -> bool:
        return len(self.x) < 2


@dataclass(frozen=True, eq=False)
class Boxes:
    """Filled rectangles."""

    corners: Floats  # rows of x0, y0, x1, y1
    colour: str

    @property
    def is_empty(self) -> bool:
        return len(self.corners) == 0


@dataclass(frozen=True, eq=False)
class Points:
    """Symbols that all look the same."""

    x: Floats
    y: Floats
    colour: str
    symbol: int  # a place in SYMBOLS
    size: float
    hollow: bool = False

    @property
    def is_empty(self) -> bool:
        return len(self.x) == 0


@dataclass(frozen=True, eq=False)
class Text:
    """One line of plain text, never markup. It is centred on `y`, or if `upright` (reading upward) on `x`."""

    x: float
    y: float
    text: str
    colour: str
    align: Side = "center"
    upright: bool = False
    scale: float = 1  # of the style's type
    bold: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.text


@dataclass(frozen=True, eq=False)
class Image:
    """A grid of colours, stretched over a rectangle."""

    pixels: NDArray[np.uint8]  # rows × columns × RGB
    corners: tuple[float, float, float, float]  # left, top, right, bottom

    @property
    def is_empty(self) -> bool:
        return self.pixels.size == 0


Layer = Segments | Curve | Boxes | Points | Text | Image


def quads(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Floats:
    """Return rows of x0, y0, x1, y1, from any mix of single numbers and arrays that broadcast together."""
    columns = [np.ravel(part) for part in np.broadcast_arrays(x0, y0, x1, y1)]
    return np.column_stack(columns).astype(float)


def _polygon(corners: int, radii: Sequence[float], turn: float = 0) -> Floats:
    """The corners take the radii in rotation. The first points upward, or is turned by that share of a circle."""
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    directions = np.column_stack([np.sin(angles), -np.cos(angles)])
    return np.resize(radii, corners)[:, None] * directions


def _cross(turn: float) -> Floats:
    """The corners are complex numbers here, so that multiplying turns them."""
    quarter = np.array([0.19 - 0.58j, 0.19 - 0.19j, 0.58 - 0.19j])
    upright = np.concatenate([quarter, quarter * 1j, -quarter, quarter * -1j])
    turned = upright * np.exp(2j * np.pi * turn)
    return np.column_stack([turned.real, turned.imag])


# Outlines of about equal area for a size of 1, each as rows of x and y.
SYMBOLS = (
    _polygon(24, [0.5]),  # circle
    _polygon(3, [0.68]),  # triangle
    _polygon(4, [0.62], turn=1 / 8),  # square
    _polygon(4, [0.64]),  # diamond
    _polygon(3, [0.68], turn=1 / 2),  # triangle, pointing down
    _cross(turn=0),  # +
    _polygon(3, [0.68], turn=1 / 4),  # triangle, pointing right
    _cross(turn=1 / 8),  # ×
    _polygon(3, [0.68], turn=3 / 4),  # triangle, pointing left
    _polygon(10, [0.85, 0.36]),  # star
)
SYMBOL_NAMES = (
    "Circle",
    "Triangle",
    "Square",
    "Diamond",
    "Triangle, down",
    "Plus",
    "Triangle, right",
    "Cross",
    "Triangle, left",
)  # of those that a class can have
STAR = len(SYMBOLS) - 1  # kept for unknowns
BASELINE = 0.35  # ems below the middle of a line of text
