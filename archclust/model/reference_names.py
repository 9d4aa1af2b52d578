"""The usual names of reference materials and blanks. Only their names are here, and none of their values."""

import re
from dataclasses import dataclass
from functools import lru_cache

from .repeat_names import Mark, split_reading

_GAP = r"[\s_.#-]*"
_CALLED = r"(?:std|standard|crm|rm|qc|check|ref)"
_LONGEST = 80

# Materials that go by their maker's name and a number. Each key stands for all of that maker's spellings.
_NUMBERED = {
    "nist": rf"(?:nist|nbs)(?:{_GAP}srm)?{_GAP}(?P<code>\d{{2,4}}[a-z]?)|srm{_GAP}(?P<short>[1-9]\d{{1,3}}[a-z]?)",
    "oreas": rf"oreas{_GAP}(?P<code>\d{{1,3}}[a-z]{{0,2}})",
    "corning": rf"(?:corning|cmo?g|brill)(?:{_GAP}glass)?{_GAP}(?P<code>[a-d])",
    "bcr": rf"bcr{_GAP}(?:crm{_GAP})?(?P<code>[1-9]\d\d[a-z]?)",
    "erm": rf"erm{_GAP}(?P<code>[a-f][a-z]{_GAP}\d{{3}}[a-z]?)",
    "bam": rf"bam{_GAP}(?P<code>[a-z]?{_GAP}\d{{3}}[a-z]?)",
    "bcs": rf"bcs{_GAP}(?:crm{_GAP})?(?P<code>[1-9]\d\d(?:/\d)?)",
    "gbw": rf"gbw{_GAP}(?P<code>0\d{{4}}[a-z]?)",
    "ncs": rf"ncs{_GAP}(?P<code>dc{_GAP}\d{{5}}[a-z]?)",
    "iaea": rf"iaea{_GAP}(?P<code>(?:soil|sl|sd)?{_GAP}\d{{1,3}})",
    "sarm": rf"sarm{_GAP}(?P<code>\d{{1,3}})",
    "ohiored": rf"(?:new{_GAP})?ohio{_GAP}red(?:{_GAP}clay)?",
    "mbh": rf"mbh{_GAP}(?P<code>\d\dx{_GAP}[a-z]*\d+[a-z]?)",
}
_MAKERS = r"(?:usgs|gsj|canmet|ccrmp|crpg|mpi[\s_-]?ding|nrc|iag)"

# Materials that go by a code: its letters, and the numbers that were issued.
_CODES = (
    "AGV:1,2 BCR:1,2 BHVO:1,2 BIR:1 COQ:1 DNC:1 DTS:1,2 G:1,2,3 GSP:1,2 GXR:1,2,3,4,5,6 MAG:1 PCC:1 QLO:1 RGM:1,2 "
    "SBC:1 SCO:1,2 SDC:1 SDO:1 SGR:1 STM:1,2 W:1,2 GSA:1 GSC:1,2 GSD:1,2 GSE:1,2 NKT:1 TB:1 MACS:1,3 "  # USGS
    "JA:1,2,3 JB:1,2,3 JF:1,2 JG:1,2,3 JGB:1,2 JH:1 JP:1 JR:1,2,3 JSY:1 JLK:1 JLS:1 JDO:1 JSL:1,2 JSD:1,2,3 JCH:1 "
    "JSO:1 JMS:1,2 "  # GSJ
    "TILL:1,2,3,4 LKSD:1,2,3,4 STSD:1,2,3,4 SY:2,3,4 MRG:1 MESS:2,3,4 PACS:2,3 "  # Canada
    "GSS:1,2,3,4,5,6,7,8 GSR:1,2,3,4,5,6"  # China
)
ISSUED = {letters: set(map(int, numbers.split(","))) for letters, numbers in (c.split(":") for c in _CODES.split())}
_UNNUMBERED = r"(?:atho|kl2|ml3b|t1|gor128|gor132|sths6/80)-g|(?:be|dr|ub|gs|dt|fk|bx)-n|(?:ac|pm|ws)-[es]"

