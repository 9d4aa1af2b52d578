"""How a sheet writes its numbers: the decimal mark, what it means by n.d., and what its errors are."""

import re
from collections import Counter
from collections.abc import Iterable

from ...model.arrays import Codes
from ...model.cells import decimal_evidence
from ...model.units import stated_sigmas
from . import vocabulary as known
from .plan import NotDetected
from .sheet import MARKED_KINDS, CellKind, Sheet, Values

_BELOW = (
    r"not detect|non.?d[ée]tect|undetect|below|under|less than|no detect|nicht (?:nachw|nachg|detekt)|unter"
    r"|inf[ée]rieur|non rilev|не обнаруж|ниже"
)
_MISSING = (
    r"not (?:determ|analy|measur|done)|no data|non? (?:d[ée]termin|dos[ée]|anali[zs])|nicht (?:best|gemess|determ)"
    r"|не определ"
)
_SIGN = r"(?:n[./]? ?d|н[./]? ?о)\b\.?"
_DEFINITIONS = (
    re.compile(
        rf"\b{_SIGN}\W{{0,5}}(?:(?:means|is|denotes|indicates|stands for)\W{{1,3}})?(?:(?P<below>{_BELOW})|{_MISSING})"
    ),
    re.compile(rf"(?:(?P<below>{_BELOW})|{_MISSING})[\w ]{{0,22}}\({_SIGN}"),
)


def has_mark(cells: Values, kinds: Codes, mark: str) -> bool:
    """Tell whether any number among the cells is written with this mark."""
    if (kinds == MARKED_KINDS[mark]).any():
        return True
    return any(mark in text for text in _distinct_texts(cells[kinds == CellKind.RESULT]))


def guess_decimal(cells: Values, kinds: Codes, separator: str) -> str:
    """Give the mark that the numbers prove, or '' where some could be read in two ways and nothing tells which."""
    if separator != ";" and not has_mark(cells, kinds, ","):
        return "."
    texts = _distinct_texts(cells[kinds >= CellKind.RESULT])
    evidence = [decimal_evidence(text) for text in texts if "," in text or "." in text]
    proved = Counter(each.proved for each in evidence if each.proved)
    doubted = {each.doubted for each in evidence if each.doubted}
    if not proved:
        return "" if doubted else "."
    commoner = "," if proved[","] > proved["."] else "."
    # Where both marks are in use as decimals, neither can be taken for a thousands mark.
    return commoner if len(proved) == 1 or doubted <= {commoner} else ""


def defined_not_detected(sheets: Iterable[Sheet]) -> NotDetected | None:
    """Find what the notes say that n.d. stands for, if they agree."""
    meanings: set[NotDetected] = set()
    for sheet in sheets:
        notes = "\n".join(_distinct_texts(sheet.cells[sheet.kinds == CellKind.TEXT])).lower()
        for pattern in _DEFINITIONS:
            meanings |= {"below" if found["below"] else "missing" for found in pattern.finditer(notes)}
    return meanings.pop() if len(meanings) == 1 else None


def defined_sigmas(notes: Iterable[str]) -> float | None:
    """Find how many standard deviations the notes say that errors are, if they agree: 'Errors are 2σ'."""
    subjects = {"error", "errors", "uncertainty", "uncertainties", "fehler", "incertitudes", "±"}
    about_errors = [note for note in notes if not subjects.isdisjoint(known.words(note))]
    stated = {stated_sigmas(note) for note in about_errors} - {None}
    return stated.pop() if len(stated) == 1 else None


def _distinct_texts(cells: Values) -> set[str]:
    return {value for value in cells.tolist() if type(value) is str}
