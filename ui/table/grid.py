"""The table view under the editor, the result tables and the import preview.

It keeps its first column in sight, and paints all its cells in one call: each call from Qt into Python must wait
for the interpreter's lock, which busy workers also want.
"""

from dataclasses import dataclass
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QStyle, QStyleOptionButton, QTableView

from archclust.figures.layers import BASELINE
from archclust.figures.scene import LegendEntry
from archclust.figures.style import LONGEST_TEXT, SELECTED, mix
from archclust.model.arrays import Ints

from ..dialogs.form import check_state
from ..theme import em, screen_style
from ..views.painting import qcolour, swatch
from ..widgets import tip

MOST_FITTED = 300  # columns
LONGEST_NUMBER = 20  # letters
ALL_MEASURED_UP_TO = 40  # rows, for the width of a column
TICK = 1.7  # ems that a tick box takes
PADDING = 0.4  # ems at each side of a cell's text


class Look(NamedTuple):
    """How a cell or a heading is shown."""

    text: str
    background: str = ""
    soft: bool = False  # whether the text is greyed
    right: bool = False  # whether it is aligned to the right, as numbers are
    tick: bool | None = None  # None for no tick box
    tip: str = ""
    link: bool = False  # whether a click on it does something


@dataclass(frozen=True)
class _Section:
    """A row or a column that is in sight, and its pixels."""

    number: int
    start: int
    size: int


class GridModel(QAbstractTableModel):
    """What a grid shows. A subclass gives the `look` of each cell and each `heading`."""

    rows: Ints = np.empty(0, np.int64)  # for each row shown, its place in what is shown
    columns = 0

    def look(self, row: int, column: int) -> Look:
        """Return how a cell is shown."""
        raise NotImplementedError

    def heading(self, column: int) -> Look:
        """Return a column's heading, of one or two lines."""
        raise NotImplementedError

    def row_heading(self, row: int) -> LegendEntry:
        """Return the text and the symbol at the left of a row."""
        return LegendEntry("")

    def is_linked(self, row: int) -> bool:
        """Tell whether the row's object is among those selected in every view."""
        return False

    def reshape(self, rows: Ints, columns: int) -> None:
        """Show these rows and columns. The view keeps its place and its selection if their numbers are the same."""
        if len(rows) == len(self.rows) and columns == self.columns:
            self.rows = rows
            return
        self.beginResetModel()
        self.rows = rows
        self.columns = columns
        self.endResetModel()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return self.columns

    def data(self, index: Any, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.look(index.row(), index.column()).text
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.look(index.row(), index.column()).tip)
        if role == Qt.ItemDataRole.CheckStateRole:  # for screen readers, as the grid paints its own tick boxes
            is_ticked = self.look(index.row(), index.column()).tick
            return None if is_ticked is None else check_state(is_ticked)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return self.heading(section).text
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.heading(section).tip)
        return None


