"""A figure as the printer draws it, small enough for a dialog."""

from dataclasses import dataclass

from ..analysis.results import Results
from ..figures.figure import Figure
from ..figures.growing import rows_in_sight
from ..figures.scene import Zoom

MM_IN_INCH = 25.4
TALLEST_PREVIEW = 30_000  # pixels


@dataclass(frozen=True)
class Preview:
    png: bytes
    caption: str
    height: float  # of the printed figure, in mm
    height_for_names: float  # in mm, that the names of its rows would need if they had to be left out, or else 0
    can_grow: bool  # whether those names are few enough to be printed at some height


def figure_preview(figure: Figure, results: Results, zoom: Zoom, width: float, height: float) -> Preview:
    """Print a figure to fit the given pixels, or only their width if it has grown beyond a journal's page."""
    from .figures import JOURNAL_PAGE_HEIGHT, LEAST_DPI, MOST_ROWS_LABELLED, fitted_scene, printed  # slow to load
    from .printer import POINTS_IN_MM

    fitted = fitted_scene(figure, results, zoom)
    height_in_mm = fitted.height / POINTS_IN_MM
    pixels_in_mm = width / results.project.page.width
    if height_in_mm <= JOURNAL_PAGE_HEIGHT:
        pixels_in_mm = min(pixels_in_mm, height / height_in_mm)
    most_dpi = MM_IN_INCH * TALLEST_PREVIEW / height_in_mm
    dpi = min(max(MM_IN_INCH * pixels_in_mm, LEAST_DPI), most_dpi)
    return Preview(
        png=printed(fitted, zoom).encoded("png", dpi),
        caption=figure.caption_for(fitted.scene),
        height=height_in_mm,
        height_for_names=fitted.height_for_names / POINTS_IN_MM,
        can_grow=rows_in_sight(fitted.scene, zoom) <= MOST_ROWS_LABELLED,
    )
