"""Elements, oxides and isotopes as labs name them."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

from .units import as_concentration, split_unit

LOI = "LOI"

# No lab reports these, and their symbols are words: At, Pm, Po.
_UNREPORTED = {"Tc", "Pm", "Po", "At", "Rn", "Fr", "Ac", "Pa"}
_MONOXIDES = {"Be", "Mg", "Ca", "Sr", "Ba", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Cd", "Pb", "Sn", "Hg", "Eu", "Ag"}
_MAJOR_OXIDES = ("SiO2", "TiO2", "Al2O3", "Fe2O3", "FeO", "MnO", "MgO", "CaO", "Na2O", "K2O", "P2O5")
_OTHER_NAMES = {
    **{"aluminium": "Al", "sulphur": "S", "caesium": "Cs", "silica": "SiO2", "alumina": "Al2O3", "caco3": "CaCO3"},
    **{oxide.replace("O", "0").lower(): oxide for oxide in _MAJOR_OXIDES},
}

_LOSS = re.compile(r"(?:l\.?o\.?i|loss[ _.]on[ _.]ignition|p\.?a\.?f|perte au feu|glühverlust)\b\.?", re.IGNORECASE)
_PREFIX = re.compile(
    r"(?:conc(?:entration)?|total|mean|p?xrf|icp|[oa]es|ms|i?naa|ed[sx]|epma)[ _.:-]+|[Xx](?=\d)|T(?=Fe)", re.IGNORECASE
)
_ISOTOPE = r"(\d{1,3}[a-z]{1,2}|[a-z]{1,2}-?\d{1,3})"
_RATIO = re.compile(rf"{_ISOTOPE} ?[/_.:]? ?{_ISOTOPE}(?![a-z\d])", re.IGNORECASE)
_SHORT_RATIO = re.compile(r"([a-z]{1,2})? ?(\d{1,3})[/_.](\d{1,3}) ?([a-z]{1,2})?(?![a-z\d])", re.IGNORECASE)
_DELTA = re.compile(rf"(?:δ|d|delta) ?{_ISOTOPE}(?![a-z\d])|ε ?(?:Nd|Hf)", re.IGNORECASE)
_SPACED_OXIDE = re.compile(r"^([a-z]{1,2})[ _]?(\d?)[ _]?(o)[ _]?(\d?)(?![a-z\d])", re.IGNORECASE)
_OXIDE = re.compile(r"([A-Z][a-z]?)(\d{0,2})O(\d{0,2})")
_GLUED = re.compile(r"(\w+?)((?i:t|tot|total)|[KLM](?:[abαβ]\d?|\d{1,2})|(?i:err|error|sd|conc))")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Analyte(NamedTuple):
    """What a column's header says was measured."""

    formula: str  # in its usual spelling: Fe2O3, FeO*, 7Li, Sr87Sr86, LOI
    element: str  # '' for an isotope ratio and for LOI
    unit: str = ""
    qualifier: str = ""  # the header's other words: K12, Error, Concentration


@lru_cache(maxsize=4096)
def recognise(header: str) -> Analyte | None:
    """The analyte that a header names. Sums and ratios of elements (Na2O+K2O, Rb/Sr, Mg#) are none."""
    if len(header) > 80:
        return None
    text, unit = split_unit(unicodedata.normalize("NFKC", header))
    text, unit = text.strip(), as_concentration(unit)
    if loss := _LOSS.match(text.replace("_", " ")):
        return Analyte(LOI, "", unit, _trimmed(text[loss.end() :]))
    while prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    if ratio := _isotope_ratio(text):
        return Analyte(ratio, "", unit, _trimmed(text[len(ratio) :]))
    return _substance(_SPACED_OXIDE.sub(r"\1\2\3\4", text), unit) or _substance(text, unit)


