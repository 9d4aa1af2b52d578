"""Which column names the objects, and which columns look written once for a block of rows."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from ...model.table import Role
from . import vocabulary as known
from .raw_column import RawColumn

_DATE_OR_TIME = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}\b.*|\d\d?:\d\d.*")
_FILE_NAME = re.compile(r".*\.(?:d|csv|txt|asc|spx|pdz|fin2?)|(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)\d\d\w+")
_LONGEST_NAME = 30


class _Merit(IntEnum):
    """How well a column would name the objects."""

    NONE = 0
    LAST_RESORT = 1
    NUMBERS = 2
    CODES = 3  # different texts, though the header or their form says something else
    TEXTS = 4
    REPEATED_IDS = 5
    RUNNING_IDS = 6  # 1, 2, 3 under a header such as Cat or Sample no
    IDS = 7


def find_id(columns: Sequence[RawColumn], roles: Sequence[Role | None]) -> int | None:
    """Pick the column that names the objects best, and of equals the first."""
    first = min((column.index for column in columns if column.filled_count), default=0)
    best = None
    best_merit = _Merit.NONE
    for column, role in zip(columns, roles):
        merit = _merit(column, role, column.index == first) if role else _Merit.NONE
        if merit > best_merit:
            best = column.index
            best_merit = merit
    return best


def looks_written_once(column: RawColumn) -> bool:
    """Tell whether the column is mostly blank, and never repeats the entry before."""
    stated = [text for text in column.texts if text]
    is_sparse = 2 <= len(stated) <= len(column.texts) / 2 and bool(column.texts[0])
    return is_sparse and not column.words & known.FREE_TEXT and all(above != below for above, below in pairwise(stated))


def _merit(column: RawColumn, role: Role, is_first: bool) -> _Merit:
    if column.analyte and role != Role.DESCRIPTION:
        return _Merit.NONE
    if role == Role.AUXILIARY and is_first and not column.header.text:
        return _Merit.NUMBERS
    if role != Role.DESCRIPTION:
        return _Merit.LAST_RESORT if is_first and role != Role.ERROR and _counts_rows(column) else _Merit.NONE
    stated = [text for text in column.texts if text]
    if len(stated) * 2 < len(column.texts) and not looks_written_once(column):
        return _Merit.NONE
    if column.words & known.OBJECT and column.words <= known.OBJECT | known.SERIAL:
        if "id" not in column.words and _counts_rows(column):
            return _Merit.RUNNING_IDS
        return _merit_of_named_ids(stated, is_first)

    variety = len(set(stated)) / len(column.texts)
    if variety <= 0.5 or column.words & known.TIME or _DATE_OR_TIME.fullmatch(stated[0]):
        return _Merit.NONE
    if all(re.fullmatch(r"#\d+", text) for text in stated):
        return _Merit.NUMBERS
    if column.is_numeric:
        is_serial = is_first or column.words <= known.SERIAL
        return _Merit.NUMBERS if variety > 0.8 and is_serial else _Merit.NONE
    if column.words & known.FREE_TEXT:  # where a microprobe's operator types the sample's name
        return _Merit.CODES if _look_like_names(stated) else _Merit.NONE
    if variety <= 0.8:
        return _Merit.NONE if column.words & known.CODE else _Merit.LAST_RESORT
    if (
        (column.words & known.CODE and not is_first)
        or "file" in column.words
        or _FILE_NAME.fullmatch(stated[0].lower())
    ):
        return _Merit.CODES
    return _Merit.TEXTS


def _merit_of_named_ids(stated: list[str], is_first: bool) -> _Merit:
    distinct = len(set(stated))
    if distinct > len(stated) / 2:
        return _Merit.IDS
    if distinct > 1 and (is_first or distinct > len(stated) / 10):
        return _Merit.REPEATED_IDS
    return _Merit.LAST_RESORT if is_first else _Merit.NONE


def _look_like_names(texts: list[str]) -> bool:
    names = sum(len(text) <= _LONGEST_NAME and text.count(" ") < 3 and bool(re.search(r"\d", text)) for text in texts)
    return names > 0.7 * len(texts)


def _counts_rows(column: RawColumn) -> bool:
    if len(column.texts) <= 4 or not all(re.fullmatch(r"[0-9]{1,15}", text) for text in column.texts):
        return False
    return all(int(below) == int(above) + 1 for above, below in pairwise(column.texts))
