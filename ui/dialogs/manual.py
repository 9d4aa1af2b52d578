"""The manual, read from the pages that come with the program."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextDocument
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from ..theme import em
from ..widgets import column, fill

TUTORIAL = "tutorial.md"
PAGES = {
    TUTORIAL: "Tutorial",
    "window.md": "The window",
    "import.md": "Importing a table",
    "preparing.md": "Preparing the data",
    "methods.md": "Transforms and methods",
    "stability.md": "Reading stability",
    "provenance.md": "Groups and provenance",
    "publishing.md": "Figures and reports",
    "scripting.md": "Command line and Python",
    "limits.md": "Limits",
}
FOLDER = Path(str(files("archclust_docs")))


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("ArchClust manual")
        self.resize(em(84), em(50))
        self.contents, self.page, self.search = QListWidget(), _Page(), QLineEdit(placeholderText="Find on this page")
        self.contents.addItems(list(PAGES.values()))
        self.contents.currentRowChanged.connect(
            lambda row: self.page.turn_to(QUrl(list(PAGES)[row])) if row >= 0 else None
        )
        self.page.anchorClicked.connect(self._follow)
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self, self.search.setFocus)
        side = column(self.contents, self.search)
        side.setFixedWidth(em(16))
        fill(QHBoxLayout(self), side, self.page, margin=0.6)

    def open_page(self, name: str) -> None:
        self.contents.setCurrentRow(list(PAGES).index(name))
        self.show()
        self.raise_()

    def _follow(self, presenter: QUrl) -> None:
        """Only to other pages: the program uses no network."""
        if presenter.isRelative() and (FOLDER / presenter.path()).is_file():
            self.contents.setCurrentRow(list(PAGES).index(presenter.path()) if presenter.path() in PAGES else -1)
            self.page.turn_to(presenter)

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(self.page.textCursor().MoveOperation.Start)
            self.page.find(self.search.text())


class _Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(em(1.4))

    def turn_to(self, presenter: QUrl) -> None:
        self.setMarkdown((FOLDER / presenter.path()).read_text(encoding="utf-8"))
        cursor = self.textCursor()
        block = self.document().begin()
        while block.isValid():
            cursor.setPosition(block.position())
            if (look := block.blockFormat()).headingLevel() and block.position():
                look.setTopMargin(em(1.4))
                cursor.setBlockFormat(look)
            block = block.next()

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        image, ratio = QImage(str(FOLDER / QUrl(name).path())), self.devicePixelRatioF()
        image = image.scaledToWidth(
            min(round(em(62) * ratio), round(image.width() * ratio)), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image
