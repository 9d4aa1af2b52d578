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


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Sequence[object], most: int = 5) -> str:
    """'a, b and c', or 'a, b and 7 more' past `most` items."""
    words = [str(item) or "(no name)" for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
