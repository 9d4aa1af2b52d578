"""Joining measurements: more variables of the same objects beside the table, by id."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from .arrays import Bools, Ints
from .cells import Status
from .chemistry import pretty, recognise
from .combining import append
from .derived import recomputed
from .groups import unused_name
from .id_matching import IdMatch, match_ids
from .iron import iron_columns
from .messages import ArchClustError, Note, count, listing
from .pairing import Pair, in_own_terms, measurement_pairs, with_iron_as_in
from .performing import perform
from .project import Project
from .steps import AverageRepeats, JoinMeasurements, SetRole
from .steps.step import CellEdit
from .substances import substance_of
from .table import Column, Role, Table

CLEARLY_MORE = 1.15  # times as many measurements, for a variable to be ticked in place of the table's own
SAME_NUMBER = 1e-3  # the relative difference within which both tables hold one measurement
MOST_IDS_LISTED = 500


def join_measurements(
    project: Project, title: str, other: Table, report: Iterable[Note] = (), add_unpaired: bool = False
) -> Project:
    """Add the columns of another table to the objects of the same id, after taking them through every step so far.

    Objects that only the other table has are listed, and with `add_unpaired` appended.
    """
    table = project.table
    if table.holds_distances or other.holds_distances:
        raise ArchClustError("Measurements cannot be joined to or from a distance matrix. Open tables of measurements.")
    incoming = other
    for step in project.steps:
        incoming = step.restate(incoming, table)
    incoming = with_iron_as_in(table, incoming)
    match = match_ids(table, incoming, title)
    samples = _one_row_each(_with_own_ids_kept(incoming, match), match)

    merge = _Merge(table, title, ticked={column.name for column in project.recipe.variables(table)})
    merge.take(_beside(table, samples, incoming.keys, match.rows))
    if not merge.entered:
        raise ArchClustError(f"“{title}” has nothing for these objects that the table lacks. Choose another sheet.")

    unpaired = incoming.column(match.other_column).texts[match.unused_rows]
    join = JoinMeasurements(
        title=title,
        columns=tuple(_prepared(project, merge)),
        variables=tuple(column.name for column in merge.columns if column.role is Role.MEASUREMENT),
        superseded=tuple(merge.superseded),
        lacking=tuple(dict.fromkeys(table.ids[match.rows < 0])),
        unpaired=tuple(dict.fromkeys(unpaired)),
        remarks=(*_remarks_on_ids(table, incoming, match), *merge.remarks()),
    )
    joined = perform(project, join)
    notes = [Note(f"{title}: {note.text}", after_import=True) for note in report]
    notes += _notes_on_unpaired(join, table.keys[match.rows < 0], add_unpaired)
    joined = replace(joined, import_report=(*project.import_report, *notes))
    if add_unpaired and join.unpaired:
        rows = other.take(match.unused_rows)
        return append(joined, title, rows.with_columns([replace(rows.columns[0], texts=unpaired)]))
    return joined


def adds_variables(table: Table, other: Table) -> bool:
    """Tell whether another table plainly holds other variables of the same objects."""
    try:
        match = match_ids(table, other, "")
    except ArchClustError:
        return False
    theirs = np.unique(match.first_rows)
    paired = np.intersect1d(theirs, match.rows)
    names = [column.name for column in other.having(Role.MEASUREMENT)]
    if any(recognise(column.name) for column in table.having(Role.MEASUREMENT)):
        names = [name for name in names if recognise(name)]  # beside chemistry, a sheet of depths is a catalogue
    offered = {substance_of(name) for name in names}
    new = offered - {substance_of(column.name) for column in table.columns}
    return 2 * len(paired) > min(len(theirs), len(set(table.ids))) and 2 * len(new) > len(offered)


def _with_own_ids_kept(other: Table, match: IdMatch) -> Table:
    """Where a description holds the ids that pair, the table's own, such as a lab's numbers, become a description."""
    if match.other_column == other.columns[0].name:
        return other
    return SetRole((match.other_column,), Role.ID).apply(other)


def _one_row_each(other: Table, match: IdMatch) -> Table:
    """The readings of one id are averaged."""
    if len(np.unique(match.first_rows)) == len(other):
        return other
    return AverageRepeats(match.other_column, tuple(match.first_rows.tolist()), readings="").apply(other)


def _beside(table: Table, samples: Table, keys: Ints, rows: Ints) -> Table:
    """The samples' cells in the order of the table, given for each of its rows the place of a sample among `keys`."""
    with_blank = samples.followed_by(samples.blank_rows(np.array([-1])))
    places = np.where(rows < 0, len(samples), samples.rows_of(keys[rows]))
    columns = [column.take(places) for column in with_blank.columns]
    filled = [replace(column, formula=None) for column in columns[1:] if _is_filled(column).any()]
    return replace(table, columns=(columns[0], *filled))


