"""Says which rows were taken for standards and blanks, until the user has answered."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QSizePolicy

from archclust.analysis.quality.words import kinds_phrase
from archclust.figures.style import AMBER
from archclust.model import kinds

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..widgets import button, fill, label


class KindsBanner(Pane):
    def __init__(self, presenter: ProjectPresenter, show_kinds: Callable[[], None]) -> None:
        super().__init__(presenter)
        self.text = label(wrap=True)
        self.text.setAccessibleName("Proposed kinds")
        answers = [
            button("Keep them out", lambda: presenter.edit("Keep the kinds", kinds.keep_kinds)),
            button("Review", show_kinds, "See each row's kind, on the Quality page"),
            button("They are samples", lambda: presenter.edit("Mark as samples", kinds.reject_proposal)),
        ]
        box = QFrame()
        box.setStyleSheet(f".QFrame {{ background: #33{AMBER[1:]} }}")
        fill(QHBoxLayout(box), self.text, *answers, margin=0.4, grows=self.text)
        self.stack(self.shown_if(box, self._proposed_rows))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def _proposed_rows(self) -> list[int]:
        return kinds.proposed_keys(self.presenter.project)

    def refresh(self) -> None:
        if keys := self._proposed_rows():
            phrase = kinds_phrase(self.presenter.project, keys)
            self.text.setText(f"By their names or types, these are not taken as samples: {phrase}.")
        super().refresh()
