"""The cells of a workbook, as two other libraries read them."""

import numpy as np
import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from archclust.analysis.tables.shape import Field, ResultTable
from archclust.engine.progress import ProgressMonitor
from archclust.io import sheet_rows
from archclust.io.workbook import write_workbook


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_rows, "CELLS_AT_ONCE", 4)

    def write(*fields):
        def shade(field, row):
            return "#ff0000" if field.values[row] > 1 else ""

        write_workbook([ResultTable("Cells", fields, "A note.")], shade, tmp_path / "cells.xlsx", ProgressMonitor())
        return tmp_path / "cells.xlsx"

    return write


def test_any_text_comes_back_as_it_was(written):
    texts = ["=1+1", "<r>a</r>", "a & b </row>", " edge ", "two\nlines", "bell\x07", "_x0041_", "Ωμέγα 𐀀", "007"]
    book = CalamineWorkbook.from_path(written(Field("Text", texts)))
    _, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [cell for (cell,) in rows] == [*texts, "", "A note."]


def test_numbers_keep_their_digits_formats_and_shades(written):
    values = np.array([0.1234, 1 / 3, -12345.678901, np.nan, np.inf, 3.333333333333333e-10, 0])
    mixed = ["<0.5", 2.0, 3, np.nan, "", np.float32(0.5), np.int64(7)]
    sheet = openpyxl.load_workbook(written(Field("A", values, tone="flag"), Field("B", mixed, decimals=1))).active
    first, second = sheet.iter_cols(min_row=2, max_row=8)
    assert [cell.value for cell in first] == [0.1234, 1 / 3, -12345.678901, None, None, 3.333333333333333e-10, 0]
    assert [cell.number_format for cell in first[:3]] == ["General", "0.00000", "0"]
    assert [cell.value for cell in second] == ["<0.5", 2, 3, None, None, 0.5, 7]
    assert [cell.number_format for cell in second[:2]] == ["General", "0.0"]
    shaded = openpyxl.load_workbook(written(Field("A", [2.0, 0.5, 3.0], tone="flag"))).active
    assert [cell.fill.fgColor.rgb for cell in shaded["A"][1:4]] == ["FFFF0000", "00000000", "FFFF0000"]


def test_a_table_with_no_rows_has_its_header(written):
    sheet = openpyxl.load_workbook(written(Field("A", [], tone="flag"), Field("B", []))).active
    assert [cell.value for cell in sheet[1]] == ["A", "B"]
