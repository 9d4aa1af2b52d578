"""When, and in which batch, each row was measured, as far as the table says."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

import numpy as np

from .arrays import Floats, Ints, Texts
from .table import Column, Role, Table

_BATCH_HEADER = re.compile(
    r"(?:(?:analy\w+|measure\w+|lab|xrf|icp) )?(?:batch|run|session|charge|messreihe)(?: (?:no|nr|number|id|name))?"
    r"|data file"
)
_INSTRUMENT_HEADER = re.compile(
    r"(?:instrument|analy[sz]er|device|spectrometer|gerät)(?: (?:serial|sn|id|name|model|no|nr|num|number))*"
    r"|lab|laboratory|labor|laboratoire|laboratorio"
)
_TIME_HEADER = re.compile(r"date|time|datum|zeit|fecha|heure|hora|\bdata\b|\bday\b|analy[sz]ed|measured|acquired")
_DATE = re.compile(r"(?<!\d)\d{1,4}[-/. ](?:\d\d?|[A-Za-z]{3})[-/. ]\d{1,4}(?![\d:])")
_CLOCK = re.compile(r"(?<!\d)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[AaPp][Mm])?")
_STAMP = re.compile(rf"\s{_DATE.pattern}\s+{_CLOCK.pattern}$")
_CLEAR_FORMATS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d.%m.%y", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y")
_DAY_FIRST = ("%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y")
_MONTH_FIRST = ("%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y")
MOST_BATCHES = 200
MOSTLY = 0.9
ROWS_TRIED = 50  # to tell whether a column holds dates


@dataclass(frozen=True, eq=False)
class Batches:
    """A way to divide the rows by how they were measured."""

    title: str  # of the columns that say so
    names: tuple[str, ...]  # in the order of the table; '' for the rows that have none
    labels: Ints  # each row's place among the names

    @classmethod
    def of(cls, title: str, texts: Sequence[str]) -> "Batches":
        places = {name: place for place, name in enumerate(dict.fromkeys(texts))}
        return cls(title, tuple(places), np.array([places[text] for text in texts], np.int64))


def batches_by(table: Table, columns: Sequence[str]) -> Batches:
    """Divide the rows by their entries in the columns. A date and time counts as its day. With none, all are one."""
    parts = [_batch_texts(table.column(name)) for name in columns]
    if not parts:
        return Batches("", ("",), np.zeros(len(table), np.int64))
    names = [" · ".join(entries) if all(entries) else "" for entries in zip(*parts)]
    return Batches.of(" and ".join(columns), names)


def usual_batch_columns(table: Table, files: str) -> tuple[str, ...]:
    """Name the columns that tell the instruments and batches apart, given the one that names the appended files."""
    instruments = _columns_headed(table, _INSTRUMENT_HEADER)[:1]
    runs = [name for name in _columns_headed(table, _BATCH_HEADER) if name != files][:1]
    stated = [name for name in (*instruments, *runs) if all(_batch_texts(table.column(name)))]
    if not stated and files in table.names:
        return (files,)
    return tuple(stated)


def possible_batch_columns(table: Table) -> list[str]:
    """Name every column whose entries could be batches."""
    names = []
    for column in table.having(Role.DESCRIPTION, Role.AUXILIARY):
        if column.role is Role.DESCRIPTION or _is_about_batches(column):
            number = len(set(_batch_texts(column)))
            if number <= min(MOST_BATCHES, max(len(table) / 2, 1)):
                names.append(column.name)
    return names


def ways_measured(table: Table, chosen: Sequence[str]) -> list[Batches]:
    """Divide the rows by each chosen column, by each that names an instrument or a batch, and by the day."""
    names = [*chosen, *_columns_headed(table, _INSTRUMENT_HEADER), *_columns_headed(table, _BATCH_HEADER)]
    names += [column.name for column in _time_columns(table, _DATE)[:1] if column.role is not Role.ID]
    ways = [batches_by(table, [name]) for name in dict.fromkeys(names)]
    return [way for way in ways if 1 < len(way.names) <= MOST_BATCHES]


def reading_times(table: Table) -> Floats | None:
    """Give each row's date and time, in days, or None unless every row has both."""
    dated = _time_columns(table, _DATE)
    timed = _time_columns(table, _CLOCK)
    if not dated or not timed:
        return None
    times = _days(dated[0].texts) + np.array([_time_of_day(text) for text in timed[0].texts])
    return None if np.isnan(times).any() else times


def _header_words(column: Column) -> str:
    return " ".join(re.findall(r"[^\W_]+", column.name.lower()))


def _is_about_batches(column: Column) -> bool:
    return any(pattern.fullmatch(_header_words(column)) for pattern in (_BATCH_HEADER, _INSTRUMENT_HEADER))


def _columns_headed(table: Table, pattern: re.Pattern[str]) -> list[str]:
    """A column with another entry in most rows, such as the lab's own number, names no batches."""
    most = min(MOST_BATCHES, max(len(table) / 3, 1))
    headed = [each for each in table.having(Role.DESCRIPTION, Role.AUXILIARY) if pattern.fullmatch(_header_words(each))]
    return [column.name for column in headed if len(set(_batch_texts(column))) <= most]


def _batch_texts(column: Column) -> list[str]:
    if column.role.is_numeric:
        return [column.text(row) for row in range(len(column.texts))]
    days = {text: _without_clock(text) for text in set(column.texts)}
    return [days[text] for text in column.texts]


def _without_clock(text: str) -> str:
    found = _DATE.match(text)
    if not found or (found.end() < len(text) and not _CLOCK.search(text)):
        return text
    day = _date(found[0], _CLEAR_FORMATS)
    return day.isoformat() if day else found[0]


def _time_columns(table: Table, pattern: re.Pattern[str]) -> list[Column]:
    """The descriptions that mostly hold a date, or a time of day, and then the ids if each ends in both."""

    def mostly_holds(column: Column, wanted: re.Pattern[str]) -> bool:
        texts = column.texts[:: len(table) // ROWS_TRIED + 1]
        return sum(bool(wanted.search(text)) for text in texts) >= MOSTLY * len(texts)

    headed = [column for column in table.having(Role.DESCRIPTION) if _TIME_HEADER.search(_header_words(column))]
    columns = [column for column in headed if mostly_holds(column, pattern)]
    if mostly_holds(table.columns[0], _STAMP):
        columns.append(table.columns[0])
    return columns


def _days(texts: Texts) -> Floats:
    """Whether 03/04 is in March or April is settled by which reads more dates, and then by the shorter span."""
    written = [(_DATE.findall(text) or [""])[-1] for text in texts]
    readings = []
    for formats in (_DAY_FIRST, _MONTH_FIRST):
        dates = [_date(text, (*_CLEAR_FORMATS, *formats)) for text in written]
        readings.append(np.array([day.toordinal() if day else np.nan for day in dates]))
    return min(readings, key=lambda days: (np.isnan(days).sum(), np.ptp(np.nan_to_num(days))))


@lru_cache(maxsize=4096)
def _date(text: str, formats: tuple[str, ...]) -> date | None:
    for form in formats:
        with suppress(ValueError):
            return datetime.strptime(text, form).date()
    return None


def _time_of_day(text: str) -> float:
    found = _CLOCK.search(text)
    if not found:
        return np.nan
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + (12 if found["half"].lower() == "pm" else 0)
    return (hour + int(found["minute"]) / 60 + int(found["second"] or 0) / 3600) / 24
