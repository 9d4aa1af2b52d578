"""Messages and questions, in plain text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QMessageBox, QWidget

from archclust.engine.progress import Cancelled
from archclust.model.messages import ArchClustError

Answer = TypeVar("Answer")

_commands_under_way: list[QWidget] = []  # the window of each; a command that waits lets events in, so they nest


def run_dialog(dialog: QDialog) -> bool:
    """Shows the dialog, and tells whether it was accepted. Its widgets last until the event loop next runs."""
    accepted = dialog.exec() == QDialog.DialogCode.Accepted
    dialog.deleteLater()
    return accepted


def tell(parent: QWidget | None, text: str, details: str = "", warning: bool = False) -> None:
    """Shows a message, with any details behind a button."""
    box = _box(parent, QMessageBox.Icon.Warning if warning else QMessageBox.Icon.Information, text)
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.setEscapeButton(QMessageBox.StandardButton.Ok)
    run_dialog(box)


def ask(parent: QWidget, text: str, verb: str) -> None:
    """Asks whether to go on, with `verb` on the button that does. Declining raises Cancelled."""
    ask_which(parent, text, {True: verb})


def ask_which(parent: QWidget, text: str, answers: Mapping[Answer, str], way_out: str = "Cancel") -> Answer:
    """Offers a button for each answer, the first as the default, and returns the key of the one that is clicked.

    The way out raises Cancelled.
    """
    box = _box(parent, QMessageBox.Icon.Question, text)
    buttons = [box.addButton(words, QMessageBox.ButtonRole.AcceptRole) for words in answers.values()]
    box.addButton(way_out, QMessageBox.ButtonRole.RejectRole)
    box.setDefaultButton(buttons[0])
    run_dialog(box)
    for answer, button in zip(answers, buttons):
        if box.clickedButton() is button:
            return answer
    raise Cancelled


@contextmanager
def refusals_shown(parent: QWidget) -> Iterator[None]:
    """Surrounds anything that the user sets off: a refusal becomes a message, and a cancel ends it quietly."""
    _commands_under_way.append(parent)
    try:
        yield
    except ArchClustError as refusal:
        tell(parent, str(refusal), warning=True)
    except Cancelled:
        pass
    finally:
        _commands_under_way.pop()


def user_is_occupied() -> bool:
    """Tells whether a dialog or a menu is open, or a command has yet to end."""
    return bool(_commands_under_way or QApplication.activeModalWidget() or QApplication.activePopupWidget())


def _box(parent: QWidget | None, picture: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(picture, "ArchClust", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box
