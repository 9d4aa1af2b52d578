"""The marks that every figure is made of. Places and sizes are on the page: from the top left, in the style's units."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..model.arrays import Floats

Side = Literal["left", "center", "right"]


@dataclass(frozen=True, eq=False)
class Segments:
    ends: Floats  # rows of x0, y0, x1, y1
    colour: str
    width: float


@dataclass(frozen=True, eq=False)
class Curve:
    """A line through points, and the area that it encloses."""

    x: Floats
    y: Floats
    colour: str = ""
    width: float = 0
    fill: str = ""
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Boxes:
    corners: Floats  # rows of x0, y0, x1, y1
    colour: str


@dataclass(frozen=True, eq=False)
class Points:
    x: Floats
    y: Floats
    colour: str
    symbol: int
    size: float
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Text:
    """Always plain text. It is centred on `y`, or if `upright` (reading upward) on `x`."""

    x: float
    y: float
    text: str
    colour: str
    align: Side = "center"
    upright: bool = False
    scale: float = 1  # of the style's type
    bold: bool = False


@dataclass(frozen=True, eq=False)
class Image:
    pixels: NDArray[np.uint8]  # rows × columns × RGB
    corners: tuple[float, float, float, float]


Layer = Segments | Curve | Boxes | Points | Text | Image


def quads(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> Floats:
    """Rows of four numbers, from any mix of single numbers and arrays."""
    return np.column_stack([np.ravel(part) for part in np.broadcast_arrays(x0, y0, x1, y1)]).astype(float)


def _polygon(corners: int, radii: Sequence[float], turn: float = 0) -> Floats:
    angles = 2 * np.pi * (np.arange(corners) / corners + turn)
    return np.resize(radii, corners)[:, None] * np.column_stack([np.sin(angles), -np.cos(angles)])


def _cross(turn: float) -> Floats:
    arm = np.array([0.19 - 0.58j, 0.19 - 0.19j, 0.58 - 0.19j])
    outline = np.concatenate([arm * 1j**quarter for quarter in range(4)]) * np.exp(2j * np.pi * turn)
    return np.column_stack([outline.real, outline.imag])


# Outlines of about equal area, for a size of 1.
SYMBOLS = (
    _polygon(24, [0.5]),
    _polygon(3, [0.68]),
    _polygon(4, [0.62], 1 / 8),
    _polygon(4, [0.64]),
    _polygon(3, [0.68], 1 / 2),
    _cross(0),
    _polygon(3, [0.68], 1 / 4),
    _cross(1 / 8),
    _polygon(3, [0.68], 3 / 4),
    _polygon(10, [0.85, 0.36]),
)
STAR = len(SYMBOLS) - 1  # kept for unknowns
BASELINE = 0.35  # ems below the middle of a line of text