class Grid(QTableView):
    """A table view that paints itself. If it is `frozen`, its first column stays in sight."""

    def __init__(self, source: GridModel, frozen: bool = True) -> None:
        super().__init__()
        self.source = source
        self.frozen = frozen
        self.top = _Header(self, Qt.Orientation.Horizontal)
        self.side = _Header(self, Qt.Orientation.Vertical)
        self._fitted_for: tuple[int, list[str]] | None = None  # the number of rows, and the headings
        self._pixels_lacking: dict[int, int] = {}  # for each column that has cut off a number
        self._widening = QTimer(self, singleShot=True, interval=0)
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
        """Show the model as it now is. Columns are fitted only when they are new, so the user's widths last."""
        headings = [self.source.heading(column).text for column in range(min(self.source.columns, MOST_FITTED))]
        without_arrows = [heading.strip("▲▼ ") for heading in headings]
        shape = (len(self.source.rows), without_arrows)
        if shape != self._fitted_for:
            self._fitted_for = shape
            self._fit_columns(headings)
        for part in (self, self.top, self.side):
            part.viewport().update()

    def blocks(self) -> list[tuple[slice, slice]]:
        """Return the selected rectangles, each as its rows and its columns."""
        ranges: Any = self.selectionModel().selection()
        return [(slice(each.top(), each.bottom() + 1), slice(each.left(), each.right() + 1)) for each in ranges]

    def selected(self) -> tuple[Ints, Ints]:
        """Return the rows and the columns that the selected cells lie in."""
        is_row_selected = np.zeros(len(self.source.rows), bool)
        is_column_selected = np.zeros(self.source.columns, bool)
        for rows, columns in self.blocks():
            is_row_selected[rows] = True
            is_column_selected[columns] = True
        return np.flatnonzero(is_row_selected), np.flatnonzero(is_column_selected)

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        self.viewport().update()

    # The widths of columns

    def _fit_columns(self, headings: list[str]) -> None:
        has_two_lines = any("\n" in heading for heading in headings)
        self.top.thickness = em(3.1 if has_two_lines else 1.9)
        for column, heading in enumerate(headings):
            heading_width = max(screen_style().measure(line) for line in heading.split("\n"))
            wanted = round(max(heading_width, self._width_of_cells(column))) + em(1.3)
            is_last = column == self.source.columns - 1
            self.setColumnWidth(column, min(wanted, em(50 if is_last else 26)))
        self.updateGeometries()

    def _width_of_cells(self, column: int) -> float:
        """Judged from a sample of the rows: a larger one for the first column, whose names vary most."""
        row_count = len(self.source.rows)
        sample_size = row_count
        if row_count > ALL_MEASURED_UP_TO:
            sample_size = min(row_count, 100 if column == 0 else 12)
        sample = np.linspace(0, row_count - 1, sample_size).round().astype(int).tolist()
        looks = [self.source.look(row, column) for row in sample]
        width = screen_style().measure(max((look.text for look in looks), key=len, default=""))
        if any(look.tick is not None for look in looks):
            width += em(TICK)
        return width

    def _widen_soon(self, column: int, pixels: float) -> None:
        """Widths come from a sample of the rows, and a number that is cut off would read as another."""
        self._pixels_lacking[column] = max(self._pixels_lacking.get(column, 0), ceil(pixels) + 1)
        self._widening.start()

    def _widen(self) -> None:
        while self._pixels_lacking:
            column, pixels = self._pixels_lacking.popitem()
            self.setColumnWidth(column, self.columnWidth(column) + pixels)

    # The frozen column

    @property
    def frozen_width(self) -> int:
        """The width of the first column while it lies over the others, and otherwise 0."""
        return self.columnWidth(0) if self.frozen and self.top.offset() else 0

    def column_at(self, x: int) -> int:
        """Return the column that is seen at this place, or −1."""
        return 0 if x < self.frozen_width else self.columnAt(x)

    def indexAt(self, at: QPoint) -> QModelIndex:
        return self.source.index(self.rowAt(at.y()), self.column_at(at.x()))

    def visualRect(self, index: Any) -> QRect:
        rect = super().visualRect(index)
        if self.frozen and index.column() == 0:
            rect.translate(self.top.offset(), 0)
        return rect

    def scrollTo(self, index: Any, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible) -> None:
        bar = self.horizontalScrollBar()
        before = bar.value()
        super().scrollTo(index, hint)
        covered = self.frozen_width - self.columnViewportPosition(index.column())
        if self.frozen and index.column() == 0:
            bar.setValue(before)
        elif covered > 0:
            bar.setValue(bar.value() - covered)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if dx:
            self.viewport().update()
            self.top.viewport().update()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        rows = self.side.in_sight()
        if not rows:
            return
        blocks = self.blocks()
        with QPainter(self.viewport()) as painter:
            for column in self.top.in_sight():
                selected_rows = [down for down, across in blocks if across.start <= column.number < across.stop]
                self._paint_column(painter, column, rows, selected_rows)
            if self.frozen_width:
                painter.fillRect(self.frozen_width - 2, 0, 2, self.viewport().height(), qcolour(screen_style().soft))
            if blocks and self.currentIndex().isValid():
                self._outline_current_cell(painter)

    def _paint_column(self, painter: QPainter, column: _Section, rows: list[_Section], selected: list[slice]) -> None:
        """The lines between cells are what the cells leave of the column's ground."""
        style = screen_style()
        painter.fillRect(column.start, 0, column.size, rows[-1].start + rows[-1].size, qcolour(style.faint))
        for row in rows:
            look = self.source.look(row.number, column.number)
            background = look.background or style.paper
            if any(block.start <= row.number < block.stop for block in selected):
                background = mix(style.colour(0), background, 0.28)
            elif not look.background and self.source.is_linked(row.number):
                background = mix(SELECTED, style.paper, 0.25)
            painter.fillRect(column.start, row.start, column.size - 1, row.size - 1, qcolour(background))
            self._paint_contents(painter, look, row, column)

    def _paint_contents(self, painter: QPainter, look: Look, row: _Section, column: _Section) -> None:
        style = screen_style()
        left = column.start + em(PADDING)
        right = column.start + column.size - 1 - em(PADDING)
        if look.tick is not None:
            self._paint_tick_box(painter, look.tick, left, row)
            left += em(TICK)

        text = look.text
        lacking = style.measure(text[:LONGEST_TEXT]) - (right - left)
        if lacking > 0 and len(text) < LONGEST_NUMBER:
            self._widen_soon(column.number, lacking)
        if lacking > 0 or not text.isprintable():
            text = style.shortened(text, right - left)
        x = right - round(style.measure(text)) if look.right else left
        baseline = row.start + round(row.size / 2 + BASELINE * style.em) - 1
        if look.link and text:
            painter.setPen(self.palette().link().color())
            painter.drawLine(x, baseline + 2, x + round(style.measure(text)), baseline + 2)
        else:
            painter.setPen(qcolour(style.soft if look.soft else style.ink))
        painter.drawText(x, baseline, text)

    def _paint_tick_box(self, painter: QPainter, is_ticked: bool, left: int, row: _Section) -> None:
        side = em(1.1)
        box = QStyleOptionButton()
        box.initFrom(self)
        box.rect = QRect(left, row.start + (row.size - side) // 2, side, side)
        state = QStyle.StateFlag.State_On if is_ticked else QStyle.StateFlag.State_Off
        box.state = QStyle.StateFlag.State_Enabled | state
        self.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)

    def _outline_current_cell(self, painter: QPainter) -> None:
        current = self.currentIndex()
        if current.column() > 0:
            painter.setClipRect(self.frozen_width, 0, self.width(), self.height())
        painter.setPen(qcolour(screen_style().colour(0)))
        painter.drawRect(self.visualRect(current).adjusted(0, 0, -2, -2))


