"""Units of concentration, and how labs spell them."""

import re
import unicodedata

# The share of the whole that 1 of each unit stands for.
FRACTIONS = {"wt%": 1e-2, "ppm": 1e-6, "ppb": 1e-9}
SIGNAL_UNITS = ("cps", "kcps", "counts")

_PERCENT = r"(?:%|pct|per ?cent)"
_BY_MASS = r"(?:wt|weight|mass[ea]?|gew|ma|w/w|m/m|poids|peso|масс?|вес)"
_TEN_TO_MINUS = r"(?<=[/(×])10\^?[-−]"  # as in w(Rb)/10⁻⁶
_COUNTS = r"(?:counts|cts|coups|cuentas|conteggi|impulse|имп)"
_SPELLINGS = {
    "at%": rf"(?:at(?:om|omic)?|ат)[. _-]*{_PERCENT}",
    "mol%": rf"mole?[. _-]*{_PERCENT}",
    "vol%": rf"vol(?:ume)?[. _-]*{_PERCENT}",
    "wt%": rf"{_BY_MASS}[. _-]*{_PERCENT}|%[ _]*{_BY_MASS}\.?|[wm]%|g/100 ?g|cg/g|{_TEN_TO_MINUS}2(?!\d)",
    "%": _PERCENT,
    "ppm": r"ppm|parts per million|mg[/_ .·]kg(?:[-−]1)?|[μu]g[/_ .·]g(?:[-−]1)?|g/t|г/т|мг/кг|мкг/г"
    rf"|{_TEN_TO_MINUS}6(?!\d)",
    "ppb": r"ppb|parts per billion|[μu]g[/_ .·]kg(?:[-−]1)?|ng[/_ .·]g(?:[-−]1)?|мг/т|мкг/кг"
    rf"|{_TEN_TO_MINUS}9(?!\d)",
    "ppt": r"ppt",
    "mg/g": r"mg/g|g/kg",
    "mg/L": r"mg/l|[μu]g/ml",
    "µg/L": r"[μu]g/l|ng/ml",
    "‰": r"‰|per ?mill?e?",
    "cps": rf"cps|(?:c|imp|{_COUNTS})\.?/(?:s|sec|с|сек)",
    "kcps": r"kcps",
    "counts": _COUNTS,
}
# These are also words or symbols of elements, so they count only in brackets or alone in a cell.
_PLAIN = r"[μumck]?m[23]?|[μumk]?g|g/cm3|g/ml|°C?|s|sec|kV|keV"
_ELEMENTS_IN_LOWER_CASE = ("s", "mg")

_UNITS = list(_SPELLINGS)
_ANY = "|".join(f"({spelling})" for spelling in _SPELLINGS.values())
_STATED = re.compile(rf"(?:(?<![^\W\d_])|(?=%|‰|ppm|ppb|wt))(?:{_ANY})(?:(?<=[%‰])|(?![^\W\d_]))", re.IGNORECASE)
_BRACKETED = re.compile(rf"[(\[](?P<bracketed>{_PLAIN})[)\]]\s*$|^(?P<alone>{_PLAIN})$")
_EMPTY_BRACKETS = re.compile(r"[(\[]\s*(?:in|en)?\s*[)\]]")
_SIGMAS = re.compile(
    r"(?:(?<![^\W_])(?<!\d[.,])|(?<=int)|(?<=prop)|(?<=err)|(?<=error))"
    r"(?P<sigmas>[123])[ _*x×-]{0,3}(?:σ|sig|s\.?[de]|st\.?d|s(?![a-z]))|\bk ?= ?(?P<coverage>[23])\b"
)


def split_unit(text: str) -> tuple[str, str]:
    """Split 'SiO2 (wt.%)' into ('SiO2', 'wt%'). The unit is '' where none is stated."""
    plain = unicodedata.normalize("NFKC", text).strip()
    if found := _STATED.search(plain):
        assert found.lastindex
        unit = _UNITS[found.lastindex - 1]
    else:
        found = _BRACKETED.search(plain)
        if not found or found["alone"] in _ELEMENTS_IN_LOWER_CASE:
            return text, ""
        unit = found["bracketed"] or found["alone"]
    rest = _EMPTY_BRACKETS.sub("", f"{plain[: found.start()]} {plain[found.end() :]}")
    return re.sub(r"_* \s*_*", " ", rest).strip(" _.,/"), unit


def unit_named(text: str) -> str:
    """Give the unit, if the text is nothing else."""
    rest, unit = split_unit(text)
    return "" if rest else unit


def is_unit_of_analytes(unit: str) -> bool:
    """Tell a unit of concentration or of a signal from one of length, mass, time or the like."""
    return unit in _SPELLINGS


def as_concentration(unit: str) -> str:
    """Take a bare per cent of an element or oxide to be by weight."""
    return "wt%" if unit == "%" else unit


def conversion(source: str, target: str) -> float | None:
    """Give what to multiply by to go from one unit to another, or None where there is no such factor."""
    source = as_concentration(source)
    target = as_concentration(target)
    if source == target:
        return 1.0
    if source in FRACTIONS and target in FRACTIONS:
        return float(f"{FRACTIONS[source] / FRACTIONS[target]:.0e}")
    return None


def whole(unit: str) -> float | None:
    """Give the concentration of a pure substance: 100 in wt%, a million in ppm. None for a unit that is no share."""
    if unit in ("at%", "mol%", "vol%"):
        return 100.0
    per_cent = conversion("wt%", unit)
    return None if per_cent is None else 100 * per_cent


def stated_sigmas(text: str) -> float | None:
    """Find how many standard deviations an error is said to be: 2 for '2σ', '2SE' and 'k=2'."""
    found = _SIGMAS.search(text.lower())
    if not found:
        return None
    return float(found["sigmas"] or found["coverage"])
