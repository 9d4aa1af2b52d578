"""The manual, read from the pages that come with the program."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QKeySequence, QShortcut, QTextBlock, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QListWidget, QTextBrowser, QWidget

from ..theme import em
from ..widgets import column, fill

TUTORIAL = "tutorial.md"
PAGES = {
    TUTORIAL: "Tutorial",
    "window.md": "The window",
    "import.md": "Importing a table",
    "preparing.md": "Preparing the data",
    "quality.md": "Quality control",
    "automatic.md": "The automatic method",
    "methods.md": "Transforms and methods",
    "stability.md": "Reading stability",
    "provenance.md": "Groups and element plots",
    "geochemistry.md": "Geochemical diagrams",
    "sourcing.md": "Sourcing finds",
    "publishing.md": "Figures and reports",
    "scripting.md": "Command line and Python",
    "limits.md": "Limits",
    "validation.md": "Validation",
    "performance.md": "Performance",
    "installing.md": "Installing",
}
FOLDER = Path(str(files("archclust_docs")))
NO_ROW = -1


def anchor_of(heading: str) -> str:
    """Give the name by which a link points to a heading, as GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("ArchClust manual")
        self.resize(em(84), em(50))

        self.contents = QListWidget()
        self.contents.addItems(list(PAGES.values()))
        self.contents.currentRowChanged.connect(self._show_row)
        self.page = _Reader()
        self.page.anchorClicked.connect(self._follow)
        self.search = QLineEdit(placeholderText="Find on this page")
        self.search.returnPressed.connect(self._find)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self, self.search.setFocus)

        side = column(self.contents, self.search)
        side.setFixedWidth(em(16))
        fill(QHBoxLayout(self), side, self.page, margin=0.6)

    def open_page(self, name: str) -> None:
        """Brings the manual to the front, at the page with that file name."""
        self.contents.setCurrentRow(list(PAGES).index(name))
        self.show()
        self.raise_()

    def _show_row(self, row: int) -> None:
        if row != NO_ROW:
            self.page.show_file(list(PAGES)[row])

    def _follow(self, link: QUrl) -> None:
        """Only a link within the manual is followed, since the program uses no network."""
        name = link.path() or self.page.file_name
        if not link.isRelative() or not (FOLDER / name).is_file():
            return
        self.contents.setCurrentRow(list(PAGES).index(name) if name in PAGES else NO_ROW)
        self.page.show_file(name)
        self.page.scroll_to_heading(link.fragment())

    def _find(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())


class _Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.document().setDocumentMargin(em(1.4))
        self.file_name = ""

    def show_file(self, name: str) -> None:
        self.file_name = name
        # Qt lays a long page out by degrees, and a change of format meanwhile leaves later paragraphs blank.
        self.document().setLayoutEnabled(False)
        self.setMarkdown((FOLDER / name).read_text(encoding="utf-8"))
        self._space_headings()
        self.document().setLayoutEnabled(True)

    def scroll_to_heading(self, anchor: str) -> None:
        for heading in self._headings():
            if anchor_of(heading.text()) == anchor:
                self.moveCursor(QTextCursor.MoveOperation.End)  # coming from below leaves the heading at the top
                self.setTextCursor(QTextCursor(heading))
                return

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        image = QImage(str(FOLDER / QUrl(name).path()))
        pixel_ratio = self.devicePixelRatioF()
        width = min(em(62), image.width())
        image = image.scaledToWidth(round(width * pixel_ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(pixel_ratio)
        return image

    def _space_headings(self) -> None:
        """Qt leaves no room above a heading."""
        for heading in self._headings():
            block_format = heading.blockFormat()
            block_format.setTopMargin(em(1.4))
            QTextCursor(heading).setBlockFormat(block_format)

    def _headings(self) -> Iterator[QTextBlock]:
        """Yield the headings below the page's title."""
        block = self.document().begin().next()
        while block.isValid():
            if block.blockFormat().headingLevel() > 0:
                yield block
            block = block.next()