class _Header(QHeaderView):
    """The headings along the top of a grid, or down its side."""

    def __init__(self, grid: Grid, orientation: Qt.Orientation) -> None:
        super().__init__(orientation, grid)
        self.grid = grid
        self.is_top = orientation == Qt.Orientation.Horizontal
        self.thickness = 0
        self.setSectionsClickable(True)

    def sizeHint(self) -> QSize:
        return QSize(self.thickness, self.thickness)

    def in_sight(self) -> list[_Section]:
        """Return the sections that are in sight. A frozen one comes last, to be painted over the others."""
        area = self.grid.viewport()
        first = self.logicalIndexAt(0)
        last = self.logicalIndexAt(area.width() if self.is_top else area.height())
        if first < 0:
            return []
        if last < 0:  # the table ends before the edge
            last = self.count() - 1
        sections = [
            _Section(number, self.sectionViewportPosition(number), self.sectionSize(number))
            for number in range(first, last + 1)
        ]
        if self.is_top and self.grid.frozen_width:
            sections.append(_Section(0, 0, self.grid.frozen_width))
        return sections

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_on_frozen_column = self.is_top and event.position().x() < self.grid.frozen_width
        if not is_on_frozen_column:
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.sectionPressed.emit(0)
            self.sectionClicked.emit(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        source = self.grid.source
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.rect(), qcolour(screen_style().paper))
            for section in self.in_sight():
                if self.is_top:
                    rect = QRect(section.start, 0, section.size, self.height())
                    _paint_heading(painter, rect, source.heading(section.number))
                else:
                    rect = QRect(0, section.start, self.width(), section.size)
                    entry = source.row_heading(section.number)
                    _paint_heading(painter, rect, Look(entry.text), entry)


def _paint_heading(painter: QPainter, rect: QRect, look: Look, symbol: LegendEntry | None = None) -> None:
    style = screen_style()
    painter.fillRect(rect, qcolour(mix(style.ink, style.paper, 0.2)))
    painter.fillRect(rect.adjusted(0, 0, -1, -1), qcolour(look.background or mix(style.ink, style.paper, 0.05)))
    inner = rect.adjusted(em(PADDING), 0, -em(PADDING) - 1, -1)
    if symbol and symbol.colour:
        pixmap = swatch(symbol, style)
        half = pixmap.deviceIndependentSize().toSize().width() // 2
        painter.drawPixmap(inner.left() + em(0.5) - half, inner.center().y() + 1 - half, pixmap)
        inner.adjust(em(1.4), 0, 0, 0)
    lines = [style.shortened(line, inner.width()) for line in look.text.split("\n")[:2]]
    side = Qt.AlignmentFlag.AlignRight if look.right else Qt.AlignmentFlag.AlignLeft
    painter.setPen(qcolour(style.soft if look.soft else style.ink))
    painter.drawText(inner, side.value | Qt.AlignmentFlag.AlignVCenter.value, "\n".join(lines))
