"""The table view under the editor, the result tables and the import preview.

It keeps its first column in sight, and paints all its cells in one call: each call from Qt into Python must wait
for the interpreter's lock, which busy workers also want.
"""

from math import ceil
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QStyle,
    QStyleOptionButton,
    QTableView,
)

from archclust.figures.layers import BASELINE
from archclust.figures.scene import LegendEntry
from archclust.figures.style import SELECTED, mix
from archclust.model.arrays import Ints

from ..theme import em, screen_style
from ..views.painting import qcolour, swatch
from ..widgets import tip

MOST_FITTED = 300  # columns
TICK = 1.7  # ems
LEFT, RIGHT = (
    side.value | Qt.AlignmentFlag.AlignVCenter.value
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
)


class Look(NamedTuple):
    text: str
    background: str = ""
    soft: bool = False
    right: bool = False
    tick: bool | None = None
    tip: str = ""


class GridModel(QAbstractTableModel):
    rows: Ints = np.empty(0, np.int64)  # for each row shown, its place in what is shown
    columns = 0

    def look(self, row: int, column: int) -> Look:
        raise NotImplementedError

    def heading(self, column: int) -> Look:
        """Of one or two lines."""
        raise NotImplementedError

    def row_heading(self, row: int) -> LegendEntry:
        return LegendEntry("")

    def is_linked(self, row: int) -> bool:
        """Whether its object is among those selected in every view."""
        return False

    def reshape(self, rows: Ints, columns: int) -> None:
        """The view keeps its place and its selection if the size is the same."""
        resized = (len(rows), columns) != (len(self.rows), self.columns)
        if resized:
            self.beginResetModel()
        self.rows, self.columns = rows, columns
        if resized:
            self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return self.columns

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.look(index.row(), index.column()).text
        return tip(self.look(index.row(), index.column()).tip) if role == Qt.ItemDataRole.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or role not in (
            Qt.ItemDataRole.DisplayRole,
            Qt.ItemDataRole.ToolTipRole,
        ):
            return None
        return self.heading(section).text if role == Qt.ItemDataRole.DisplayRole else tip(self.heading(section).tip)


