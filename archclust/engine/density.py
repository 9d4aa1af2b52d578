"""Contours of a Gaussian kernel density in the plane."""

import numpy as np

from ..model.arrays import Floats

CELLS = 120
ENCLOSED = (0.25, 0.5, 0.75, 0.9)  # shares of the density inside each contour


def density_grid(points: Floats, bandwidth: float) -> tuple[Floats, Floats, Floats]:
    """x, y and the density at each (rows are y). `bandwidth` multiplies half of Scott's rule for one group."""
    widths = bandwidth * 0.5 * points.std(axis=0, ddof=1) * len(points) ** (-1 / 6)
    widths = np.maximum(widths, np.ptp(points, axis=0) / CELLS)
    x, y = np.linspace(points.min(axis=0) - 3 * widths, points.max(axis=0) + 3 * widths, CELLS).T
    across, up = (np.exp(-0.5 * ((at[:, None] - own) / width) ** 2) for at, own, width in zip((x, y), points.T, widths))
    return x, y, up @ across.T / (len(points) * 2 * np.pi * widths.prod())


def density_contours(points: Floats, bandwidth: float) -> list[Floats]:
    from contourpy import contour_generator

    if not np.ptp(points, axis=0).all():
        return []
    x, y, density = density_grid(points, bandwidth)
    falling = np.sort(density, axis=None)[::-1]
    levels = falling[np.searchsorted(np.cumsum(falling) / falling.sum(), ENCLOSED)]
    contours = contour_generator(x, y, density)
    return [np.asarray(line) for at_k in levels for line in contours.lines(at_k)]
