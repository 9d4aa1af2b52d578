"""Messages and questions, in plain text."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from archclust.engine.progress import Cancelled
from archclust.model.messages import ArchClustError


def run_dialog(dialog: QDialog) -> bool:
    """Its widgets can be read until control returns to the event loop."""
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def tell(parent: QWidget | None, text: str, details: str = "", warning: bool = False) -> None:
    box = _box(parent, QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information, text)
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.setEscapeButton(QMessageBox.StandardButton.Ok)
    run_dialog(box)


def ask(parent: QWidget, text: str, *answers: str, way_out: str = "Cancel") -> str:
    """The answer that was clicked; the first is the default. The way out raises Cancelled."""
    box = _box(parent, QMessageBox.Icon.Question, text)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(way_out, QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(buttons[0])
    run_dialog(box)
    for answer, own in zip(answers, buttons):
        if box.clickedButton() is own:
            return answer
    raise Cancelled


@contextmanager
def refusals_shown(parent: QWidget) -> Iterator[None]:
    """Around anything that the user sets off: a refusal becomes a message, and a cancel ends it quietly."""
    try:
        yield
    except ArchClustError as refusal:
        tell(parent, str(refusal), warning=True)
    except Cancelled:
        pass


def _box(parent: QWidget | None, picture: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(picture, "ArchClust", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box
