"""The sentence that says what a study means, or else why it has not run, with the button that runs it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy

from archclust.analysis.baseline import BASELINE
from archclust.analysis.findings import stability_sentence
from archclust.analysis.pipeline import Stage
from archclust.analysis.results import STABILITY, Results

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import button, fill, label

WAITS_TO_BE_ASKED = "This takes a while on a table of this size, so it waits to be asked."


class Finding(Pane):
    def __init__(
        self, presenter: ProjectPresenter, stage: Stage[Any], sentence: Callable[[Results], str], verb: str
    ) -> None:
        super().__init__(presenter, [stage])
        self.stage = stage
        self.sentence = sentence
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + em(0.2))  # so that the views below keep still
        self.start = button(verb, lambda: presenter.computing.ask(stage))
        fill(QHBoxLayout(self), self.text, self.start, gap=1, grows=self.text)
        self.setContentsMargins(em(0.2), 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def refresh(self) -> None:
        text, can_start = self.state()
        self.text.setText(text)
        self.start.setVisible(can_start)

    def state(self) -> tuple[str, bool]:
        """Give the words to show, and whether to offer the button."""
        computing = self.presenter.computing
        results = self.presenter.results
        if not results:
            return "", False
        running = computing.is_running(self.stage)
        if results.find(self.stage) is not None:
            sentence = self.sentence(results)
            return f"So far: {sentence}" if running else sentence, False
        if reason := computing.why_stopped(self.stage):
            return reason, computing.was_cancelled(self.stage)
        if running or not computing.is_current:
            return "Working…", False
        return WAITS_TO_BE_ASKED, True


class StabilityFinding(Finding):
    """Also offers to resume the test against a cloud, which follows the test of stability."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, STABILITY, stability_sentence, "Test stability")

    def state(self) -> tuple[str, bool]:
        text, can_start = super().state()
        results = self.presenter.results
        if results and results.is_own_partition:
            text = self._on_own_partition(results, text)
        if self.presenter.computing.was_cancelled(BASELINE):
            return f"{text} The test against an unstructured cloud was cancelled.", True
        if self.presenter.computing.waits_to_be_asked(BASELINE):
            return f"{text} The slow test against an unstructured cloud has not been run.", True
        return text, can_start

    def _on_own_partition(self, results: Results, usual_text: str) -> str:
        """The answer is known before its stability is, and one population has none to wait for."""
        computing = self.presenter.computing
        answer = self.sentence(results)
        if not computing.is_current:
            return "Working…"
        if results.k < 2:
            return answer
        if computing.is_running(STABILITY):
            return f"{answer} Testing stability…"
        if results.find(STABILITY) is None:
            return f"{answer} Stability has not been tested. {usual_text}"
        return answer
