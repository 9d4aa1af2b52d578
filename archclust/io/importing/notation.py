"""How a sheet writes its numbers: the decimal mark, and what it means by n.d."""

import re
from collections import Counter
from collections.abc import Iterable

from ...model.cells import decimal_evidence
from .plan import NotDetected
from .sheet import Kind, Sheet, Values

_DEFINITION = re.compile(
    r"\bn[./]? ?d\b\.?\W{0,5}(?:(?:means|is|denotes|indicates|stands for)\W{1,3})?(?:"
    r"(?P<below>not detect|non.?detect|below|under|less than)|not (?:determ|analy|measur|done)|no data)",
    re.IGNORECASE,
)
_REVERSED = re.compile(
    r"(?:(?P<below>not detected|below detection(?: limit)?)|not determined) \(n\.?d\b", re.IGNORECASE
)


def distinct_texts(cells: Values) -> set[str]:
    return {value for value in cells.ravel().tolist() if type(value) is str}


def guess_decimal(texts: set[str], separator: str) -> str:
    """The mark that the numbers prove, or '' where some could be read in two ways and nothing tells which."""
    if separator != ";" and not any("," in text for text in texts):
        return "."
    evidence = [decimal_evidence(text) for text in texts if "," in text or "." in text]
    proved = Counter(each.proved for each in evidence if each.proved)
    doubted = {each.doubted for each in evidence if each.doubted}
    if not proved:
        return "" if doubted else "."
    if len(proved) == 1:
        return next(iter(proved))
    # Where both marks are in use as decimals, neither can be taken for a thousands mark.
    commoner = "," if proved[","] > proved["."] else "."
    return commoner if doubted <= {commoner} else ""


def defined_not_detected(sheets: Iterable[Sheet]) -> NotDetected | None:
    """What the notes say that n.d. stands for, if they agree."""
    meanings: set[NotDetected] = {
        "below" if found["below"] else "missing"
        for sheet in sheets
        for text in distinct_texts(sheet.cells[sheet.kinds == Kind.TEXT])
        for pattern in (_DEFINITION, _REVERSED)
        for found in pattern.finditer(text)
    }
    return meanings.pop() if len(meanings) == 1 else None
