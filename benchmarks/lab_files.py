"""The files of a simulated lab, which has analysed rocks from 20 sources."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

OXIDES = {"SiO2": 60, "TiO2": 0.8, "Al2O3": 16, "Fe2O3": 6, "MgO": 3, "CaO": 5, "Na2O": 3.5, "K2O": 2.2, "P2O5": 0.2}
TRACES = {"Rb": 70, "Sr": 400, "Y": 24, "Zr": 160, "Nb": 11, "Ba": 520, "Th": 7, "Pb": 12}
RARE_EARTHS = {"La": 24, "Ce": 50, "Nd": 23, "Sm": 4.8, "Eu": 1.2, "Gd": 4.4, "Dy": 4, "Yb": 2.2}
FIRST = {f"{name} (wt%)": value for name, value in OXIDES.items()}
FIRST |= {f"{name} (ppm)": value for name, value in TRACES.items()}
SECOND = {f"{name} (ppm)": value for name, value in RARE_EARTHS.items()}
TYPICAL = pd.Series(FIRST | SECOND)
SOURCES = 20
STANDARDS = {"SIM-CRM1": 0.5, "SIM-CRM2": 0.9, "SIM-CRM3": 1.3}  # each as a multiple of the typical rock
ROWS_IN_A_DAY = 150
ROWS_BETWEEN_STANDARDS = 30
LEAD_LIMIT = 8


@dataclass(frozen=True)
class LabFiles:
    folder: Path
    rocks: Path  # with a column of sources, a few gaps, and some lead below detection
    finds: Path  # a tenth as many, of unknown source
    majors: Path  # nine tenths of the rocks, without their rare earths
    more_majors: Path  # the other tenth
    rare_earths: Path  # of all the rocks, in another order
    run: Path  # three readings of each rock, with standards, and each day's own gain
    accepted: Path

    @classmethod
    def write(cls, folder, rows):
        rng = np.random.default_rng(rows)
        centres = TYPICAL.to_numpy() * np.exp(rng.normal(size=(SOURCES, len(TYPICAL))) * _spreads(0.25))
        rocks = _as_reported(_rocks(centres, rows, "R", rng), rng)
        majors = rocks.drop(columns=list(SECOND))
        accepted = pd.DataFrame({name: TYPICAL * multiple for name, multiple in STANDARDS.items()}).T
        tables = {
            "rocks": rocks,
            "finds": _as_reported(_rocks(centres, rows // 10, "F", rng), rng).drop(columns="Source"),
            "majors": majors[rows // 10 :],
            "more_majors": majors[: rows // 10],
            "rare_earths": rocks[list(SECOND)].sample(frac=1, random_state=rng),
            "run": _run(_rocks(centres, 3 * rows // 10, "R", rng), accepted, rng),
            "accepted": accepted,
        }
        paths = {name: folder / f"{name}.csv" for name in tables}
        for name, table in tables.items():
            table.to_csv(paths[name], index_label="Sample", float_format="%.5g")
        return cls(folder, **paths)


def _spreads(usual):
    """Give the SD of each variable's logarithm. Silica varies far less than the rest."""
    return np.where(TYPICAL.index == "SiO2 (wt%)", usual / 3, usual)


def _rocks(centres, count, letter, rng):
    sources = rng.integers(SOURCES, size=count)
    values = centres[sources] * np.exp(rng.normal(size=(count, len(TYPICAL))) * _spreads(0.06))
    rocks = pd.DataFrame(values, [f"{letter}{number:05}" for number in range(count)], TYPICAL.index)
    rocks.insert(0, "Source", [f"Source {source + 1}" for source in sources])
    return rocks


def _as_reported(rocks, rng):
    reported = rocks.copy()
    reported[TYPICAL.index] = rocks[TYPICAL.index].mask(rng.random((len(rocks), len(TYPICAL))) < 0.005)
    reported["Pb (ppm)"] = [f"<{LEAD_LIMIT}" if lead < LEAD_LIMIT else f"{lead:.1f}" for lead in rocks["Pb (ppm)"]]
    return reported


def _run(rocks, accepted, rng):
    readings = rocks[TYPICAL.index].iloc[np.arange(len(rocks)).repeat(3)].assign(Type="Sample")
    readings.index = [f"{name}_{1 + row % 3:02}" for row, name in enumerate(readings.index)]
    standards = accepted.assign(Type="Standard")
    step = ROWS_BETWEEN_STANDARDS - len(standards)
    run = pd.concat(part for start in range(0, len(readings), step) for part in (standards, readings[start:][:step]))
    day, place = np.divmod(np.arange(len(run)), ROWS_IN_A_DAY)
    gains = np.exp(rng.normal(size=(day.max() + 1, len(TYPICAL))) * _spreads(0.05))
    run[TYPICAL.index] *= gains[day] * np.exp(rng.normal(size=(len(run), len(TYPICAL))) * _spreads(0.01))
    times = pd.Timestamp("2024-01-01 08:00") + pd.to_timedelta(day, "D") + pd.to_timedelta(3 * place, "min")
    return run.assign(Time=times.strftime("%Y-%m-%d %H:%M"))
