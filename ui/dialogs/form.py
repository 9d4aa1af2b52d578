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
    """Show the named fields, and raise Cancelled unless the user accepts. The answers stay in the fields."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(em(32))
    parts = [_form(fields), dialog_buttons(dialog, verb, way_out)]
    if about:
        parts.insert(0, label(about, wrap=True))
    fill(QVBoxLayout(dialog), *parts, gap=0.9, margin=1.1)
    if not run_dialog(dialog):
        raise Cancelled


def _form(fields: Mapping[str, QWidget]) -> QWidget:
    form = QWidget()
    layout = QFormLayout(form)
    layout.setContentsMargins(0, 0, 0, 0)
    for name, field in fields.items():
        field.setAccessibleName(name)
        if name:
            layout.addRow(label(name), field)
        else:
            layout.addRow(field)
    return form


def ask_name(parent: QWidget, title: str, name: str) -> str:
    """Ask for a name, offering this one, or raise Cancelled."""
    line = QLineEdit(name)
    line.selectAll()
    ask_form(parent, title, "", {"Name": line})
    return line.text().strip()


def dialog_buttons(dialog: QDialog, verb: str, way_out: str = "Cancel") -> QDialogButtonBox:
    """Make the buttons that accept the dialog and, unless `way_out` is empty, reject it."""
    buttons = QDialogButtonBox()
    buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    if way_out:
        buttons.addButton(way_out, QDialogButtonBox.ButtonRole.RejectRole)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class Checklist(QWidget):
    """Values to tick, shown under their titles, with buttons to tick all or none."""

    def __init__(self, options: Mapping[Any, str], ticked: Collection[Any]) -> None:
        super().__init__()
        self.values = list(options)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        for value, title in options.items():
            QListWidgetItem(title, self.list).setCheckState(check_state(value in ticked))
        tick_all = button("All", lambda: self._tick_every_item(True))
        tick_none = button("None", lambda: self._tick_every_item(False))
        fill(QVBoxLayout(self), self.list, row(tick_all, tick_none, None))

    @property
    def ticked(self) -> list[Any]:
        states = [self.list.item(place).checkState() for place in range(self.list.count())]
        return [value for value, state in zip(self.values, states) if state == Qt.CheckState.Checked]

    def _tick_every_item(self, on: bool) -> None:
        for place in range(self.list.count()):
            self.list.item(place).setCheckState(check_state(on))


def check_state(on: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if on else Qt.CheckState.Unchecked
