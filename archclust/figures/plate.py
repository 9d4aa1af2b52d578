"""Several figures as one, lettered (a), (b) and so on, with one legend."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

from ..analysis.results import Results
from ..model.view import Page
from .figure import Figure
from .growing import rows_height
from .layers import Layer, Text
from .layout import PAGE_MARGIN
from .scene import Axis, Inset, LegendEntry, Margins, NothingToDraw, Scene, Viewport
from .style import Style

MOST_PANELS = len(ascii_lowercase)
LETTER_ROOM = 0.9  # ems above each panel


class Plate(Scene):
    def __init__(self, figures: Sequence[Figure], columns: int, results: Results, style: Style) -> None:
        super().__init__(style)
        if not 2 <= len(figures) <= MOST_PANELS:
            raise NothingToDraw(f"A plate holds from 2 to {MOST_PANELS} figures. Tick those that belong on it.")
        self.figures = figures
        self.columns = columns
        self.results = results
        self.scenes = [_panel_scene(figure, results, replace(style, legend=False)) for figure in figures]
        self.legend = merged_legend(scene.legend for scene in self.scenes)
        self.remarks = [
            f"({letter}) {figure.title}. {figure.caption_for(scene)}"
            for letter, figure, scene in zip(ascii_lowercase, figures, self.scenes)
        ]
        self.x = Axis((0, 1), scale="none")
        self.y = Axis((0, 1), scale="none")

    def margins(self, width: float, height: float) -> Margins:
        """Each panel has margins of its own. The top is level with the panels' plots, and so is the legend's."""
        none = -PAGE_MARGIN * self.style.em
        return Margins(left=none, top=LETTER_ROOM * self.style.em, right=none, bottom=none)

    def insets(self, view: Viewport) -> Iterator[Inset]:
        letter_room = LETTER_ROOM * self.style.em
        width = view.width / self.columns
        height = view.bottom / math.ceil(len(self.scenes) / self.columns) - letter_room
        for place, (figure, scene) in enumerate(zip(self.figures, self.scenes)):
            if scene.rows and rows_height(scene, width, height) > height:  # no room is kept for names that don't fit
                scene = _panel_scene(figure, self.results, replace(scene.style, labels=False))
            row, column = divmod(place, self.columns)
            top = row * (height + letter_room) + letter_room
            yield Inset(scene, view.left + column * width, top, width, height)

    def trim(self, view: Viewport) -> Iterator[Layer]:
        style = self.style
        for letter, panel in zip(ascii_lowercase, self.insets(view)):
            x = panel.left + 0.3 * style.em
            yield Text(x, panel.top - 0.1 * style.em, f"({letter})", style.ink, "left", scale=1.1, bold=True)


def _panel_scene(figure: Figure, results: Results, style: Style) -> Scene:
    try:
        return figure.build(results, style)
    except NothingToDraw as reason:
        raise NothingToDraw(f"“{figure.title}”: {reason}") from reason


def merged_legend(legends: Iterable[Sequence[LegendEntry]]) -> list[LegendEntry]:
    """Make one legend, in which each heading and each of its entries stands once. A symbol replaces a plain patch."""
    sections: dict[str, list[LegendEntry]] = {}
    for legend in sorted(legends, key=len, reverse=True):  # the fullest sets the order
        heading = ""
        for entry in legend:
            if entry.colour:
                _add_entry(sections.setdefault(heading, []), entry)
            else:
                heading = entry.text
    merged = sections.pop("", [])
    for heading, entries in sections.items():
        merged += [LegendEntry(heading), *entries]
    return merged


def _add_entry(entries: list[LegendEntry], entry: LegendEntry) -> None:
    patch = replace(entry, symbol=None)
    if patch in entries:
        entries[entries.index(patch)] = entry
        return
    is_patch_of_a_symbol = entry in [replace(other, symbol=None) for other in entries]
    if entry not in entries and not is_patch_of_a_symbol:
        entries.append(entry)


def plate_of(title: str, figures: Sequence[Figure], page: Page) -> Figure:
    """Declare the plate of some figures, which fill its rows from the left."""
    count = max(len(figures), 1)
    columns = min(page.plate_columns, count)
    height = page.plate_row_height * math.ceil(count / columns)
    return Figure(
        title=title,
        build=partial(Plate, figures, columns),
        caption="",
        needs=tuple(dict.fromkeys(stage for figure in figures for stage in figure.needs)),
        report_height=height,
        own_height=height,
    )
