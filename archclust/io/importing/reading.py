"""All the stages in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from ...model.messages import ArchClustError, Note, listing
from ...model.table import Role
from .build import DecimalMarkInDoubt, Imported, build_table
from .exported import as_stated, stated_columns
from .late_names import with_names_first
from .layout import guess_layout
from .long_table import pivoted
from .notation import defined_not_detected
from .overrides import with_plans
from .plan import Layout, NotDetected
from .sheet import Sheet
from .stacked import unstacked


@dataclass(frozen=True)
class ReadOptions:
    """What a script or the command line says of a file. The rest is guessed."""

    sheet: str | None = None
    not_detected: NotDetected | None = None  # whether n.d. means "below" detection or "missing"
    decimal: str | None = None
    encoding: str | None = None
    separator: str | None = None
    fill_down: str | Sequence[str] = ()  # the columns whose blanks repeat the cell above
    append: Any = ()  # one or several sheets' names, files or data frames, with more objects
    join: Any = ()  # likewise, with more variables

    def __post_init__(self) -> None:
        if self.not_detected not in (None, "below", "missing"):
            raise ArchClustError(f"n.d. can't be read as “{self.not_detected}”. Choose below or missing.")
        if self.decimal not in (None, ".", ","):
            raise ArchClustError(f"“{self.decimal}” is no decimal mark. Choose a point or a comma.")

    @classmethod
    def taken_from(cls, settings: dict[str, Any]) -> "ReadOptions":
        """Take the options out of the settings, which keep the rest."""
        return cls(**{field.name: settings.pop(field.name) for field in fields(cls) if field.name in settings})

    @property
    def to_append(self) -> list[Any]:
        return _as_list(self.append)

    @property
    def to_join(self) -> list[Any]:
        return _as_list(self.join)

    def for_another_file(self, sheet: str | None = None) -> "ReadOptions":
        """Keep only the answers about notation, which a second file may need too."""
        return ReadOptions(sheet, self.not_detected, self.decimal)


def table_in(sheets: Sequence[Sheet], chosen: Sheet, options: ReadOptions) -> Imported:
    """Read the chosen one of a file's sheets as a table."""
    sheet = rearranged(chosen, sheets) or chosen
    layout = layout_in(sheets, sheet)
    layout = replace(
        _with_filled_down(layout, _as_list(options.fill_down)),
        not_detected=options.not_detected or layout.not_detected,
        decimal=options.decimal or layout.decimal,
    )
    try:
        imported = build_table(sheet, layout)
    except DecimalMarkInDoubt as doubt:
        raise ArchClustError(
            f"{doubt} Choose the decimal mark, with --decimal , or --decimal . (decimal= in Python)."
        ) from None
    return imported if options.sheet else with_unread_sheets(imported, sheets, chosen)


def rearranged(chosen: Sheet, sheets: Sequence[Sheet]) -> Sheet | None:
    """Rearrange a table in several blocks, with a row for each value, or with its names last. None for any other."""
    if not chosen.result_count or stated_columns(chosen, sheets):
        return None
    return unstacked(chosen) or pivoted(chosen) or with_names_first(chosen)


def layout_in(
    sheets: Sequence[Sheet], chosen: Sheet, transposed: bool | None = None, header_rows: Sequence[int] | None = None
) -> Layout:
    """Guess the layout with the help of the other sheets, which may state the columns or say what n.d. means."""
    stated = stated_columns(chosen, sheets)
    if stated and not transposed and header_rows is None:
        layout = as_stated(guess_layout(chosen, transposed=False, header_rows=[0]), chosen, stated)
    else:
        layout = guess_layout(chosen, transposed=transposed, header_rows=header_rows)
    return replace(layout, not_detected=defined_not_detected(sheets))


def with_unread_sheets(imported: Imported, sheets: Sequence[Sheet], chosen: Sheet) -> Imported:
    """Add to the report which other sheets hold numbers."""
    unread = tuple(other for other in sheets if other is not chosen and other.result_count)
    return replace(imported, report=(*imported.report, *unread_notes(unread)), unread=unread)


def unread_notes(unread: Sequence[Sheet]) -> list[Note]:
    """Write the note that names these sheets, if there are any."""
    if not unread:
        return []
    names = [f"“{sheet.name}”" for sheet in unread]
    return [Note(f"Other sheets with numbers were not read: {listing(names, 10)}.")]


def _as_list(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _with_filled_down(layout: Layout, names: Sequence[str]) -> Layout:
    texts = {plan.name: plan.index for plan in layout.having(Role.ID, Role.DESCRIPTION)}
    for name in names:
        if name not in texts:
            raise ArchClustError(
                f"There is no column of text “{name}” to fill down. Choose from {listing(list(texts), 40)}."
            )
    return with_plans(layout, [texts[name] for name in names], fill_down=True)
