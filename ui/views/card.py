"""A titled box that shows one thing made from the results."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QEvent
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from archclust.analysis.pipeline import Stage
from archclust.analysis.results import Results
from archclust.figures.style import mix

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..widgets import label, row
from .painting import qcolour


class Card(Pane):
    def __init__(self, presenter: ProjectPresenter, title: str, needs: Sequence[Stage[Any]]) -> None:
        super().__init__(presenter, needs)
        self.title = label(title, bold=True)
        self.hint = label(soft=True)
        self._shown: object = None  # all that the card was last made from
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName(title)

    def frame(self, tools: Sequence[QWidget], *body: QWidget) -> None:
        """Lay the card out: its title, hint and tools in a line, and the body below."""
        head = row(self.title, self.hint, row(*tools, gap=0), gap=0.8, grows=self.hint)
        head.setContentsMargins(em(0.5), 0, 0, 0)
        head.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.stack(head, *body, gap=0, margin=0.1)

    def rebuild(self, *_: object) -> None:
        """Make the card anew, after a change that is in neither the results nor the theme."""
        self._shown = None
        self.touch()

    def refresh(self) -> None:
        super().refresh()
        state = (self.basis(), screen_style(), self.waiting_words())
        if state != self._shown:
            self._shown = state
            self.present(self.presenter.results)

    def basis(self) -> object:
        """Give what the card is made from."""
        return self.presenter.results or self.presenter.project

    def present(self, results: Results | None) -> None:
        """Show the results. It is called only when something that the card depends on has changed."""
        raise NotImplementedError

    def waiting_words(self) -> str:
        """Say why there may be nothing to show yet."""
        computing = self.presenter.computing
        if not computing.results:
            return "No results." if computing.refusal else "Working…"
        for stage in self.needs:
            if reason := computing.why_stopped(stage):
                return reason
        return "Working…" if any(computing.is_running(stage) for stage in self.needs) else ""

    def paintEvent(self, event: QEvent) -> None:
        style = screen_style()
        with QPainter(self) as painter:
            painter.setPen(qcolour(mix(style.ink, style.paper, 0.2)))
            painter.setBrush(qcolour(style.paper))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))
