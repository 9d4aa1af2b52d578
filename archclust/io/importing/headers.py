"""What the header rows call each column."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...model.chemistry import recognise
from ...model.units import split_unit, unit_named
from . import vocabulary
from .header_rows import merit_as_names, states_units
from .sheet import View
from .vocabulary import words


class Header(NamedTuple):
    text: str
    unit: str = ""  # where it stands in a cell of its own


def read_headers(view: View, rows: Sequence[int]) -> list[Header]:
    if not rows:
        return [Header("")] * view.cells.shape[1]
    names_row = max(rows, key=lambda row: merit_as_names(view, row))
    names = view.texts(names_row)
    units = [""] * len(names)
    for row in sorted(set(rows) - {names_row}, key=lambda row: (row < names_row, abs(row - names_row))):
        labels = view.texts(row)
        if row < names_row:
            labels = _spread(labels, names)
        of_units = states_units(view, row)
        repeats, owner = Counter(labels), ""
        for column, label in enumerate(labels):
            name, unit = names[column], unit_named(label)
            owner = name or (owner if label else "")
            if unit or (row < names_row and name):
                units[column] = units[column] or unit or only_unit(label)
                if vocabulary.ERROR & set(words(label)) and len(words(label)) < 4:
                    names[column] = f"{name} {label}"
            elif repeats[label] > 1 and label.lower().strip(".") in vocabulary.CONCENTRATION and recognise(owner):
                names[column] = owner
            elif not name:
                names[column] = f"{owner} {label}".strip() if row > names_row and repeats[label] > 1 else label
            elif label != name and (not of_units or vocabulary.ERROR & set(words(label))):
                names[column] = f"{name} {label}".strip()
    return [Header(name, unit) for name, unit in zip(names, units)]


def _spread(labels: list[str], names: list[str]) -> list[str]:
    """A group name reaches to the next one, provided that the groups start where the analytes do."""
    analytes = [column for column, name in enumerate(names) if recognise(name)]
    has_own_units = sum(bool(unit_named(labels[column])) for column in analytes) * 2 > len(analytes)
    if not analytes or not labels[analytes[0]] or has_own_units:
        return labels
    spread = labels.copy()
    for column in range(analytes[0] + 1, analytes[-1] + 1):
        spread[column] = labels[column] or (spread[column - 1] if names[column] else "")
    return spread


def only_unit(label: str) -> str:
    """The unit in 'Trace elements (ppm)', but none in 'Oxides in wt%, elements in ppm'."""
    rest, unit = split_unit(label)
    return "" if split_unit(rest)[1] else unit
