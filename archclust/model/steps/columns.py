"""The editor's changes to columns: their names, roles and units, and which there are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..cells import Status, parse_cell, says_not_detected
from ..chemistry import pretty, recognise
from ..codes import has_impossible_unit, is_concentration, with_codes_read, without_impossible
from ..derived import dependants, formula_for
from ..formula import Formula, Variable, substituted, written
from ..messages import ArchClustError, listing, was_or_were
from ..not_detected import undefined_cells
from ..table import Column, Role, Table, check_reshapeable, check_size
from ..units import stated_sigmas
from .step import Step


class InsertColumn(Step, frozen=True, tag="insert column"):
    name: str
    role: Role
    place: int

    def apply(self, table: Table) -> Table:
        return with_new_column(table, self.place, Column.blank(self.name, self.role, len(table)))


class DeleteColumns(Step, frozen=True, tag="delete columns"):
    names: tuple[str, ...]
    measurements: tuple[str, ...]  # those of them that the methods paragraph names

    @classmethod
    def of(cls, table: Table, names: Sequence[str]) -> "DeleteColumns":
        """Delete the named columns, the variables that are derived from them, and the errors of all these."""
        owners = {*names, *(column.name for column in dependants(table, set(names)))}
        columns = [column for column in table.columns if column.name in owners or column.error_of in owners]
        measurements = [column.name for column in columns if column.role is Role.MEASUREMENT]
        return cls(tuple(column.name for column in columns), tuple(measurements))

    def apply(self, table: Table) -> Table:
        check_reshapeable(table)
        if table.columns[0].name in self.names:
            raise ArchClustError("The ids cannot be deleted. Give another column the role of id first.")
        return replace(table, columns=tuple(column for column in table.columns if column.name not in self.names))

    def describe(self, table: Table) -> str:
        if not self.measurements:
            return ""
        names = [pretty(name) for name in self.measurements]
        return f"{listing(names, 100)} {was_or_were(len(names))} deleted from the table."


class RenameColumn(Step, frozen=True, tag="rename column"):
    new_names: dict[str, str]

    @classmethod
    def of(cls, table: Table, old: str, new: str) -> "RenameColumn":
        """Rename a column, and the derived variables and errors that are named after it."""
        new_names = {old: free_column_name(table, new)}
        for column in table.columns:
            if column.formula and column.name == written(column.formula.expression):
                name = written(_renamed_formula(column.formula, new_names).expression)
                if name not in table.names and name not in new_names.values():
                    new_names[column.name] = name
        return cls(with_names_of_errors(table, new_names))

    @property
    def renames(self) -> dict[str, str]:
        return self.new_names

    def apply(self, table: Table) -> Table:
        return with_new_names(table, self.new_names)

    def restate(self, incoming: Table, table: Table) -> Table:
        """A rename that mended a wrong element's name, or swapped two, says nothing of another file."""
        followed = {}
        for old, new in self.new_names.items():
            if old not in table.names and new not in incoming.names and not _are_different_elements(old, new):
                followed[old] = new
        return with_new_names(incoming, followed)


class SetRole(Step, frozen=True, tag="set role"):
    names: tuple[str, ...]
    role: Role

    def apply(self, table: Table) -> Table:
        self._check(table)
        columns = list(table.with_columns(_in_role(table.column(name), self.role) for name in self.names).columns)
        place = table.names[self.names[0]]
        if self.role is Role.ID and place > 0:
            ids = columns.pop(place)
            columns = [ids, _in_role(columns[0], Role.DESCRIPTION), *columns[1:]]
        return replace(table, columns=tuple(self._with_errors_paired(columns)))

    def restate(self, incoming: Table, table: Table) -> Table:
        others = {column.name for column in incoming.columns[1:]}
        names = tuple(name for name in self.names if name in others)
        if not names or self.role is Role.ERROR:
            return incoming
        return SetRole(names, self.role).apply(incoming)

    def _check(self, table: Table) -> None:
        check_reshapeable(table)
        if table.columns[0].name in self.names and self.role is not Role.ID:
            raise ArchClustError("The table needs its ids. Give another column the role of id, and this one is freed.")
        if self.role is Role.ID and len(self.names) > 1:
            raise ArchClustError("Only one column can hold the ids. Select just that one.")
        derived = [column.name for column in dependants(table, set(self.names)) if column.name not in self.names]
        if derived and not self.role.is_numeric:
            raise ArchClustError(f"These numbers are needed to compute {listing(derived)}. Delete that first.")

    def _with_errors_paired(self, columns: list[Column]) -> list[Column]:
        """New errors find their measurement, and those that have lost theirs become other numbers."""
        measurements = [column.name for column in columns if column.role is Role.MEASUREMENT]
        paired: list[Column] = []
        for column in columns:
            if column.role is not Role.ERROR or column.error_of in measurements:
                paired.append(column)
            elif column.name in self.names:
                before = [other.name for other in paired if other.role is Role.MEASUREMENT]
                owner = owner_of_errors(column.name, measurements, before)
                paired.append(replace(column, error_of=owner, sigmas=stated_sigmas(column.name) or 1.0))
            else:
                paired.append(replace(column, error_of="", role=Role.AUXILIARY))
        return paired


class SetUnit(Step, frozen=True, tag="set unit"):
    """States the unit that the numbers are in, and leaves them as they are, unless they are impossible in it."""

    names: tuple[str, ...]
    unit: str

    def apply(self, table: Table) -> Table:
        reported = {name for name in self.names if not table.column(name).formula}
        if not reported:
            raise ArchClustError("A derived variable takes its unit from its inputs. State their units instead.")
        stated = []
        for column in table.columns:
            follows = column.error_of in reported and not column.is_relative_error
            if column.role.is_numeric and (column.name in reported or follows):
                stated.append(_in_unit(column, self.unit))
        table = table.with_columns(stated)

        derived = []
        for column in dependants(table, reported):
            assert column.formula
            derived.append(replace(column, unit="", formula=formula_for(column.formula.expression, table)))
        return table.with_columns(derived)


