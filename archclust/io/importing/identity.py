"""Which column names the objects, and which columns are written once for a block of rows."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ...model.table import Role
from . import vocabulary as known
from .roles import Source

_DATE_OR_TIME = re.compile(r"\d{1,4}[-/.]\w{1,3}[-/.]\d{2,4}\b.*|\d\d?:\d\d.*")


def find_id(sources: Sequence[Source], roles: Sequence[Role | None]) -> int | None:
    first = next((source.index for source in sources if source.filled), 0)
    ranked = [
        (_merit(source, role, source.index == first), -source.index) for source, role in zip(sources, roles) if role
    ]
    merit, position = max(ranked, default=(0, 0))
    return -position if merit else None


def is_written_once_a_block(source: Source) -> bool:
    """Blanks among repeated values, as for unknowns in a column of groups, are real blanks."""
    stated = [text for text in source.texts if text]
    sparse = 2 <= len(stated) <= len(source.texts) / 2 and bool(source.texts[0])
    return sparse and not source.words & known.FREE_TEXT and all(above != below for above, below in pairwise(stated))


def _merit(source: Source, role: Role, is_first: bool) -> int:
    if source.analyte and role != Role.DESCRIPTION:
        return 0
    if role == Role.AUXILIARY and is_first and not source.header.text:
        return 2
    if role != Role.DESCRIPTION:
        return int(is_first and role != Role.ERROR and _counts_rows(source))
    stated = [text for text in source.texts if text]
    if len(stated) * 2 < len(source.texts) and not is_written_once_a_block(source):
        return 0
    variety = len(set(stated)) / len(stated)
    if source.words & known.OBJECT and source.words <= known.OBJECT | known.SERIAL:
        return 6 if variety > 0.5 else 5 if len(set(stated)) > 1 and (is_first or variety > 0.1) else int(is_first)
    variety = len(set(stated)) / len(source.texts)
    if variety <= 0.5 or source.words & (known.FREE_TEXT | known.TIME) or _DATE_OR_TIME.fullmatch(stated[0]):
        return 0
    if source.is_numeric:
        return 2 if variety > 0.8 and (is_first or source.words <= known.SERIAL) else 0
    if variety > 0.8:
        return 3 if source.words & known.CODE and not is_first else 4
    return int(not source.words & known.CODE)


def _counts_rows(source: Source) -> bool:
    if not all(re.fullmatch(r"[0-9]{1,15}", text) for text in source.texts):
        return False
    return len(source.texts) > 4 and all(int(below) == int(above) + 1 for above, below in pairwise(source.texts))
