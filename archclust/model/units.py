"""Units of concentration, and how labs spell them."""

import re
import unicodedata

# The share of the whole that 1 of each unit stands for.
FRACTIONS = {"wt%": 1e-2, "ppm": 1e-6, "ppb": 1e-9}

_PERCENT = r"(?:%|pct|per ?cent)"
_BY_MASS = r"(?:wt|weight|mass|masse|gew|ma|w/w|m/m)"
_SPELLINGS = {
    "at%": rf"at(?:om|omic)?[. _-]*{_PERCENT}",
    "mol%": rf"mole?[. _-]*{_PERCENT}",
    "vol%": rf"vol(?:ume)?[. _-]*{_PERCENT}",
    "wt%": rf"{_BY_MASS}[. _-]*{_PERCENT}|%[ _]*{_BY_MASS}\.?|[wm]%|g/100 ?g",
    "%": _PERCENT,
    "ppm": r"ppm|parts per million|mg[/_ .]kg(?:[-−]1)?|[μu]g[/_ .]g(?:[-−]1)?|g/t",
    "ppb": r"ppb|parts per billion|[μu]g[/_ .]kg(?:[-−]1)?|ng[/_ .]g(?:[-−]1)?",
    "ppt": r"ppt",
    "mg/g": r"mg/g|g/kg",
    "mg/L": r"mg/l",
    "µg/L": r"[μu]g/l",
    "‰": r"‰|per ?mill?e?",
    "cps": r"cps",
    "kcps": r"kcps",
    "counts": r"counts",
}
# These are also words or symbols of elements, so they count only in brackets or alone in a cell.
_PLAIN = r"[μumck]?m[23]?|[μumk]?g|g/cm3|g/ml|°C?|s|sec|kV|keV"

_ANY = "|".join(f"({spelling})" for spelling in _SPELLINGS.values())
_STATED = re.compile(rf"(?:(?<![^\W\d_])|(?=%|‰|ppm|ppb|wt))(?:{_ANY})(?:(?<=[%‰])|(?![^\W\d_]))", re.IGNORECASE)
_BRACKETED = re.compile(rf"[(\[]({_PLAIN})[)\]]\s*$|^({_PLAIN})$")
_EMPTY_BRACKETS = re.compile(r"[(\[]\s*(?:in)?\s*[)\]]")


def split_unit(text: str) -> tuple[str, str]:
    """'SiO2 (wt.%)' gives ('SiO2', 'wt%'). The unit is '' where none is stated."""
    plain = unicodedata.normalize("NFKC", text).strip()
    if found := _STATED.search(plain):
        unit = list(_SPELLINGS)[(found.lastindex or 1) - 1]
    elif (found := _BRACKETED.search(plain)) and found[2] not in ("s", "mg"):
        unit = found[1] or found[2]
    else:
        return text, ""
    rest = _EMPTY_BRACKETS.sub("", f"{plain[: found.start()]} {plain[found.end() :]}")
    return re.sub(r"_* \s*_*", " ", rest).strip(" _.,/"), unit


def unit_named(text: str) -> str:
    """The unit, if the text is nothing else."""
    rest, unit = split_unit(text)
    return "" if rest else unit


def as_concentration(unit: str) -> str:
    """A bare per cent of an element or oxide is by weight."""
    return "wt%" if unit == "%" else unit


def conversion(source: str, target: str) -> float | None:
    """What to multiply by to go from one unit to another, or None where there is no such factor."""
    source, target = as_concentration(source), as_concentration(target)
    if source == target:
        return 1.0
    if source in FRACTIONS and target in FRACTIONS:
        return float(f"{FRACTIONS[source] / FRACTIONS[target]:.0e}")
    return None
