"""Importing a simulated workbook, and writing that of the results."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from archclust import analyse, read

from .measuring import best_seconds, race, race_header, seconds
from .tables import as_frame, simulated


def run(options):
    size = 1000 if options.quick else 20_000
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.xlsx"
        as_frame(simulated(size, 40)[0].round(4)).to_excel(path, engine="xlsxwriter")
        ours = best_seconds(lambda: read(path))
        theirs = best_seconds(lambda: pd.read_excel(path, engine="openpyxl"))
    race_header()
    race(f"Import {size:,} × 40", ours, "pandas with openpyxl", theirs, 3)
    _race_writing(1000 if options.quick else 30_000)


def _race_writing(size):
    """Ours includes the silhouettes and the other measures. The peer only writes the same cells, with no formats."""
    study = analyse(as_frame(simulated(size)[0].round(4)), method="ward", k=8)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "results.xlsx"
        ours = seconds(lambda: study.export(path))
        sheets = pd.read_excel(path, sheet_name=None, engine="calamine")
        theirs = seconds(lambda: _write_with_pandas(sheets, path))
    race(f"The workbook of {size:,} objects", ours, "pandas with XlsxWriter", theirs, 3)


def _write_with_pandas(sheets, path):
    with pd.ExcelWriter(path, engine="xlsxwriter") as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
