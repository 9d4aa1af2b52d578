"""Elements, oxides and isotopes as labs name them."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from .element_names import FORMULA_OF_NAME, STEMS_OF_LETTERS
from .units import as_concentration, split_unit

LOI = "LOI"

# No lab reports these, and their symbols are words: At, Pm, Po.
_UNREPORTED = {"Tc", "Pm", "Po", "At", "Rn", "Fr", "Ac", "Pa"}
_MONOXIDES = {"Be", "Mg", "Ca", "Sr", "Ba", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Cd", "Pb", "Sn", "Hg", "Eu", "Ag"}
_MAJOR_OXIDES = ("SiO2", "TiO2", "Al2O3", "Fe2O3", "FeO", "MnO", "MgO", "CaO", "Na2O", "K2O", "P2O5")
_TYPED_WITH_ZERO = {oxide.replace("O", "0").lower(): oxide for oxide in _MAJOR_OXIDES}
_ALUMINA_MISTYPED = dict.fromkeys(("ai2o3", "ai203", "a12o3"), "Al2O3")
_WATERS = {"h2op": "H2O+", "h2oplus": "H2O+", "h2om": "H2O-", "h2ominus": "H2O-", "h2ot": "H2O"}
_LATIN_TWINS = str.maketrans("АВСЕНКМОРТасеоруΑΒΕΗΚΜΝΟΡΤο", "ABCEHKMOPTaceopyABEHKMNOPTo")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LONGEST_HEADER = 100

_LOSS = re.compile(
    r"(?:l\.?o\.?i|loss[ .]on[ .]ignition|p\.?a\.?f|p\.?p\.?c|p\.f|perte au feu|glühverlust"
    r"|п\.?п\.?п|烧失量)(?![^\W\d])\.?",
    re.IGNORECASE,
)
_PREFIX = re.compile(
    r"(?i:conc(?:entration)?|mean|p?xrf|icp|[oa]es|ms|i?naa|ed[sx]|epma)[ _.:-]+|[Xx](?=\d)|[(\[] ?(?=\d)"
    r"|[wω] ?\((?=[A-Z])"
)
_UNCERTAINTY_OF = re.compile(r"^[us]\((?P<formula>[A-Z]\w*)\)")  # as metrologists write it: u(Fe)
# After an isotope, a mass spectrometer writes its mode: STD is then no standard deviation.
_STANDARD_MODE = re.compile(r"^(?P<isotope>\d{1,3}[A-Z][a-z]?) ?[(\[](?:\w+-)*STD[)\]]")
_SAYS_TOTAL = re.compile(r"\btot(?:ale?)?\b|gesamt|общ|全|总", re.IGNORECASE)
_TOTAL_BEFORE = re.compile(r"(?i:total|tot|gesamt)[ _.:-]+|(?:T[ _.-]?|t|[Σ∑] ?)(?=F[eE])")
_TOTAL_AFTER = re.compile(r"[ _.,(\[-]*(?:totale?|tot|t|gesamt|ges|общ\w*)\.?(?![^\W_])[)\]]?", re.IGNORECASE)
_WATER_SIGN = re.compile(r"[ (]*(?P<sign>[+-])\)?(?![\w/-])")
_MASS_FIRST = re.compile(r"^(?P<mass>\d{1,3})(?: ?-> ?\d{1,3})?[ _-]+(?P<symbol>[A-Za-z]{1,2})(?![^\W_])")
_MASS_LAST = re.compile(r"^(?P<symbol>[A-Za-z]{1,2})(?:-| ?/ ?)(?P<mass>\d{1,3})(?![\w.,/])")
_ISOTOPE = r"(\d{1,3}[a-z]{1,2}|[a-z]{1,2}-?\d{1,3})"
_RATIO = re.compile(rf"{_ISOTOPE} ?[/_.:]? ?{_ISOTOPE}(?![a-z\d])", re.IGNORECASE)
_SHORT_RATIO = re.compile(r"([a-z]{1,2})? ?(\d{1,3})[/_.](\d{1,3}) ?([a-z]{1,2})?(?![a-z\d])", re.IGNORECASE)
_EPSILON = r"(?:ε|ɛ|epsilon|eps)[ _]?\d{0,3}(?:Nd|Hf|Sr)|(?-i:e[ _]?\d{0,3}(?:Nd|Hf|Sr))"
_DELTA = re.compile(rf"(?:δ|d|delta)[ _]?{_ISOTOPE}(?![a-z\d])|{_EPSILON}", re.IGNORECASE)
_SPACED_OXIDE = re.compile(r"^([a-z]{1,2})[ _]?(\d?)[ _]?(o)[ _]?(\d?)(?![a-z\d])", re.IGNORECASE)
_OXIDE = re.compile(r"(?P<symbol>[A-Z][a-z]?)(?P<atoms>\d{0,2})O(?P<oxygens>\d{0,2})")
# A formula with something written on to it: total, an X-ray line, a wavelength, or what the column holds.
_GLUED = re.compile(
    r"(?P<formula>\w+?)(?P<rest>(?i:t|tot|total|ges|общ)|[KLM](?:[abαβAB]\d?|\d{1,2})|(?i:err|error|sd|conc|lod))"
    r"|(?P<symbol>[A-Z][a-z]?)(?P<wavelength>[1-8]\d{2,3})"
)
_COMBINED = re.compile(r"\s*(?:#|[+/:=]\s*[(A-Za-z]|-[a-z]{3})")  # after a formula: Na2O+K2O, Rb/Sr, Mg#, Co-ordinate
# Likewise after a formula's mark of a total or of a radiogenic isotope: FeO*/MgO, FeOt/MgO, 206Pb*/238U
_DIVIDED = re.compile(r"(?:\*|\(?(?i:t|tot|total)\)?) ?/ ?\(?\d{0,3}[A-Z]")
_LATIN_WORD = re.compile(r"(?<![A-Za-zÀ-ž\d])[A-Za-z\d]+(?![A-Za-zÀ-ž\d])")
_COMPUTED = re.compile(r"[+/#=]|\b(?:log\d*|ln|temp\w*|ratio|delta|eps\w*|sum|index|age)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Analyte:
    """What a column's header says was measured."""

    formula: str  # in its usual spelling: Fe2O3, FeOt, FeO*, H2O+, 7Li, Sr87Sr86, LOI
    element: str  # '' for an isotope ratio and for LOI
    unit: str = ""
    qualifier: str = ""  # the header's other words: K12, Error, Concentration

    @property
    def is_concentration(self) -> bool:
        return bool(self.element) or self.formula == LOI


