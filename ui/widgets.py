"""Small widgets and layouts, all of which show the user's text as plain text."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QRect, QSize, Qt
from PySide6.QtGui import QPalette, QStandardItem, QStandardItemModel, QValidator
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from .theme import em, icon

LONGEST_UNWRAPPED_TIP = 60  # characters in a line


def tip(text: str) -> str:
    """Make a tooltip that shows the text as it is. Qt guesses whether a tooltip is markup, so each is made markup."""
    if not text:
        return ""
    longest_line = max(len(line) for line in text.split("\n"))
    spacing = "pre-wrap" if longest_line > LONGEST_UNWRAPPED_TIP else "pre"
    return f"<p style='white-space:{spacing}'>{html.escape(text)}</p>"


def unmnemonic(text: str) -> str:
    """Keep an ampersand from marking a shortcut, in the text of a menu or a button."""
    return text.replace("&", "&&")


def label(text: str = "", soft: bool = False, wrap: bool = False, bold: bool = False) -> QLabel:
    """Make a label of plain text. A `soft` one is grey."""
    text_label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    text_label.setForegroundRole(QPalette.ColorRole.PlaceholderText if soft else QPalette.ColorRole.WindowText)
    font = text_label.font()
    font.setBold(bold)
    text_label.setFont(font)
    return text_label


def button(text: str, act: Callable[[], object], about: str = "") -> QPushButton:
    """Make a push button that calls `act`, with `about` as its tooltip."""
    push_button = QPushButton(text)
    push_button.setToolTip(tip(about))
    push_button.setAutoDefault(False)
    push_button.clicked.connect(lambda: act())
    return push_button


def tool(picture: str, about: str, act: Callable[[], object]) -> QToolButton:
    """Make a flat button with an icon and no text, which calls `act`."""
    tool_button = QToolButton(autoRaise=True)
    tool_button.setIcon(icon(picture))
    tool_button.setToolTip(tip(about))
    tool_button.setAccessibleName(about)
    tool_button.clicked.connect(lambda: act())
    return tool_button


def chip(text: str, colour: str) -> QLabel:
    """Make a small label on a coloured ground."""
    chip_label = label(text)
    chip_label.setAutoFillBackground(True)
    chip_label.setContentsMargins(em(0.4), em(0.1), em(0.4), em(0.1))
    chip_label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    tint_chip(chip_label, colour)
    return chip_label


def tint_chip(chip_label: QLabel, colour: str) -> None:
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Window, colour)
    chip_label.setPalette(palette)


def quiet_button(text: str, about: str = "", checkable: bool = False) -> QToolButton:
    """Make a flat button with text."""
    tool_button = QToolButton(autoRaise=True)
    tool_button.setText(text)
    tool_button.setToolTip(tip(about))
    tool_button.setCheckable(checkable)
    return tool_button


def row(*parts: QWidget | None, gap: float = 0.4, grows: QWidget | None = None) -> QWidget:
    """Put widgets side by side. The slack goes to the one that `grows`, or else to each None."""
    holder = QWidget()
    fill(QHBoxLayout(holder), *parts, gap=gap, grows=grows)
    return holder


def column(*parts: QWidget | None, gap: float = 0.4, margin: float = 0, grows: QWidget | None = None) -> QWidget:
    """Put widgets one above another. The slack goes to the one that `grows`, or else to each None."""
    holder = QWidget()
    fill(QVBoxLayout(holder), *parts, gap=gap, margin=margin, grows=grows)
    return holder


def fill(
    layout: QBoxLayout, *parts: QWidget | None, gap: float = 0.4, margin: float = 0, grows: QWidget | None = None
) -> None:
    """Add widgets to a layout, as `row` and `column` do. `gap` and `margin` are multiples of the font's size."""
    pixels = em(margin)
    layout.setContentsMargins(pixels, pixels, pixels, pixels)
    layout.setSpacing(em(gap))
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part, stretch=1 if part is grows else 0)


