"""The endings by which labs mark the readings of one sample: S12_01, S12-a, S12 dup and S12 (2)."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

_TIME_STAMP = re.compile(r"\s+\d{1,4}[-/.]\d\d?[-/.]\d{2,4}[ T]+\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?$", re.IGNORECASE)
_WORDS = r"dup(?:l|licate|likat)?|rep(?:eat|licate)?|rpt|re-?run|tripl?(?:icate)?|bis|wdh|run|shot|spot|scan|reading"
_SERIAL = re.compile(r"[A-Z]{0,2}\d{3,}|.*\d{4}")  # the commonest names, which have no such ending
_LONGEST = 200
_LONGEST_ENDING = 20


class Mark(Enum):
    """How an ending is written. Only the first says that it marks a repeat."""

    EXPLICIT = auto()  # S12 dup, S12 (2)
    SET_OFF = auto()  # S12_01, S12-a
    LETTER = auto()  # S12a
    DIGIT = auto()  # A1


_ENDINGS = (
    (Mark.EXPLICIT, rf"[\s_.,-]*[(\[]?(?<![^\W\d_])(?:{_WORDS})\.?[\s_#-]*\d{{0,2}}[)\]]?"),
    (Mark.EXPLICIT, r"\s*[(\[](?P<place>\d\d?|[a-z])[)\]]"),
    (Mark.EXPLICIT, r"(?<=\d)[\s_-]?(?-i:R)\d?"),
    (Mark.SET_OFF, r"[\s_./#-]+(?P<place>\d{1,3}|[a-z])"),
    (Mark.LETTER, r"(?<=\d)(?P<place>[a-z])"),
    (Mark.DIGIT, r"(?<=[^\W\d_])(?P<place>\d)"),
)
_PATTERNS = [(mark, re.compile(f"(?:{ending})$", re.IGNORECASE)) for mark, ending in _ENDINGS]


class ReadingName(NamedTuple):
    stem: str  # the name of the sample, if this is one of its readings
    ending: str = ""
    mark: Mark | None = None
    place: int | None = None  # that the ending counts: 2 for _02 and for -b


@lru_cache(maxsize=200_000)
def split_reading(name: str) -> ReadingName:
    """Part a name into its stem and any ending that may mark a repeat. A date and time after it are dropped."""
    if len(name) > _LONGEST or _SERIAL.fullmatch(name):
        return ReadingName(name)
    name = _TIME_STAMP.sub("", name).strip()
    for mark, pattern in _PATTERNS:
        found = pattern.search(name, max(0, len(name) - _LONGEST_ENDING))
        if found and found.start() > 0:
            return ReadingName(name[: found.start()], found[0], mark, _place(found.groupdict().get("place")))
    return ReadingName(name)


def _place(counter: str | None) -> int | None:
    if counter is None:
        return None
    if counter.isdecimal():
        return int(counter)
    return ord(counter.lower()[0]) - ord("a") + 1