@dataclass(eq=False)
class _Merge:
    """Decides for each offered column whether it is new, fills the gaps of an own one, or stands beside that."""

    table: Table
    title: str
    ticked: set[str]
    columns: list[Column] = field(default_factory=list)  # new or changed
    entered: dict[str, Bools] = field(default_factory=dict)  # for each of those, its new cells
    superseded: list[str] = field(default_factory=list)
    filled: list[str] = field(default_factory=list)
    kept_in_use: list[str] = field(default_factory=list)

    def take(self, other: Table) -> None:
        merged = set()
        for pair in measurement_pairs(self.table, other):
            if _agree(pair.own, pair.offered.scaled(pair.factor)):
                self._fill_measurement(pair, other)
                merged.add(pair.offered.name)
        for offered in other.columns[1:]:
            if offered.name in merged or offered.role is Role.ERROR:
                continue
            if offered.role is Role.MEASUREMENT:
                self._add_measurement(offered, other.errors_of(offered.name))
            else:
                self._take_other_column(offered)

    def remarks(self) -> list[str]:
        remarks = []
        if self.filled:
            remarks.append(f"its values filled the gaps in {_listed(self.filled)}")
        if self.kept_in_use:
            remarks.append(f"both tables give {_listed(self.kept_in_use)}, and the first one's values were kept in use")
        if self.superseded:
            remarks.append(f"its values replaced {_listed(self.superseded)} in use, being more complete")
        return remarks

    def _fill_measurement(self, pair: Pair, other: Table) -> None:
        gaps = pair.own.absent & ~pair.offered.absent
        if gaps.any():
            for column in in_own_terms(pair, self.table, other, self._names()):
                self._fill(column, gaps)
            self.filled.append(pair.own.name)

    def _fill(self, cells: Column, gaps: Bools) -> None:
        own = self.table.column(cells.name) if cells.name in self.table.names else cells.blanked(len(self.table))
        rows = np.flatnonzero(gaps)
        self.columns.append(own.with_rows(rows, cells.take(rows)))
        self.entered[own.name] = gaps

    def _add_measurement(self, offered: Column, errors: Column | None) -> None:
        """An element that is given twice would weigh twice, so one of its columns is ticked at most."""
        substance = substance_of(offered.name)
        rivals = [own for own in self.table.having(Role.MEASUREMENT) if substance_of(own.name) == substance]
        in_use = [own for own in rivals if own.name in self.ticked]
        column = replace(offered, name=self._free_name(offered.name), used=offered.used and not rivals)
        if iron_columns(rivals):  # a second oxide of iron would pass for a part of it
            column = replace(column, role=Role.AUXILIARY)
            errors = None
        if in_use and offered.used:
            most = max(_measurements(own) for own in in_use)
            if column.role is Role.MEASUREMENT and _measurements(offered) > CLEARLY_MORE * most:
                column = replace(column, used=True)
                self.superseded += [own.name for own in in_use]
            else:
                self.kept_in_use.append(in_use[0].name)
        self._add(column)
        if errors:
            name = errors.name.replace(offered.name, column.name, 1)
            self._add(replace(errors, name=self._free_name(name), error_of=column.name))

    def _take_other_column(self, offered: Column) -> None:
        for own in self.table.having(Role.ID, offered.role):
            is_namesake = own.name.casefold() == offered.name.casefold() and own.unit == offered.unit
            if is_namesake and not own.formula and _agree(own, offered):
                gaps = _is_filled(offered) & ~_is_filled(own)
                if gaps.any() and own.name not in self.entered:
                    self._fill(own.with_cells(offered), gaps)
                return
        self._add(replace(offered, name=self._free_name(offered.name)))

    def _add(self, column: Column) -> None:
        self.columns.append(column)
        self.entered[column.name] = _is_filled(column)

    def _names(self) -> list[str]:
        return [*self.table.names, *self.entered]

    def _free_name(self, name: str) -> str:
        taken = self._names()
        return unused_name(f"{name} ({self.title})", taken) if name in taken else name


