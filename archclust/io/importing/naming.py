"""Names for the columns of an imported table."""


def unique(name: str, taken: set[str]) -> str:
    """Give the name, numbered if need be, and add it to those taken."""
    free = name
    number = 1
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    taken.add(free)
    return free


def error_name(measurement: str, sigmas: float = 1.0) -> str:
    """Name a measurement's errors so that they read back as what they are: 'Fe error', or 'Fe error 2σ'."""
    return f"{measurement} error" if sigmas == 1 else f"{measurement} error {sigmas:g}σ"