@lru_cache(maxsize=4096)
def recognise(header: str) -> Analyte | None:
    """Find the analyte that a header names. Sums and ratios of elements (Na2O+K2O, Rb/Sr, Mg#) are none."""
    if len(header) > _LONGEST_HEADER:
        return None
    text, unit = split_unit(unicodedata.normalize("NFKC", header).replace("−", "-").replace("–", "-"))
    analyte = _analyte(" ".join(text.replace("+/-", "±").split()))
    return replace(analyte, unit=as_concentration(unit)) if analyte else None


@lru_cache(maxsize=4096)
def pretty(name: str) -> str:
    """Write the name with subscripts in its formulas: Fe2O3 gives Fe₂O₃."""

    def subscripted(word: re.Match[str]) -> str:
        is_formula = word[0] == "CaCO3" or _oxide(word[0]) == word[0]
        return word[0].translate(_SUBSCRIPTS) if is_formula else word[0]

    return re.sub(r"(?<![^\W_])(?:CaCO3|[A-Z][a-z]?\d*O\d*)(?=(?:[tT]|tot)?(?![^\W_]))", subscripted, name)


def element_share(formula: str) -> float:
    """Give the share of an oxide's mass that is its element: 0.4674 for SiO2, and 1 for anything that is no oxide."""
    found = _OXIDE.match(formula)
    if not found or _oxide(found[0]) != found[0]:
        return 1.0
    element = _elements()[found["symbol"]].mass * int(found["atoms"] or 1)
    oxygen = _elements()["O"].mass * int(found["oxygens"] or 1)
    return float(element / (element + oxygen))