def _prepared(project: Project, merge: _Merge) -> list[Column]:
    """The new cells are as the lab reported them, and so go through the table's steps as typed ones do."""
    table = project.table
    new = [column for column in merge.columns if column.name not in table.names]
    before = replace(table, columns=(*table.columns, *(column.blanked(len(table)) for column in new)))
    after = before.with_columns(merge.columns)
    for step in project.steps:
        after = step.apply_to_edit(CellEdit(before, after, merge.entered, as_reported=True))
    spoilt = set().union(*(step.spoils(after) for step in project.steps)) - set(table.names)
    after = recomputed(after.with_columns(replace(after.column(name), used=False) for name in spoilt))
    return [column for column in after.columns if column is not before.column(column.name) and not column.formula]


def _is_filled(column: Column) -> Bools:
    return ~column.absent | (column.texts != "")


def _measurements(column: Column) -> int:
    return int((column.status == Status.MEASURED).sum())


def _agree(own: Column, offered: Column) -> bool:
    """Whether no object has one thing in one column and another in the other."""
    if not own.role.is_numeric:
        in_both = _is_filled(own) & _is_filled(offered)
        return bool((own.texts == offered.texts)[in_both].all())
    is_same = np.isclose(own.values, offered.values, rtol=SAME_NUMBER, atol=0, equal_nan=True)
    return bool((is_same & (own.status == offered.status))[~own.absent & ~offered.absent].all())


def _remarks_on_ids(table: Table, other: Table, match: IdMatch) -> list[str]:
    remarks = []
    if (match.own_column, match.other_column) != (table.columns[0].name, other.columns[0].name):
        remarks.append(f"its {match.other_column} was paired with {match.own_column}")
    if match.respelled:
        pairs = [f"{theirs} with {own}" for own, theirs in match.respelled]
        remarks.append(f"ids that differ only in punctuation or leading zeros were paired ({listing(pairs, 3)})")
    paired = match.rows[match.rows >= 0].tolist()
    readings = Counter(match.first_rows.tolist())
    if averaged := sum(readings[row] > 1 for row in set(paired)):
        remarks.append(f"its repeat readings of {count(averaged, 'object')} were averaged")
    if len(set(paired)) < len(paired):
        remarks.append("rows with the same id were given the same values")
    return remarks


def _notes_on_unpaired(join: JoinMeasurements, lacking_keys: Ints, are_added: bool) -> list[Note]:
    notes = []
    if join.lacking:
        text = f"Not in “{join.title}”, so its values are missing for: {listing(join.lacking, MOST_IDS_LISTED)}."
        notes.append(Note(text, tuple(lacking_keys.tolist()), after_import=True))
    if join.unpaired:
        fate = "added as new objects" if are_added else "not added"
        text = f"Only in “{join.title}”, and {fate}: {listing(join.unpaired, MOST_IDS_LISTED)}."
        notes.append(Note(text, after_import=True))
    return notes


def _listed(names: list[str]) -> str:
    return listing([pretty(name) for name in names], 30)
