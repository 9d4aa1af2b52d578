"""Values as a grid of colours, with the scale that explains them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..model.arrays import Floats
from .labels import column_labels, row_labels
from .layers import Boxes, Image, Layer, Text, quads
from .rows import nearest_place
from .scene import Axis, Margins, Pick, Scene, Viewport
from .style import Style, hexadecimal, legible_on
from .ticks import ticks

VECTOR_CELLS_ACROSS = 110
SCALE_WIDTH = 5.6  # ems, with its numbers and its title
LONGEST_SCALE = 16  # ems
SCALE_STEPS = 64


@dataclass(frozen=True)
class ValueScale:
    """Values from 0 to `most`. Dark always means alike."""

    title: str
    most: float
    high_is_alike: bool = False

    def shares(self, values: Floats) -> Floats:
        return np.clip(values / self.most, 0, 1)

    def pixels(self, shares: Floats, style: Style) -> NDArray[np.uint8]:
        return style.ramp(1 - shares if self.high_is_alike else shares)

    def draw(self, left: float, view: Viewport, style: Style, largest_square: float | None = None) -> Iterator[Layer]:
        """Draw the scale down from the plot's top: as a bar of colour, or as squares if their size is given."""
        em = style.em
        right = left + 0.9 * em
        length = min(view.height, LONGEST_SCALE * em)
        marks = ticks(Axis((0, self.most)), (0, self.most), length / (2.5 * em))
        shares = np.array([tick.value for tick in marks]) / self.most
        texts = [tick.label for tick in marks]
        ys = view.top + length * (1 - shares)
        if largest_square is None:
            pixels = self.pixels(np.linspace(1, 0, SCALE_STEPS)[:, None], style)
            edges = np.linspace(view.top, view.top + length, SCALE_STEPS + 1)
            yield from colour_cells(pixels, np.array([left, right]), edges, style)
        else:
            sides = largest_square * shares
            yield Boxes(quads(right - sides, ys - sides / 2, right, ys + sides / 2), style.ink)
        for y, text in zip(ys, texts):
            yield Text(left + 1.2 * em, y, text, style.ink, "left")
        title = style.shortened(self.title, length + 2 * em)
        yield Text(left + 2.1 * em + style.widest(texts, 3), view.top + length / 2, title, style.ink, upright=True)


def colour_cells(pixels: NDArray[np.uint8], xs: Floats, ys: Floats, style: Style) -> Iterator[Layer]:
    """Draw rows × columns × RGB between the edges `xs` and `ys`: in print as shapes, unless there are too many."""
    rows, columns, _ = pixels.shape
    if style.on_screen or rows * columns > VECTOR_CELLS_ACROSS**2:
        yield Image(pixels, (xs[0], ys[0], xs[-1], ys[-1]))
        return
    seam = 0.03 * style.em  # neighbours overlap, or a viewer would show hairlines between them
    rights = np.minimum(xs[1:] + seam, xs[-1])
    bottoms = np.minimum(ys[1:] + seam, ys[-1])
    boxes = quads(xs[:-1], ys[:-1, None], rights, bottoms[:, None])
    colours, colour_numbers = np.unique(pixels.reshape(-1, 3), axis=0, return_inverse=True)
    for number, colour in enumerate(colours):
        yield Boxes(boxes[colour_numbers.ravel() == number], hexadecimal(colour))


class Matrix(Scene):
    """A small symmetric table in colour, with its numbers where they fit."""

    def __init__(self, style: Style, names: list[str], values: Floats, title: str, high_is_alike: bool = False) -> None:
        super().__init__(style)
        self.names = names
        self.values = values
        self.scale = ValueScale(title, float(values.max()) or 1.0, high_is_alike)
        self.label_room = style.widest(names, 18)
        self.x = Axis((-0.5, len(names) - 0.5), scale="none")
        self.y = Axis((len(names) - 0.5, -0.5), scale="none")

    def margins(self, width: float, height: float) -> Margins:
        return Margins(
            left=min(self.label_room, width / 3),
            right=SCALE_WIDTH * self.style.em,
            bottom=min(self.label_room, height / 3),
        )

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        size = len(self.names)
        edges = np.arange(size + 1) - 0.5
        pixels = self.scale.pixels(self.scale.shares(self.values), style)
        yield from colour_cells(pixels, view.x(edges), view.y(edges), style)
        if view.width / size > 2.5 * style.em and view.height / size > style.row:
            for (row, column), value in np.ndenumerate(self.values):
                yield Text(view.x(column), view.y(row), f"{value:z.2f}", legible_on(hexadecimal(pixels[row, column])))

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        em = style.em
        yield from row_labels(view, self.names, view.left - 0.3 * em, view.left - 0.5 * em, style, before=True)
        yield from column_labels(view, self.names, view.bottom + 0.3 * em, min(self.label_room, view.height / 2), style)
        yield from self.scale.draw(view.right + 0.9 * em, view, style)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.holds(x, y):
            return None
        across, down = view.value_at(x, y)
        column = nearest_place(across, len(self.names))
        row = nearest_place(down, len(self.names))
        return Pick(f"{self.names[row]} and {self.names[column]}: {self.values[row, column]:.3g}")