def isotopes_in_ratio(formula: str) -> frozenset[str]:
    """Give a ratio's masses and symbols, which are the same whichever way up it is. Empty for any other formula."""
    if _isotope_ratio(formula) != formula or _DELTA.match(formula):
        return frozenset()
    return frozenset(re.findall(r"\d+|[a-z]{1,2}", formula.lower()))


def is_isotope(symbol: str, mass: float) -> bool:
    """Tell whether the element has a natural isotope of this mass number."""
    if symbol == "U":  # the library gives no abundances for uranium
        return mass in (234, 235, 238)
    element = _elements().get(symbol)
    return element is not None and mass in element.isotopes and element[int(mass)].abundance > 0


@cache
def _elements() -> dict[str, Any]:
    import periodictable

    natural = (element for element in periodictable.elements if 1 <= element.number <= 92)
    return {element.symbol: element for element in natural if element.symbol not in _UNREPORTED}


@cache
def _formulas_by_name() -> dict[str, str]:
    symbols = {symbol.lower(): symbol for symbol in _elements()}
    english = {element.name.lower(): symbol for symbol, element in _elements().items()}
    return symbols | english | FORMULA_OF_NAME | _TYPED_WITH_ZERO | _ALUMINA_MISTYPED | _WATERS


def _analyte(text: str) -> Analyte | None:
    if loss := _LOSS.match(text.replace("_", " ")):
        return Analyte(LOI, "", qualifier=_trimmed(text[loss.end() :]))
    text = re.sub(r"[^\W_]+", _in_latin_letters, text)
    text = _UNCERTAINTY_OF.sub(r"\g<formula> error", text)
    text = _STANDARD_MODE.sub(r"\g<isotope> standard mode", text)
    text = re.sub(r"(?<![A-Za-z\d])(?<!^)T(Fe2O3|FeO)\b", r"\1t", text)  # after a name, as in 全铁TFe2O3
    while prefix := _PREFIX.match(text):
        text = text[prefix.end() :]
    if total := _TOTAL_BEFORE.match(text):
        analyte = _analyte(text[total.end() :])
        return _as_total(analyte) if analyte else None
    if ratio := _isotope_ratio(text):
        return Analyte(ratio, "", qualifier=_trimmed(text[len(ratio) :]))
    leading = _leading_substance(text)
    if not leading:
        return _substance_after_name(text)
    later = _substance_after_name(text)
    # "Iron oxide (Fe2O3)" is the oxide, and the Se of "Selenium (Se)" is no qualifier.
    repeats_leading = later is not None and later.element == leading.element and leading.formula == leading.element
    return later if repeats_leading else leading


def _in_latin_letters(word: re.Match[str]) -> str:
    """Formulas get typed with the Cyrillic or Greek letters that look the same: СаО."""
    latin = word[0].translate(_LATIN_TWINS)
    is_formula = latin != word[0] and len(latin) > 1 and latin.isascii() and _formula(latin) == latin
    return latin if is_formula else word[0]


def _leading_substance(text: str) -> Analyte | None:
    for pattern, joined in ((_MASS_FIRST, r"\g<mass>\g<symbol>"), (_MASS_LAST, r"\g<symbol>\g<mass>")):
        found = pattern.match(text)
        if found and is_isotope(found["symbol"].capitalize(), int(found["mass"])):
            return _substance(pattern.sub(joined, text))
    return _substance(_SPACED_OXIDE.sub(r"\1\2\3\4", text)) or _substance(text)


def _substance_after_name(text: str) -> Analyte | None:
    """A formula in a chemist's spelling, after words in any language: Fer (Fe), Кремнезём SiO2, Error Fe."""
    if _COMPUTED.search(text.rstrip("+) ")):
        return None
    for word in _LATIN_WORD.finditer(text):
        before = _trimmed(text[: word.start()])
        analyte = _substance(text[word.start() :])
        is_spelled_so = analyte is not None and word[0].rstrip("tT") == analyte.formula.rstrip("t*+-")
        if analyte and is_spelled_so and _may_introduce(before, analyte):
            said = [part for part in before.split() if part.lower() not in _formulas_by_name()]
            analyte = replace(analyte, qualifier=_trimmed(" ".join([*said, analyte.qualifier])))
            return _as_total(analyte) if _SAYS_TOTAL.search(before) else analyte
    return None


