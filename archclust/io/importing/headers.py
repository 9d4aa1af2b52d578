"""What the header rows call each column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...model.chemistry import recognise
from ...model.units import split_unit, unit_named
from . import vocabulary as known
from .header_rows import names_row, states_units
from .sheet import OrientedSheet

_QUANTITIES = known.ERROR | known.LIMIT | known.SIGNAL
_MOST_WORDS_OF_A_QUANTITY = 4


@dataclass(frozen=True)
class Header:
    text: str
    unit: str = ""  # where it stands in a cell of its own


def read_headers(sheet: OrientedSheet, rows: Sequence[int]) -> list[Header]:
    """Join each column's labels in the header rows into one header."""
    if not rows:
        return [Header("")] * sheet.cells.shape[1]
    names = names_row(sheet, rows)
    headers = [Header(name) for name in sheet.texts(names)]
    for row in sorted(row for row in rows if row > names):
        headers = _with_row_under(headers, sheet.texts(row), states_units(sheet, row))
    for row in sorted((row for row in rows if row < names), reverse=True):
        groups = _spread(sheet.texts(row), headers)
        headers = [_with_group(header, group) for header, group in zip(headers, groups)]
    return headers


def only_unit(label: str) -> str:
    """Find the unit in 'Trace elements (ppm)', but none in 'Oxides in wt%, elements in ppm'."""
    rest, unit = split_unit(label)
    _, second_unit = split_unit(rest)
    return "" if second_unit else unit


def _with_row_under(headers: list[Header], labels: list[str], is_of_units: bool) -> list[Header]:
    """A name that is written once over several labelled columns belongs to each of them."""
    repeats = Counter(labels)
    joined = []
    owner = ""
    for header, label in zip(headers, labels):
        if header.text or not label:
            owner = header.text
        is_repeated = repeats[label] > 1
        if not label or label == header.text:
            joined.append(header)
        elif unit := unit_named(label):
            name = owner if recognise(owner) and is_repeated else header.text
            joined.append(Header(name, header.unit or unit))
        elif is_repeated and label.lower().strip(".") in known.CONCENTRATION and recognise(owner):
            joined.append(replace(header, text=owner))
        elif not header.text:
            joined.append(replace(header, text=f"{owner} {label}".strip() if is_repeated else label))
        elif not is_repeated and recognise(label) and not recognise(header.text):
            joined.append(_with_group(replace(header, text=label), header.text))
        elif not is_of_units or _names_quantity(label):
            joined.append(replace(header, text=f"{header.text} {label}"))
        else:
            joined.append(header)
    return joined


def _with_group(header: Header, group: str) -> Header:
    """A label over the name gives a unit, or says that these are errors, limits or signals."""
    if not header.text and not unit_named(group):
        return replace(header, text=group)
    text = f"{header.text} {group}" if _names_quantity(group) and group != header.text else header.text
    return Header(text, header.unit or only_unit(group))


def _names_quantity(label: str) -> bool:
    words = known.words(label)
    return len(words) <= _MOST_WORDS_OF_A_QUANTITY and not _QUANTITIES.isdisjoint(words)


def _spread(labels: list[str], headers: list[Header]) -> list[str]:
    """A group's name reaches to the next one, if the groups start where the analytes do, or it names a quantity."""
    analytes = [column for column, header in enumerate(headers) if recognise(header.text)]
    has_own_units = 2 * sum(bool(unit_named(labels[column])) for column in analytes) > len(analytes)
    if not analytes or has_own_units:
        return labels
    spread = labels.copy()
    for column in range(analytes[0] + 1, analytes[-1] + 1):
        before = spread[column - 1]
        if not labels[column] and headers[column].text and (labels[analytes[0]] or _names_quantity(before)):
            spread[column] = before
    return spread
