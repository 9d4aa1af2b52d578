"""Fonts for the scripts that DejaVu Sans lacks, such as Chinese, from among those on this computer."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontEntry
from matplotlib.ft2font import FT2Font

FAMILY = "DejaVu Sans"
PLACEHOLDER_FAMILIES = ("Last Resort", "LastResort", ".LastResort")  # which have a box for every letter
REGULAR_WEIGHT = 400


def families_for(text: str) -> list[str]:
    """List the families that are needed to print a text, the usual one first."""
    others = [fonts_with(letter) for letter in text if not is_in_usual_font(letter)]
    return list(dict.fromkeys([FAMILY, *(fonts[0].name for fonts in others if fonts)]))


def usual_font_file(weight: str = "normal") -> str:
    return str(font_manager.findfont(font_manager.FontProperties(family=FAMILY, weight=weight)))


def is_in_usual_font(letter: str) -> bool:
    return letter.isascii() or ord(letter) in _letters_of(_usual_regular_file())


@cache
def fonts_with(letter: str) -> list[FontEntry]:
    """List the upright fonts that have a letter, those of regular weight first."""
    fonts = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and not font.name.startswith(PLACEHOLDER_FAMILIES)
    ]
    having = [font for font in fonts if ord(letter) in _letters_of(font.fname)]
    return sorted(having, key=lambda font: (font.weight != REGULAR_WEIGHT, font.name))


@cache
def _usual_regular_file() -> str:
    return usual_font_file()


@cache
def _letters_of(file: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError):  # a font may have been removed since Matplotlib listed it
        return frozenset(FT2Font(file).get_charmap())
    return frozenset()
