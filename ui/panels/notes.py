"""What was replaced, left out or assumed, and why there are no results when there are none."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QSizePolicy

from archclust.analysis.findings import all_notes
from archclust.controller.computing import CANCELLED
from archclust.figures.style import ALERT
from archclust.model.chemistry import pretty
from archclust.model.messages import Note

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import button, fill, label, tip

MOST_NOTES = 300


class NotesPanel(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.notes: list[Note] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Notes")
        self.list.setMinimumHeight(em(2))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._go)
        self.list.itemActivated.connect(self._go)
        self.stack(self.list)
        self.setContentsMargins(em(0.5), 0, em(0.5), 0)

    def refresh(self) -> None:
        project, results = self.presenter.project, self.presenter.results
        notes = [*(all_notes(results) if results else []), *map(Note, project.history), *project.import_report]
        notes = [*notes[:MOST_NOTES], *([Note(f"Source: {project.credit}")] if project.credit else [])]
        if notes != self.notes:
            self.notes = notes
            self.list.clear()
            self.list.addItems([pretty(note.text) if note.variable else note.text for note in notes])
            for place, note in enumerate(notes):
                self.list.item(place).setToolTip(
                    tip(note.text + "\nClick to go there." * bool(note.keys or note.variable))
                )

    def _go(self) -> None:
        note = self.notes[self.list.currentRow()]
        if note.keys or note.variable:
            table = self.presenter.project.table
            self.controller.select(set(note.keys).intersection(table.keys.tolist()))
            self.presenter.revealed.emit(note.variable)


class RefusalBanner(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.text, box = label(wrap=True), QFrame()
        box.setStyleSheet(f".QFrame {{ background: #33{ALERT[1:]} }}")
        self.resume, self.undo = button("Resume", presenter.computing.ask), button("Undo", self.controller.undo)
        fill(QHBoxLayout(box), self.text, self.resume, self.undo, margin=0.6, grows=self.text)
        self.stack(self.shown_if(box, lambda: presenter.computing.refusal))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def refresh(self) -> None:
        refusal = self.presenter.computing.refusal
        self.text.setText("The analysis was cancelled." if refusal == CANCELLED else refusal)
        self.resume.setVisible(refusal == CANCELLED)
        self.undo.setVisible(bool(self.controller.undoable))
        super().refresh()
