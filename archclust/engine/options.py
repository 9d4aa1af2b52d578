"""The options that every analysis has, whatever its method. Each is a field of the recipe."""

from typing import Any

from ..model.recipe import Recipe
from .parameters import Catalogue, Choice, ChoiceParameter, NumberParameter, Parameter
from .resampling import SCHEMES

MOST_K = 50  # that stability is tested for
AUTOMATIC = 0


class _NumberOrAutomatic(NumberParameter):
    def objection(self, value: Any) -> str:
        if isinstance(value, int) and value == AUTOMATIC:
            return ""
        return super().objection(value)


LIMIT_SHARE = NumberParameter(
    name="limit_share",
    title="Share of the limit",
    help="A value below detection is replaced by this share of its limit.",
    default=Recipe.limit_share,
    bounds=(0.01, 1.0),
    step=0.05,
)
SUBJECT = ChoiceParameter(
    name="subject",
    title="Cluster",
    help="What to put into groups.",
    default=Recipe.subject,
    choices=Catalogue(
        "subject",
        Choice(name="objects", title="Objects", help="Which sherds, glasses or stones belong together."),
        Choice(
            name="variables", title="Variables", help="Which elements rise and fall together. Use ranks or z-scores."
        ),
    ),
)
SCHEME = ChoiceParameter(
    name="scheme",
    title="Scheme",
    help="How each replicate differs from the table.",
    default=Recipe.scheme,
    choices=SCHEMES,
)
REPLICATES = _NumberOrAutomatic(
    name="replicates",
    title="Replicates",
    help="More replicates give steadier figures, and take longer.",
    default=Recipe.replicates,
    bounds=(2, 10_000),
    step=50,
)
MAX_K = _NumberOrAutomatic(
    name="max_k",
    title="Largest K",
    help="Stability is tested from 2 clusters up to this many. By default, 30 or a third of the samples.",
    default=Recipe.max_k,
    bounds=(2, MOST_K),
)
# A method that draws random numbers lists this among its parameters, and then gets a new seed in each replicate.
SEED = NumberParameter(
    name="seed",
    title="Seed",
    help="The same seed gives the same random draws.",
    default=Recipe.seed,
    bounds=(0, 2**31 - 1),
)

OPTIONS: dict[str, Parameter] = {
    option.name: option for option in (LIMIT_SHARE, SUBJECT, SCHEME, REPLICATES, MAX_K, SEED)
}
