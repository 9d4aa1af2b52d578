"""From a lab's file to a table: file → sheets → (rearranged sheet) → layout → table and report."""

from .build import Imported, build_table
from .delimited import sheet_from_text
from .files import choose_sheet, read_sheets
from .frames import read_frame
from .layout import guess_layout
from .plan import ColumnPlan, Layout, NotDetected, SkippedRow
from .reading import ReadOptions
from .sheet import Sheet

__all__ = [
    "ColumnPlan",
    "Imported",
    "Layout",
    "NotDetected",
    "ReadOptions",
    "Sheet",
    "SkippedRow",
    "build_table",
    "choose_sheet",
    "guess_layout",
    "read_frame",
    "read_sheets",
    "sheet_from_text",
]
