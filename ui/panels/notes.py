"""What was replaced, left out or assumed, and why there are no results when there are none."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QListWidget, QListWidgetItem, QSizePolicy

from archclust.analysis.findings import all_notes
from archclust.analysis.sourcing.words import sourcing_notes
from archclust.figures.style import ALERT
from archclust.model.chemistry import pretty
from archclust.model.messages import Note

from ..commands.sourcing import membership_of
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
        self.list.setWordWrap(True)
        self.list.itemClicked.connect(self._go)
        self.list.itemActivated.connect(self._go)
        self.stack(self.list)
        self.setContentsMargins(em(0.5), 0, em(0.5), 0)

    def refresh(self) -> None:
        notes = self._present_notes()
        if notes == self.notes:
            return
        self.notes = notes
        self.list.clear()
        for note in notes:
            item = QListWidgetItem(pretty(note.text) if note.variable else note.text, self.list)
            item.setToolTip(tip(f"{note.text}\nClick to go there." if _leads_somewhere(note) else note.text))

    def _present_notes(self) -> list[Note]:
        project = self.presenter.project
        notes: list[Note] = []
        if self.presenter.shows_sourcing:
            found = membership_of(self.presenter)
            notes += sourcing_notes(project, found) if found else []
        elif self.presenter.results:
            notes += all_notes(self.presenter.results)
        notes += [Note(sentence) for sentence in project.history]
        notes += project.import_report
        del notes[MOST_NOTES:]
        if project.credit:
            notes.append(Note(f"Source: {project.credit}"))
        return notes

    def _go(self) -> None:
        note = self.notes[self.list.currentRow()]
        if _leads_somewhere(note):
            table = self.presenter.project.table
            self.controller.select(set(note.keys).intersection(table.keys.tolist()))
            self.presenter.revealed.emit(note.variable)


def _leads_somewhere(note: Note) -> bool:
    return bool(note.keys or note.variable)


class RefusalBanner(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.text = label(wrap=True)
        self.resume = button("Resume", presenter.computing.ask)
        self.undo = button("Undo", self.controller.undo)
        box = QFrame()
        box.setStyleSheet(f".QFrame {{ background: #33{ALERT[1:]} }}")
        fill(QHBoxLayout(box), self.text, self.resume, self.undo, margin=0.6, grows=self.text)
        self.stack(self.shown_if(box, lambda: presenter.computing.refusal))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def refresh(self) -> None:
        computing = self.presenter.computing
        text = "The analysis was cancelled." if computing.analysis_was_cancelled else computing.refusal
        if self.presenter.shows_sourcing and computing.verdicts:
            text = f"The verdicts stand, but there are no clusters, scatter plots or report. {text}"
        self.text.setText(text)
        self.resume.setVisible(computing.analysis_was_cancelled)
        self.undo.setVisible(bool(self.controller.undoable))
        super().refresh()