_CODE = re.compile(rf"(?P<maker>{_MAKERS}{_GAP})?(?P<letters>[a-z]{{1,4}})[\s_-]?(?P<number>\d)(?P<lot>-?g|[ab])?")
_PATTERNS = {maker: re.compile(pattern) for maker, pattern in _NUMBERED.items()}
# A quick test, which nearly every sample's name fails.
_BEGINNINGS = [re.sub(r"\?P<\w+>", "?:", pattern) for pattern in _NUMBERED.values()]
_BEGINNING = re.compile("|".join([*_BEGINNINGS, _CALLED, _MAKERS, _UNNUMBERED, rf"(?:{'|'.join(ISSUED)}).?\d"]), re.I)
_WRAPPING = re.compile(
    rf"^{_CALLED}[\s_:-]+|[\s_-]+[(\[]?(?:{_CALLED}|pellet|powder|glass|bead|certified|accepted|recommended)[)\]]?$"
)
_CALLED_A_STANDARD = re.compile(rf"(?:check|drift|lab|qc|in-?house){_GAP}(?:std|standard|monitor)|standard|std|crm|qc")
_BLANK_OF = r"sio2|silica|quartz|qtz|acid|method|procedur(?:e|al)|reagent|cal(?:ibration)?|gas|lab|teflon|ptfe|hno3"
_BLANK = re.compile(
    rf"(?:(?:{_BLANK_OF}){_GAP})?(?:blank|blk|blindwert|blindprobe|leerwert)(?:{_GAP}\(?(?:{_BLANK_OF})\)?)?"
)


@dataclass(frozen=True)
class Reference:
    """A name that was recognised as that of a reference material."""

    name: str  # as the lab wrote it, without the mark of a repeat
    identity: str  # the same for every spelling: nist610 for NIST SRM 610 and for srm610
    letters: str = ""  # of a code that no maker's name goes with, and that a series of samples might have too
    number: int = 0  # of such a code


@lru_cache(maxsize=65_536)
def reference_named(text: str) -> Reference | None:
    """Recognise a text that is a reference material's name, perhaps with the mark of a repeat, and nothing else."""
    if len(text) > _LONGEST or not _BEGINNING.match(text):
        return None
    reading = split_reading(text)
    whole = _reference(reading.stem + reading.ending)
    if whole or reading.mark not in (Mark.EXPLICIT, Mark.SET_OFF):
        return whole
    return _reference(reading.stem)


def blank_named(text: str) -> str:
    """Give the name of the blank that a text is a reading of, or '' if it names none, as "Blank ware" does not."""
    if not _BLANK.match(text.lower()):
        return ""
    stem = split_reading(text).stem
    return stem if _BLANK.fullmatch(stem.lower()) else ""


def is_called_a_standard(text: str) -> bool:
    """Tell whether a name says only that it is a standard, as "Std 2" and "Drift monitor" do."""
    if not _CALLED_A_STANDARD.match(text.lower()):
        return False
    return bool(_CALLED_A_STANDARD.fullmatch(split_reading(text).stem.lower()))


def material_named(text: str) -> str:
    """Give the name of the material in a row that is known to be a standard or a blank."""
    if reference := reference_named(text):
        return reference.name
    reading = split_reading(text)
    # The 2 of "Clay 2" may tell one standard from another, while that of "Clay 1_2" counts its readings.
    counts_readings = reading.mark is Mark.SET_OFF and (reading.ending[0] == "_" or reading.stem[-1].isdigit())
    if reading.mark is Mark.EXPLICIT or counts_readings:
        return reading.stem
    return blank_named(text) or reading.stem + reading.ending


def identity_of(material: str) -> str:
    """Reduce a material's name to what all its spellings share."""
    if reference := reference_named(material):
        return reference.identity
    return _bare(_WRAPPING.sub("", material.casefold())) or material


def _reference(name: str) -> Reference | None:
    plain = name.lower().replace("–", "-").replace("‐", "-")
    unwrapped = _WRAPPING.sub("", plain)
    for maker, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(unwrapped):
            parts = found.groupdict()
            if parts.get("short"):
                return Reference(name, maker + parts["short"], "SRM", int(re.sub(r"\D", "", parts["short"])))
            return Reference(name, maker + _bare(parts.get("code") or ""))
    if re.fullmatch(_UNNUMBERED, unwrapped):
        return Reference(name, _bare(unwrapped))
    found = _CODE.fullmatch(unwrapped)
    if found and int(found["number"]) in ISSUED.get(found["letters"].upper(), ()):
        identity = _bare(unwrapped[found.start("letters") :])
        if found["maker"] or unwrapped != plain:
            return Reference(name, identity)
        return Reference(name, identity, found["letters"].upper(), int(found["number"]))
    return None


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
