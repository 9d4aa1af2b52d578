"""Every figure that can be exported, by the name of its file, in the order of the report."""

from collections.abc import Mapping
from dataclasses import replace

from ..analysis.results import Results
from .biplot import BIPLOT
from .boxplots import BOX_PLOTS
from .curves import BIC_CURVE, SILHOUETTE_CURVE, WSS_CURVE
from .dendrogram import DENDROGRAM
from .discriminant import DISCRIMINANT_PLOT
from .elements import ELEMENT_PLOT
from .figure import Figure
from .find_profile import FIND_PROFILE
from .flow import FLOW
from .heatmap import HEATMAP
from .pairs import PAIR_GRID
from .profiles import PROFILES
from .quality import CALIBRATION_PLOT, DRIFT_PLOT
from .recipes import AGREEMENT_MAP, RECIPE_STRIPS
from .rock_diagrams import ALKALI_SILICA_PLOT, POTASSIUM_SILICA_PLOT
from .scene import Scene
from .scree import SCREE_PLOT
from .sensitivity import SENSITIVITY_BARS
from .silhouettes import SILHOUETTES
from .sources import SOURCES_CHART
from .spider import RARE_EARTH_PLOT, SPIDER
from .stability import STABILITY_CURVE
from .style import Style
from .ternary import TERNARY
from .typed_axes import TYPED_AXES
from .variation import VARIATION_MAP

FIGURES: Mapping[str, Figure] = {
    "dendrogram": DENDROGRAM,
    "biplot": BIPLOT,
    "heatmap": HEATMAP,
    "stability": STABILITY_CURVE,
    "flow": FLOW,
    "profiles": PROFILES,
    "boxplots": BOX_PLOTS,
    "silhouettes": SILHOUETTES,
    "wss": WSS_CURVE,
    "silhouette-by-k": SILHOUETTE_CURVE,
    "bic": BIC_CURVE,
    "scree": SCREE_PLOT,
    "variation": VARIATION_MAP,
    "recipes": RECIPE_STRIPS,
    "agreement": AGREEMENT_MAP,
    "sensitivity": SENSITIVITY_BARS,
    "sources": SOURCES_CHART,
    "find": FIND_PROFILE,
    "elements": ELEMENT_PLOT,
    "pairs": PAIR_GRID,
    "ternary": TERNARY,
    "discriminant": DISCRIMINANT_PLOT,
    "spider": SPIDER,
    "rare-earths": RARE_EARTH_PLOT,
    "alkali-silica": ALKALI_SILICA_PLOT,
    "potash-silica": POTASSIUM_SILICA_PLOT,
    "drift": DRIFT_PLOT,
    "calibration": CALIBRATION_PLOT,
}


def name_of(figure: Figure) -> str:
    """Give the name of a figure, or of the one that it is a variant of. It is empty if the catalogue has neither."""
    for name, listed in FIGURES.items():
        if listed in (figure, figure.variant_of):
            return name
    return ""


def untyped_scene_of(figure: Figure, results: Results, style: Style) -> Scene:
    """Build a figure with its own limits and titles. Each axis of one in the catalogue has a subject."""
    scene = figure.build(results, style)
    if name := name_of(figure):
        scene.x = replace(scene.x, subject=scene.x.subject or (name, "across"))
        scene.y = replace(scene.y, subject=scene.y.subject or (name, "up"))
    return scene


def scene_of(figure: Figure, results: Results, style: Style) -> Scene:
    """Build a figure as it is shown and printed: with any limits and titles that the user has typed."""
    scene = untyped_scene_of(figure, results, style)
    if not name_of(figure):  # a kept figure has applied its own
        return scene
    across = TYPED_AXES.of(results.project, scene.x)
    up = TYPED_AXES.of(results.project, scene.y)
    scene.x = across.applied_to(scene.x)
    scene.y = up.applied_to(scene.y)
    if across.has_limits or up.has_limits:
        scene.note_typed_limits()
    return scene
