"""A few questions in one small dialog."""

from collections.abc import Collection, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from archclust.engine.progress import Cancelled

from ..theme import em
from ..widgets import button, fill, label, row
from .messages import run_dialog


def ask_form(
    parent: QWidget, title: str, about: str, fields: Mapping[str, QWidget], verb: str = "OK", way_out: str = "Cancel"
) -> None:
    """Raises Cancelled unless the answers, which stay in the widgets, are to be used."""
    dialog, form = QDialog(parent), QWidget()
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(em(32))
    layout = QFormLayout(form)
    layout.setContentsMargins(0, 0, 0, 0)
    for name, field in fields.items():
        field.setAccessibleName(name)
        layout.addRow(label(name), field) if name else layout.addRow(field)
    texts = [label(about, wrap=True)] if about else []
    fill(QVBoxLayout(dialog), *texts, form, dialog_buttons(dialog, verb, way_out), gap=0.9, margin=1.1)
    if not run_dialog(dialog):
        raise Cancelled


def ask_name(parent: QWidget, title: str, name: str) -> str:
    line = QLineEdit(name)
    line.selectAll()
    ask_form(parent, title, "", {"Name": line})
    return line.text().strip()


def dialog_buttons(dialog: QDialog, verb: str, way_out: str = "Cancel") -> QDialogButtonBox:
    buttons = QDialogButtonBox()
    buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    if way_out:
        buttons.addButton(way_out, QDialogButtonBox.ButtonRole.RejectRole)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class Checklist(QWidget):
    def __init__(self, options: Mapping[Any, str], ticked: Collection[Any]) -> None:
        super().__init__()
        self.values, self.list = list(options), QListWidget()
        for value, title in options.items():
            QListWidgetItem(title, self.list).setCheckState(check_state(value in ticked))
        every = row(button("All", lambda: self._tick(True)), button("None", lambda: self._tick(False)), None)
        fill(QVBoxLayout(self), self.list, every)

    @property
    def ticked(self) -> list[Any]:
        return [v for place, v in enumerate(self.values) if self.list.item(place).checkState() == check_state(True)]

    def _tick(self, on: bool) -> None:
        for place in range(self.list.count()):
            self.list.item(place).setCheckState(check_state(on))


def check_state(on: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if on else Qt.CheckState.Unchecked
