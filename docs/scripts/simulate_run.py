"""Writes the simulated pXRF run, and the values of its invented standards. Run it from the top of the checkout."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

ELEMENTS = ["K", "Ca", "Ti", "Fe", "Ni", "Zn", "Rb", "Sr", "Y", "Zr", "Nb", "Pb"]
HEADERS = [f"{element} (ppm)" for element in ELEMENTS]
CLAYS = {
    "North": [21000, 30000, 4600, 41000, 40, 92, 112, 210, 27, 190, 15, 2],
    "River": [26500, 21000, 4500, 33000, 40, 90, 145, 205, 27, 245, 15, 2],
    "South": [20500, 31000, 5900, 42000, 40, 120, 110, 290, 35, 188, 19, 2],
}
STANDARDS = {
    "SIM-CRM1": [9000, 8000, 2100, 16000, 20, 40, 45, 80, 12, 85, 7, 12],
    "SIM-CRM2": [17000, 52000, 3600, 58000, 150, 75, 190, 160, 22, 330, 12, 25],
    "SIM-CRM3": [27000, 19000, 8200, 30000, 60, 170, 90, 430, 48, 150, 28, 40],
    "SIM-CRM4": [38000, 34000, 5400, 74000, 95, 115, 250, 290, 33, 240, 20, 70],
}
CLAY_SPREAD = 0.035
NOISE = np.array([0.01, 0.012, 0.012, 0.008, 0.01, 0.015, 0.01, 0.01, 0.015, 0.01, 0.015, 0.02])  # relative
FLOOR = np.array([40, 50, 15, 50, 7, 1, 0.5, 0.6, 0.3, 0.8, 0.2, 2])  # the SD of a reading of nothing
LEAD_LIMIT = 6
SHERDS = 24  # on each instrument
SHERDS_BETWEEN_STANDARDS = 6
ODD_READING = "S17_02"  # which hit a grain of calcite


@dataclass(frozen=True)
class Instrument:
    """It reads (slope × truth + intercept) × exp(drift × t), with t from −½ to ½ over its run."""

    start: datetime
    slopes: list[float]
    intercepts: list[float]
    drifts: list[float]


INSTRUMENTS = {
    "pXRF A": Instrument(
        start=datetime(2024, 5, 6, 9),
        slopes=[0.88, 1.10, 0.90, 1.06, 1.0, 1.12, 0.92, 1.08, 1.10, 0.90, 1.0, 1.0],
        intercepts=[600, 0, 100, 0, 0, 4, 0, 6, 0, 5, 0, 0],
        drifts=[-0.10, -0.10, -0.08, 0, 0, 0, 0, 0, 0, 0, 0, 0],
    ),
    "pXRF B": Instrument(
        start=datetime(2024, 5, 7, 9),
        slopes=[1.22, 0.80, 1.25, 0.82, 1.0, 0.80, 1.20, 0.84, 0.78, 1.24, 1.30, 1.0],
        intercepts=[0, 900, 0, 800, 0, 0, 3, 0, 1, 0, 0, 0],
        drifts=[0, 0, 0, 0.08, 0, 0.10, 0.08, 0.08, 0, 0.08, 0, 0],
    ),
}


def simulate(seed: int = 1) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give the run as the instruments report it, and the true values of each of its rows."""
    rng = np.random.default_rng(seed)
    runs = []
    truths = []
    for place, (name, instrument) in enumerate(INSTRUMENTS.items()):
        truth = _true_rows(rng, first_sherd=1 + place * SHERDS)
        true = truth[HEADERS].to_numpy()
        through = np.linspace(-0.5, 0.5, len(truth))[:, None]
        expected = (true * instrument.slopes + instrument.intercepts) * np.exp(through * instrument.drifts)
        noise = rng.normal(size=true.shape) * np.hypot(expected * NOISE, FLOOR)
        readings = pd.DataFrame((expected + noise).round(1), columns=HEADERS)
        readings.loc[truth["Sample"] == ODD_READING, "Ca (ppm)"] *= 2
        readings["Pb (ppm)"] = [value if value >= LEAD_LIMIT else f"<{LEAD_LIMIT}" for value in readings["Pb (ppm)"]]
        times = [f"{instrument.start + timedelta(minutes=4 * row):%Y-%m-%d %H:%M}" for row in range(len(truth))]
        described = truth.drop(columns=HEADERS).assign(Instrument=name, Time=times)
        runs.append(described.join(readings))
        truths.append(truth)
    return pd.concat(runs, ignore_index=True), pd.concat(truths, ignore_index=True)


def _true_rows(rng: np.random.Generator, first_sherd: int) -> pd.DataFrame:
    controls = [[name, "Standard", "", *values] for name, values in STANDARDS.items()]
    controls.append(["SiO2 blank", "Blank", "", *np.zeros(len(ELEMENTS))])
    rows = list(controls)
    for place, clay in enumerate(rng.permutation(np.resize(list(CLAYS), SHERDS))):
        values = CLAYS[clay] * np.exp(rng.normal(size=len(ELEMENTS)) * CLAY_SPREAD)
        rows += [[f"S{first_sherd + place:02}_{reading:02}", "Sample", clay, *values] for reading in (1, 2, 3)]
        if (place + 1) % SHERDS_BETWEEN_STANDARDS == 0:
            rows += controls
    return pd.DataFrame(rows, columns=["Sample", "Type", "Simulated clay", *HEADERS])


if __name__ == "__main__":
    simulate()[0].to_csv("resources/examples/run.csv", index=False)
    accepted = pd.DataFrame(STANDARDS.values(), list(STANDARDS), HEADERS)
    accepted.to_csv("resources/examples/run-accepted.csv", index_label="Invented standard")
