"""Bringing in a second table: more objects below, or a find catalogue beside."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from .cells import Status
from .chemistry import element_share, pretty, recognise
from .groups import unused_name
from .messages import ArchClustError, Note, count, listing
from .project import Project, Source
from .table import Column, Role, Table
from .table_edits import check_size
from .units import conversion

BATCH = "Batch"
SURELY_ANOTHER_UNIT = 300  # times


def append(project: Project, source: Source, report: Iterable[Note] = (), as_unknowns: bool = False) -> Project:
    """Columns are matched by chemistry and converted to this table's units. What either table lacks is missing."""
    table, other = project.table, source.table
    if table.holds_distances or other.holds_distances:
        raise ArchClustError("Objects cannot be added to or from a distance matrix. Open tables of measurements.")
    matched, remarks = _matched(table, other)
    added = _unmatched(table, other, matched)
    if not any(table.column(name).role is Role.MEASUREMENT for name in matched):
        theirs = listing([pretty(column.name) for column in other.having(Role.MEASUREMENT)])
        raise ArchClustError(
            f"“{source.title}” has {theirs}, and none of these is in this table in a unit that can be converted. "
            "Check the names and units of both."
        )
    check_size(len(table) + len(other), len(table.columns) + len(added) + 1)
    columns = [
        column.followed_by(
            matched[column.name][1] if column.name in matched else Column.blank("", column.role, len(other))
        )
        for column in table.columns
    ]
    columns += [_after_blanks(column, len(table)) for column in added]
    keys = project.free_keys(len(other))
    joined = Table(
        _with_batch(columns, project.title, source),
        np.append(table.keys, keys),
        np.append(table.included, other.included),
    )

    absent = [pretty(c.name) for c in table.having(Role.MEASUREMENT) if c.name not in matched]
    extra = [pretty(c.name) for c in added if c.role is Role.MEASUREMENT]
    remarks += [f"that table lacks {listing(absent, 30)}"] * bool(absent) + [
        f"only that table has {listing(extra, 30)}"
    ] * bool(extra)
    what = count(len(other), "unknown" if as_unknowns else "object")
    unknowns = project.unknowns | (frozenset(keys.tolist()) if as_unknowns else frozenset())
    notes = (*project.import_report, *(Note(f"{source.title}: {note.text}") for note in report))
    project = replace(project, table=joined, unknowns=unknowns, sources=(*project.sources, source), import_report=notes)
    return project.recording(
        "; ".join([f"From “{source.title}”, {what} {'was' if len(other) == 1 else 'were'} added", *remarks]) + "."
    )


def _after_blanks(column: Column, blanks: int) -> Column:
    longer = column.followed_by(Column.blank("", column.role, blanks))
    return longer.take(np.roll(np.arange(len(longer.texts)), blanks))


def _matched(table: Table, other: Table) -> tuple[dict[str, tuple[str, Column]], list[str]]:
    """For the names of this table's columns, the name of the other's column and its cells in this one's terms."""
    matched, converted, assumed = {table.columns[0].name: (other.columns[0].name, other.columns[0])}, [], []
    errors = {column.error_of: column for column in other.having(Role.ERROR)}
    own_errors = {column.error_of: column.name for column in table.having(Role.ERROR)}
    for own in table.having(Role.MEASUREMENT):
        offers = [
            (found, column) for column in other.having(Role.MEASUREMENT, Role.AUXILIARY) if (found := _fit(own, column))
        ]
        if offers:
            (_, factor), column = min(offers, key=lambda offer: (offer[0][0], not offer[1].used))
            _check_scale(own, column)
            matched[own.name] = column.name, column if factor == 1 else column.scaled(factor)
            if column.name in errors and own.name in own_errors:
                matched[own_errors[own.name]] = errors[column.name].name, errors[column.name].scaled(factor)
            converted += [f"{pretty(column.name)} ({column.unit}) to {pretty(own.name)} ({own.unit})"] * (factor != 1)
            assumed += [pretty(own.name)] * (bool(own.unit) != bool(column.unit))
    for own in table.having(Role.DESCRIPTION, Role.AUXILIARY):
        for column in other.having(own.role):
            if column.name.casefold() == own.name.casefold() and column.unit == own.unit:
                matched[own.name] = column.name, column
    remarks = [f"values were converted from {listing(converted, 30)}"] * bool(converted)
    return matched, remarks + [f"one table states no unit for {listing(assumed, 30)}, so the same was assumed"] * bool(
        assumed
    )


def _check_scale(own: Column, offered: Column) -> None:
    """Where the unit has to be assumed, numbers this far apart show that it is not the same."""
    measured = [c.values[(c.status == Status.MEASURED) & (c.values > 0)] for c in (own, offered)]
    if not (own.unit and offered.unit) and all(map(len, measured)):
        here, there = map(np.median, measured)
        if max(here / there, there / here) > SURELY_ANOTHER_UNIT:
            raise ArchClustError(
                f"{own.name} is about {here:.4g} here and {there:.4g} in the other table, and they do not both state "
                "its unit. Set the units here (right-click a header in the Data tab) and in the import preview."
            )


