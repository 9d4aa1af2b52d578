"""Which way round a table stands, and which rows are its header."""

from collections.abc import Sequence

import numpy as np

from ...model.arrays import Bools, Ints
from ...model.chemistry import recognise
from ...model.units import split_unit, unit_named
from . import vocabulary as known
from .row_labels import statistic_label
from .sheet import CellKind, OrientedSheet, Sheet, as_text, plain_numbers

_SEARCHED_ROWS = 120
_SEARCHED_LABELS = 300
_MOST_ROWS_UNDER_NAMES = 6
_MOST_ROWS_OVER_NAMES = 3
_NAMES_OF_IDS = known.OBJECT | known.SERIAL | known.CODE
_NEITHER_ID_NOR_ANALYTE = _NAMES_OF_IDS | known.TOTAL | known.ERROR | {"1", "2"}


def is_transposed(sheet: Sheet) -> bool:
    """Tell whether the analytes are listed down a column."""
    turned = sheet.oriented(transposed=True)
    with_results = turned.is_result.any(axis=0)
    across = max(most_analytes(sheet.oriented()), 1)
    follows_ids = False
    for row in turned.filled_rows[:8]:
        labels = turned.cells[row, with_results & turned.is_text[row]][:_SEARCHED_LABELS].tolist()
        distinct = len(set(labels))
        is_description = follows_ids and distinct <= 0.75 * len(labels)  # such as each find's metal
        if analyte_count(labels) > across and lists_analytes(labels) and not is_description:
            return True
        follows_ids = follows_ids or distinct > 0.9 * min(with_results.sum(), _SEARCHED_LABELS)
    return False


def most_analytes(sheet: OrientedSheet) -> int:
    """Count the analytes in the row that names most."""
    return max((analyte_count(sheet.labels(row)) for row in sheet.filled_rows[:_SEARCHED_ROWS]), default=0)


def analyte_count(labels: Sequence[str]) -> int:
    """Count the different elements and ratios that the labels name."""
    analytes = [recognise(label) for label in labels[:_SEARCHED_LABELS]]
    return len({analyte.element or analyte.formula for analyte in analytes if analyte})


def lists_analytes(labels: Sequence[str]) -> bool:
    """Tell analytes from ids such as B or FR, which spell elements only now and then, and not as a chemist does."""
    labels = [label for label in labels if not set(known.words(label)) <= _NEITHER_ID_NOR_ANALYTE]
    formulas = []
    convincing = set()
    for label in labels:
        if analyte := recognise(label):
            formulas.append(analyte.formula)
            if analyte.formula in label and sum(map(str.isalpha, analyte.formula)) > 1:
                convincing.add(analyte.formula)
    mostly = len(formulas) > 0.6 * len(labels) and any(len(formula) > 1 for formula in formulas)
    return (mostly or len(convincing) > 5) and len(set(formulas)) >= len(formulas) / 4


def names_row(sheet: OrientedSheet, rows: Sequence[int]) -> int:
    """Pick the row that names the variables: that with most analytes, and then with most different labels."""

    def merit(row: int) -> tuple[int, int]:
        labels = sheet.labels(row)
        return analyte_count(labels), len({label for label in labels if not unit_named(label)})

    return max(rows, key=merit)


def states_units(sheet: OrientedSheet, row: int) -> bool:
    """Tell whether at least half of the row's labels are units."""
    labels = sheet.labels(row)
    return bool(labels) and 2 * sum(bool(unit_named(label)) for label in labels) >= len(labels)


def find_header_rows(sheet: OrientedSheet) -> tuple[int, ...]:
    """Find the row of names, with the rows of units, methods and group names around it. Empty if there is none."""
    numeric = _numeric_columns(sheet)
    results = sheet.is_result[:, numeric].sum(axis=1)
    texts = sheet.is_text[:, numeric].sum(axis=1)
    has_no_number = ~(sheet.kinds[:, numeric] >= CellKind.NUMBER).any(axis=1)
    results[(2 * results < texts) | (has_no_number & (results <= texts))] = 0  # Nd and LOD are names too
    names = _find_names(sheet, numeric, results)
    if names is None:
        return _unusual_header(sheet, results)
    return (*_rows_over(sheet, names, numeric, results), names, *_rows_under(sheet, names, numeric, results))


def _rows_under(sheet: OrientedSheet, names: int, numeric: Bools, results: Ints) -> list[int]:
    """Limits, masses or wavelengths may stand between the names and the units."""
    rows: list[int] = []
    last = names
    for row in sheet.filled_rows[sheet.filled_rows > names][:_MOST_ROWS_UNDER_NAMES].tolist():
        if results[row]:
            if _may_be_object(sheet, row):
                break
        elif states_units(sheet, row) or _continues_header(sheet, last, row, numeric):
            rows.append(row)
            last = row
    return rows