def _may_introduce(words: str, analyte: Analyte) -> bool:
    if re.search(r"[^\W\dA-Za-zÀ-ž_σ]", words):  # another script
        return True
    if analyte.formula in STEMS_OF_LETTERS:
        return any(word.startswith(STEMS_OF_LETTERS[analyte.formula]) for word in words.lower().split())
    if analyte.formula in ("In", "As", "He", "La", "Be") and analyte.qualifier:  # words in a phrase
        return False
    return bool(re.search(r"[^\W\d]{3}|SD|σ|±", words)) or words == "Or"


def _substance(text: str) -> Analyte | None:
    """The element, oxide or isotope that the text starts with."""
    word = re.match(r"[^\W_]+", text)
    if not word:
        return None
    formula = _formula(word[0])
    rest = text[word.end() :]
    if not formula and (glued := _GLUED.fullmatch(word[0])):
        formula = _formula(glued["formula"] or glued["symbol"])
        rest = (glued["rest"] or glued["wavelength"]) + rest
        is_false_total = _TOTAL_AFTER.match(rest) and not formula.startswith("Fe")  # Cat, Net
        is_false_wavelength = glued["symbol"] and len(formula) == 1 and len(glued["wavelength"]) < 4  # B204
        if is_false_total or is_false_wavelength:
            return None
    if not formula or _COMBINED.match(rest) or _DIVIDED.match(rest):
        return None
    element = re.findall("[A-Z][a-z]?", formula)[0]
    if rest.startswith("*"):
        return Analyte(formula + "*", element, qualifier=_trimmed(rest[1:]))
    if element == "Fe" and (total := _TOTAL_AFTER.match(rest)):
        return _as_total(Analyte(formula, element, qualifier=_trimmed(rest[total.end() :])))
    if formula == "H2O" and (sign := _WATER_SIGN.match(rest)):
        return Analyte(formula + sign["sign"], element, qualifier=_trimmed(rest[sign.end() :]))
    return Analyte(formula, element, qualifier=_trimmed(rest))


def _as_total(analyte: Analyte) -> Analyte:
    """Only the oxides of iron can be a part of their element or all of it."""
    return replace(analyte, formula=analyte.formula + "t") if analyte.formula in ("FeO", "Fe2O3") else analyte


def _formula(word: str) -> str:
    return _formulas_by_name().get(word.lower()) or _oxide(word) or _isotope(word)


def _oxide(word: str) -> str:
    found = re.fullmatch(r"(?P<symbol>[A-Za-z]{1,2})(?P<atoms>[2-6]?)[Oo](?P<oxygens>[2-8]|11|)", word)
    if not found or word in ("SNo", "Sno"):
        return ""
    symbol = found["symbol"].capitalize()
    is_oxide = symbol in _MONOXIDES or (symbol in _elements() and (found["atoms"] or found["oxygens"]))
    return f"{symbol}{found['atoms']}O{found['oxygens']}" if is_oxide else ""


def _isotope(word: str) -> str:
    if found := re.fullmatch(r"(?P<mass>[1-9][0-9]{0,2})(?P<symbol>[A-Za-z]{1,2})", word):
        spelled = found["mass"] + found["symbol"].capitalize()
    elif found := re.fullmatch(r"(?P<symbol>[A-Za-z]{1,2})-?(?P<mass>[1-9][0-9]{0,2})", word):
        spelled = found["symbol"].capitalize() + found["mass"]
    else:
        return ""
    return spelled if is_isotope(found["symbol"].capitalize(), int(found["mass"])) else ""


def _isotope_ratio(text: str) -> str:
    found = _RATIO.match(text)
    if found and _isotope(found[1]) and _isotope(found[2]):
        return found[0]
    if found := _SHORT_RATIO.match(text):
        symbol = (found[1] or found[4] or "").capitalize()
        if is_isotope(symbol, int(found[2])) and is_isotope(symbol, int(found[3])):
            return found[0].strip()
    found = _DELTA.match(text)
    return found[0] if found and (not found[1] or _isotope(found[1])) else ""


def _trimmed(text: str) -> str:
    return " ".join(re.sub(r"[_()\[\]]", " ", text.replace("+-", "±")).split()).strip(" .,-:")
