"""Which way round a table stands, which rows are its header, and what they call each column."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...model.arrays import Bools, Ints
from ...model.chemistry import recognise
from ...model.units import split_unit, unit_named
from . import vocabulary
from .sheet import Kind, Sheet, View, as_text
from .vocabulary import words

_SEARCHED_ROWS = 120


class Header(NamedTuple):
    text: str
    unit: str = ""  # where it stands in a cell of its own


def is_transposed(sheet: Sheet) -> bool:
    """Whether the analytes are listed down a column. Ids such as B, C or FR spell elements too, but only now and then."""
    view = sheet.view(transposed=True)
    with_results = (view.kinds >= Kind.RESULT).any(axis=0)
    across = most_analytes(sheet.view())
    for row in _filled_rows(view)[:8]:
        labels = view.cells[row, with_results & (view.kinds[row] == Kind.TEXT)][:300].tolist()
        found = [analyte.formula for analyte in map(recognise, labels) if analyte]
        varied = len(_analytes(labels)) > max(across, 1) and any(len(formula) > 1 for formula in found)
        if varied and len(found) > 0.6 * len(labels) and len(set(found)) >= len(found) / 4:
            return True
    return False


def most_analytes(view: View) -> int:
    return max((len(_analytes(_labels(view, row)[:300])) for row in _filled_rows(view)[:_SEARCHED_ROWS]), default=0)


def find_header_rows(view: View) -> tuple[int, ...]:
    """The row of names, with the rows of units, methods and group names around it. Empty if there is none."""
    results, texts = view.kinds >= Kind.RESULT, view.kinds == Kind.TEXT
    numeric = _numeric_columns(results, texts)
    filled = _filled_rows(view)
    result_counts, text_counts = results[:, numeric].sum(axis=1), texts[:, numeric].sum(axis=1)
    above_results = filled[filled < np.flatnonzero(result_counts).max(initial=0)][:_SEARCHED_ROWS]

    def analytes(row: int) -> int:
        found = len(_analytes(view.cells[row, numeric & texts[row]][:300].tolist()))
        return found if found > 1 else 0

    names = [row for row in above_results.tolist() if text_counts[row] * 2 > numeric.sum() or analytes(row) > 2]
    if not names:
        return _numbered_header(view, filled, result_counts)
    best = max(names, key=lambda row: (analytes(row), _name_count(view, row)))
    first_block = next(row for row in names if analytes(row) * 2 >= analytes(best))
    data_between = result_counts[first_block + 1 : best].max(initial=0) * 2 > numeric.sum()
    rows = [first_block if data_between and analytes(best) else best]
    for row in filled[filled > rows[0]][:4].tolist():
        if result_counts[row] or not text_counts[row] or (text_counts[row] == 1 and not _states_units(view, row)):
            break
        rows.append(row)
    while rows[0] and len(rows) < 6 and not result_counts[rows[0] - 1] and _heads_columns(view, rows[0] - 1, numeric):
        rows.insert(0, rows[0] - 1)
    return tuple(rows)


def read_headers(view: View, rows: Sequence[int]) -> list[Header]:
    if not rows:
        return [Header("")] * view.cells.shape[1]
    names_row = max(rows, key=lambda row: (len(_analytes(_labels(view, row)[:300])), _name_count(view, row)))
    names = view.texts(names_row)
    units = [""] * len(names)
    for row in sorted(set(rows) - {names_row}, key=lambda row: (row < names_row, abs(row - names_row))):
        labels = view.texts(row)
        if row < names_row:
            labels = _spread(labels, names)
        of_units = _states_units(view, row)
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


def _filled_rows(view: View) -> Ints:
    return np.flatnonzero(view.kinds.any(axis=1))


def _labels(view: View, row: int) -> list[str]:
    return view.cells[row, view.kinds[row] == Kind.TEXT].tolist()


def _analytes(labels: Sequence[str]) -> set[str]:
    return {analyte.element or analyte.formula for analyte in map(recognise, labels) if analyte}


def _name_count(view: View, row: int) -> int:
    return len({label for label in _labels(view, row) if not unit_named(label)})


def _numeric_columns(results: Bools, texts: Bools) -> Bools:
    counts = results.sum(axis=1)
    body = (counts > 0) & (counts * 2 >= np.median(counts[counts > 0]))
    return results[body].sum(axis=0) > texts[body].sum(axis=0)


def _states_units(view: View, row: int) -> bool:
    labels = _labels(view, row)
    return sum(bool(unit_named(label)) for label in labels) * 2 >= len(labels) > 0


def _heads_columns(view: View, row: int, numeric: Bools) -> bool:
    """A title stands in the first column alone; a group name or a unit stands over numbers."""
    over_numbers = np.flatnonzero(numeric & (view.kinds[row] == Kind.TEXT))
    return bool(over_numbers.max(initial=0) > view.kinds.any(axis=0).argmax())


def _numbered_header(view: View, filled: Ints, result_counts: Ints) -> tuple[int, ...]:
    """Variables may be called by numbers (wavelengths, types), which shows only in the cell above the ids."""
    first = int(filled[(result_counts[filled] * 2 >= result_counts.max()).argmax()])
    corner = set(words(as_text(view.cells[first, view.kinds[first:].any(axis=0).argmax()])))
    only_names = not (view.kinds[first] >= Kind.RESULT).any()
    return (first,) if only_names or corner <= vocabulary.OBJECT | vocabulary.SERIAL | vocabulary.CODE else ()


def _spread(labels: list[str], names: list[str]) -> list[str]:
    """A group name reaches to the next one, provided that the groups start where the analytes do."""
    analytes = [column for column, name in enumerate(names) if recognise(name)]
    if not analytes or not labels[analytes[0]] or sum(bool(labels[column]) for column in analytes) * 2 > len(analytes):
        return labels
    spread = labels.copy()
    for column in range(analytes[0] + 1, analytes[-1] + 1):
        spread[column] = labels[column] or (spread[column - 1] if names[column] else "")
    return spread


def only_unit(label: str) -> str:
    """The unit in 'Trace elements (ppm)', but none in 'Oxides in wt%, elements in ppm'."""
    rest, unit = split_unit(label)
    return "" if split_unit(rest)[1] else unit
