"""The variation matrix, in colour."""

from ..analysis.results import Results
from ..analysis.tables.variation import variation_of
from ..analysis.variation import MOST_VARIABLES
from ..model.chemistry import pretty
from .figure import Figure
from .matrix import Matrix
from .scene import NothingToDraw, Scene
from .style import Style


def _variation_map(results: Results, style: Style) -> Scene:
    variation = variation_of(results)
    if not variation:
        raise NothingToDraw(f"The variation matrix needs from 2 to {MOST_VARIABLES} variables with positive values.")
    names = [pretty(name) for name in variation.names]
    return Matrix(style, names, variation.matrix, f"Variation (total {variation.total:.3g})")


VARIATION_MAP = Figure(
    title="Variation matrix",
    build=_variation_map,
    caption="The variance of the log-ratio of each pair of variables.",
    report_height=120,
)
