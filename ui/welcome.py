"""The empty window: open a file, a recent one or an example."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QCommandLinkButton, QLabel, QVBoxLayout, QWidget

from archclust.io.examples import EXAMPLES
from archclust.io.opening import is_project_file

from .commands import files, source_finds
from .dialogs.manual import TUTORIAL
from .project_window import ProjectWindow
from .theme import em, icon
from .widgets import button, column, fill, label, row, tip, unmnemonic

MOST_RECENT_SHOWN = 5
MOST_LETTERS = 44  # of a file's name or folder
LETTERS_BEFORE_CUT = 14


class Welcome(QWidget):
    def __init__(self, window: ProjectWindow) -> None:
        super().__init__()
        self.open = button("&Open a table or project…", partial(window.run, files.choose_and_open))
        self.open.setMinimumSize(em(17), em(2.8))
        opening = row(self.open, label("or drop a file here, or paste cells from Excel.", soft=True), None, gap=1)

        sourcing = button("Source &finds…", partial(window.run, source_finds.source_finds))
        sourcing.setMinimumSize(em(17), em(2.8))
        two_files = label("from a file of finds, and a table or project of references.", soft=True)
        starts = column(opening, row(sourcing, two_files, None, gap=1))

        lists = []
        if window.preferences.recent:
            lists.append(_recent_list(window))
        lists.append(_example_list(window))

        tutorial = row(button("Ten-minute &tutorial", partial(window.show_manual, TUTORIAL)), None)
        body = column(_heading(), starts, row(*lists, gap=2), tutorial, gap=2)
        fill(QVBoxLayout(self), None, row(None, body, None), None)


def _heading() -> QWidget:
    logo = QLabel()
    logo.setPixmap(icon("archclust").pixmap(QSize(em(5), em(5))))
    name = label("ArchClust", bold=True)
    font = name.font()
    font.setPixelSize(em(2.2))
    name.setFont(font)
    motto = label("Find groups in chemical analyses, and see how far they can be trusted.", soft=True)
    return row(logo, column(None, name, motto, None, gap=0), None, gap=1.2)


def _recent_list(window: ProjectWindow) -> QWidget:
    links = []
    for path in window.preferences.recent[:MOST_RECENT_SHOWN]:
        link = _link(_shortened(path.name), _shortened(str(path.parent)), partial(window.run, files.open_path, path))
        link.setIcon(icon("archclust" if is_project_file(path) else "table"))
        link.setToolTip(tip(str(path)))
        links.append(link)
    return column(label("Recent", bold=True), *links, None)


def _example_list(window: ProjectWindow) -> QWidget:
    links = []
    for name, example in EXAMPLES.items():
        link = _link(example.title, example.about, partial(window.run, files.show_example, name))
        link.setIcon(icon("table"))
        link.setToolTip(tip(example.credit))
        links.append(link)
    return column(label("Examples", bold=True), *links, None)


def _link(title: str, description: str, act: Callable[[], None]) -> QCommandLinkButton:
    link = QCommandLinkButton(unmnemonic(title), description)
    link.setMinimumWidth(em(30))
    link.clicked.connect(lambda: act())
    return link


def _shortened(text: str) -> str:
    if len(text) <= MOST_LETTERS:
        return text
    letters_after_cut = MOST_LETTERS - LETTERS_BEFORE_CUT - 1
    return f"{text[:LETTERS_BEFORE_CUT]}…{text[-letters_after_cut:]}"
