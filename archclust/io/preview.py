"""A sheet as the import preview shows it: the guesses, the user's corrections to them, and the outcome."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import msgspec

from ..model.messages import ArchClustError
from ..model.table import Role
from .distance_matrix import distances_in
from .importing import Imported, Layout, NotDetected, Sheet, build_table, overrides
from .importing.files import read_again
from .importing.reading import layout_in, rearranged, with_unread_sheets


@dataclass(frozen=True)
class Shape:
    """The corrections after which all else is guessed afresh. None leaves a thing to be guessed."""

    encoding: str | None = None
    separator: str | None = None
    may_be_distances: bool = True
    may_be_rearranged: bool = True
    transposed: bool | None = None
    header_rows: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Corrections:
    """What the user has changed. Columns and rows are known by their index, and roles apply in their order."""

    shape: Shape = Shape()
    decimal: str | None = None
    not_detected: NotDetected | None = None
    roles: dict[int, Role | None] = field(default_factory=dict)
    units: dict[int, str] = field(default_factory=dict)
    fill_down: dict[int, bool] = field(default_factory=dict)
    objects: dict[int, bool] = field(default_factory=dict)  # whether each row is one

    def with_shape(self, shape: Shape) -> "Corrections":
        """Start again with another shape, in which the columns and rows are no longer the same."""
        return Corrections(shape, self.decimal, self.not_detected)

    def with_role(self, columns: Sequence[int], role: Role | None) -> "Corrections":
        earlier = {column: own for column, own in self.roles.items() if column not in columns}
        return replace(self, roles=earlier | dict.fromkeys(columns, role))


@dataclass(frozen=True, eq=False)
class Guess:
    """What a sheet is taken for, in one shape: distances, a table with a layout, or neither."""

    sheet: Sheet  # as it is shown: read again or rearranged
    distances: Imported | None = None
    layout: Layout | None = None
    refusal: str = ""
    could_be_distances: bool = False
    could_be_rearranged: bool = False


@dataclass(frozen=True, eq=False)
class Preview:
    guess: Guess
    corrections: Corrections
    layout: Layout | None = None
    imported: Imported | None = None
    refusal: str = ""

    @property
    def must_ask_not_detected(self) -> bool:
        return self.imported is not None and any(column.undefined_nd for column in self.imported.table.columns)


def guess_sheet(sheets: Sequence[Sheet], sheet: Sheet, shape: Shape) -> Guess:
    """Guess what one of a file's sheets holds. A refusal is kept in the guess, so that the sheet can be shown."""
    guess = Guess(sheet)
    try:
        if shape.encoding or shape.separator:
            guess = Guess(read_again(sheet, shape.encoding, shape.separator))
            sheets = [guess.sheet]
        if not shape.may_be_distances:
            guess = replace(guess, could_be_distances=True)
        elif distances := distances_in(guess.sheet):
            return replace(guess, distances=distances, could_be_distances=True)
        guess = replace(guess, could_be_rearranged=True)  # also if that is refused, so that the user can do without
        if shape.may_be_rearranged:
            arranged = rearranged(guess.sheet, sheets)
            guess = replace(guess, sheet=arranged or guess.sheet, could_be_rearranged=arranged is not None)
        return replace(guess, layout=layout_in(sheets, guess.sheet, shape.transposed, shape.header_rows))
    except ArchClustError as refusal:
        return replace(guess, refusal=str(refusal))


def preview_of(sheets: Sequence[Sheet], sheet: Sheet, guess: Guess, corrections: Corrections) -> Preview:
    """Apply the corrections to the guess, and read the table. A correction that can't be made is refused."""
    if not guess.layout:
        return Preview(guess, corrections, imported=guess.distances, refusal=guess.refusal)
    layout = _corrected(guess.layout, corrections)
    try:
        imported = with_unread_sheets(build_table(guess.sheet, layout), sheets, sheet)
    except ArchClustError as refusal:
        return Preview(guess, corrections, layout, refusal=str(refusal))
    return Preview(guess, corrections, layout, imported)


def _corrected(layout: Layout, corrections: Corrections) -> Layout:
    for role, columns in groupby(corrections.roles, key=corrections.roles.get):
        layout = overrides.with_role(layout, set(columns), role)
    for unit in set(corrections.units.values()):
        layout = overrides.with_unit(layout, _keys_with(corrections.units, unit), unit)
    for choice in (True, False):
        layout = overrides.with_plans(layout, _keys_with(corrections.fill_down, choice), fill_down=choice)
        layout = overrides.with_objects(layout, _keys_with(corrections.objects, choice), choice)
    return replace(
        layout,
        decimal=corrections.decimal or layout.decimal,
        not_detected=corrections.not_detected or layout.not_detected,
    )


def _keys_with(choices: dict[int, str] | dict[int, bool], value: str | bool) -> set[int]:
    return {index for index, choice in choices.items() if choice == value}


# Corrections are remembered under the header as it was first guessed, which the next such file will have too.


def header_key(first_guess: Guess) -> str:
    """Give a short key that is the same for sheets with the same header."""
    if first_guess.layout and first_guess.layout.header_rows:
        headers = [plan.header for plan in first_guess.layout.columns]
    else:
        upright = first_guess.sheet.oriented()
        headers = upright.texts(upright.filled_rows[0]) if len(upright.filled_rows) else []
    return hashlib.sha256("\t".join(headers).rstrip().encode(errors="replace")).hexdigest()[:32]


def to_remember(corrections: Corrections, first_guess: Guess) -> str:
    """Write what holds for the next file: not its rows, and the header's rows counted from the guessed one."""
    lasting = _with_header_moved(replace(corrections, objects={}), -_first_header_row(first_guess))
    return "" if lasting == Corrections() else msgspec.json.encode(lasting).decode()


def remembered(text: str, first_guess: Guess) -> Corrections:
    """Read what `to_remember` wrote. The file's own evidence goes before an earlier answer."""
    try:
        corrections = _with_header_moved(msgspec.json.decode(text, type=Corrections), _first_header_row(first_guess))
    except msgspec.DecodeError:
        return Corrections()
    layout = first_guess.layout
    if layout and layout.decimal:
        corrections = replace(corrections, decimal=None)
    if layout and layout.not_detected:
        corrections = replace(corrections, not_detected=None)
    if first_guess.sheet.is_unicode:
        corrections = replace(corrections, shape=replace(corrections.shape, encoding=None))
    if not first_guess.sheet.text:
        corrections = replace(corrections, shape=replace(corrections.shape, encoding=None, separator=None))
    rows = corrections.shape.header_rows or ()
    height = len(first_guess.sheet.oriented(bool(corrections.shape.transposed)).cells)
    return corrections if all(0 <= row < height for row in rows) else Corrections()


def _first_header_row(guess: Guess) -> int:
    return min(guess.layout.header_rows, default=0) if guess.layout else 0


def _with_header_moved(corrections: Corrections, by: int) -> Corrections:
    if corrections.shape.header_rows is None:
        return corrections
    rows = tuple(row + by for row in corrections.shape.header_rows)
    return replace(corrections, shape=replace(corrections.shape, header_rows=rows))
