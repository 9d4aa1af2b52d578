"""How many objects move when one thing is changed."""

from collections.abc import Iterator

import numpy as np

from ..analysis.results import Results
from ..analysis.sensitivity import SENSITIVITY
from ..model.chemistry import pretty
from ..model.messages import count, listing
from .figure import Figure
from .labels import row_labels
from .layers import Boxes, Layer, quads
from .rows import nearest_place
from .scene import Axis, Margins, NothingToDraw, Pick, Scene, Viewport
from .style import Style

MOST_TRIALS = 40


class SensitivityBars(Scene):
    def __init__(self, results: Results, style: Style) -> None:
        super().__init__(style)
        trials = results.find(SENSITIVITY)
        if not trials:
            raise NothingToDraw("Not tested yet.")
        self.results = results
        self.trials = sorted(trials, key=lambda trial: -len(trial.movers))[:MOST_TRIALS]
        self.rows = len(self.trials)
        self.titles = [pretty(trial.title) for trial in self.trials]
        self.moved = np.array([len(trial.movers) for trial in self.trials])
        self.label_room = style.widest(self.titles, 18)
        self.x = Axis((0, 1.08 * max(self.moved.max(), 5)), "Objects that change cluster", "whole")
        self.y = Axis((self.rows - 0.5, -0.5), scale="none", zooms=True)

    def margins(self, width: float, height: float) -> Margins:
        return Margins(left=self.label_room)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        rows = np.arange(self.rows)
        rights = np.maximum(view.x(self.moved), view.left + self.style.line)
        yield Boxes(quads(view.left, view.y(rows - 0.38), rights, view.y(rows + 0.38)), self.style.colour(0))

    def trim(self, view: Viewport) -> Iterator[Layer]:
        return row_labels(view, self.titles, view.left - 0.4 * self.style.em, self.label_room, self.style, before=True)

    def pick(self, view: Viewport, x: float, y: float) -> Pick | None:
        if not view.top <= y <= view.bottom:
            return None
        trial = self.trials[nearest_place(view.value_at(x, y)[1], self.rows)]
        names = self.results.names[trial.movers].tolist()
        tip = f"{trial.title} moves {count(len(names), 'object')}\n{listing(names)}"
        return Pick(tip.strip(), self.results.keys[trial.movers])


SENSITIVITY_BARS = Figure(
    title="Sensitivity",
    build=SensitivityBars,
    caption="The objects moved by leaving out one variable, or by another replacement below detection.",
    needs=(SENSITIVITY,),
)
