"""Light and dark, the icons, and the style in which figures are drawn on screen."""

from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontInfo, QFontMetricsF, QIcon, QIconEngine, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from archclust.figures.style import Style, mix

THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
LIGHT = "#1f2933", "#ffffff", "#f2f4f6", "#0b6cad"  # ink, paper, window and accent
DARK = "#e4e8ec", "#1b1f24", "#343a43", "#2f86c5"


def apply_theme(name: str) -> None:
    follows_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    ink, paper, window, accent = DARK if name == "dark" or (name == "system" and follows_dark) else LIGHT
    palette, role = QPalette(QColor(mix(paper, window, 0.6)), QColor(window)), QPalette.ColorRole
    colours = {
        ink: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        paper: (role.Base, role.ToolTipBase),
        window: (role.AlternateBase,),
        accent: (role.Highlight, role.Accent, role.Link),
        "#FFFFFF": (role.HighlightedText,),
        mix(ink, window, 0.68): (role.PlaceholderText,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in colours[ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(mix(ink, window, 0.4)))
    QApplication.setPalette(palette)
    if (ink, paper, window, accent) == DARK:  # tick boxes are outlined in a darker shade of the window's colour
        palette.setColor(role.Window, QColor(mix(ink, window, 0.6)))
    for kind in ("QCheckBox", "QListWidget", "QTableView"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]
    screen_style.cache_clear()


@cache
def screen_style() -> Style:
    """The same object until the theme changes."""
    palette, font = QApplication.palette(), QApplication.font()
    measure = lru_cache(4096)(QFontMetricsF(font).horizontalAdvance)
    return Style(QFontInfo(font).pixelSize(), measure, palette.text().color().name(), palette.base().color().name())


def em(times: float) -> int:
    return round(times * screen_style().em)


@cache
def icon(name: str) -> QIcon:
    return QIcon(_InkedIcon((files("archclust_resources") / "icons" / f"{name}.svg").read_text()))


class _InkedIcon(QIconEngine):
    """Drawn in the colour of text, at whatever size is asked for."""

    def __init__(self, svg: str) -> None:
        super().__init__()
        self.svg = svg

    def clone(self) -> QIconEngine:
        return _InkedIcon(self.svg)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        style = screen_style()
        ink = mix(style.ink, style.paper, 0.3 if mode == QIcon.Mode.Disabled else 0.85)
        QSvgRenderer(self.svg.replace("currentColor", ink).encode()).render(painter, rect)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
