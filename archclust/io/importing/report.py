"""The import report: what was read, skipped and assumed, and where."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from ...model.arrays import Bools
from ...model.cells import Status, decimal_evidence, says_not_detected
from ...model.messages import Note, count, listing
from ...model.table import Role, Table
from .numeric import Numbers
from .plan import ColumnPlan, Layout
from .sheet import Kind, Percent, Sheet, Value, View, as_text

_MOST_CELLS = 50


def write_report(sheet: Sheet, layout: Layout, table: Table, numbers: Mapping[int, Numbers]) -> tuple[Note, ...]:
    view = sheet.view(layout.transposed)
    return (
        _summary(sheet, view, layout, table),
        *map(Note, sheet.remarks),
        *_fraction_warning(sheet, table),
        *_row_notes(sheet, view, layout, table),
        *_column_notes(view, layout),
        *_notation_notes(view, layout, numbers),
        *(note for index, part in numbers.items() for note in _cell_notes(view, layout, index, part)),
    )


def _summary(sheet: Sheet, view: View, layout: Layout, table: Table) -> Note:
    measured = table.having(Role.MEASUREMENT)
    source = "" if sheet.separator or not sheet.name else f" from the sheet “{sheet.name}”"
    ids = next((plan for plan in layout.columns if plan.role == Role.ID), None)
    sentences = [
        f"Read {count(len(table), 'object')} and {count(len(measured), 'measured variable')}{source}"
        + (", with the objects in columns" if layout.transposed else ""),
        f"Header: {view.rows_label(layout.header_rows) if layout.header_rows else 'none found'}",
        f"Ids: {_named(view, ids) if ids else 'none found, so the objects are numbered'}",
    ]
    for status, state in ((Status.BELOW_DETECTION, "Below detection"), (Status.MISSING, "Missing")):
        if cells := sum(int(np.count_nonzero(column.status == status)) for column in measured):
            sentences.append(f"{state}: {count(cells, 'cell')}")
    return Note(". ".join(sentences) + ".")


def _fraction_warning(sheet: Sheet, table: Table) -> Iterator[Note]:
    shares = [column for column in table.having(Role.MEASUREMENT) if column.unit in ("wt%", "%")]
    if sheet.formats_unknown and shares and not any((column.values > 1).any() for column in shares):
        yield Note("No percentage is over 1. If the cells have a percent format, save the workbook as .xlsx first.")


def _row_notes(sheet: Sheet, view: View, layout: Layout, table: Table) -> Iterator[Note]:
    by_reason: dict[str, list[int]] = {}
    data_rows = set(layout.data_rows)
    for row in layout.skipped_rows:
        if row.index not in data_rows:
            by_reason.setdefault(row.reason, []).append(row.index)
    for reason, rows in by_reason.items():
        labels = [" ".join(view.cells[row, view.kinds[row] == Kind.TEXT][-2:]) for row in rows[:3]]
        examples = ", ".join(f"“{_short(label)}”" for label in dict.fromkeys(labels) if label)
        yield Note(f"Skipped {view.rows_label(rows)} ({reason}){': ' if examples else ''}{examples}.")

    def note(rows: list[int], text: str) -> Iterator[Note]:
        if chosen := set(rows):
            keys = tuple(key for key, row in enumerate(layout.data_rows) if row in chosen)
            yield Note(text.format(view.rows_label(rows)), keys)

    yield from note(
        [row for row, name in zip(layout.data_rows, table.ids) if not name], "No id in {}: read all the same."
    )
    if not layout.transposed:
        yield from note(sorted(sheet.hidden_rows & data_rows), "Hidden or filtered out, but read all the same: {}.")
    if sheet.lengths and not layout.transposed:
        width = max(plan.index for plan in layout.columns if plan.role == Role.MEASUREMENT) + 1
        short = [row for row in layout.data_rows if sheet.lengths[row] < width]
        yield from note(short, "Fewer fields than the header in {}: the last values were taken to be missing.")


def _column_notes(view: View, layout: Layout) -> Iterator[Note]:
    groups: dict[str, list[str]] = {}
    actions = {None: "Ignored", Role.MEASUREMENT: "Not ticked for clustering"}
    for plan in layout.columns:
        if plan.reason and not (plan.role == Role.MEASUREMENT and plan.used):
            action = actions.get(plan.role, "Kept, but not as measurements")
            groups.setdefault(f"{action} ({plan.reason})", []).append(_named(view, plan))
        if plan.fill_down:
            groups.setdefault("Blanks were filled from the cell before", []).append(_named(view, plan))
    for heading, names in groups.items():
        yield Note(f"{heading}: {listing(names, 20)}.")


def _notation_notes(view: View, layout: Layout, numbers: Mapping[int, Numbers]) -> Iterator[Note]:
    rows = np.array(layout.data_rows)
    columns = [index for index, part in numbers.items() if part.column.role == Role.MEASUREMENT]
    cells, kinds = view.cells[rows][:, columns], view.kinds[rows][:, columns]
    written = kinds == Kind.RESULT

    def where(mask: Bools, test: Callable[[Value], object] | None = None) -> str:
        places = np.argwhere(mask)
        if test:
            passing = set(filter(test, {cell for cell in cells[mask].tolist() if type(cell) is not float}))
            if not passing:
                return ""
            places = places[np.array([cell in passing for cell in cells[mask].tolist()], bool)]
        first = [view.address(rows[row], columns[column]) for row, column in places[:5].tolist()]
        return listing(first + [""] * (len(places) - len(first)))

    def has_thousands_mark(cell: Value) -> bool:
        return isinstance(cell, str) and grouping in cell and decimal_evidence(cell).doubted == grouping

    grouping = "." if layout.decimal == "," else ","
    if layout.decimal == ",":
        yield Note("Numbers were read with a decimal comma.")
    if places := where(kinds >= Kind.RESULT, has_thousands_mark):
        yield Note(f"The “{grouping}” in {places} was read as a thousands mark.")
    if places := where(written, lambda cell: isinstance(cell, str) and says_not_detected(cell)):
        meaning = "below detection" if layout.not_detected == "below" else "missing"
        advice = " If it means “not detected”, say so (on the command line, --nd below)."
        yield Note(f"“n.d.” in {places} was read as {meaning}.{'' if layout.not_detected else advice}")
    if places := where(written, lambda cell: isinstance(cell, Percent)):
        yield Note(f"Percent formats in {places} were read as shown: 7.1% is 7.1.")
    if places := where(np.column_stack([~np.isnan(numbers[index].errors) for index in columns])):
        yield Note(f"The errors written beside the values in {places} were split off; 1.23(4) is 1.23 ± 0.04.")
    if places := where(np.column_stack([numbers[index].column.values < 0 for index in columns])):
        yield Note(f"Negative values in {places} were kept. Correct them if they stand for limits or missing values.")


def _cell_notes(view: View, layout: Layout, index: int, part: Numbers) -> Iterator[Note]:
    column = part.column
    unreadable = column.status == Status.UNREADABLE
    for mask, verdict in ((unreadable, "could not be read"), (part.converted, f"converted to {column.unit}")):
        if keys := np.flatnonzero(mask).tolist():
            cells = [
                f"{view.address(layout.data_rows[key], index)} “{_short(as_text(column.texts[key]))}”"
                for key in keys[:_MOST_CELLS]
            ]
            places = listing(cells + [""] * (len(keys) - len(cells)), _MOST_CELLS)
            formulas = any(column.texts[key].startswith("=") for key in keys)
            advice = " Formulas have no value until the workbook is saved from a spreadsheet." if formulas else ""
            yield Note(
                f"{column.name}: {count(len(keys), 'cell')} {verdict}: {places}.{advice}", tuple(keys), column.name
            )


def _named(view: View, plan: ColumnPlan) -> str:
    place = view.columns_label([plan.index])
    return f"“{_short(plan.header)}” ({place})" if plan.header else place


def _short(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
