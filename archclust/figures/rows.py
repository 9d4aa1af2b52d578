"""Selecting in figures that have a row or a column for each object."""

from collections.abc import Iterator

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .labels import visible
from .layers import Boxes, Layer, quads
from .scene import Viewport
from .style import SELECTED, translucent


def nearest_place(value: float, count: int) -> int:
    """Give the nearest of the places 0 to count − 1."""
    return int(np.clip(round(value), 0, count - 1))


def places_touched(values: Floats, count: int) -> Ints:
    """List those of the places 0 to count − 1 whose row or column reaches into the range of the values."""
    return visible((values.min() - 0.5, values.max() + 0.5), count)


def tinted_rows(view: Viewport, chosen: Bools, left: float, right: float) -> Iterator[Layer]:
    """Draw a tint over each chosen row, at least a pixel thick. Rows that share pixels share one box."""
    edges = view.y(np.arange(len(chosen) + 1) - 0.5)
    rows = np.flatnonzero(chosen & (edges[1:] > view.top) & (edges[:-1] < view.bottom))
    tops = edges[rows].clip(view.top).astype(int)
    bottoms = np.ceil(edges[rows + 1].clip(max=view.bottom)).astype(int)
    pixels = int(view.bottom) + 3
    rows_on_pixel = np.cumsum(np.bincount(tops, minlength=pixels) - np.bincount(bottoms, minlength=pixels))
    changes = np.flatnonzero(np.diff(rows_on_pixel > 0, prepend=False))
    yield Boxes(quads(left, changes[::2], right, changes[1::2]), translucent(SELECTED, 0.33))
