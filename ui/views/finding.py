"""The sentence that says what a study means, or else why it has not run, with the button that runs it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from archclust.analysis.baseline import BASELINE
from archclust.analysis.pipeline import Stage
from archclust.analysis.results import STABILITY, Results
from archclust.controller.computing import CANCELLED

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import button, fill, label

NO_BAND = " The test against an unstructured cloud was cancelled."
LONG = "This takes a while on a table of this size, so it waits to be asked."


class Finding(Pane):
    def __init__(
        self, presenter: ProjectPresenter, stage: Stage[Any], sentence: Callable[[Results], str], verb: str
    ) -> None:
        super().__init__(presenter, [stage])
        self.stage, self.sentence, self.text = stage, sentence, label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + em(0.2))  # so that the views below keep still
        self.start = button(verb, lambda: presenter.computing.ask(stage))
        fill(QHBoxLayout(self), self.text, self.start, gap=1, grows=self.text)
        self.setContentsMargins(em(0.2), 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def refresh(self) -> None:
        computing, results = self.presenter.computing, self.presenter.results
        running, stopped = computing.is_running(self.stage), computing.why_stopped(self.stage)
        done = bool(results and results.find(self.stage) is not None)
        if not results:
            text = ""
        elif done:
            text = ("So far: " if running else "") + self.sentence(results)
        else:
            text = stopped or ("Working…" if running or not computing.is_current else LONG)
        no_band = self.stage is STABILITY and computing.why_stopped(BASELINE) == CANCELLED
        self.text.setText(text + NO_BAND * no_band)
        self.start.setVisible(no_band or text in (LONG, CANCELLED))