def split(*parts: QWidget, shares: tuple[int, ...] = (), down: bool = False) -> QSplitter:
    """Put widgets across or `down` a splitter, with sizes in the ratio of `shares`, or else equal."""
    orientation = Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for part in parts:
        splitter.addWidget(part)
    if not shares:
        shares = (1,) * len(parts)
    splitter.setSizes([1000 * share for share in shares])  # Qt keeps only the ratio of sizes that are too large
    splitter.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return splitter


def flow(*parts: QWidget) -> QWidget:
    """Put widgets side by side, going on to another line where the window is narrow."""
    holder = QWidget()
    layout = _FlowLayout(holder)
    for part in parts:
        layout.addWidget(part)
    return holder


class _FlowLayout(QLayout):
    def __init__(self, parent: QWidget) -> None:
        self.items: list[QLayoutItem] = []
        super().__init__(parent)

    def addItem(self, item: QLayoutItem) -> None:
        self.items.append(item)

    def count(self) -> int:
        return len(self.items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self.items[index] if index < len(self.items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self.items.pop(index) if index < len(self.items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(em(20), self.heightForWidth(100_000))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        shown = [item for item in self.items if not item.isEmpty()]
        line_height = max((item.sizeHint().height() for item in shown), default=0)
        places = []
        x = 0
        y = 0
        for item in shown:
            item_width = item.sizeHint().width()
            if x > 0 and x + item_width > width:
                x = 0
                y += line_height + em(0.3)
            places.append((item, QRect(x, y, item_width, line_height)))
            x += item_width + em(0.9)
        return places


class Chooser(QComboBox):
    """Offers values under their titles. `explain` gives each one's tooltip, and whether it may be chosen."""

    def __init__(self, chosen: Callable[[Any], object] = lambda _: None, letters: int = 10) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setIconSize(QSize(0, 0))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.options: dict[Any, str] = {}
        self.explain: Callable[[Any], tuple[str, bool]] = lambda _: ("", True)
        self.activated.connect(lambda index: chosen(list(self.options)[index]))

    def offer(self, options: Mapping[Any, str], value: Any = None) -> "Chooser":
        """Offer these values, under their titles, and show `value`. One that is not on offer shows as the first."""
        if list(options.items()) != list(self.options.items()):
            self.options = dict(options)
            self.clear()
            self.addItems(list(options.values()))
        self.setCurrentIndex(list(options).index(value) if value in options else 0)
        return self

    @property
    def value(self) -> Any:
        return list(self.options)[self.currentIndex()]

    def showPopup(self) -> None:
        for place, value in enumerate(self.options):
            about, allowed = self.explain(value)
            self._item(place).setToolTip(tip(about))
            self._item(place).setEnabled(allowed)
        widest_title = self.view().sizeHintForColumn(0)
        self.view().setMinimumWidth(min(widest_title + em(3), em(40)))
        super().showPopup()

    def hidePopup(self) -> None:
        super().hidePopup()
        for place in range(self.count()):  # what was ruled out may not be by the next key press
            self._item(place).setEnabled(True)

    def _item(self, place: int) -> QStandardItem:
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        return model.item(place)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()  # scrolling the side panel must not change the recipe


class Number(QDoubleSpinBox):
    """Takes either decimal mark, and shows a point as the rest of the program does."""

    def __init__(self, least: float, most: float, value: float, step: float = 1, decimals: int = 2) -> None:
        super().__init__()
        self.setDecimals(0 if isinstance(value, int) else decimals)
        self.setRange(least, most)
        self.setSingleStep(step)
        self.setLocale(QLocale.c())
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setValue(value)

    @property
    def number(self) -> Any:
        """The value: an int if the box began with one, and otherwise a float."""
        return self.value() if self.decimals() else round(self.value())

    def show_quietly(self, value: float) -> None:
        """Show a value without signalling a change."""
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)

    def wheelEvent(self, event: Any) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()  # the side panel scrolls instead