def _may_be_object(sheet: OrientedSheet, row: int) -> bool:
    """An object has something in the columns where the other objects have their names, and it names no statistic."""
    if any(statistic_label(label) for label in sheet.texts(row)):
        return False
    leftmost = sheet.kinds[row:].any(axis=0).argmax()
    return bool(sheet.labels(row)) or sheet.kinds[row, leftmost] != CellKind.BLANK


def _rows_over(sheet: OrientedSheet, names: int, numeric: Bools, results: Ints) -> list[int]:
    rows: list[int] = []
    for row in reversed(range(max(names - _MOST_ROWS_OVER_NAMES, 0), names)):
        if results[row] and not sheet.labels(row):  # an instrument's numbering of its columns
            continue
        if results[row] or not _heads_columns(sheet, row, numeric):
            break
        rows.insert(0, row)
    return rows


def _find_names(sheet: OrientedSheet, numeric: Bools, results: Ints) -> int | None:
    """The first row that names the analytes; without chemistry, the fullest text just above the numbers."""
    half = numeric.sum() / 2
    last_with_results = np.flatnonzero(results).max(initial=0)
    searched = sheet.filled_rows[sheet.filled_rows < last_with_results][:_SEARCHED_ROWS].tolist()
    labels = {row: sheet.cells[row, numeric & sheet.is_text[row]].tolist() for row in searched}
    analytes = {row: analyte_count(labels[row]) for row in searched}
    candidates = [row for row in searched if len(labels[row]) > half or analytes[row] > 2]
    # An analyte may be named once over several columns, each with its own label.
    sparse = [row for row in searched if analytes[row] == len(labels[row]) == 2 and row + 1 in candidates]
    candidates = sorted({*candidates, *sparse})
    if not candidates:
        return None
    most = max(analytes[row] for row in candidates)
    if most > 1:
        return min(row for row in candidates if analytes[row] * 2 > most)

    full_rows = np.flatnonzero(results > half)
    first_data = full_rows[full_rows >= candidates[0]].min(initial=len(results))
    above = [row for row in candidates if row < first_data and not states_units(sheet, row)]
    block = [above.pop() if above else candidates[0]]
    while above and above[-1] == block[-1] - 1:
        block.append(above.pop())
    return names_row(sheet, block)


def _unusual_header(sheet: OrientedSheet, results: Ints) -> tuple[int, ...]:
    """A header with too few names, or one of numbers such as wavelengths or years."""
    is_full = results[sheet.filled_rows] * 2 >= results.max()
    first = int(sheet.filled_rows[is_full.argmax()])
    above = sheet.labels(first - 1) if first else []
    if len(above) > 1 or analyte_count(above):
        return (first - 1,)
    corner = sheet.cells[first, sheet.kinds[first:].any(axis=0).argmax()]
    names_ids = set(known.words(as_text(corner))) <= _NAMES_OF_IDS
    numbers = plain_numbers(sheet.cells[first, sheet.kinds[first] >= CellKind.NUMBER])
    steps = np.diff(numbers.clip(-1e99, 1e99))
    evenly_spaced = len(steps) > 1 and steps[0] != 0 and np.allclose(steps, steps[0], rtol=0.01)
    if names_ids or evenly_spaced or not sheet.is_result[first].any():
        return (first,)
    return ()


def _continues_header(sheet: OrientedSheet, above: int, row: int, numeric: Bools) -> bool:
    """Unlike an object with text for values, a header's next row leaves the name of the ids to one of the rows."""
    labels = sheet.cells[row, numeric & sheet.is_text[row]].tolist()
    if row != above + 1 or len(labels) < 2:
        return False
    left = (sheet.kinds[above] | sheet.kinds[row]).astype(bool).argmax()
    over = as_text(sheet.cells[above, left])
    under = as_text(sheet.cells[row, left])
    names_units = 2 * sum(bool(split_unit(label)[1]) for label in labels) >= len(labels)
    return over == under or not over or not under or names_units or recognise(over) is not None


def _heads_columns(sheet: OrientedSheet, row: int, numeric: Bools) -> bool:
    """A title stands in the first column alone; a group name or a unit stands over numbers."""
    over_numbers = np.flatnonzero(numeric & sheet.is_text[row])
    return bool(over_numbers.max(initial=0) > sheet.kinds.any(axis=0).argmax())


def _numeric_columns(sheet: OrientedSheet) -> Bools:
    counts = sheet.is_result.sum(axis=1)
    body = (counts > 0) & (counts * 2 >= np.median(counts[counts > 0]))
    return sheet.is_result[body].sum(axis=0) > sheet.is_text[body].sum(axis=0)
