"""A part of the side panel, which folds away under its title."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import icon
from ..widgets import column, fill, quiet_button, row


class Section(Pane):
    def __init__(self, presenter: ProjectPresenter, title: str) -> None:
        super().__init__(presenter)
        self._preference = f"folded/{type(self).__name__}"
        self.head = quiet_button(title)
        self.head.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        font = self.head.font()
        font.setBold(True)
        self.head.setFont(font)
        self.head.clicked.connect(lambda: self._fold(not self.body.isHidden()))

    def build(self, *parts: QWidget, beside: QWidget | None = None) -> None:
        """Lays out the parts that fold away, under the title and any control that stays `beside` it."""
        self.body = column(*parts, gap=0.3)
        heading: list[QWidget | None] = [self.head, None]
        if beside:
            heading.append(beside)
        fill(QVBoxLayout(self), row(*heading), self.body, None, gap=0.1, grows=self.body)
        self._fold(bool(self.presenter.preferences.value(self._preference, False, bool)))

    def _fold(self, folded: bool) -> None:
        self.body.setHidden(folded)
        self.head.setIcon(icon("right" if folded else "down"))
        self.presenter.preferences.setValue(self._preference, folded)