class Grid(QTableView):
    def __init__(self, source: GridModel, frozen: bool = True) -> None:
        super().__init__()
        self.source, self.frozen, self._fitted = source, frozen, object()
        self.top, self.side = _Header(self, Qt.Orientation.Horizontal), _Header(self, Qt.Orientation.Vertical)
        self._too_narrow, self._widening = dict[int, int](), QTimer(self, singleShot=True, interval=0)
        self._widening.timeout.connect(self._widen)
        self.setHorizontalHeader(self.top)
        self.setVerticalHeader(self.side)
        source.setParent(self)
        self.setModel(source)
        for header in (self.top, self.side):  # or it asks of every cell whether its whole column is selected
            header.setSelectionModel(QItemSelectionModel(source, self))
        self.side.setMinimumSectionSize(1)
        self.side.setDefaultSectionSize(em(1.7))
        self.side.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)

    def redraw(self) -> None:
        """After the model has changed. Columns are fitted only when they are new, so the user's widths last."""
        source, style = self.source, screen_style()
        headings = [source.heading(column).text for column in range(min(source.columns, MOST_FITTED))]
        if (fitted := (len(source.rows), [text.strip("▲▼ ") for text in headings])) != self._fitted:
            self._fitted, self.top.thickness = fitted, em(3.1 if any("\n" in text for text in headings) else 1.9)
            sample = np.unique(np.linspace(0, len(source.rows) - 1, min(len(source.rows), 12)).astype(int))
            for column, heading in enumerate(headings):
                looks = [
                    source.look(row, column)
                    for row in (sample if column else range(0, len(source.rows), 1 + len(source.rows) // 100))
                ]
                width = style.measure(max((look.text for look in looks), key=len, default=""))
                width += em(TICK) * any(look.tick is not None for look in looks)
                widest = max(width, *map(style.measure, heading.split("\n")))
                self.setColumnWidth(
                    column, min(round(widest) + em(1.3), em(50 if column == source.columns - 1 else 26))
                )
            self.updateGeometries()
        for part in (self, self.top, self.side):
            part.viewport().update()

    def blocks(self) -> list[tuple[slice, slice]]:
        """The selected rectangles, as their rows and columns."""
        ranges: Any = self.selectionModel().selection()
        return [(slice(each.top(), each.bottom() + 1), slice(each.left(), each.right() + 1)) for each in ranges]

    def selected(self) -> tuple[Ints, Ints]:
        """The rows and the columns that the selected cells lie in."""
        rows, columns = np.zeros(len(self.source.rows), bool), np.zeros(self.source.columns, bool)
        for down, across in self.blocks():
            rows[down], columns[across] = True, True
        return np.flatnonzero(rows), np.flatnonzero(columns)

    @property
    def frozen_width(self) -> int:
        """Of the first column, while it lies over the others."""
        return self.columnWidth(0) if self.frozen and self.top.offset() else 0

    def column_at(self, x: int) -> int:
        return 0 if x < self.frozen_width else self.columnAt(x)

    def indexAt(self, at: QPoint) -> QModelIndex:
        return self.source.index(self.rowAt(at.y()), self.column_at(at.x()))

    def visualRect(self, index: Any) -> QRect:
        rect = super().visualRect(index)
        return rect.translated(self.top.offset(), 0) if self.frozen and index.column() == 0 else rect

    def scrollTo(self, index: Any, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        bar, before = self.horizontalScrollBar(), self.horizontalScrollBar().value()
        super().scrollTo(index, hint)
        if self.frozen and index.column() == 0:
            bar.setValue(before)
        elif (hidden := self.frozen_width - self.columnViewportPosition(index.column())) > 0:
            bar.setValue(bar.value() - hidden)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()
            self.top.viewport().update()

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        style, blocks, rows, columns = screen_style(), self.blocks(), self.side.in_sight(), self.top.in_sight()
        if not rows or not columns:
            return
        linked, line = [self.source.is_linked(row) for row, _, _ in rows], qcolour(style.faint)
        with QPainter(self.viewport()) as painter:
            for column, left, width in columns:
                chosen = [down for down, across in blocks if across.start <= column < across.stop]
                painter.fillRect(left, 0, width, sum(rows[-1][1:]), line)
                for (row, top, height), is_linked in zip(rows, linked):
                    look = self.source.look(row, column)
                    if chosen and any(down.start <= row < down.stop for down in chosen):
                        background = mix(style.colour(0), look.background or style.paper, 0.28)
                    else:
                        background = look.background or (mix(SELECTED, style.paper, 0.25) if is_linked else style.paper)
                    painter.fillRect(left, top, width - 1, height - 1, qcolour(background))
                    self._write(painter, look, column, left, top, width, height)
            if self.currentIndex().isValid() and blocks:
                painter.setPen(qcolour(style.colour(0)))
                painter.setClipRect(
                    self.frozen_width * bool(self.currentIndex().column()), 0, self.width(), self.height()
                )
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, -2, -2))
                painter.setClipping(False)
            if self.frozen_width:
                painter.fillRect(self.frozen_width - 2, 0, 2, self.viewport().height(), qcolour(style.soft))

    def _widen(self) -> None:
        """Widths come from a sample of the rows, and a number that is cut off would read as another."""
        while self._too_narrow:
            column, lacking = self._too_narrow.popitem()
            self.setColumnWidth(column, self.columnWidth(column) + lacking)

    def _write(self, painter: QPainter, look: Look, column: int, left: int, top: int, width: int, height: int) -> None:
        style, text = screen_style(), look.text
        left, room = left + round(0.4 * style.em), width - 1 - 2 * round(0.4 * style.em)
        if look.tick is not None:
            box, state = QStyleOptionButton(), QStyle.StateFlag
            box.initFrom(self)
            box.rect = QRect(left, top + (height - em(1.1)) // 2, em(1.1), em(1.1))
            box.state = state.State_Enabled | (state.State_On if look.tick else state.State_Off)
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)
            left, room = left + em(TICK), room - em(TICK)
        if (lacking := style.measure(text[:300]) - room) > 0 or not text.isprintable():
            if look.right and len(text) < 20:
                self._too_narrow[column] = max(self._too_narrow.get(column, 0), ceil(lacking) + 1)
                self._widening.start()
            text = style.shortened(text, room)
        painter.setPen(qcolour(style.soft if look.soft else style.ink))
        start = left + room - round(style.measure(text)) if look.right else left
        painter.drawText(start, top + round(height / 2 + BASELINE * style.em) - 1, text)


class _Header(QHeaderView):
    def __init__(self, grid: Grid, orientation: Qt.Orientation) -> None:
        super().__init__(orientation, grid)
        self.grid, self.thickness, self.is_top = grid, 0, orientation == Qt.Orientation.Horizontal
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(self.thickness, self.thickness)

    def _paint_section(self, painter: QPainter, rect: QRect, section: int) -> None:
        style, source = screen_style(), self.grid.source
        key = LegendEntry("") if self.is_top else source.row_heading(section)
        look = source.heading(section) if self.is_top else Look(key.text)
        painter.fillRect(rect, qcolour(mix(style.ink, style.paper, 0.2)))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), qcolour(look.background or mix(style.ink, style.paper, 0.05)))
        rect = rect.adjusted(em(0.4), 0, -em(0.4) - 1, -1)
        if key.colour:
            mark = swatch(key, style)
            size = mark.deviceIndependentSize().toSize()
            painter.drawPixmap(
                rect.left() + em(0.5) - size.width() // 2, rect.center().y() + 1 - size.height() // 2, mark
            )
            rect.adjust(em(1.4), 0, 0, 0)
        painter.setPen(qcolour(style.soft if look.soft else style.ink))
        text = "\n".join(style.shortened(line, rect.width()) for line in look.text.split("\n")[:2])
        painter.drawText(rect, RIGHT if look.right else LEFT, text)

    def in_sight(self) -> list[tuple[int, int, int]]:
        """Each section with its start and size. A frozen one comes last, to lie over the others."""
        area = self.grid.viewport()
        first, last = self.logicalIndexAt(0), self.logicalIndexAt(area.width() if self.is_top else area.height())
        sections = range(first, self.count() if last < 0 else last + 1) if first >= 0 else ()
        found = [(section, self.sectionViewportPosition(section), self.sectionSize(section)) for section in sections]
        return found + [(0, 0, self.grid.frozen_width)] * bool(self.is_top and self.grid.frozen_width)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), qcolour(screen_style().paper))
            for section, start, size in self.in_sight():
                rect = QRect(start, 0, size, self.height()) if self.is_top else QRect(0, start, self.width(), size)
                self._paint_section(painter, rect, section)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.is_top or event.position().x() >= self.grid.frozen_width:
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.sectionPressed.emit(0)
            self.sectionClicked.emit(0)
