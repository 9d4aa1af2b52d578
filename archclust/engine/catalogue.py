"""Every transform, distance, method, scheme and parameter, by name, in the order in which they are offered."""

from collections.abc import Iterable

from . import adaptive, auto, consensus, divisive, gaussian, kmeans, kmedoids, linkage, ward
from .distances import DISTANCES
from .options import OPTIONS
from .parameters import Catalogue, Choice, Parameter
from .resampling import SCHEMES
from .transforms import PRESETS, TRANSFORMS

__all__ = [
    "DISTANCES",
    "METHODS",
    "OPTIONS",
    "PRESETS",
    "SCHEMES",
    "TRANSFORMS",
    "all_parameters",
    "grid_methods",
    "parameters_of",
]

METHODS = Catalogue(
    "method",
    auto.AUTO,
    ward.WARD,
    linkage.AVERAGE_LINKAGE,
    linkage.COMPLETE_LINKAGE,
    linkage.SINGLE_LINKAGE,
    linkage.CENTROID_LINKAGE,
    divisive.DIVISIVE,
    kmeans.KMEANS,
    kmedoids.KMEDOIDS,
    gaussian.GAUSSIAN,
    adaptive.ADAPTIVE_WARD,
    adaptive.ADAPTIVE_KMEANS,
    consensus.CONSENSUS,
)


def grid_methods() -> dict[str, str]:
    """Give the title, by name, of each method that Compare can pair with a transform."""
    return {name: method.title for name, method in METHODS.items() if method.follows_recipe}


def parameters_of(choices: Iterable[Choice]) -> list[Parameter]:
    """List, once each, the parameters that these choices own. The options of every analysis are not among them."""
    owned = {
        parameter.name: parameter
        for choice in choices
        for parameter in choice.parameters
        if parameter.name not in OPTIONS
    }
    return list(owned.values())


def all_parameters() -> dict[str, Parameter]:
    """Give the options of every analysis, then the parameters of each transform, distance and method."""
    owned = parameters_of([*TRANSFORMS.values(), *DISTANCES.values(), *METHODS.values()])
    return OPTIONS | {parameter.name: parameter for parameter in owned}