def _fit(own: Column, offered: Column) -> tuple[int, float] | None:
    """How close the match is (0 is best), and the factor from the offered column to the own."""
    mine, theirs = recognise(own.name), recognise(offered.name)
    both_units = bool(own.unit and offered.unit)
    factor = conversion(offered.unit, own.unit) if both_units else 1.0
    if factor is None:
        return None
    if own.name.casefold() == offered.name.casefold():
        return 0, factor
    if not mine or not theirs or offered.role is not Role.MEASUREMENT:
        return None
    if mine.formula == theirs.formula:
        return 1, factor
    if not mine.element or mine.element != theirs.element or "CaCO3" in (mine.formula, theirs.formula):
        return None
    by_mass = element_share(theirs.formula) / element_share(mine.formula)
    # An oxide and its element are seldom in one unit, so neither may be assumed.
    can_convert = both_units and conversion(own.unit, "ppm") is not None
    return (2, factor * by_mass) if can_convert or by_mass == 1 else None


def _unmatched(table: Table, other: Table, matched: dict[str, tuple[str, Column]]) -> list[Column]:
    """The other table's remaining columns, under names that are free. Errors of a matched variable are converted."""
    owners = {theirs: own for own, (theirs, _) in matched.items()}
    taken, added = list(table.names), []
    for column in sorted(other.columns, key=lambda column: column.role is Role.ERROR):
        if column.name in owners:
            continue
        name = f"{column.name} ({column.unit})" if column.name in taken and column.unit else column.name
        if column.error_of in {theirs for theirs, _ in matched.values()}:
            own = table.column(owners[column.error_of])
            factor = (_fit(own, other.column(column.error_of)) or (0, 1))[1]
            name, column = f"{own.name} error", replace(column.scaled(factor), unit=own.unit)
        owners[column.name] = unused_name(name, taken)
        taken.append(owners[column.name])
        added.append(replace(column, name=taken[-1], error_of=owners.get(column.error_of, "")))
    return added


def _with_batch(columns: list[Column], title: str, source: Source) -> tuple[Column, ...]:
    """A column says which table each object came from, so that a difference between batches can be seen."""
    size, number = len(columns[0].texts), len(source.table)
    place = next((place for place, c in enumerate(columns) if c.header == f"({BATCH})"), None)
    earlier = [title] * (size - number) if place is None else columns[place].texts[:-number].tolist()
    name = unused_name(BATCH, [c.name for c in columns]) if place is None else columns.pop(place).name
    batch = Column.of_texts(name, Role.DESCRIPTION, [*earlier, *[unused_name(source.title, earlier)] * number])
    return (columns[0], replace(batch, header=f"({BATCH})"), *columns[1:])


def likeliest_catalogue(sheets: Iterable[list[list[str]]], ids: Iterable[str]) -> list[list[str]]:
    """Of the sheets that name many of the objects, the one with most text: another may hold their analyses."""
    known = set(map(_plain, ids)) - {""}

    def merit(rows: list[list[str]]) -> int:
        naming = (row for row in rows if not known.isdisjoint(map(_plain, row)))
        return sum(1 + sum(cell[:1].isalpha() for cell in row) for row in naming)

    return max(sheets, key=merit, default=[])


def join(project: Project, title: str, rows: Sequence[Sequence[str]]) -> Project:
    """Add the columns of a catalogue as descriptions. Its ids are in the column that holds most of this table's."""
    table = project.table
    known = set(filter(None, map(_plain, table.ids)))
    hits = [len(known.intersection(map(_plain, cells))) for cells in zip(*rows)]
    if not any(hits):
        raise ArchClustError(
            f"“{title}” has none of this table's ids, such as {table.ids[0]}. Spell them alike in both."
        )
    key = hits.index(max(hits))
    first = next(place for place, row in enumerate(rows) if _plain(row[key]) in known)
    header = max(rows[:first], key=lambda row: sum(map(bool, row)), default=[""] * len(hits))
    entries: dict[str, Sequence[str]] = {}
    for row in (row for row in rows[first:] if _plain(row[key]) in known):
        if entries.setdefault(_plain(row[key]), row) != row:
            raise ArchClustError(f"“{title}” has different entries for {row[key]}. Keep one row for each id.")

    found, taken, added = [entries.get(_plain(name)) for name in table.ids], list(table.names), []
    for place, name in enumerate(header):
        texts = [row[place] if row else "" for row in found]
        if place != key and any(texts):
            taken.append(unused_name(name or f"Catalogue {place + 1}", taken))
            added.append(Column.of_texts(taken[-1], Role.DESCRIPTION, texts))
    if not added:
        raise ArchClustError(f"“{title}” has only ids for these objects. Choose a file with more columns.")
    check_size(len(table), len(table.columns) + len(added))
    lacking = [name for name, row in zip(table.ids, found) if not row]
    project = replace(project, table=replace(table, columns=(table.columns[0], *added, *table.columns[1:])))
    return project.recording(
        f"Descriptions ({listing([column.name for column in added], 12)}) were joined by id from “{title}”"
        + (f", which has no entry for {count(len(lacking), 'object')} ({listing(lacking)})." if lacking else ".")
    )


def _plain(name: str) -> str:
    return "".join(name.casefold().split())
