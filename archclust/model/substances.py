"""What a variable measures, in whatever form it is given."""

from .chemistry import recognise


def substance_of(name: str) -> str:
    """Give a key that is the same for every column of one thing: Ti for both TiO2 and Ti Ka."""
    analyte = recognise(name)
    if not analyte:
        return name.casefold()
    if analyte.element == "H":  # bound and adsorbed water are different things
        return analyte.formula
    return analyte.element or analyte.formula
