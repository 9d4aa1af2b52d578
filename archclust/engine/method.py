"""What a clustering method declares about itself. Each method's module holds its own declaration."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from .parameters import Arguments, Choice
from .partition import Grouping, Partition
from .tree import Tree

MOST_PAIRWISE = 10_000  # objects, wherever every distance must be held at once


def _same_arguments(arguments: Arguments, originals: Sequence[Partition]) -> Arguments:
    return arguments


def _no_details(partition: Partition) -> str:
    return ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Method(Choice):
    """A method gives one of three functions, each of which takes its parameters as keyword arguments.

    `tree(space, monitor)` gives a tree, which is cut into K clusters.
    `partitions(space, ks, monitor)` gives a partition for each of the ascending `ks`.
    `find_groups(space, monitor)` chooses K itself, and gives a `Grouping`. A K that the user chooses cuts its tree.

    A method that `combines_recipes` gives none, as it works on the results of other methods.
    """

    tree: Callable[..., Tree] | None = None
    partitions: Callable[..., list[Partition]] | None = None
    find_groups: Callable[..., Grouping] | None = None
    combines_recipes: bool = False

    # What it takes. "euclidean" is a distance of Euclidean type, and "variables" the plain Euclidean distance.
    needs: Literal["any", "measurements", "euclidean", "variables"] = "any"
    own_transform: tuple[str, ...] | None = None  # if given, the recipe's transform and distance are passed over
    takes_sample_weight: bool = True
    clusters_variables: bool = True
    takes_adjustments: bool = False  # whether `find_groups` takes the user's splits and joins, as `adjustments`

    # What it gives.
    leaves_ungrouped: bool = False  # whether label 0 can occur
    gives_bic: bool = False

    # Its limits, in objects.
    pairwise: bool = False  # whether it holds every distance in memory
    most_pairwise: int = MOST_PAIRWISE
    automatic_up_to: int = 2500  # past this, stability waits to be asked for

    usual_replicates: int = 250

    # Its arguments in a replicate, from its arguments and its partitions on the whole table.
    replicate_arguments: Callable[[Arguments, Sequence[Partition]], Arguments] = _same_arguments
    grid_settings: Mapping[str, Any] = field(default_factory=dict)  # where Compare departs from the defaults
    details: Callable[[Partition], str] = _no_details  # a clause for the methods paragraph, after its parameters'
    account: str = ""  # whole sentences for the methods paragraph, where the method is not a published one
    generalised: "Method | None" = None  # what it becomes on a distance that is not of Euclidean type

    @property
    def chooses_k(self) -> bool:
        return self.find_groups is not None

    @property
    def follows_recipe(self) -> bool:
        """Whether it clusters by the recipe's transform and distance."""
        return self.own_transform is None and not self.combines_recipes