@lru_cache(maxsize=4096)
def pretty(name: str) -> str:
    """The name with subscripts in its formulas: Fe2O3 gives Fe₂O₃."""

    def subscripted(word: re.Match[str]) -> str:
        return word[0].translate(_SUBSCRIPTS) if word[0] == "CaCO3" or _oxide(word[0]) == word[0] else word[0]

    return re.sub(r"(?<![^\W_])(?:CaCO3|[A-Z][a-z]?\d*O\d*)(?=(?:[tT]|tot)?(?![^\W_]))", subscripted, name)


def element_share(formula: str) -> float:
    """The share of an oxide's mass that is its element: 0.4674 for SiO2, and 1 for anything that is no oxide."""
    found = _OXIDE.match(formula)
    if not found or _oxide(found[0]) != found[0]:
        return 1.0
    element = _elements()[found[1]].mass * int(found[2] or 1)
    return float(element / (element + _elements()["O"].mass * int(found[3] or 1)))


@cache
def _elements() -> dict[str, Any]:
    import periodictable

    natural = (element for element in periodictable.elements if 1 <= element.number <= 92)
    return {element.symbol: element for element in natural if element.symbol not in _UNREPORTED}


@cache
def _names() -> dict[str, str]:
    return {word.lower(): symbol for symbol, item in _elements().items() for word in (symbol, item.name)} | _OTHER_NAMES


def _substance(text: str, unit: str) -> Analyte | None:
    found = re.match(r"[^\W_]+", text)
    if not found:
        return None
    word, rest = found[0], text[found.end() :]
    formula = _formula(word)
    if not formula and (glued := _GLUED.fullmatch(word)):
        formula, rest = _formula(glued[1]), glued[2] + rest
        if glued[2][0] in "tT" and not formula.startswith("Fe"):
            return None
    if not formula or re.match(r"\s*(?:#|[+/:]\s*[(A-Za-z]|-[a-z]{3})", rest.replace("+/-", "±")):
        return None
    element = re.findall("[A-Z][a-z]?", formula)[0]
    if mark := re.match(r"\*|(?:tot|t)(?![a-z])" if element == "Fe" else r"[+-](?![\w/-])", rest, re.IGNORECASE):
        formula, rest = formula + mark[0].lower(), rest[mark.end() :]
    return Analyte(formula, element, unit, _trimmed(rest))


def _formula(word: str) -> str:
    return _names().get(word.lower()) or _oxide(word) or _isotope(word)


def _oxide(word: str) -> str:
    found = re.fullmatch(r"([A-Za-z]{1,2})([2-6]?)[Oo]([2-8]|11)?", word)
    if not found or word in ("SNo", "Sno") or (symbol := found[1].capitalize()) not in _elements():
        return ""
    return f"{symbol}{found[2]}O{found[3] or ''}" if found[2] or found[3] or symbol in _MONOXIDES else ""


def _isotope(word: str) -> str:
    found = re.fullmatch(r"([1-9][0-9]{0,2})([A-Za-z]{1,2})|([A-Za-z]{1,2})-?([1-9][0-9]{0,2})", word)
    if not found or (symbol := (found[2] or found[3]).capitalize()) not in _elements():
        return ""
    element, mass = _elements()[symbol], int(found[1] or found[4])
    # The library gives no abundances for uranium.
    if not (mass in (234, 235, 238) if symbol == "U" else mass in element.isotopes and element[mass].abundance):
        return ""
    return f"{mass}{symbol}" if found[1] else f"{symbol}{mass}"


def _isotope_ratio(text: str) -> str:
    if (found := _RATIO.match(text)) and _isotope(found[1]) and _isotope(found[2]):
        return found[0]
    if (found := _SHORT_RATIO.match(text)) and all(_isotope(f"{found[1] or found[4]}{found[i]}") for i in (2, 3)):
        return found[0].strip()
    found = _DELTA.match(text)
    return found[0] if found and (not found[1] or _isotope(found[1])) else ""


def _trimmed(text: str) -> str:
    return " ".join(re.sub(r"[_()\[\]]", " ", text.replace("+/-", "±").replace("+-", "±")).split()).strip(" .,-:")
