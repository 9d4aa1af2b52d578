"""Colours, symbols and type: one set of rules for the screen, for print and for the cells of tables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..analysis.tables.shape import Field
from ..engine.labels import UNGROUPED
from ..engine.membership import THRESHOLD
from ..engine.stability import READINGS, RELIABLE, reading
from ..model.arrays import Floats
from ..model.view import CLUSTERS, View
from .layers import STAR

# Okabe & Ito's colours, then Tol's: both stay apart under the common kinds of colour blindness.
SAFE_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #882255 #999933 #6c5fc7 #44aa99 #8c6d46"
# Each is the farthest in CIELAB from all before it, among those that are no grey and show on both white and black.
FURTHER_COLOURS = (
    "#5ad851 #fc2463 #fc75fc #fc997e #246300 #a20099 #a22424 #b4cf12 #00636c #bdabfc "
    "#f336a2 #99cf87 #d8bd87 #755a7e #519900 #00d890 #a26c00 #517551 #2490fc #bd6363 "
    "#fc6351 #fc6c90 #636300 #fcabbd #a251a2 #00d8e1 #ab5ae1 #fc99ea #9090bd"
)
SERIES = (*SAFE_COLOURS.split(), *FURTHER_COLOURS.split())
GREYS = ("#000000", "#949494", "#454545", "#bdbdbd", "#6b6b6b")
RAMP = ("#14213d", "#1d4e89", "#2a8fbd", "#7fcdbb", "#e3f2c1", "#fffdf0")
GREY_RAMP = ("#000000", "#ffffff")
ALERT = "#d1432c"
SELECTED = "#66707a"  # every hue may be some group's, and amber and red are warnings
NEUTRAL = "#8a9199"

# A colour for each reading of a cluster's Jaccard, from unstable to highly stable.
RED = "#e0684b"
AMBER = "#f5c26b"
PALE_BLUE = "#a6d3e8"
BLUE = "#4f9fcf"
TRUST = dict(zip((word for _, word in READINGS), (RED, AMBER, PALE_BLUE, BLUE)))
GREY_TRUST = dict(zip(TRUST, ("#ececec", "#cfcfcf", "#a8a8a8", "#808080")))

LONGEST_TEXT = 300  # letters; no more are ever measured


@dataclass(frozen=True)
class Style:
    """How figures look on one screen or one kind of page."""

    em: float  # the size of the type, in pixels or points; every other size follows from it
    measure: Callable[[str], float]  # gives the width of a text
    ink: str = "#1f2933"
    paper: str = "#ffffff"
    grain: float = 1.0  # the smallest detail worth drawing
    on_screen: bool = True
    greyscale: bool = False
    legend: bool = True
    labels: bool = True

    @property
    def line(self) -> float:
        """The width of an ordinary line."""
        return self.em / 12

    @property
    def row(self) -> float:
        """The height of a line of text."""
        return 1.15 * self.em

    @property
    def soft(self) -> str:
        """The colour of axes and of lesser text."""
        return mix(self.ink, self.paper, 0.62)

    @property
    def faint(self) -> str:
        """The colour of grid lines."""
        return mix(self.ink, self.paper, 0.13)

    @property
    def alert(self) -> str:
        """The colour of what needs the reader's attention."""
        return self.ink if self.greyscale else ALERT

    def colour(self, mark: int) -> str:
        """Return the colour of a cluster or group, counted from 0. The colours repeat."""
        colours = GREYS if self.greyscale else SERIES
        return colours[mark % len(colours)]

    def trust(self, jaccard: float) -> str:
        """Return the colour that says how stable a cluster with this Jaccard is."""
        colours = GREY_TRUST if self.greyscale else TRUST
        return colours.get(reading(jaccard), self.faint)

    def ramp(self, shares: Floats) -> NDArray[np.uint8]:
        """Colour shares from dark at 0 to light at 1. The result has a last axis more, of red, green and blue."""
        colours = GREY_RAMP if self.greyscale else RAMP
        stops = np.linspace(0, 1, len(colours))
        channels = np.array([_channels(colour) for colour in colours]).T
        steps = np.linspace(0, 1, 256)
        table = np.column_stack([np.interp(steps, stops, channel) for channel in channels]).astype(np.uint8)
        return table.take((shares * 255).astype(np.intp), axis=0, mode="clip")

    def shortened(self, text: str, room: float) -> str:
        """Return the text on one line, cut off with an ellipsis if it is wider than the room."""
        text = " ".join(text[:LONGEST_TEXT].split())
        while len(text) > 2:
            width = self.measure(text)
            if width <= room + 0.01:
                break
            letters_that_fit = int(len(text) * room / width)
            kept = min(letters_that_fit, len(text) - 2)  # with the ellipsis, still shorter than before
            text = text[: max(kept, 1)] + "…"
        return text

    def widest(self, texts: list[str], most: float) -> float:
        """Return the room that these texts need, up to `most` ems. Only the longest few are measured."""
        longest = sorted(texts, key=len)[-20:]
        width = max(map(self.measure, longest), default=0)
        return min(width + self.line, most * self.em)


def symbol(mark: int) -> int:
    """Return the symbol of a cluster or group, counted from 0. The symbols repeat, and none is the star."""
    return mark % STAR


@lru_cache(1024)
def mix(colour: str, base: str, share: float) -> str:
    """Return the base with this share of the colour mixed in."""
    return hexadecimal(np.array(_channels(colour)) * share + np.array(_channels(base)) * (1 - share))


def hexadecimal(channels: np.ndarray) -> str:
    """Write red, green and blue, each from 0 to 255, as #rrggbb."""
    return "#" + "".join(f"{round(float(channel)):02x}" for channel in channels)


def translucent(colour: str, opacity: float) -> str:
    """Return the colour with an opacity from 0 to 1."""
    return f"{colour[:7]}{round(255 * opacity):02x}"


def legible_on(colour: str) -> str:
    """Return white or black, whichever reads better on this colour, by its luma (ITU-R BT.601)."""
    luma = np.dot(_channels(colour), (0.299, 0.587, 0.114))
    return "#ffffff" if luma < 125 else "#000000"


def cell_colour(field: Field, row: int, paper: str = "#ffffff", view: View = View()) -> str:
    """Return the background of a table's cell, or an empty text if it has none. `view` may recolour clusters."""
    if not field.tone:
        return ""
    value = field.values[row] if field.toned_by is None else field.toned_by[row]
    if np.isnan(value):
        return ""
    match field.tone:
        case "cluster" if value == UNGROUPED:
            return mix(NEUTRAL, paper, 0.25)
        case "cluster":
            chosen = view.looks_of(CLUSTERS).get(str(int(value)))
            if chosen and chosen.colour:
                return mix(chosen.colour, paper, 0.4)
            return mix(SERIES[(int(value) - 1) % len(SERIES)], paper, 0.4)
        case "jaccard":
            return mix(TRUST[reading(value)], paper, 0.6)
        case "reliability" if value < 50:
            return mix(RED, paper, 0.55)
        case "reliability":
            return mix(AMBER, paper, 0.55) if value < 100 * RELIABLE else ""
        case "probability" if value < 100 * THRESHOLD:
            return ""
        case "probability":  # from a hint at the threshold to full at 100%, by equal steps for equal ratios
            strength = np.interp(np.log(value / 100), [np.log(THRESHOLD), 0], [0.1, 0.85])
            return mix(BLUE, paper, round(float(strength), 2))
        case _:
            return mix(AMBER, paper, 0.45) if value else ""


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:7]))
