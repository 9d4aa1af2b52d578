"""Cutting names down to the room that they have, so that different ones stay different."""

import re
from collections import defaultdict
from collections.abc import Sequence

from .style import Style

LONGEST_HEAD = 4  # letters kept from the start that some names share
_LAST_PART = re.compile(r"(\d{1,6}|[^\W\d_]{1,3})$")


def shortened_apart(names: Sequence[str], room: float, style: Style) -> list[str]:
    """Cut each name that is too wide. Those that would then look alike lose the start that they share instead."""
    cut = [style.shortened(name, room) for name in names]
    names_by_cut = defaultdict(set)
    for name, text in zip(names, cut):
        names_by_cut[text].add(name)
    mended: dict[str, str] = {}
    for alike in names_by_cut.values():
        if len(alike) > 1:
            mended |= _without_shared_start(sorted(alike), room, style)
    return [mended.get(name, text) for name, text in zip(names, cut)]


def _shared_start(one: str, other: str) -> str:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return one[:length]


def _without_shared_start(names: list[str], room: float, style: Style) -> dict[str, str]:
    """The names are sorted, so what the first and the last share is shared by all."""
    shared = _shared_start(names[0], names[-1])
    last_part = _LAST_PART.search(shared)  # a number or a word that the names differ within is best seen whole
    starts = [last_part.start(), len(shared)] if last_part else [len(shared)]
    attempts = [(head, start) for start in starts for head in (LONGEST_HEAD, 0) if start > head + 1]
    best = names
    for head, start in attempts:
        best = [f"{name[:head]}…{name[start:]}" for name in names]
        if len({style.shortened(text, room) for text in best}) == len(names):
            break
    if best is names:  # there is room for next to nothing
        return {}
    return dict(zip(names, shortened_apart(best, room, style)))
