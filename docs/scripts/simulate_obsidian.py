"""Writes the simulated obsidian example. Run it from the top of the checkout."""

import numpy as np
import pandas as pd

ELEMENTS = ["Mn", "Fe", "Zn", "Rb", "Sr", "Y", "Zr", "Nb", "Ba"]
MEANS = {
    "Black Ridge": [420, 8200, 48, 150, 95, 22, 120, 18, 620],
    "Lake East": [610, 13500, 112, 205, 2, 62, 410, 56, 30],
    "Lake West": [605, 13600, 113, 206, 2, 68, 414, 56, 30],
    "Red Dome": [330, 6400, 36, 118, 160, 14, 95, 11, 910],
    "South Cone": [480, 9100, 58, 172, 44, 31, 165, 27, 340],
    "unsampled": [400, 8900, 50, 141, 61, 24, 178, 19, 690],
}
REFERENCES = {"Black Ridge": 18, "Lake East": 12, "Lake West": 10, "Red Dome": 5, "South Cone": 14}
FINDS = {
    "Level 1": {"Black Ridge": 13, "South Cone": 3, "Lake East": 2},
    "Level 2": {"Black Ridge": 8, "South Cone": 6, "Lake East": 3, "Lake West": 2, "Red Dome": 2},
    "Level 3": {"Black Ridge": 3, "South Cone": 9, "Red Dome": 5, "unsampled": 4},
}
LOG_SPREADS = [0.05, 0.04, 0.06, 0.03, 0.05, 0.04, 0.03, 0.05, 0.06]
LIMITS = {"Sr": 5, "Ba": 50}

rng = np.random.default_rng(2)


def analyses(source, number):
    thickness = 0.02 * rng.normal(size=(number, 1))
    noise = rng.normal(size=(number, len(ELEMENTS))) * LOG_SPREADS
    return pd.DataFrame(MEANS[source] * np.exp(thickness + noise), columns=ELEMENTS).round(1)


references = pd.concat(analyses(source, number).assign(Source=source) for source, number in REFERENCES.items())
references.index = [f"SIM-G{number:02}" for number in range(1, len(references) + 1)]
levels = []
for level, counts in FINDS.items():
    mixed = pd.concat(analyses(source, number) for source, number in counts.items()).sample(frac=1, random_state=rng)
    levels.append(mixed.assign(Level=level))
finds = pd.concat(levels)
finds.index = [f"SIM-F{number:02}" for number in range(1, len(finds) + 1)]

table = pd.concat([references, finds])[["Source", "Level", *ELEMENTS]]
for element, limit in LIMITS.items():
    table[element] = table[element].astype(object).mask(table[element] < limit, f"<{limit}")
table = table.rename(columns={element: f"{element} (ppm)" for element in ELEMENTS})
table.to_csv("resources/examples/obsidian.csv", index_label="Sample")
