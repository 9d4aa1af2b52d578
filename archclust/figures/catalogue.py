"""Every figure that can be exported, by the name of its file, in the order of the report."""

from collections.abc import Mapping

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
from .recipes import AGREEMENT_MAP, RECIPE_STRIPS
from .scree import SCREE_PLOT
from .sensitivity import SENSITIVITY_BARS
from .silhouettes import SILHOUETTES
from .sources import SOURCES_CHART
from .stability import STABILITY_CURVE
from .ternary import TERNARY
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
}
