"""A table for the geochemical diagrams, which need oxides and rare earths that the examples lack."""

import numpy as np
import pandas as pd

import archclust
from archclust.model import edits
from archclust.model.reservoirs import RESERVOIRS

GEOCHEMICAL_FIGURES = ("spider", "rare-earths", "alkali-silica", "potash-silica")
BASALT = {"SiO2": 49, "Al2O3": 16, "FeO": 10, "MgO": 7, "CaO": 10, "Na2O": 3, "K2O": 1, "TiO2": 2}


def simulated_lavas():
    """Two flows of six, of which one sample is a find."""
    traces = {element: ppm for element, ppm in RESERVOIRS["upper-crust"].ppm.items() if element not in ("K", "Ti")}
    typical = BASALT | traces
    values = np.random.default_rng(0).lognormal(0, 0.03, (12, len(typical))) * list(typical.values())
    values[6:, 5:] *= 1.6
    table = pd.DataFrame(values, pd.Index([f"L{number}" for number in range(12)], name="id"), list(typical))
    table.insert(0, "Flow", ["Old"] * 6 + ["Young"] * 6)
    return edits.mark_unknown(archclust.analyse(table, groups="Flow", k=2)._results.project, [0], True)
