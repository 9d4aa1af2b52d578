"""How many matrices of all the distances this machine can hold."""

import psutil

INSTALLED = psutil.virtual_memory().total  # not what is free just now, so that a refusal is the same each time
USABLE_SHARE = 0.7
MATRICES_IN_A_THREAD = 2  # a cloud's distances, and a copy to work on


def bytes_needed(objects: int) -> float:
    """Give the installed memory that is needed for the table's own matrix and one thread."""
    return (1 + MATRICES_IN_A_THREAD) * _matrix_bytes(objects) / USABLE_SHARE


def threads_that_fit(objects: int) -> int:
    """Count the threads that have room beside the table's own matrix. It is below 1 where none has."""
    matrices = USABLE_SHARE * INSTALLED / _matrix_bytes(objects)
    return int((matrices - 1) // MATRICES_IN_A_THREAD)


def _matrix_bytes(objects: int) -> int:
    return 8 * objects**2
