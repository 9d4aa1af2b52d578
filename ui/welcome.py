"""The empty window: open a file, a recent one or an example."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCommandLinkButton, QLabel, QVBoxLayout, QWidget

from archclust.io.examples import EXAMPLES
from archclust.io.opening import is_project_file

from .commands import files
from .theme import em, icon
from .widgets import button, column, fill, label, row, tip, unmnemonic

if TYPE_CHECKING:
    from .window import Window

MOST_RECENT_SHOWN = 5


class Welcome(QWidget):
    def __init__(self, window: "Window") -> None:
        super().__init__()
        logo, name = QLabel(), label("ArchClust", bold=True)
        logo.setPixmap(icon("archclust").pixmap(QSize(em(5), em(5))))
        font = name.font()
        font.setPixelSize(em(2.2))
        name.setFont(font)
        motto = label("Find groups in chemical analyses, and see how far they can be trusted.", soft=True)
        self.open = button("&Open a table or project…", partial(window.run, files.choose_and_open))
        self.open.setMinimumHeight(em(2.8))
        self.open.setMinimumWidth(em(17))
        opening = row(self.open, label("or drop a file here, or paste cells from Excel.", soft=True), None, gap=1)

        examples = [
            _presenter(
                example.title, example.about, example.credit, "table", partial(window.run, files.show_example, key)
            )
            for key, example in EXAMPLES.items()
        ]
        recent = [
            _presenter(
                _shortened(path.name),
                _shortened(str(path.parent)),
                str(path),
                _picture(path),
                partial(window.run, files.open_path, path),
            )
            for path in window.preferences.recent[:MOST_RECENT_SHOWN]
        ]
        lists = [
            column(label(title, bold=True), *links, None)
            for title, links in (("Recent", recent), ("Examples", examples))
            if links
        ]
        tutorial = row(button("Ten-minute &tutorial", partial(window.show_manual, "tutorial.md")), None)
        body = column(
            row(logo, column(None, name, motto, None, gap=0), None, gap=1.2),
            opening,
            row(*lists, gap=2),
            tutorial,
            gap=2,
        )
        fill(QVBoxLayout(self), None, row(None, body, None), None)


def _presenter(title: str, about: str, details: str, picture: str, act: Callable[[], None]) -> QCommandLinkButton:
    made = QCommandLinkButton(unmnemonic(title), about)
    made.setIcon(icon(picture))
    made.setToolTip(tip(details))
    made.setMinimumWidth(em(30))
    made.clicked.connect(lambda: act())
    return made


def _picture(path: Path) -> str:
    return "archclust" if is_project_file(path) else "table"


def _shortened(text: str) -> str:
    return text if len(text) <= 44 else f"{text[:14]}…{text[-29:]}"
