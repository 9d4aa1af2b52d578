"""What a column of totals tells of the oxides that were added up in it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...model.chemistry import LOI, element_share
from ...model.iron import FERRIC, FERRIC_PER_FERROUS, FERROUS, TOTAL
from . import vocabulary as known
from .raw_column import RawColumn
from .sheet import is_mostly

HOLDS_ALL_IRON = "the totals add up only without the FeO"
_PER_CENT = ("", "%", "wt%")
_ROUNDING = 0.1  # of a sum of a dozen oxides, in wt%


def mark_total_iron(columns: Sequence[RawColumn]) -> list[RawColumn]:
    """Take Fe2O3 for all of the iron, in place, if the totals leave out the FeO beside it. Give the columns changed."""
    in_per_cent = [column for column in columns if column.number_count and column.unit in _PER_CENT]
    totals = [column for column in in_per_cent if column.words and column.words <= known.TOTAL]
    parts = {column.formula: column for column in in_per_cent if _is_part_of_total(column)}
    if not totals or FERRIC not in parts or FERROUS not in parts or TOTAL in parts:
        return []
    ferrous = parts.pop(FERROUS).numbers
    gaps = np.abs(totals[0].numbers - np.nansum([column.numbers for column in parts.values()], axis=0))
    is_telling = (ferrous > 3 * _ROUNDING) & ~np.isnan(gaps)
    exceeds_ferrous = parts[FERRIC].numbers > 1.02 * FERRIC_PER_FERROUS * ferrous  # so not the same iron in two forms
    if not is_mostly(((gaps < _ROUNDING) & exceeds_ferrous)[is_telling]):
        return []
    changed = []
    for column in columns:
        if column.analyte and column.formula == FERRIC:
            column.analyte = replace(column.analyte, formula=TOTAL)
            changed.append(column)
    return changed


def _is_part_of_total(column: RawColumn) -> bool:
    is_oxide = element_share(column.formula) < 1
    return (is_oxide or column.formula == LOI) and not column.qualifier
