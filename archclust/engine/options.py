"""The recipe's lesser settings, described once for the panels, the command line and the checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .catalogue import SCHEMES, Choice, by_name

MOST_K = 50  # that stability is tested for


@dataclass(frozen=True)
class Option(Choice):
    """Named after its field in the recipe. It has either choices, or the bounds of a number."""

    choices: Mapping[str, Choice] = field(default_factory=dict)
    bounds: tuple[float, float] = (0, 0)


# fmt: off
OPTIONS = by_name(
    Option("limit_share", "Share of the limit", "A value below detection is replaced by this share of its limit.",
           bounds=(0.01, 1.0)),
    Option("subject", "Cluster", "What to put into groups.", by_name(
        Choice("objects", "Objects", "Which sherds, glasses or stones belong together."),
        Choice("variables", "Variables", "Which elements rise and fall together. Use ranks or z-scores."),
    )),
    Option("power", "Power", "Of the Minkowski distance: 1 is Manhattan, and 2 is Euclidean.", bounds=(1.0, 20.0)),
    Option("weighting", "Weights", "Of the weighted distance.", by_name(
        Choice("variance", "1/variance", "Every variable gets the same say."),
        Choice("mean", "1/mean²", "Relative differences count."),
        Choice("own", "My own", "You give each variable its weight."),
    )),
    Option("start", "Start from", "Where k-means begins.", by_name(
        Choice("random", "Random starts", "Tries many starts, and keeps the best."),
        Choice("ward", "The Ward cut", "Improves on Ward's clusters."),
        Choice("seeds", "Chosen objects", "Grows one cluster from each object that you choose."),
    )),
    Option("starts", "Starts", "How many random starts k-means tries.", bounds=(1, 10_000)),
    Option("covariance", "Shape", "Of the groups in the Gaussian model.", by_name(
        Choice("best", "Chosen by BIC", "Tries the next four, and keeps the one that the data supports best."),
        Choice("spherical", "Spherical", "Round groups of any size."),
        Choice("diagonal", "Diagonal", "Groups stretched along the variables."),
        Choice("pooled", "Pooled", "Groups of one shape, lying in any one direction."),
        Choice("free", "Free", "Each group has its own shape. Needs many objects."),
        Choice("classification", "Free, hard assignment", "Minimises Σ nₖ log det(Wₖ/nₖ)."),
    )),
    Option("scheme", "Scheme", "How each replicate differs from the table.", SCHEMES),
    Option("replicates", "Replicates", "More replicates give steadier figures, and take longer.", bounds=(2, 10_000)),
    Option("max_k", "Largest K", "Stability is tested from 2 clusters up to this many.", bounds=(2, MOST_K)),
    Option("seed", "Seed", "The same seed gives the same random draws.", bounds=(0, 2**31 - 1)),
)
# fmt: on
