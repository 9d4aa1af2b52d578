"""What the program tells its user: refusals, notes, and the small wording they share."""

from collections.abc import Sequence
from dataclasses import dataclass


class ArchClustError(Exception):
    """A refusal, worded for the user: it names the cell or the cause, and the remedy."""


@dataclass(frozen=True)
class Note:
    """Something assumed, replaced or left out, with the objects (by key) and the variable it concerns."""

    text: str
    keys: tuple[int, ...] = ()
    variable: str = ""
    after_import: bool = False  # it concerns something done since the first import, which Restore takes back
    for_paper: str = ""  # the same as a sentence of the methods paragraph, if it belongs there


def count(number: int, noun: str) -> str:
    """Write '1 object' or '2,000 objects'."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def percent(share: float) -> str:
    """Write a share in whole percent, but never round it to all or to none."""
    if 0 < share <= 0.005:
        return "under 1%"
    if 0.995 <= share < 1:
        return "over 99%"
    return f"{share:.0%}"


def was_or_were(number: int) -> str:
    return "was" if number == 1 else "were"


def listing(items: Sequence[object], most: int = 5) -> str:
    """Write 'a, b and c', or 'a, b and 7 more' past `most` items."""
    words = [str(item) or "(no name)" for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"
