"""The words that tell what a column or a row holds. All are in lower case."""

import re
import unicodedata


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


OBJECT = _set(
    "id ids anid ident identifier sample samples sampleid samplename specimen name object artefact artifact sherd find"
    " catalogue catalog cat inventory inv accession probe muestra campione échantillon echantillon amostra"
)
SERIAL = _set("no nr num number n° # index anal analysis reading file label code lab test spectrum spot point item ref")
CODE = _set(
    "kiln site group groups cluster context year date class type phase period layer stratum stratigraphy locus trench"
    " region source provenance fabric ware category batch grave tomb feature century age square workshop location su"
)
FREE_TEXT = _set("note notes comment comments remark remarks description")
TIME = _set("date time datetime timestamp")
TOTAL = _set("total totals sum summe somme suma bal balance")
SETTING = _set(
    "latitude longitude altitude elevation lat lon lng easting northing utm duration elapsed time livetime voltage"
    " serial reliability silhouette"
)
UNIT = _set("unit units einheit unité")

ERROR = _set("err error errors sd stdev std stddev dev sigma σ ± unc uncertainty se sem rsd esd")
RELATIVE = _set("rsd rel relative")
LIMIT = _set("lod loq dl mdl lld limit")
CONCENTRATION = _set("c conc concentration value result content mean")
SIGNAL = _set("iraw inet raw net int intensity area peak background bkg compound level")

_MEAN = r"means?|averages?|avg|mittelwert|moyenne"
_SPREAD = r"st(?:andar)?d?\.? ?dev(?:iation)?"
_STATISTIC = (
    rf"{_MEAN}|median|{_SPREAD}|sdev|%? ?rsd|variance|minimum|maximum|(?:grand |sub)?totals?|sum"
    r"|summe|(?:lower )?(?:detection limits?|limits? of detection)|lod|loq|mdl|lld|[12] ?(?:σ|sd|sigma)|ave(?= of)"
)
_OF_HOW_MANY = r"[.:]?(?: ?\(?(?:of|n ?=) ?\d+\)?| ?\(?%\)?| ?\(\d+\))?:?"
MEAN = re.compile(rf"\b(?:{_MEAN})\b")
STATISTIC = re.compile(rf"(?:{_STATISTIC}){_OF_HOW_MANY}")
STATISTIC_IN_NAME = re.compile(rf"(?<![^\W_])(?:{_MEAN}|median|{_SPREAD}|rsd|total)(?![^\W_])")
# These may as well be a sample or a site.
SHORT_STATISTIC = re.compile(rf"(?:.* )?(?:s\.?d|std|s\.?e|c\.?v|min|max|ave|count|range|σ|±){_OF_HOW_MANY}|n|s|[12]s")


def words(text: str) -> list[str]:
    """'ElapsedTime' gives elapsed and time; '2σ' gives 2 and σ."""
    text = unicodedata.normalize("NFKC", text).replace("+/-", "±").replace("+-", "±")
    text = re.sub(r"(?i)\b[123]s\b|\bs\.d\b", " sd ", re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", text))
    return re.findall(r"n°|[σ±#]|\d+|[^\W\d_σ]+", text.lower())
