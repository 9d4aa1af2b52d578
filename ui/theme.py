"""Light and dark, the icons, and the style in which figures are drawn on screen."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontInfo, QFontMetricsF, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from archclust.figures.style import Style, mix

THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
INK_ROLES = (
    QPalette.ColorRole.WindowText,
    QPalette.ColorRole.Text,
    QPalette.ColorRole.ButtonText,
    QPalette.ColorRole.ToolTipText,
)
WITH_TICK_BOXES = ("QCheckBox", "QListWidget", "QTableView")


@dataclass(frozen=True)
class ThemeColours:
    ink: str
    paper: str
    window: str
    accent: str
    link: str


LIGHT = ThemeColours(ink="#1f2933", paper="#ffffff", window="#f2f4f6", accent="#0b6cad", link="#0b6cad")
DARK = ThemeColours(ink="#e4e8ec", paper="#1b1f24", window="#343a43", accent="#2f86c5", link="#6db6ea")


def apply_theme(name: str) -> None:
    """Colour the whole program in one of THEMES."""
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = name == "dark" or (name == "system" and system_is_dark)
    colours = DARK if is_dark else LIGHT
    palette = _palette(colours)
    QApplication.setPalette(palette)
    if is_dark:  # tick boxes are outlined in a darker shade of the window's colour, which would not show
        palette.setColor(QPalette.ColorRole.Window, QColor(mix(colours.ink, colours.window, 0.6)))
    for class_name in WITH_TICK_BOXES:
        QApplication.setPalette(palette, class_name)  # type: ignore[arg-type]
    screen_style.cache_clear()


def _palette(colours: ThemeColours) -> QPalette:
    button = mix(colours.paper, colours.window, 0.6)
    palette = QPalette(QColor(button), QColor(colours.window))
    other_roles = {
        QPalette.ColorRole.Base: colours.paper,
        QPalette.ColorRole.ToolTipBase: colours.paper,
        QPalette.ColorRole.AlternateBase: colours.window,
        QPalette.ColorRole.Highlight: colours.accent,
        QPalette.ColorRole.Accent: colours.accent,
        QPalette.ColorRole.Link: colours.link,
        QPalette.ColorRole.HighlightedText: "#ffffff",
        QPalette.ColorRole.PlaceholderText: mix(colours.ink, colours.window, 0.68),
    }
    for role, colour in other_roles.items():
        palette.setColor(role, QColor(colour))
    disabled_ink = mix(colours.ink, colours.window, 0.4)
    for role in INK_ROLES:
        palette.setColor(role, QColor(colours.ink))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(disabled_ink))
    return palette


@cache
def screen_style() -> Style:
    """Give the style of figures on screen. It is the same object until the theme changes."""
    palette = QApplication.palette()
    font = QApplication.font()
    measure = lru_cache(4096)(QFontMetricsF(font).horizontalAdvance)
    ink = palette.text().color().name()
    paper = palette.base().color().name()
    return Style(QFontInfo(font).pixelSize(), measure, ink, paper)


def em(times: float) -> int:
    """Give this multiple of the font's size, in pixels."""
    return round(times * screen_style().em)


@cache
def icon(name: str) -> QIcon:
    """Give one of the program's icons, which follows the theme."""
    path = files("archclust_resources") / "icons" / f"{name}.svg"
    return QIcon(_InkedIcon(path.read_text()))


class _InkedIcon(QIconEngine):
    """Drawn in the colour of text, at whatever size is asked for."""

    def __init__(self, svg: str) -> None:
        super().__init__()
        self.svg = svg

    def clone(self) -> QIconEngine:
        return _InkedIcon(self.svg)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        style = screen_style()
        strength = 0.3 if mode == QIcon.Mode.Disabled else 0.85
        ink = mix(style.ink, style.paper, strength)
        QSvgRenderer(self.svg.replace("currentColor", ink).encode()).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
