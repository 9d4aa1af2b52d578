"""The published compositions that spider diagrams are normalised to. See docs/geochemistry.md."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Reservoir:
    title: str
    prose: str  # as it stands within a sentence
    cites: str
    ppm: Mapping[str, float]  # by element


# The order is that of Sun & McDonough (1989): from the element that enters a melt most readily to the least.
# For Cs and Pb in the mantle, the values are those that they recommend for normalising.
# fmt: off
_PPM = {
    #      chondrite  mantle  N-MORB  upper crust
    "Cs": (0.188,     0.0079, 0.007,  4.9),
    "Rb": (2.32,      0.635,  0.56,   84),
    "Ba": (2.41,      6.989,  6.3,    628),
    "Th": (0.029,     0.085,  0.12,   10.5),
    "U":  (0.008,     0.021,  0.047,  2.7),
    "Nb": (0.246,     0.713,  2.33,   12),
    "Ta": (0.014,     0.041,  0.132,  0.9),
    "K":  (545,       250,    600,    23244),  # in the crust, 2.80% K2O
    "La": (0.237,     0.687,  2.5,    31),
    "Ce": (0.612,     1.775,  7.5,    63),
    "Pb": (2.47,      0.071,  0.3,    17),
    "Pr": (0.095,     0.276,  1.32,   7.1),
    "Sr": (7.26,      21.1,   90,     320),
    "P":  (1220,      95,     510,    655),  # 0.15% P2O5
    "Nd": (0.467,     1.354,  7.3,    27),
    "Sm": (0.153,     0.444,  2.63,   4.7),
    "Zr": (3.87,      11.2,   74,     193),
    "Hf": (0.1066,    0.309,  2.05,   5.3),
    "Eu": (0.058,     0.168,  1.02,   1.0),
    "Ti": (445,       1300,   7600,   3836),  # 0.64% TiO2
    "Gd": (0.2055,    0.596,  3.68,   4.0),
    "Tb": (0.0374,    0.108,  0.67,   0.7),
    "Dy": (0.254,     0.737,  4.55,   3.9),
    "Y":  (1.57,      4.55,   28,     21),
    "Ho": (0.0566,    0.164,  1.01,   0.83),
    "Er": (0.1655,    0.48,   2.97,   2.3),
    "Tm": (0.0255,    0.074,  0.456,  0.3),
    "Yb": (0.17,      0.493,  3.05,   1.96),
    "Lu": (0.0254,    0.074,  0.455,  0.31),
}
# fmt: on

INCOMPATIBLE_ELEMENTS = tuple(_PPM)
RARE_EARTHS = ("La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb", "Dy", "Ho", "Er", "Tm", "Yb", "Lu")


def _column(place: int) -> dict[str, float]:
    return {element: row[place] for element, row in _PPM.items()}


RESERVOIRS: Mapping[str, Reservoir] = {
    "chondrite": Reservoir("Chondrite", "chondrite", "Sun & McDonough 1989", _column(0)),
    "primitive-mantle": Reservoir("Primitive mantle", "primitive mantle", "Sun & McDonough 1989", _column(1)),
    "n-morb": Reservoir("N-MORB", "N-MORB", "Sun & McDonough 1989", _column(2)),
    "upper-crust": Reservoir("Upper crust", "upper continental crust", "Rudnick & Gao 2003", _column(3)),
}
