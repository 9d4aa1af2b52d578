"""How many matrices of all the distances this machine can hold."""

import psutil

INSTALLED = psutil.virtual_memory().total  # not what is free just now, so that a refusal is the same each time
USABLE_SHARE = 0.7
MATRICES_IN_A_THREAD = 2  # a cloud's distances, and a copy to work on


def bytes_needed(objects: int) -> float:
    """Of installed memory, for the table's own matrix and one thread."""
    return (1 + MATRICES_IN_A_THREAD) * 8 * objects**2 / USABLE_SHARE


def threads_that_fit(objects: int) -> int:
    return int((USABLE_SHARE * INSTALLED / (8 * objects**2) - 1) // MATRICES_IN_A_THREAD)
