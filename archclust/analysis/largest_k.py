"""How many clusters are tried, where the user has not said."""

from ..engine.method import Method

MOST_TRIED = 30
SAMPLES_FOR_EACH_CLUSTER = 3
ALWAYS_AFFORDABLE = 10  # also the most over which a consensus is pooled, as finer cuts blur it


def automatic_largest_k(method: Method, objects: int, samples: int) -> int:
    """Give 30 or a third of the samples, or less for a method that is slow on so many objects.

    One tree serves every K. A method that starts afresh for each gets 10 on the largest table that it tests unasked,
    and more in proportion on a smaller one.
    """
    affordable = MOST_TRIED
    if method.combines_recipes:
        affordable = ALWAYS_AFFORDABLE
    elif method.partitions:
        affordable = max(ALWAYS_AFFORDABLE * method.automatic_up_to // objects, ALWAYS_AFFORDABLE)
    return max(min(MOST_TRIED, affordable, samples // SAMPLES_FOR_EACH_CLUSTER), 2)
