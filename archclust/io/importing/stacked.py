"""Blocks under one another that make one table: values, errors and limits, or majors and traces, or a continuation."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.chemistry import recognise
from ...model.messages import listing
from ...model.units import split_unit, stated_sigmas
from . import vocabulary as known
from .header_rows import analyte_count, find_header_rows, lists_analytes, names_row
from .headers import only_unit
from .rearranging import Rearrangement
from .sheet import OrientedSheet, Sheet, as_text

_MOST_BLOCKS = 200
_PERCENTAGE = re.compile(r"\d ?%")  # as in "99% confidence", which is no unit

Key = tuple[str, int]  # a label, and how often it has come before in its block


@dataclass(frozen=True)
class _Block:
    titles: list[str]  # the lines of words above it
    header: int
    rows: list[int]


def unstacked(sheet: Sheet) -> Sheet | None:
    """Join the sheet's blocks, if it has several that can't simply be read on as more rows."""
    upright = sheet.oriented()
    header_rows = find_header_rows(upright)
    if not header_rows:
        return None
    header = names_row(upright, header_rows)
    left = int(upright.kinds[header:].any(axis=0).argmax())
    blocks = _blocks(upright, header, left)
    if not 1 < len(blocks) <= _MOST_BLOCKS:
        return None
    labels = [as_text(cell) for cell in upright.cells[blocks[0].rows, left]]
    transposed = analyte_count(labels) > max(analyte_count(upright.labels(header)), 1) and lists_analytes(labels)
    if not transposed and not _add_columns(upright, blocks, left):
        return None
    return _joined(sheet, blocks, left, transposed)


def _blocks(sheet: OrientedSheet, first_header: int, left: int) -> list[_Block]:
    """A block starts where the header's first label comes again, or under a title that names errors or limits."""
    widths = np.count_nonzero(sheet.kinds, axis=1)
    first_labels = np.array([as_text(cell).casefold() for cell in sheet.cells[:, left]], object)
    corner = first_labels[first_header]
    is_header = (first_labels == corner) & (widths > 1)
    if corner == "":
        is_header &= sheet.is_text.sum(axis=1) > sheet.is_result.sum(axis=1)
    is_header[first_header] = True
    is_few_words = (sheet.is_text.sum(axis=1) == widths) & (2 * widths < widths[first_header])
    is_title = ((widths == 1) | is_few_words) & ~is_header
    blocks: list[_Block] = []
    titles: list[str] = []
    for row in sheet.filled_rows.tolist():
        if is_title[row]:
            titles.append(" ".join(sheet.labels(row)))
        elif row < first_header:
            continue
        elif is_header[row] and (not blocks or blocks[-1].rows):
            blocks.append(_Block(titles, row, []))
            titles = []
        else:
            if titles and blocks[-1].rows and _quantity(titles[-1]):
                blocks.append(_Block(titles, blocks[-1].header, []))
            blocks[-1].rows.append(row)
            titles = []
    return [block for block in blocks if block.rows]


def _add_columns(sheet: OrientedSheet, blocks: Sequence[_Block], left: int) -> bool:
    """With objects in rows: whether a later block has other variables or quantities for the objects of the first."""
    names = {as_text(cell) for cell in sheet.cells[blocks[0].rows, left]} - {""}
    first_variables = set(sheet.labels(blocks[0].header))
    for block in blocks[1:]:
        own_names = {as_text(cell) for cell in sheet.cells[block.rows, left]} - {""}
        variables = sheet.labels(block.header)[1:]
        is_new = 2 * len(first_variables.intersection(variables)) < len(variables)
        if 2 * len(own_names & names) > len(own_names) and (is_new or _block_quantity(block)):
            return _descriptions_agree(sheet, blocks[0], block, left)
    return False


def _descriptions_agree(sheet: OrientedSheet, first: _Block, later: _Block, left: int) -> bool:
    """Running numbers start again in each block, and then only the other texts show that the objects differ."""

    def described(block: _Block) -> dict[tuple[str, str], str]:
        header = sheet.texts(block.header)
        return {
            (as_text(sheet.cells[row, left]), header[column]): sheet.cells[row, column]
            for row in block.rows
            for column in np.flatnonzero(sheet.is_text[row]).tolist()
            if not recognise(header[column])
        }

    earlier = described(first)
    return all(earlier.get(place, text) == text for place, text in described(later).items())


def _quantity(title: str) -> str:
    """The words to add to the variables' names, under a title such as '1 sigma error'; '' for concentrations."""
    words = set(known.words(title))
    if words & known.ERROR:
        sigmas = stated_sigmas(title) or 1
        relative = " relative" if words & known.RELATIVE else ""
        return f"{relative} error {sigmas:g}σ" if sigmas != 1 else f"{relative} error"
    if words & known.CONCENTRATION - {"values", "c", "mean"}:
        return ""
    if words & known.LIMIT:
        return " LOD"
    return " signal" if words & known.SIGNAL else ""


def _block_quantity(block: _Block) -> str:
    return _quantity(block.titles[-1]) if block.titles else ""


def _keys(labels: Sequence[str]) -> list[Key]:
    seen: Counter[str] = Counter()
    keys = []
    for label in labels:
        keys.append((label, seen[label]))
        seen[label] += 1
    return keys


def _joined(sheet: Sheet, blocks: Sequence[_Block], left: int, transposed: bool) -> Sheet:
    upright = sheet.oriented()
    arranged = Rearrangement(sheet)
    left_out = []
    for block in blocks:
        filled = upright.kinds[[block.header, *block.rows]].any(axis=0)
        columns = [column for column in np.flatnonzero(filled).tolist() if column > left]
        down = [(row, left) for row in block.rows]
        across = [(block.header, column) for column in columns]
        items, variables = (across, down) if transposed else (down, across)
        if not _add_block(arranged, block, items, variables, corner=as_text(upright.cells[block.header, left])):
            left_out.append(f"“{block.titles[-1]}”" if block.titles else upright.rows_label(block.rows))
    remarks = [f"{len(blocks) - len(left_out)} blocks were joined into one table."]
    if left_out:
        remarks.append(f"Left out, as they give the same objects and variables again: {listing(left_out)}.")
    return arranged.sheet(*remarks)


def _add_block(
    arranged: Rearrangement, block: _Block, items: list[tuple[int, int]], variables: list[tuple[int, int]], corner: str
) -> bool:
    """Put in the block's cells, given the places of its labels. False if it has nothing new."""
    cells = arranged.source.cells
    quantity = _block_quantity(block)
    units = {only_unit(_PERCENTAGE.sub("", title)) for title in block.titles} - {""}
    unit = units.pop() if len(units) == 1 else ""
    item_keys = _keys([as_text(cells[place]).casefold() for place in items])
    names = [as_text(cells[place]) for place in variables]
    is_chemical = any(map(recognise, names))
    variable_keys = _keys([name + quantity if recognise(name) or not is_chemical else name for name in names])
    before = sum(map(len, arranged.places.values()))

    id_header = "ID" if set(known.words(corner)) <= known.VARIABLE else corner
    for item, item_place in zip(item_keys, items):
        arranged.put(item, "", id_header, item_place)
        for variable, name, variable_place in zip(variable_keys, names, variables):
            takes_unit = unit and recognise(name) and not split_unit(name)[1]
            header = f"{variable[0]} ({unit})" if takes_unit else variable[0]
            place = (max(item_place[0], variable_place[0]), max(item_place[1], variable_place[1]))
            arranged.put(item, variable, header, place)
    return sum(map(len, arranged.places.values())) > before
