"""Every figure that can be exported, by the name of its file, with its caption."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..analysis.results import Results
from .biplot import Biplot
from .curves import AriCurve, Scree, bic_curve, silhouette_curve, wss_curve
from .dendrogram import Dendrogram
from .distributions import variation_map
from .elements import DiscriminantPlot, ElementPlot, PairGrid, Ternary
from .flow import Flow
from .heatmap import Heatmap
from .profiles import BoxPlots, Profile, Silhouettes
from .recipes import Dependence, RecipeStrips, agreement_map
from .scene import Scene
from .style import Style


@dataclass(frozen=True)
class Figure:
    title: str
    build: Callable[[Results, Style], Scene]
    caption: str

    @property
    def names_rows(self) -> bool:
        return self.build in (Dendrogram, Heatmap)

    @property
    def names_points(self) -> bool:
        return self.build in (Biplot, ElementPlot, Ternary, DiscriminantPlot)


# fmt: off
FIGURES: Mapping[str, Figure] = {
    "dendrogram": Figure("Dendrogram", Dendrogram, "The tree of the objects. Where stability was tested, each tag at "
                         "the cut gives a cluster's number and Jaccard, and the bars give each object's reliability."),
    "biplot": Figure("Biplot", Biplot, "The objects on two principal axes, with any variables as arrows."),
    "heatmap": Figure("Heatmap", Heatmap, "Every object against every other; the strips show their classes. "
                      "Distances beyond the scale are drawn as its end."),
    "stability": Figure("Stability by K", AriCurve, "Mean adjusted Rand index between the partition and its "
                        "replicates. The grey band, where drawn, is what one unstructured cloud gives."),
    "flow": Figure("Flow of clusters", Flow, "How the clusters split as K grows. Height is size; colour, stability."),
    "profiles": Figure("Profiles", Profile, "Each cluster's mean of each transformed variable."),
    "boxplots": Figure("Box plots", BoxPlots, "The variables that best separate the clusters: median, quartiles, and "
                       "whiskers to the last value within 1.5 interquartile ranges."),
    "silhouettes": Figure("Silhouettes", Silhouettes, "Each object's silhouette width, by cluster."),
    "wss": Figure("WSS by K", wss_curve, "The within-cluster sum of squares."),
    "silhouette-by-k": Figure("Silhouette by K", silhouette_curve, "The mean silhouette width."),
    "bic": Figure("BIC by K", bic_curve, "The Bayesian information criterion of each form of the model."),
    "scree": Figure("Scree plot", Scree, "The share of the variance on each principal axis."),
    "variation": Figure("Variation matrix", variation_map, "The variance of the log-ratio of each pair of variables."),
    "recipes": Figure("Recipes", RecipeStrips, "Each object's cluster under each recipe, with the total Jaccard."),
    "agreement": Figure("Agreement of recipes", agreement_map, "The adjusted Rand index of each pair of recipes."),
    "sensitivity": Figure("Sensitivity", Dependence, "The objects moved by leaving out one variable, or by another "
                          "replacement below detection."),
    "elements": Figure("Element plot", ElementPlot, "Two variables as measured. An ellipse holds 90% of new members."),
    "pairs": Figure("Grid of pairs", PairGrid, "Pairs of variables as measured. An ellipse holds 90% of new members."),
    "ternary": Figure("Ternary diagram", Ternary, "Three variables, as percentages of their sum."),
    "discriminant": Figure("Discriminant plot", DiscriminantPlot, "The groups on their first two linear discriminant "
                           "axes, with 90% ellipses."),
}
# fmt: on
