"""Headers that spell an element, over a column that holds something else."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...model.chemistry import recognise
from ...model.units import FRACTIONS, is_unit_of_analytes
from . import vocabulary as known
from .raw_column import RawColumn
from .sheet import is_mostly

ALSO_DIMENSIONS = {"H", "W", "B", "Th", "V"}  # height, width, breadth, thickness and volume
LENGTHS = ("mm", "cm", "m")
_ALSO_OF_ANALYTES = {"spot", "point", "#", "run", "rep", "level"}
_CODES = (known.CODE | known.OBJECT | known.SERIAL | known.SETTING) - _ALSO_OF_ANALYTES
_COLOUR_AXES = {"b", "b*", "B*", "C*", "c*", "h", "h*", "H*"}
_CELL_GASES = {"He", "N2O"}  # of a mass spectrometer
_EXCHANGE_CAPACITY = {"cec", "ctc", "cic"}
_PLURAL = re.compile(r"[a-z]+[a-rt-z]s")


def drop_false_analytes(columns: Sequence[RawColumn]) -> None:
    """Take the analyte from each column whose header only looks like one, in place."""
    named = [column for column in columns if column.analyte]
    usual_words = _usual_words(named)
    false = [*_coordinates(columns), *_colour_axes(columns), *_standard_errors(columns)]
    false += [*_soil_indices(columns), *_lead_model_parameters(columns)]
    for column in named:
        own_words = _words_and_unit(column) - usual_words
        is_count_or_code = _is_tally_or_code(column) or _is_number_of_things(column, own_words)
        if is_count_or_code or _is_other_quantity(column, own_words) or _joins_two(column, own_words):
            false.append(column)
    for column in false:
        column.analyte = None


def _words_and_unit(column: RawColumn) -> set[str]:
    return column.qualifiers | {column.unit} - {""}


def _usual_words(named: Sequence[RawColumn]) -> set[str]:
    """The words that go with most elements, and so tell how the lab heads its results: K (mg), Ca (mg)."""
    elements = {column.element for column in named}
    pairs = {(word, column.element) for column in named for word in _words_and_unit(column)}
    counts = Counter(word for word, _ in pairs)
    return {word for word, count in counts.items() if count > 1 and 2 * count >= len(elements)}


def _coordinates(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """Y after X, or before a column of numbers called X."""
    found = []
    for left, right in pairwise(columns):
        if _are_axes(x=left, y=right):
            found.append(right)
        elif _are_axes(x=right, y=left) and right.is_numeric and not is_unit_of_analytes(left.unit):
            found.append(left)
    return found


def _are_axes(x: RawColumn, y: RawColumn) -> bool:
    label = y.label.lower()
    return label.startswith("y") and x.label.lower() == "x" + label[1:]


def _colour_axes(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """The b, C and h of a colour that is given as L*, a* and b*."""
    labels = {column.label for column in columns}
    if "L*" in labels or {"L", "a", "b"} <= labels:
        return [column for column in columns if column.label in _COLOUR_AXES]
    return []


def _standard_errors(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """SE is no selenium if it is repeated, or stands among symbols in mixed capitals."""
    labels = Counter(column.label for column in columns)
    has_mixed_capitals = any(re.fullmatch("[A-Z][a-z]", column.label) for column in columns if column.analyte)
    candidates = [column for column in columns if column.label in ("SE", "se")]
    return [column for column in candidates if labels[column.label] > 1 or has_mixed_capitals]


def _soil_indices(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """Beside a soil's exchange capacity, SB is the sum of its bases and V% their share of that capacity."""
    if not any(column.words & _EXCHANGE_CAPACITY for column in columns):
        return []
    sums = [column for column in columns if re.match(r"SB\b", column.label) and column.unit not in FRACTIONS]
    shares = [column for column in columns if column.label == "V" and column.unit == "%"]
    return sums + [column for column in shares if is_mostly(column.numbers > 1)]


def _lead_model_parameters(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """Just after a lead model's μ, a bare W is its 232Th/204Pb."""
    places = [column.index for column in columns if column.words in ({"μ"}, {"mu"})]
    bare = [column for column in columns if column.header.text in ("W", "w") and not column.unit]
    return [column for column in bare if any(0 < column.index - place <= 2 for place in places)]


def _is_number_of_things(column: RawColumn, own_words: set[str]) -> bool:
    """Whole numbers under 'N sherds' or 'n_obs' are no nitrogen."""
    if column.formula != "N" or column.unit or not any(_PLURAL.fullmatch(word) for word in own_words):
        return False
    return not (column.numbers % 1 > 0).any()


def _is_tally_or_code(column: RawColumn) -> bool:
    """A whole N is a count, and 'S no' a code."""
    if column.unit:
        return False
    if column.label.lower().rstrip(".°") == "n" and all(re.fullmatch(r"\d*", text) for text in column.texts):
        return True
    return column.formula == column.element and bool(column.qualifiers & _CODES)


def _is_other_quantity(column: RawColumn, own_words: set[str]) -> bool:
    """'Y position', 'He flow' and 'Eu anomaly' are no concentrations, and nor are 'W (g)' and 'Rim Th'."""
    if not column.element or is_unit_of_analytes(column.unit):
        return False
    if own_words & known.OTHER_QUANTITY or (column.formula in ALSO_DIMENSIONS and column.unit in LENGTHS):
        return True
    if column.formula in ("P", "F") and own_words == {"value"}:  # of a statistical test
        return True
    is_also_a_symbol = len(column.formula) == 1 or column.formula in ALSO_DIMENSIONS
    return is_also_a_symbol and bool(own_words & (known.DIMENSION | known.PHYSICAL | {column.unit}))


def _joins_two(column: RawColumn, own_words: set[str]) -> bool:
    """Rb_Sr and Rb.Sr are how programs write Rb/Sr. In 'Fe K' and 'Zn He', the second is a line or a gas."""
    second = recognise(column.qualifier)
    if not second or second.formula != column.qualifier or second.element == column.element:
        return False
    if own_words.isdisjoint(column.qualifiers):
        return False
    if (column.formula, second.formula) == ("C", "N"):
        return True
    return len(second.formula) > 1 and second.formula not in _CELL_GASES
