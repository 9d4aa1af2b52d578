"""The words that tell what a column holds. All are in lower case."""

import re
import unicodedata


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


OBJECT = _set(
    "id ids anid ident identifier sample samples sampleid samplename specimen name object artefact artifact sherd find"
    " catalogue catalog cat inventory inv accession probe muestra campione échantillon echantillon amostra"
    " probenname probennummer próbka vzorek образец образца проба пробы шифр δείγμα 样品 样品号 样品编号 試料 試料名"
)
SERIAL = _set(
    "no nr num number n° # № index anal analysis reading file label code lab test spectrum spot point item ref"
    " run rep replicate rownames номер"
)
CODE = _set(
    "kiln site group groups cluster context year date class type phase period layer stratum stratigraphy locus trench"
    " region source provenance fabric ware category batch grave tomb feature century age square workshop location su"
    " level spit horizon chronology reference groupe gruppe grupo gruppo fundort sitio sítio sito année jahr año"
    " anno couche schicht capa strato camada fase periodo período période contexto contesto befund tumba tomba tipo"
)
FREE_TEXT = _set("note notes comment comments remark remarks description kommentar bemerkung commentaire")
TIME = _set("date time datetime timestamp")
TOTAL = _set("total totals totale sum summe somme somma suma soma сумма bal balance")
SETTING = _set(
    "latitude longitude altitude elevation lat lon lng easting northing utm duration elapsed time livetime voltage"
    " serial reliability silhouette dilution dil"
)
# No dimension of an object has one of these in its name.
COORDINATE = _set("latitude longitude latitud latitudine longitudine easting northing rechtswert hochwert utm")
LATITUDE = _set("lat latitude latitud")
LENGTH_OR_LONGITUDE = _set("long longitud")
DEPTH = _set("depth tiefe profondeur profundidad profondità profundidade глубина 深度")
OF_A_DEPTH = _set("top bottom upper lower mid from to sample core sed sediment below surface in m cm")
DIMENSION = _set(
    "length width height breadth thickness diameter diam radius rim wall max min mm cm"
    " länge breite höhe longueur largeur hauteur longitud anchura altura lunghezza larghezza altezza"
)
# After a letter such as P, I or N, these make it the symbol of a pressure, a current or a number
PHYSICAL = _set("bar kbar mpa gpa kelvin kv ua μa na analyses readings spots points chroma hue munsell ml")
# With an element's symbol, these name something else than how much there is of it
OTHER_QUANTITY = _set(
    "coord coords coordinate coordinates pos position stage offset flow filter window thickness temp temperature"
    " anomaly score rank log ln clr karat carat tdm situ stats received pass fail statistic sat saturation cipw bp"
)
UNIT = _set("unit units einheit unité unités unidad unidades unità uom ед")

# What a column tells of its analyte
ERROR = _set(
    "err error errors sd stdev std stddev stderr dev deviation sigma σ ± unc uncert uncertainty uncertainties se sem"
    " darea rsd esd fehler unsicherheit stabw erreur incertitude écart errore incertezza incertidumbre erro"
    " standardabweichung stdabw desviación desv deviazione desvio"
    " погрешность ошибка ско 误差"
)
RELATIVE = _set("rsd rel relative relativ cv rse")
LIMIT = _set("lod lods loq dl ld lq mdl idl cdl lld rl rdl lor limit limits nwg nachweisgrenze limite límite 检出限")
FLAG = _set("flag flags qual qualifier censored censor cens sign prefix operator bdl")
DETECTED = _set("detect detected nondetect nondetects undetected")  # over a column of yes and no
SIGNAL = _set(
    "iraw inet raw net netto gross int intensity intensities intensität intensité area peak background bkg bg cps"
    " count counts signal compound level"
)
# Neither a concentration nor the signal behind one
BY_PRODUCT = _set(
    "istd internal recovery ratio kratio zaf cation cations apfu formula factor compton rayleigh scatter escape pileup"
    " inc incoherent coh coherent kac chi chisq"
)
CONCENTRATION = _set(
    "c conc concentration concentrations value values result results content mean amount abundance konz konzentration"
    " gehalt wert messwert ergebnis valeur teneur résultat valor resultado concentración valore risultato"
    " concentrazione содержание концентрация значение результат 含量"
)
# The header of a column that lists the variables
VARIABLE = _set(
    "element elements analyte analytes oxide component compound parameter param variable determinand species isotope"
    " élément paramètre elemento parámetro элемент"
)
# Readings that check the instrument: objects, though their names are unlike the samples'
CONTROL = _set("blank blk blanc blanco bianco branco blind blindwert standard std qc crm srm control check monitor")


def words(text: str) -> list[str]:
    """Split a label into words: 'ElapsedTime' gives elapsed and time; '2σ' gives 2 and σ; 'D.L.' gives dl."""
    text = unicodedata.normalize("NFKC", text.replace("№", "#")).replace("+/-", "±").replace("+-", "±")
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|_", " ", text).lower()
    text = re.sub(r"\b([123])(?=s\.[de]\b)", r"\1 ", text)
    text = re.sub(r"\b[a-z](?:\.[a-z]\b)+", lambda dotted: dotted[0].replace(".", ""), text)
    text = re.sub(r"\b[123]s\b", " sd ", text).replace("no gas", "")
    return re.findall(r"n°|[σ±#]|\d+|[^\W\d_σ]+", text)
