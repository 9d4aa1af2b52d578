"""Plain text in any script as the markup of a ReportLab paragraph."""

import itertools
import re
from contextlib import suppress
from functools import cache
from xml.sax.saxutils import escape

from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont, shapeStr

from .document import by_direction
from .fonts import fonts_with, is_in_usual_font, usual_font_file

NUMBER = re.compile(r"(\d+(?:[.-]\d+)*)")  # which reads from the left in every script
NO_BREAK_SPACE = "\u00a0"
# Every PDF viewer supplies these, each for the letters of one encoding.
VIEWERS_FONTS = {"gbk": "STSong-Light", "shift_jis": "HeiseiMin-W3", "euc_kr": "HYSMyeongJo-Medium"}


def markup(text: str, bold: bool = False) -> str:
    """Escape the text, and set each stretch of it in a font that has its letters, joined and in reading order."""
    usual = usual_font(bold)
    parts: list[str] = []
    for directed in by_direction(text):
        if directed.right_to_left:
            stretches = [each for piece in NUMBER.split(directed.text) for each in _in_fonts(piece, usual, shapes=True)]
            parts += reversed(stretches)
        else:
            parts += _in_fonts(directed.text, usual, shapes=False)
    return "".join(parts)


def _in_fonts(text: str, usual: str, shapes: bool) -> list[str]:
    """The markup of each stretch that has one font. A shaped one must not be broken between lines."""
    parts = []
    for font, letters in itertools.groupby(text, key=lambda letter: _font_for(letter) or usual):
        stretch = "".join(letters)
        if (shapes or font != usual) and not NUMBER.fullmatch(stretch):
            stretch = _shaped(stretch, font).replace(" ", NO_BREAK_SPACE)
        parts.append(f'<font name="{font}">{escape(stretch)}</font>')
    return parts


@cache
def usual_font(bold: bool = False) -> str:
    """Register the report's font, and give its name."""
    return _registered(usual_font_file("bold" if bold else "normal"))


def _shaped(text: str, font: str) -> str:
    """The glyphs that HarfBuzz chooses, from left to right."""
    if font in VIEWERS_FONTS.values():
        return text
    return str(shapeStr(text, font, fontSize=10))


@cache
def _font_for(letter: str) -> str:
    """The name of a font for a letter that the usual one lacks, or ''."""
    if is_in_usual_font(letter):
        return ""
    for font in fonts_with(letter):
        with suppress(TTFError):  # ReportLab embeds only TrueType outlines
            return _registered(font.fname)
    for encoding, name in VIEWERS_FONTS.items():
        if letter.encode(encoding, "ignore"):
            registerFont(UnicodeCIDFont(name))
            return name
    return ""


_font_numbers = itertools.count(1)


@cache
def _registered(file: str) -> str:
    name = f"font{next(_font_numbers)}"
    registerFont(TTFont(name, file))
    return name