class DefineNotDetected(Step, frozen=True, tag="define not detected"):
    """Says what each n.d. means that no file's note or answer has defined."""

    is_below: bool  # or else it is missing

    def apply(self, table: Table) -> Table:
        defined = []
        for column in table.columns:
            status = column.status.copy()
            if self.is_below:
                status[undefined_cells(column)] = Status.BELOW_DETECTION
            if column.undefined_nd:
                defined.append(replace(column, status=status, undefined_nd=False))
        return table.with_columns(defined)

    def describe(self, table: Table) -> str:
        meaning = "below detection" if self.is_below else "not determined"
        return f"Values reported as n.d. were taken to be {meaning}."


def owner_of_errors(name: str, measurements: Sequence[str], before: Sequence[str]) -> str:
    """Find the measurement of the same analyte, or else the last one `before` the column."""
    analyte = recognise(name)
    if analyte and analyte.formula in measurements:
        return analyte.formula
    if not before:
        raise ArchClustError(f"“{name}” has no measurement before it to be the errors of. Put it after one.")
    return before[-1]


def free_column_name(table: Table, name: str) -> str:
    """Tidy a new column's name, and refuse it if it is empty or taken."""
    name = " ".join(name.split())
    if not name:
        raise ArchClustError("A column needs a name of its own, and this one is empty.")
    if name in table.names:
        raise ArchClustError(f"A column needs a name of its own, and “{name}” is taken.")
    return name


def with_new_column(table: Table, place: int, column: Column) -> Table:
    """Insert a column, though never before the ids."""
    if column.role is Role.MEASUREMENT:
        check_reshapeable(table)
    check_size(len(table), len(table.columns) + 1)
    columns = list(table.columns)
    columns.insert(max(place, 1), replace(column, name=free_column_name(table, column.name)))
    return replace(table, columns=tuple(columns))


def with_names_of_errors(table: Table, new_names: Mapping[str, str]) -> dict[str, str]:
    """Add to some new names those of the errors that are called after their measurements."""
    extended = dict(new_names)
    for old, new in new_names.items():
        errors = table.errors_of(old)
        if errors and errors.name == f"{old} error" and f"{new} error" not in table.names:
            extended[errors.name] = f"{new} error"
    return extended


def with_new_names(table: Table, new_names: Mapping[str, str]) -> Table:
    """Rename columns, wherever the table refers to them."""
    columns = []
    for column in table.columns:
        name = new_names.get(column.name, column.name)
        owner = new_names.get(column.error_of, column.error_of)
        formula = _renamed_formula(column.formula, new_names) if column.formula else None
        columns.append(replace(column, name=name, error_of=owner, formula=formula))
    return replace(table, columns=tuple(columns))


def with_other_numbers(table: Table, names: set[str]) -> Table:
    """Keep the named measurements, and their errors, as other numbers."""
    recast = [column for column in table.columns if column.name in names or column.error_of in names]
    return table.with_columns(replace(column, role=Role.AUXILIARY, error_of="") for column in recast)


def _renamed_formula(formula: Formula, new_names: Mapping[str, str]) -> Formula:
    def renamed(variable: Variable) -> Variable:
        return Variable(new_names.get(variable.name, variable.name), variable.factor)

    return replace(formula, expression=substituted(formula.expression, renamed))


def _are_different_elements(first: str, second: str) -> bool:
    one = recognise(first)
    other = recognise(second)
    return one is not None and other is not None and one.element != other.element


def _in_unit(column: Column, unit: str) -> Column:
    """A number that was impossible in the former unit is read again from its text."""
    column = replace(column, unit=unit)
    if column.role is not Role.MEASUREMENT or not is_concentration(column):
        return column
    was_set_aside = np.isin(column.status, (Status.UNREADABLE, Status.MEASURED)) & (column.texts != "")
    cells = {row: parse_cell(column.texts[row]) for row in np.flatnonzero(was_set_aside)}
    bare = {row: cell for row, cell in cells.items() if cell.status == Status.MEASURED and not cell.text}
    if bare:
        column = column.with_rows(np.array(list(bare)), Column.of_cells(column.name, column.role, list(bare.values())))
    if has_impossible_unit(column):
        raise ArchClustError(
            f"{column.name} cannot be in {unit}: most of its values would be more than the whole. Choose another unit."
        )
    return without_impossible(column)


def _in_role(column: Column, role: Role) -> Column:
    if role is column.role:
        return column
    recast = replace(column, role=role, error_of="")
    if role not in (Role.MEASUREMENT, Role.AUXILIARY):
        recast = replace(recast, formula=None)
    if role.is_numeric == column.role.is_numeric:
        return _as_measurement(recast)
    texts = [column.text(row) for row in range(len(column.texts))]
    if not role.is_numeric:
        return recast.with_cells(Column.of_texts(column.name, role, texts))
    cells = {text: parse_cell(text, unit=column.unit) for text in set(texts)}
    return _as_measurement(recast.with_cells(Column.of_cells(column.name, role, [cells[text] for text in texts])))


def _as_measurement(column: Column) -> Column:
    """The cells of a new measurement are read as they would have been on import."""
    if column.role is not Role.MEASUREMENT or column.formula:
        return column
    holds_nd = any(says_not_detected(text) for text in set(column.texts[column.status == Status.MISSING]))
    return replace(with_codes_read(column), undefined_nd=holds_nd)
