"""The program's icon in the formats of Windows and macOS."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from .launch import ROOT

ICON = ROOT / "resources" / "icons" / "archclust.svg"
LARGEST = 1024


def write_icon(path: Path) -> None:
    """Write the icon as .ico or .icns, by the path's suffix. Either holds every size that its system shows."""
    reader = QImageReader(str(ICON))
    reader.setScaledSize(QSize(LARGEST, LARGEST))
    pixels = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
    Image.frombytes("RGBA", (LARGEST, LARGEST), bytes(pixels.constBits())).save(path)
