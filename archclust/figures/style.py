"""Colours, symbols and type: one set of rules for the screen, for print and for the cells of tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..analysis.provenance import THRESHOLD
from ..analysis.tables.shape import Field
from ..engine.stability import READINGS, RELIABLE, reading
from ..model.arrays import Floats
from .layers import STAR

# Okabe & Ito's colours, then Tol's: both stay apart under the common kinds of colour blindness.
SERIES = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#882255",
    "#999933",
    "#6c5fc7",
    "#44aa99",
    "#8c6d46",
)
GREYS = ("#000000", "#949494", "#454545", "#bdbdbd", "#6b6b6b")
TRUST = dict(zip((word for _, word in READINGS), ("#e0684b", "#f5c26b", "#a6d3e8", "#4f9fcf")))
GREY_TRUST = dict(zip(TRUST, ("#ececec", "#cfcfcf", "#a8a8a8", "#808080")))
RAMP = ("#14213d", "#1d4e89", "#2a8fbd", "#7fcdbb", "#e3f2c1", "#fffdf0")
ALERT, SELECTED = "#d1432c", "#f2b705"


@dataclass(frozen=True)
class Style:
    em: float  # the size of the type, in pixels or points; every other size follows from it
    measure: Callable[[str], float]  # the width of a text
    ink: str = "#1f2933"
    paper: str = "#ffffff"
    grain: float = 1.0  # the smallest detail worth drawing
    on_screen: bool = True
    greyscale: bool = False
    legend: bool = True
    labels: bool = True

    @property
    def line(self) -> float:
        return self.em / 12

    @property
    def row(self) -> float:
        return 1.15 * self.em

    @property
    def soft(self) -> str:
        return mix(self.ink, self.paper, 0.62)

    @property
    def faint(self) -> str:
        return mix(self.ink, self.paper, 0.13)

    @property
    def alert(self) -> str:
        return self.ink if self.greyscale else ALERT

    def colour(self, mark: int) -> str:
        return GREYS[mark % len(GREYS)] if self.greyscale else SERIES[mark % len(SERIES)]

    def trust(self, jaccard: float) -> str:
        return (GREY_TRUST if self.greyscale else TRUST).get(reading(jaccard), self.faint)

    def ramp(self, shares: Floats) -> NDArray[np.uint8]:
        """From dark at 0 to light at 1."""
        stops = np.array([_channels(colour) for colour in (("#000000", "#ffffff") if self.greyscale else RAMP)])
        steps = np.linspace(0, 1, 256)
        table = np.column_stack([np.interp(steps, np.linspace(0, 1, len(stops)), channel) for channel in stops.T])
        return table.astype(np.uint8).take((shares * 255).astype(np.intp), axis=0, mode="clip")

    def shortened(self, text: str, room: float) -> str:
        text = " ".join(text[:300].split())
        while len(text) > 2 and (width := self.measure(text)) > room + 0.01:
            text = text[: max(1, min(len(text) - 2, int(len(text) * room / width)))] + "…"
        return text

    def widest(self, texts: list[str], most: float) -> float:
        """Judged from the longest few, and no more than `most` ems."""
        return min(max(map(self.measure, sorted(texts, key=len)[-20:]), default=0) + self.line, most * self.em)


def symbol(mark: int) -> int:
    return mark % STAR


@lru_cache(1024)
def mix(colour: str, base: str, share: float) -> str:
    return hexadecimal(np.array(_channels(colour)) * share + np.array(_channels(base)) * (1 - share))


def hexadecimal(channels: np.ndarray) -> str:
    return "#" + "".join(f"{round(float(channel)):02x}" for channel in channels)


def translucent(colour: str, opacity: float) -> str:
    return f"{colour[:7]}{round(255 * opacity):02x}"


def legible_on(colour: str) -> str:
    return "#ffffff" if np.dot(_channels(colour), (0.299, 0.587, 0.114)) < 125 else "#000000"


def cell_colour(field: Field, row: int, paper: str = "#ffffff") -> str:
    """The background of a table's cell, or nothing."""
    value = (field.values if field.toned_by is None else field.toned_by)[row] if field.tone else np.nan
    if np.isnan(value):
        return ""
    if field.tone == "cluster":
        return mix(SERIES[(int(value) - 1) % len(SERIES)], paper, 0.4)
    if field.tone == "jaccard":
        return mix(TRUST[reading(value)], paper, 0.6)
    if field.tone == "reliability":
        return "" if value >= 100 * RELIABLE else mix(TRUST["doubtful" if value >= 50 else "unstable"], paper, 0.55)
    if field.tone == "probability":
        return mix(TRUST["highly stable"], paper, 0.45) if value >= 100 * THRESHOLD else ""
    return mix(TRUST["doubtful"], paper, 0.45) if value else ""


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:7]))
