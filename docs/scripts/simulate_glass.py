"""Writes the simulated glass example. Run it from the top of the checkout."""

import numpy as np
import pandas as pd

OXIDES = ["SiO2", "Na2O", "CaO", "Al2O3", "MgO", "K2O", "Fe2O3", "TiO2", "P2O5", "MnO", "Sb2O3"]
MEANS = {
    "A": [71.0, 17.6, 6.2, 2.0, 0.50, 0.52, 0.38, 0.07, 0.06, 0.22, 0.34],
    "B": [69.6, 16.0, 8.0, 2.6, 0.66, 0.72, 0.52, 0.10, 0.11, 0.34, 0.22],
}
LOG_SPREADS = [0.02, 0.05, 0.07, 0.08, 0.1, 0.12, 0.12, 0.14, 0.18, 0.3, 0.3]

rng = np.random.default_rng(1)
types = np.repeat(list(MEANS), 40)
parts = np.array([MEANS[name] for name in types]) * np.exp(rng.normal(size=(80, 11)) * LOG_SPREADS)
parts[16, OXIDES.index("MnO")] /= 100
percent = (100 * parts / parts.sum(axis=1, keepdims=True)).round(4)
percent[:, 0] = 100 - percent[:, 1:].sum(axis=1)

table = pd.DataFrame(percent, [f"SIM{number:02}" for number in range(1, 81)], [f"{name} (wt%)" for name in OXIDES])
table.insert(0, "Simulated type", types)
table.to_csv("resources/examples/glass.csv", index_label="Sample", float_format="%.4f")
