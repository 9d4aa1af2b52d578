"""The import report: what was read, skipped and assumed, and where."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ...model.arrays import Bools
from ...model.cells import Status, decimal_evidence
from ...model.messages import Note, count, listing
from ...model.table import Role, Table
from .assembly import Assembly, Change
from .closure import HOLDS_ALL_IRON
from .plan import ColumnPlan, Layout, SkipReason
from .sheet import MARKED_KINDS, CellKind, OrientedSheet, Percent, Sheet, Value, as_text

_MOST_CELLS = 50
_MOST_PLACES = 5
_CHANGES = {
    Change.GAP_CODE: "Codes such as −999 in {} were read as missing.",
    Change.COMMON_CODE: "The negative number in {} stands in several elements for no measurement, and was read as 0.",
    Change.IMPOSSIBLE: "The values in {} are over 100%, and are not used as they stand: "
    "up to 105% counts as 100%, and more as no number. Check their unit.",
    Change.UNMEASURED_ZERO: "The zeros in {} were read as not measured: "
    "they come in sets, and their elements are otherwise far above zero.",
    Change.ZERO: "The zeros in {} were read as below detection.",
    Change.NEGATIVE_LIMIT: "The round negative values in {} were read as limits: −5 is <5.",
    Change.LIMIT_TAKEN: "The limits of detection in {} were taken from the errors or limits that the file states.",
}
_STATES = {Status.BELOW_DETECTION: "Below detection", Status.ABOVE_RANGE: "Above range", Status.MISSING: "Missing"}


def write_report(sheet: Sheet, layout: Layout, assembly: Assembly) -> tuple[Note, ...]:
    """Say what was read, skipped and assumed."""
    report = _SheetReport(layout, assembly, sheet, sheet.oriented(layout.transposed))
    return (
        report.summary(),
        *map(Note, sheet.remarks),
        *report.skipped_rows(),
        *report.doubtful_rows(),
        *report.columns(),
        *report.notation(),
        *report.changes(),
        *report.single_cells(),
    )


def write_frame_report(layout: Layout, assembly: Assembly) -> tuple[Note, ...]:
    """Say which columns of a data frame were set aside, and which cells were not read as they stand."""
    report = _Report(layout, assembly)
    return (*report.columns(), *report.changes(), *report.single_cells())


@dataclass(frozen=True)
class _Report:
    """What was made of the columns and cells, which it names by their headers and ids."""

    layout: Layout
    assembly: Assembly

    @property
    def table(self) -> Table:
        return self.assembly.table

    def columns(self) -> Iterator[Note]:
        groups: dict[str, list[str]] = {}
        for plan in self.layout.columns:
            for heading in self._column_headings(plan):
                groups.setdefault(heading, []).append(self._named(plan))
        for heading, names in groups.items():
            yield Note(f"{heading}: {listing(names, 20)}.")
        if name := self.assembly.total_iron:
            yield Note(
                f"“{name}” was made up as total iron: a stated total where an object has one, "
                "and otherwise Fe2O3 + 1.1113 FeO.",
                variable=name,
            )
        for name, unit in self.assembly.impossible_units.items():
            yield Note(
                f"{name} is mostly over 100%, so it can't be in {unit}. It has no unit until you set one.", (), name
            )
        multiples = [column.error_of for column in self.table.having(Role.ERROR) if column.sigmas != 1]
        if multiples:
            yield Note(f"The errors of {listing(multiples)} are 2σ or more. They are kept so, and divided for use.")

    def _column_headings(self, plan: ColumnPlan) -> Iterator[str]:
        if plan.reason == HOLDS_ALL_IRON:
            yield f"Read as total iron ({plan.reason})"
        elif plan.role is Role.MEASUREMENT:
            reason = plan.reason if plan.used is False else self.assembly.unticked.get(plan.name)
            if reason:
                yield f"Not ticked for clustering ({reason})"
        elif plan.reason and (plan.role in (None, Role.AUXILIARY) or not self.layout.is_stated):
            yield f"{'Kept, but not as measurements' if plan.role else 'Ignored'} ({plan.reason})"
        if plan.fill_down:
            yield "Blanks were filled from the cell before"
        elif plan.looks_written_once and plan.role:
            yield "Blanks were left blank (fill them down if each entry stands for a block of rows)"

    def changes(self) -> Iterator[Note]:
        for change, cells in self.assembly.changes.items():
            if places := self._places(cells):
                yield Note(_CHANGES[change].format(places))

    def _places(self, cells: Mapping[int, Bools]) -> str:
        """'B2, C2 and 7 more', for the objects' cells in each of the sheet's columns."""
        columns = [index for index in cells if cells[index].any()]
        if not columns:
            return ""
        places = np.argwhere(np.column_stack([cells[index] for index in columns]))
        named = [self._address(key, columns[place]) for key, place in places[:_MOST_PLACES].tolist()]
        return _listing_of_first(named, len(places))

    def single_cells(self) -> Iterator[Note]:
        for index, part in self.assembly.numbers.items():
            column = part.column
            is_impossible = self.assembly.changes.get(Change.IMPOSSIBLE, {}).get(index, False)
            is_unreadable = (column.status == Status.UNREADABLE) & ~np.asarray(is_impossible)
            yield from self._about_cells(index, is_unreadable, "could not be read")
            yield from self._about_cells(index, part.converted, f"converted to {column.unit}")

    def _about_cells(self, index: int, cells: Bools, fate: str) -> Iterator[Note]:
        column = self.assembly.numbers[index].column
        keys = np.flatnonzero(cells).tolist()
        if not keys:
            return
        named = [f"{self._address(key, index)} “{_short(as_text(column.texts[key]))}”" for key in keys[:_MOST_CELLS]]
        text = f"{column.name}: {count(len(keys), 'cell')} {fate}: {_listing_of_first(named, len(keys))}."
        if any(column.texts[key].startswith("=") for key in keys):
            text += " Formulas have no value until the workbook is saved from a spreadsheet."
        yield Note(text, tuple(keys), column.name)

    def _address(self, key: int, index: int) -> str:
        return f"{self.layout.columns[index].name} of object {self.table.ids[key]}"

    def _named(self, plan: ColumnPlan) -> str:
        return f"“{_short(plan.header or plan.name)}”"


@dataclass(frozen=True)
class _SheetReport(_Report):
    """A sheet also has rows that are no objects and a notation, and its cells have addresses."""

    sheet: Sheet
    oriented: OrientedSheet

    def summary(self) -> Note:
        measured = self.table.having(Role.MEASUREMENT)
        read = f"Read {count(len(self.table), 'object')} and {count(len(measured), 'measured variable')}"
        if self.sheet.name and not self.sheet.text:
            read += f" from the sheet “{self.sheet.name}”"
        if self.layout.transposed:
            read += ", with the objects in columns"
        header = self.oriented.rows_label(self.layout.header_rows) if self.layout.header_rows else "none found"
        sentences = [read, f"Header: {header}", f"Ids: {self._ids()}"]
        for status, state in _STATES.items():
            if cells := sum(int(np.count_nonzero(column.status == status)) for column in measured):
                sentences.append(f"{state}: {count(cells, 'cell')}")
        return Note(". ".join(sentences) + ".")

    def _ids(self) -> str:
        if plans := self.layout.having(Role.ID):
            return self._named(plans[0])
        return "the lines above the objects" if self.layout.heading_rows else "none found, so the objects are numbered"

    def skipped_rows(self) -> Iterator[Note]:
        by_reason: dict[SkipReason, list[int]] = {}
        taken = {*self.layout.data_rows, *self.layout.heading_rows}
        for row in self.layout.skipped_rows:
            if row.index not in taken:
                by_reason.setdefault(row.reason, []).append(row.index)
        for reason, rows in by_reason.items():
            labels = [self._label_of(row) for row in rows[:3]]
            examples = ", ".join(f"“{_short(label)}”" for label in dict.fromkeys(labels) if label)
            skipped = f"Skipped {self.oriented.rows_label(rows)} ({reason.value})"
            yield Note(f"{skipped}: {examples}." if examples else f"{skipped}.")

    def _label_of(self, row: int) -> str:
        return " ".join(self.oriented.labels(row)[-2:])

    def doubtful_rows(self) -> Iterator[Note]:
        rows = self.layout.data_rows
        nameless = [row for row, name in zip(rows, self.table.ids) if not name]
        yield from self._about_rows(nameless, "No id in {}: read all the same.")
        if self.layout.transposed:
            return
        hidden = sorted(self.sheet.hidden_rows.intersection(rows))
        yield from self._about_rows(hidden, "Hidden or filtered out, but read all the same: {}.")
        if self.sheet.lengths:
            width = self.layout.having(Role.MEASUREMENT)[-1].index + 1
            short = [row for row in rows if self.sheet.lengths[row] < width]
            yield from self._about_rows(
                short, "Fewer fields than the header in {}: the last values were taken to be missing."
            )

    def _about_rows(self, rows: list[int], text: str) -> Iterator[Note]:
        if rows:
            keys = np.flatnonzero(np.isin(self.layout.data_rows, rows))
            yield Note(text.format(self.oriented.rows_label(rows)), tuple(keys.tolist()))

    def notation(self) -> Iterator[Note]:
        numbers = {plan.index: self.assembly.numbers[plan.index] for plan in self.layout.having(Role.MEASUREMENT)}
        grouping = "." if self.layout.decimal == "," else ","

        def has_thousands_mark(cell: Value) -> bool:
            return isinstance(cell, str) and grouping in cell and decimal_evidence(cell).doubted == grouping

        if self.layout.decimal == ",":
            yield Note("Numbers were read with a decimal comma.")
        if places := self._places(self._cells_that(has_thousands_mark, MARKED_KINDS[grouping], CellKind.RESULT)):
            yield Note(f"The “{grouping}” in {places} was read as a thousands mark.")
        if places := self._places({index: part.not_detected for index, part in numbers.items()}):
            meanings = {"below": "was read as below detection", "missing": "was read as missing"}
            yield Note(f"“n.d.” in {places} {meanings.get(self.layout.not_detected or '', 'is not defined')}.")
        if places := self._places(self._cells_that(lambda cell: isinstance(cell, Percent), CellKind.RESULT)):
            yield Note(f"Percent formats in {places} were read as shown: 7.1% is 7.1.")
        if places := self._places({index: ~np.isnan(part.errors) for index, part in numbers.items()}):
            yield Note(f"The errors written beside the values in {places} were split off; 1.23(4) is 1.23 ± 0.04.")
        if places := self._places({index: part.column.values < 0 for index, part in numbers.items()}):
            yield Note(f"Negative values in {places} were kept as measured.")

    def _cells_that(self, test: Callable[[Value], bool], *kinds: CellKind) -> dict[int, Bools]:
        rows = np.array(self.layout.data_rows)
        passing = {}
        for plan in self.layout.having(Role.MEASUREMENT):
            is_of_kind = np.isin(self.oriented.kinds[rows, plan.index], kinds)
            cells = self.oriented.cells[rows[is_of_kind], plan.index].tolist()
            passing[plan.index] = np.zeros(len(rows), bool)
            passing[plan.index][is_of_kind] = [test(cell) for cell in cells]
        return passing

    def _address(self, key: int, index: int) -> str:
        return self.oriented.address(self.layout.data_rows[key], index)

    def _named(self, plan: ColumnPlan) -> str:
        place = self.oriented.columns_label([plan.index])
        return f"“{_short(plan.header)}” ({place})" if plan.header else place


def _listing_of_first(first: list[str], total: int) -> str:
    more = [f"{total - len(first):,} more"] if total > len(first) else []
    return listing([*first, *more], _MOST_CELLS + 1)


def _short(text: str) -> str:
    return text if len(text) <= 40 else text[:39] + "…"
