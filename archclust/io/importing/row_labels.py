"""The labels of rows that are no objects, in several languages. A label alone never decides: see `statistics`."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache


class Statistic(Enum):
    RELATIVE_SPREAD = auto()
    SPREAD = auto()
    MEAN = auto()
    LEAST = auto()
    GREATEST = auto()
    COUNT = auto()
    TOTAL = auto()
    LIMIT = auto()
    REFERENCE = auto()  # accepted values, and how far the readings are from them
    SETTING = auto()


@dataclass(frozen=True)
class RowLabel:
    statistic: Statistic
    rest: str  # the label's other letters and digits: 'kx01' of 'KX-01 mean', and '' of 'Mean (n=3)'
    is_short: bool  # SD, Max and Lod may as well be a sample or a site


_PLAIN = {
    Statistic.RELATIVE_SPREAD: r"rsd|rel(?:\.|ative)? ?(?:st(?:andar)?d?\.? ?dev\w*|sd)|coeff?\w*\.? of var\w*"
    r"|variationskoeff\w*",
    Statistic.SPREAD: r"st(?:andar)?d?\.? ?(?:dev|err)\w*|s\.? ?dev|varianc?[ez]|[123] ?(?:σ|s\.?[de]|sigma)"
    r"|standardabw\w*|st(?:d|and)?\.? ?abw\w*|[ée]cart[ -]?type|des[vw]\w*\.? ?(?:est|t[ií]p|padr|st)\w*"
    r"|dev\w*\.? ?st\w*|odch\w*\.? st\w*|ст\w*\.? ?откл\w*|标准偏差|标准差|標準偏差|uncertaint(?:y|ies)"
    r"|9[059] ?% ?c\.?[il]|conf(?:idence|\.) int\w*",
    Statistic.MEAN: r"(?:geo)?means?|averages?|avg|ave(?= of)|median[ae]?|médiane|mittel(?:wert)?|durchschnitt|moyenne"
    r"|promedio|gemiddelde|[śs]rednia|průměr|ortalama|средн(?:ее|\.)|медиана|平均值?|平均値|μέσος όρος",
    Statistic.LEAST: r"minimum|m[ií]nimo|минимум|最小[值値]?",
    Statistic.GREATEST: r"maximum|m[aá]ximo|massimo|максимум|最大[值値]?",
    Statistic.COUNT: r"(?:quartile?|percentile|perzentil|cuartil)s?|iqr",
    Statistic.TOTAL: r"(?:grand |sub)?total[se]?|summe|somme|сумма|итого|合计",
    Statistic.LIMIT: r"(?:det(?:ection|\.)|reporting|quanti\w+|lower|upper) ?limits?|limits? of \w+|nachweisgrenzen?"
    r"|llo[dq]|bestimmungsgrenzen?|l[ií]mites? d[ei] \w+|предел\w* обн\w*|检出限|検出限界",
    Statistic.REFERENCE: r"(?:accepted|certified|recommended|preferred|expected)(?! (?:ref|mat|st))"
    r"|(?:ref(?:erence|\.)?|published|literature|nominal|known|true|given|target|consensus|cert\.?) val\w*|georem"
    r"|(?:percent|%|rel(?:\.|ative)) ?(?:dev|diff|err)\w*|rpd|recovery|accuracy|precision|sollwerte?|referenzwerte?"
    r"|zertifiziert\w*|wiederfindung|abweichung|val\w+ (?:certifi|recom|de r[ée]f)\w*|аттест\w*|推荐值|标准值",
    Statistic.SETTING: r"(?:qc |qa |prep\w* )batch|lot (?:cq|qc)|wavelength|wellenlänge|m/z|dilution factor"
    r"|(?:atomic|molecular|molar) (?:weight|mass)|conversion factor",
}
_SHORT = {
    Statistic.RELATIVE_SPREAD: r"c\.?v|v\.?k",
    Statistic.SPREAD: r"s\.?d|std|s\.?e|sem|sigma|σ|±|\+/-|[123]?s|err(?:or)?|ско",
    Statistic.MEAN: r"ave?|mw|moy|m[eé]dia|x̄|x",
    Statistic.LEAST: r"m[ií]n|мин",
    Statistic.GREATEST: r"m[aá]x|макс",
    Statistic.COUNT: r"count|range|n|anzahl",
    Statistic.TOTAL: r"sum|suma|somma",
    Statistic.LIMIT: r"l\.?o\.?[dqr]|[mir]?d\.?l|l\.?l?\.?d|l\.?q|ldr|m?rl|nwg",
    Statistic.REFERENCE: r"deviation|diff(?:erence)?|bias|published|literature",
    Statistic.SETTING: r"mass|isotope|line|batch",
}
# Words that add nothing to a statistic's name: Mean of all 12 runs (n=12, ppm).
_FILLER = re.compile(
    r"\b(?:of|de|der|von|the|all|overall|runs?|analyses|readings|samples|points|values?|method|lower|percent|abs"
    r"|arithmetic|geometric|weighted|n|ppm|ppb|wt|nm|\d+)\b"
)


def _in_words(patterns: dict[Statistic, str], ending: str) -> re.Pattern[str]:
    groups = "|".join(f"(?P<{statistic.name}>{pattern})" for statistic, pattern in patterns.items())
    return re.compile(rf"(?<![^\W_])(?:{groups}){ending}")


_PLAIN_LABEL = _in_words(_PLAIN, r"(?![^\W_])")
_SHORT_LABEL = _in_words(_SHORT, r"[.:]?(?: ?\(?(?:of|n ?=) ?\d+\)?| ?\(?(?:%|ppm|ppb|wt\.? ?%)\)?| ?\(\d+\))?:?$")
_LONGEST = 60


@lru_cache(maxsize=4096)
def statistic_label(text: str) -> RowLabel | None:
    """Find the statistic that a cell's text names, if any."""
    if len(text) > _LONGEST:
        return None
    text = text.lower()
    found = _PLAIN_LABEL.search(text) or _SHORT_LABEL.search(text)
    if not found or not found.lastgroup:
        return None
    before = text[: found.start()]
    after = _FILLER.sub("", text[found.end() :])
    if not name_key(_FILLER.sub("", re.sub(r"\d", "x", before))):
        before = ""
    rest = name_key(before + after)
    is_short = found.re is _SHORT_LABEL
    if is_short and rest and len(found[found.lastgroup]) == 1 and found[0].isascii():  # the N of 'Trench N'
        return None
    return RowLabel(Statistic[found.lastgroup], rest, is_short)


def name_key(text: str) -> str:
    """Reduce a name to its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", text.lower())
