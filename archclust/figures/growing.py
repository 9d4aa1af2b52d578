"""How tall a figure must be for each of its rows to have its name."""

from .layout import viewport
from .scene import Scene, Zoom


def rows_in_sight(scene: Scene, zoom: Zoom = None) -> float:
    if zoom and scene.rows:
        bottom, top = zoom[1]
        return abs(top - bottom)
    return scene.rows


def rows_height(scene: Scene, width: float, height: float, zoom: Zoom = None) -> float:
    """Give the height at which each of the scene's rows has a line of text, and at least `height`."""
    shortfall = rows_in_sight(scene, zoom) * scene.style.row - viewport(scene, width, height).height
    return height + max(shortfall, 0)
