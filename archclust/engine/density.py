"""Contours of a Gaussian kernel density in the plane."""

from typing import NamedTuple

import numpy as np

from ..model.arrays import Floats

CELLS = 120  # along each side of the grid
ENCLOSED = (0.25, 0.5, 0.75, 0.9)  # shares of the density inside each contour


class DensityGrid(NamedTuple):
    x: Floats  # (CELLS,)
    y: Floats  # (CELLS,)
    density: Floats  # a row for each y, and a column for each x


def density_grid(points: Floats, bandwidth: float) -> DensityGrid:
    """Estimate the density of (n, 2) points. `bandwidth` multiplies half of Scott's rule for one group, s·n^(−1/6)."""
    n = len(points)
    widths = bandwidth * 0.5 * points.std(axis=0, ddof=1) * n ** (-1 / 6)
    widths = np.maximum(widths, np.ptp(points, axis=0) / CELLS)  # or a kernel could fall between the cells
    x, y = np.linspace(points.min(axis=0) - 3 * widths, points.max(axis=0) + 3 * widths, CELLS).T
    across = _kernels(x, points[:, 0], widths[0])
    up = _kernels(y, points[:, 1], widths[1])
    return DensityGrid(x, y, density=up @ across.T / (n * 2 * np.pi * widths.prod()))


def _kernels(places: Floats, centres: Floats, width: float) -> Floats:
    return np.exp(-0.5 * ((places[:, None] - centres) / width) ** 2)


def density_contours(points: Floats, bandwidth: float) -> list[Floats]:
    """Trace the (m, 2) lines that enclose each of the shares ENCLOSED. There are none if x or y is constant."""
    from contourpy import contour_generator

    if not np.ptp(points, axis=0).all():
        return []
    grid = density_grid(points, bandwidth)
    falling = np.sort(grid.density, axis=None)[::-1]
    share_enclosed = np.cumsum(falling) / falling.sum()
    levels = falling[np.searchsorted(share_enclosed, ENCLOSED)]
    contours = contour_generator(grid.x, grid.y, grid.density)
    return [np.asarray(line) for level in levels for line in contours.lines(level)]
