"""Which way round a table stands, and which rows are its header."""

from collections.abc import Sequence

import numpy as np

from ...model.arrays import Bools, Ints
from ...model.chemistry import recognise
from ...model.units import unit_named
from . import vocabulary as known
from .sheet import Kind, Sheet, View, as_text, plain_numbers

_SEARCHED_ROWS = 120
_SEARCHED_LABELS = 300
_NAMES_OF_IDS = known.OBJECT | known.SERIAL | known.CODE


def is_transposed(sheet: Sheet) -> bool:
    """Whether the analytes are listed down a column."""
    view = sheet.view(transposed=True)
    with_results = (view.kinds >= Kind.RESULT).any(axis=0)
    across = max(most_analytes(sheet.view()), 1)
    for row in _filled_rows(view)[:8]:
        labels = view.cells[row, with_results & (view.kinds[row] == Kind.TEXT)][:_SEARCHED_LABELS].tolist()
        if _analyte_count(labels) > across and _lists_analytes(labels):
            return True
    return False


def most_analytes(view: View) -> int:
    return max((_analyte_count(_labels(view, row)) for row in _filled_rows(view)[:_SEARCHED_ROWS]), default=0)


def merit_as_names(view: View, row: int) -> tuple[int, int]:
    labels = _labels(view, row)
    return _analyte_count(labels), len({label for label in labels if not unit_named(label)})


def states_units(view: View, row: int) -> bool:
    labels = _labels(view, row)
    return sum(bool(unit_named(label)) for label in labels) * 2 >= len(labels) > 0


def find_header_rows(view: View) -> tuple[int, ...]:
    """The row of names, with the rows of units, methods and group names around it. Empty if there is none."""
    numeric = _numeric_columns(view)
    filled = _filled_rows(view)
    results = np.sum(view.kinds[:, numeric] >= Kind.RESULT, axis=1)
    results[results < np.sum(view.kinds[:, numeric] == Kind.TEXT, axis=1) / 2] = 0  # Nd and LOD are names too
    names = _names_row(view, numeric, results)
    if names is None:
        return _unusual_header(view, filled, results)
    rows = [names]
    for row in filled[filled > names][:6].tolist():
        if not results[row] and (states_units(view, row) or _continues_header(view, rows[-1], row, numeric)):
            rows.append(row)
        elif results[row] and not any(known.STATISTIC.fullmatch(label.lower()) for label in view.texts(row)):
            break
    while rows[0] > max(names - 3, 0) and not results[rows[0] - 1] and _heads_columns(view, rows[0] - 1, numeric):
        rows.insert(0, rows[0] - 1)
    return tuple(rows)


def _lists_analytes(labels: Sequence[str]) -> bool:
    """Ids such as B or FR spell elements too, but only now and then, and not in a chemist's spelling."""
    labels = [label for label in labels if not set(known.words(label)) <= _NAMES_OF_IDS | known.TOTAL]
    found = [(label, analyte.formula) for label in labels if (analyte := recognise(label))]
    convincing = {formula for label, formula in found if formula in label and sum(map(str.isalpha, formula)) > 1}
    mostly = len(found) > 0.6 * len(labels) and any(len(formula) > 1 for _, formula in found)
    return (mostly or len(convincing) > 5) and len({formula for _, formula in found}) >= len(found) / 4


def _names_row(view: View, numeric: Bools, results: Ints) -> int | None:
    """The first row that names the analytes; without chemistry, the fullest text just above the numbers."""
    filled, half = _filled_rows(view), numeric.sum() / 2
    searched = filled[filled < np.flatnonzero(results).max(initial=0)][:_SEARCHED_ROWS].tolist()
    labels = {row: view.cells[row, numeric & (view.kinds[row] == Kind.TEXT)].tolist() for row in searched}
    analytes = {row: _analyte_count(labels[row]) for row in searched}
    candidates = [row for row in searched if len(labels[row]) > half or analytes[row] > 2]
    if not candidates:
        return None
    if (most := max(analytes[row] for row in candidates)) > 1:
        return next(row for row in candidates if analytes[row] * 2 > most)
    first_data = next((row for row in range(candidates[0], len(results)) if results[row] > half), len(results))
    above = [row for row in candidates if row < first_data and not states_units(view, row)] or candidates[:1]
    block = [row for place, row in enumerate(reversed(above)) if row == above[-1] - place]
    return max(block, key=lambda row: merit_as_names(view, row))


def _unusual_header(view: View, filled: Ints, results: Ints) -> tuple[int, ...]:
    """A header with too few names, or one of numbers such as wavelengths or years."""
    first = int(filled[(results[filled] * 2 >= results.max()).argmax()])
    above = _labels(view, first - 1) if first else []
    if len(above) > 1 or _analyte_count(above):
        return (first - 1,)
    corner = view.cells[first, view.kinds[first:].any(axis=0).argmax()]
    steps = np.diff(plain_numbers(view.cells[first, view.kinds[first] == Kind.NUMBER]).clip(-1e99, 1e99))
    evenly_spaced = len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.01)
    names_ids = set(known.words(as_text(corner))) <= _NAMES_OF_IDS
    return (first,) if names_ids or evenly_spaced or not (view.kinds[first] >= Kind.RESULT).any() else ()


def _continues_header(view: View, above: int, row: int, numeric: Bools) -> bool:
    """Unlike an object with text for values, a header's next row leaves the name of the ids to one of the rows."""
    left = (view.kinds[above] | view.kinds[row]).astype(bool).argmax()
    over, under = view.cells[above, left], view.cells[row, left]
    has_labels = np.count_nonzero(view.kinds[row, numeric] == Kind.TEXT) > 1
    return bool(row == above + 1 and has_labels and (over == under or "" in (over, under) or recognise(str(over))))


def _heads_columns(view: View, row: int, numeric: Bools) -> bool:
    """A title stands in the first column alone; a group name or a unit stands over numbers."""
    over_numbers = np.flatnonzero(numeric & (view.kinds[row] == Kind.TEXT))
    return bool(over_numbers.max(initial=0) > view.kinds.any(axis=0).argmax())


def _numeric_columns(view: View) -> Bools:
    results, texts = view.kinds >= Kind.RESULT, view.kinds == Kind.TEXT
    counts = results.sum(axis=1)
    body = (counts > 0) & (counts * 2 >= np.median(counts[counts > 0]))
    return results[body].sum(axis=0) > texts[body].sum(axis=0)


def _filled_rows(view: View) -> Ints:
    return np.flatnonzero(view.kinds.any(axis=1))


def _labels(view: View, row: int) -> list[str]:
    return view.cells[row, view.kinds[row] == Kind.TEXT].tolist()


def _analyte_count(labels: Sequence[str]) -> int:
    found = filter(None, map(recognise, labels[:_SEARCHED_LABELS]))
    return len({analyte.element or analyte.formula for analyte in found})
