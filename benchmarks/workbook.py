"""Importing a simulated workbook."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from archclust import read

from .measuring import best_seconds, race, race_header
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
