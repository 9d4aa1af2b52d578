"""Small widgets and layouts, all of which show the user's text as plain text."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPalette, QStandardItemModel, QValidator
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


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so each is made markup, with the text escaped."""
    spacing = "pre-wrap" if max(map(len, text.split("\n"))) > 60 else "pre"
    return f"<p style='white-space:{spacing}'>{html.escape(text)}</p>" if text else ""


def unmnemonic(text: str) -> str:
    return text.replace("&", "&&")


def label(text: str = "", soft: bool = False, wrap: bool = False, bold: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setForegroundRole(QPalette.ColorRole.PlaceholderText if soft else QPalette.ColorRole.WindowText)
    font = made.font()
    font.setBold(bold)
    made.setFont(font)
    return made


def button(text: str, act: Callable[[], object], about: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tip(about))
    made.setAutoDefault(False)
    made.clicked.connect(lambda: act())
    return made


def tool(picture: str, about: str, act: Callable[[], object]) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setIcon(icon(picture))
    made.setToolTip(tip(about))
    made.setAccessibleName(about)
    made.clicked.connect(lambda: act())
    return made


def chip(text: str, colour: str) -> QLabel:
    made = label(text)
    made.setAutoFillBackground(True)
    made.setContentsMargins(em(0.4), em(0.1), em(0.4), em(0.1))
    made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    tint_chip(made, colour)
    return made


def tint_chip(made: QLabel, colour: str) -> None:
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Window, colour)
    made.setPalette(palette)


def quiet_button(text: str, about: str = "", checkable: bool = False) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setText(text)
    made.setToolTip(tip(about))
    made.setCheckable(checkable)
    return made


def row(*parts: QWidget | None, gap: float = 0.4, grows: QWidget | None = None) -> QWidget:
    """Side by side. The slack goes to the one that `grows`, or else to each None."""
    made = QWidget()
    fill(QHBoxLayout(made), *parts, gap=gap, grows=grows)
    return made


def column(*parts: QWidget | None, gap: float = 0.4, margin: float = 0, grows: QWidget | None = None) -> QWidget:
    made = QWidget()
    fill(QVBoxLayout(made), *parts, gap=gap, margin=margin, grows=grows)
    return made


def fill(
    layout: QBoxLayout, *parts: QWidget | None, gap: float = 0.4, margin: float = 0, grows: QWidget | None = None
) -> None:
    layout.setContentsMargins(*[em(margin)] * 4)
    layout.setSpacing(em(gap))
    for part in parts:
        layout.addStretch() if part is None else layout.addWidget(part, int(part is grows))


def split(*parts: QWidget, shares: tuple[int, ...] = (), down: bool = False) -> QSplitter:
    made = QSplitter(Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal, childrenCollapsible=False)
    for part in parts:
        made.addWidget(part)
    made.setSizes([1000 * share for share in shares or (1,) * len(parts)])
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return made


def flow(*parts: QWidget) -> QWidget:
    """Side by side, going on to another line where the window is narrow."""
    made = QWidget()
    layout = _Flow(made)
    for part in parts:
        layout.addWidget(part)
    return made


class _Flow(QLayout):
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
        height, at, places = max((item.sizeHint().height() for item in shown), default=0), QPoint(), []
        for item in shown:
            if at.x() and at.x() + item.sizeHint().width() > width:
                at = QPoint(0, at.y() + height + em(0.3))
            places.append((item, QRect(at, QSize(item.sizeHint().width(), height))))
            at += QPoint(item.sizeHint().width() + em(0.9), 0)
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
        """A value that is not on offer shows as the first."""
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
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for place, value in enumerate(self.options):
            about, allowed = self.explain(value)
            model.item(place).setToolTip(tip(about))
            model.item(place).setEnabled(allowed)
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + em(3), em(40)))
        super().showPopup()

    def hidePopup(self) -> None:
        super().hidePopup()
        model = self.model()
        assert isinstance(model, QStandardItemModel)
        for place in range(self.count()):  # what was ruled out may not be by the next key press
            model.item(place).setEnabled(True)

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
        return self.value() if self.decimals() else round(self.value())

    def show_quietly(self, value: float) -> None:
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(text.replace(",", "."), position)

    def wheelEvent(self, event: Any) -> None:
        super().wheelEvent(event) if self.hasFocus() else event.ignore()
