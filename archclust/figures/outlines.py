"""The ellipse or hull round each class of points."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.view_settings import ChoiceSetting
from ..engine.membership import ellipse
from ..model.arrays import Floats
from ..model.messages import listing

ELLIPSE = "ellipse"
WIDE_ELLIPSE = "ellipse 95"
HULL = "hull"
NO_OUTLINE = "none"
TITLES = {ELLIPSE: "90% ellipses", WIDE_ELLIPSE: "95% ellipses", HULL: "Hulls", NO_OUTLINE: "No outlines"}
LEVELS = {ELLIPSE: 0.9, WIDE_ELLIPSE: 0.95}
# With fewer members the spread is so uncertain that a 90% ellipse reaches over 4 standard deviations; with three, 16.
FEWEST_FOR_ELLIPSE = 6


def outline_setting(key: str, default: str, kinds: Sequence[str] = tuple(TITLES)) -> ChoiceSetting:
    """Declare a figure's choice of outlines."""
    titles = {kind: TITLES[kind] for kind in kinds}
    return ChoiceSetting(key=key, title="Outlines", titles=titles, default=default, letters=10, shows_title=False)


@dataclass(frozen=True, eq=False)
class Outline:
    vertices: Floats  # rows of x and y, in the values of the axes
    colour: str
    filled: bool = True
    label: int = 0  # of the class that it surrounds, if it surrounds one
    panel: int = 0  # the plot that it lies in, in a grid
    is_ellipse: bool = False


def outline_of(members: Floats, kind: str, colour: str) -> Outline | None:
    """Outline (n, 2) points. Too few for an ellipse get a hull, and those that lie in a line get nothing."""
    is_ellipse = kind in LEVELS and len(members) >= FEWEST_FOR_ELLIPSE
    vertices = ellipse(members, LEVELS[kind]) if is_ellipse else hull(members)
    if vertices is None:
        return None
    return Outline(vertices, colour, is_ellipse=is_ellipse)


def outline_remarks(kind: str, outlines: Sequence[Outline], without_outline: Sequence[str]) -> list[str]:
    """Say what the outlines are, and name the classes that can have none."""
    remarks = []
    if any(outline.is_ellipse for outline in outlines):
        remarks.append(f"An ellipse holds {LEVELS[kind]:.0%} of new members.")
    if kind == HULL and outlines:
        remarks.append("The outlines are convex hulls.")
    elif not all(outline.is_ellipse for outline in outlines):
        remarks.append(f"Groups of fewer than {FEWEST_FOR_ELLIPSE} have convex hulls.")
    if without_outline:
        remarks.append(f"Too few distinct points to outline: {listing(without_outline)}.")
    return remarks


def hull(points: Floats) -> Floats | None:
    """Give the convex hull of (n, 2) points as a closed ring. None for under three points, or for points in a line."""
    from scipy.spatial import ConvexHull, QhullError

    if len(points) < 3:
        return None
    scaled = (points - points.mean(axis=0)) / (np.ptp(points, axis=0) + 1e-300)
    try:
        corners = ConvexHull(scaled).vertices
    except QhullError:
        return None
    return points[np.append(corners, corners[0])]
