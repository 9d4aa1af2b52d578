"""Every transform, distance, method and scheme, with its limits and its plain words.

The panels, the command line, the checks and the methods paragraph all read these tables.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from numpy.random import Generator

from ..model.arrays import Floats, Ints
from . import distances, linkage, resampling, transforms
from .adaptive import adaptive_kmeans, adaptive_ward
from .divisive import divisive
from .gaussian import gaussian
from .kmeans import kmeans
from .kmedoids import kmedoids
from .partition import Partition, Tuning
from .progress import ProgressMonitor
from .space import Space
from .transforms import Frame
from .tree import Tree
from .ward import ward

MOST_PAIRWISE = 10_000  # objects, wherever every distance must be held at once


@dataclass(frozen=True)
class Choice:
    name: str
    title: str
    help: str
    options: tuple[str, ...] = field(default=(), kw_only=True)  # the recipe's fields that it reads
    prose: str = field(default="", kw_only=True)  # for the methods paragraph
    cites: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Transform(Choice):
    apply: Callable[[Frame], Frame]
    gives: Literal["rescaled", "positive", "non-negative", "signed"]
    needs: Literal["any", "non-negative", "positive"] = "any"
    is_ratio: bool = False  # needs two variables


@dataclass(frozen=True)
class Distance(Choice):
    measure: Callable[[Frame, distances.Metric, ProgressMonitor], Space]
    euclidean: bool = False
    needs: Literal["any", "non-negative", "shares", "binary", "counts"] = "any"


@dataclass(frozen=True)
class Method(Choice):
    tree: Callable[[Space, ProgressMonitor], Tree] | None = None
    partitions: Callable[[Space, tuple[int, ...], Tuning, ProgressMonitor], list[Partition]] | None = None
    needs: Literal["any", "euclidean", "variables"] = "any"
    pairwise: bool = False
    takes_sample_weight: bool = True
    automatic_up_to: int = 2500  # objects; past this, stability waits to be asked for


@dataclass(frozen=True)
class Scheme(Choice):
    draw: Callable[[int, Generator], tuple[Ints, Floats]]


Entry = TypeVar("Entry", bound=Choice)


def by_name(*entries: Entry) -> Mapping[str, Entry]:
    return {entry.name: entry for entry in entries}


# fmt: off
TRANSFORMS = by_name(
    Transform("proportions", "Percent to proportions", "Divides percentages by 100, and ppm by a million.",
              transforms.proportions, "rescaled", prose="expressed as proportions"),
    Transform("closure", "Closure", "Scales each object to a total of 1, in one unit. Use it where totals differ by "
              "accident.", transforms.closure, "rescaled", is_ratio=True,
              prose="converted to one unit and closed to a sum of 1 for each object"),
    Transform("log10", "log₁₀", "Makes a doubling count the same in a trace element as in a major one.",
              transforms.log10, "signed", "positive", prose="converted to base-10 logarithms"),
    Transform("log1p", "ln(x+1)", "A logarithm that bears zeros. It depends on the unit, and uses each column's own.",
              transforms.log1p, "non-negative", "non-negative",
              prose="converted to ln(x + 1), each in its reported unit"),
    Transform("clr", "Centred log-ratios (clr)", "Compares the ratios between parts, whatever the dilution. Tiny "
              "values weigh heavily.", transforms.clr, "signed", "positive", is_ratio=True,
              prose="converted to centred log-ratios", cites="Aitchison 1982"),
    Transform("alr", "Additive log-ratios (alr)", "The logarithm of each variable over one divisor, such as SiO₂.",
              transforms.alr, "signed", "positive", is_ratio=True, options=("divisor",),
              prose="converted to additive log-ratios", cites="Aitchison 1982"),
    Transform("ilr", "Isometric log-ratios (ilr)", "Gives the distances of clr with one variable fewer.",
              transforms.ilr, "signed", "positive", is_ratio=True,
              prose="converted to isometric log-ratios (pivot coordinates in the order listed)",
              cites="Egozcue et al. 2003"),
    Transform("ranks", "Ranks", "Uses only the order of each variable's values, so units, zeros and outliers do no "
              "harm. A safe first choice.", transforms.ranks, "positive",
              prose="replaced by their ranks within each variable (ties averaged)"),
    Transform("zscore", "z-scores", "Gives every variable mean 0 and the same spread. Outliers weigh heavily.",
              transforms.zscore, "signed", prose="standardised to mean 0 and standard deviation 1"),
    Transform("mean1", "Mean 1", "Divides each variable by its mean, so that relative differences count.",
              transforms.mean1, "rescaled", prose="divided by the mean of each variable"),
    Transform("robust", "Robust scaling", "Like z-scores, but by median and MAD, so outliers do not set the scale.",
              transforms.robust, "signed", prose="centred on the median and divided by the scaled MAD"),
)

PRESETS: Mapping[str, tuple[str, ...]] = {
    **{TRANSFORMS[name].title: (name,) for name in ("ranks", "log10", "log1p", "zscore", "robust", "mean1")},
    "log₁₀, then z-scores": ("log10", "zscore"),
    **{TRANSFORMS[name].title: (name,) for name in ("clr", "alr", "ilr", "closure", "proportions")},
    "None": (),
}

DISTANCES = by_name(
    Distance("euclidean", "Euclidean", "The straight-line distance: the usual choice.", distances.euclidean, True,
             prose="Euclidean distance"),
    Distance("weighted", "Weighted Euclidean", "Gives each variable a weight: by its spread, its mean, or your own.",
             distances.weighted, True, options=("weighting", "weights"), prose="weighted Euclidean distance"),
    Distance("chisquared", "Chi-squared", "Compares profiles of counts or shares, as correspondence analysis does.",
             distances.chisquared, True, "shares", prose="chi-squared distance"),
    Distance("mahalanobis", "Mahalanobis", "Removes the correlations between variables. It can blur real groups.",
             distances.mahalanobis, True, prose="Mahalanobis distance on the non-null principal components"),
    Distance("manhattan", "Manhattan", "Adds up the differences, so one wild value counts for less.",
             distances.manhattan, prose="Manhattan distance"),
    Distance("minkowski", "Minkowski", "The higher the power, the more the largest difference decides.",
             distances.minkowski, options=("power",), prose="Minkowski distance"),
    Distance("canberra", "Canberra", "Adds up relative differences. Sensitive to values near zero.",
             distances.canberra, prose="Canberra distance"),
    Distance("braycurtis", "Bray-Curtis", "For abundances, such as counts of finds.", distances.braycurtis,
             needs="non-negative", prose="Bray-Curtis dissimilarity"),
    Distance("matching", "Simple matching", "For presence/absence, where a shared absence is a likeness.",
             distances.matching, needs="binary", prose="simple matching distance"),
    Distance("russellrao", "Russell-Rao", "For presence/absence: shared presences among all the variables.",
             distances.russellrao, needs="binary", prose="Russell-Rao distance"),
    Distance("jaccard", "Jaccard", "For presence/absence, where a shared absence says nothing.", distances.jaccard,
             needs="binary", prose="Jaccard distance"),
    Distance("allelesharing", "Allele sharing", "For genotypes coded 0, 1 and 2. Gaps are passed over.",
             distances.allelesharing, needs="counts", prose="allele-sharing distance"),
)

METHODS = by_name(
    Method("ward", "Ward", "Finds compact groups, and draws their tree. The usual choice.", ward,
           automatic_up_to=5000, prose="Ward's minimum-variance method", cites="Ward 1963"),
    Method("average", "Average linkage", "Joins the groups that are nearest on average (UPGMA). Sets outliers apart.",
           linkage.average, pairwise=True, prose="average linkage (UPGMA)"),
    Method("complete", "Complete linkage", "Keeps every group narrow.", linkage.complete, pairwise=True,
           takes_sample_weight=False, prose="complete linkage"),
    Method("single", "Single linkage", "Follows chains of near neighbours. Good for spotting outliers.",
           linkage.single, pairwise=True, takes_sample_weight=False, prose="single linkage"),
    Method("centroid", "Centroid linkage", "Joins the groups with the nearest centres (UPGMC). Branches may cross.",
           linkage.centroid, needs="euclidean", pairwise=True, prose="centroid linkage (UPGMC)"),
    Method("divisive", "Divisive (DIANA)", "Splits from the top down, so it minds the largest divisions most.",
           divisive, pairwise=True, takes_sample_weight=False, prose="divisive analysis (DIANA)",
           cites="Kaufman & Rousseeuw 1990"),
    Method("kmeans", "k-means", "Seeks the K most compact groups directly. A good check on Ward.", partitions=kmeans,
           needs="euclidean", options=("start", "starts", "seeds"), automatic_up_to=1500, prose="k-means",
           cites="Hartigan 1975"),
    Method("kmedoids", "k-medoids (PAM)", "Builds each group round a real object. Bears outliers and any distance.",
           partitions=kmedoids, pairwise=True, automatic_up_to=1500, prose="partitioning around medoids (PAM)",
           cites="Kaufman & Rousseeuw 1990"),
    Method("gaussian", "Gaussian model", "Allows long, thin groups, and gives each object's probability in each.",
           partitions=gaussian, needs="euclidean", options=("covariance",), automatic_up_to=600,
           prose="Gaussian model-based clustering", cites="Fraley & Raftery 2002"),
    Method("adaptive", "Adaptive Ward", "Repeats Ward, giving more weight to variables that are tight within groups.",
           partitions=adaptive_ward, needs="variables", automatic_up_to=200,
           prose="Ward's method with adaptive weights (1/pooled within-cluster variance)", cites="Ward 1963"),
    Method("adaptive-kmeans", "Adaptive k-means", "Repeats k-means, giving more weight to variables that are tight "
           "within groups.", partitions=adaptive_kmeans, needs="variables", options=("start", "starts", "seeds"),
           automatic_up_to=1000, prose="k-means with adaptive weights (1/pooled within-cluster variance)",
           cites="Hartigan 1975"),
    Method("consensus", "Consensus of recipes", "Joins the objects that the recipes of the Compare tab keep together.",
           automatic_up_to=5000, prose="Ward's method on the co-clustering frequencies of several recipes",
           cites="Fred & Jain 2005"),
)

SCHEMES = by_name(
    Scheme("bootstrap", "Bootstrap", "Draws the objects again with replacement, as if you had dug elsewhere.",
           resampling.bootstrap, prose="bootstrap samples"),
    Scheme("distinct", "Bootstrap, no repeats", "The same draws with each object once, as R's clusterboot has it.",
           resampling.distinct, prose="bootstrap samples with repeated objects counted once"),
    Scheme("subsample", "Subsample", "Leaves out a random quarter of the objects.", resampling.subsample,
           prose="random subsamples of 75% of the objects"),
    Scheme("soft", "Soft bootstrap", "Keeps every object, with a random weight. Suits small tables.", resampling.soft,
           prose="replicates with random Dirichlet masses"),
    Scheme("errors", "Measurement errors", "Shakes each value by its stated error, as if the lab measured again.",
           resampling.everyone, prose="replicates with each measurement perturbed by its stated error"),
)
# fmt: on
