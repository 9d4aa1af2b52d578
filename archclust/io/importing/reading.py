"""All the stages in one call."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...model.messages import ArchClustError, Note, listing
from .build import Imported, build_table
from .files import choose_sheet, read_sheets
from .layout import guess_layout
from .notation import defined_not_detected
from .plan import Layout, NotDetected
from .sheet import Kind, Sheet
from .stated_columns import as_stated


def read_table(
    path: str | Path, sheet: str | None = None, *, not_detected: NotDetected | None = None, decimal: str | None = None
) -> Imported:
    return table_in(read_sheets(path), sheet, not_detected, decimal)


def table_in(sheets: list[Sheet], sheet: str | None, not_detected: NotDetected | None, decimal: str | None) -> Imported:
    """`not_detected` says whether n.d. means "below" detection or "missing"; `decimal` is "." or ","."""
    if not_detected not in (None, "below", "missing"):
        raise ArchClustError(f"n.d. can't be read as “{not_detected}”. Choose below or missing.")
    if decimal not in (None, ".", ","):
        raise ArchClustError(f"“{decimal}” is no decimal mark. Choose a point or a comma.")
    chosen = choose_sheet(sheets, sheet)
    layout = layout_in(sheets, chosen)
    layout = replace(layout, not_detected=not_detected or layout.not_detected, decimal=decimal or layout.decimal)
    imported = build_table(chosen, layout)
    return imported if sheet else with_unread_sheets(imported, sheets, chosen)


def layout_in(
    sheets: Sequence[Sheet], chosen: Sheet, transposed: bool | None = None, header_rows: Sequence[int] | None = None
) -> Layout:
    """Another sheet's notes may say what n.d. means."""
    layout = guess_layout(chosen, transposed=transposed, header_rows=header_rows)
    layout = layout if layout.transposed else as_stated(layout, chosen, sheets)
    return replace(layout, not_detected=defined_not_detected(sheets)) if layout.must_ask_not_detected else layout


def with_unread_sheets(imported: Imported, sheets: Sequence[Sheet], chosen: Sheet) -> Imported:
    others = [f"“{other.name}”" for other in sheets if other is not chosen and (other.kinds >= Kind.RESULT).any()]
    note = Note(f"Other sheets with numbers were not read: {listing(others, 10)}.")
    return replace(imported, report=(*imported.report, note)) if others else imported
