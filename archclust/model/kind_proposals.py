"""Proposes which rows of a table are standards and blanks, from their names and the instrument's type column."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from .arrays import Bools, Texts
from .cells import Status
from .quality import Control, Kind
from .reference_names import ISSUED, Reference, blank_named, is_called_a_standard, material_named, reference_named
from .table import Column, Role, Table

_TYPE_HEADER = re.compile(r"(?:sample|sam|smp|reading|analysis|solution|qc|test)?(?:type|typ|kind|class|category|mode)")
_NAME_HEADER = re.compile(
    r"(?:sample|standard|std|test|solution)?(?:name|id|label|ident)|sample|standard|std|crm|material|info|probe"
)
_TYPES = {
    Kind.STANDARD: r"(?:cal(?:ib(?:ration)?)?|check|qc|drift)?(?:std|standard)s?|[cs]?rm|referencematerial|qc\d?|qaqc"
    r"|[ci]cv|calibrat(?:ion|or)|calibrant|(?:cal|system)check|drift(?:monitor|check)?|monitor",
    Kind.BLANK: r"(?:cal(?:ib(?:ration)?)?|method|qc|reagent|procedural|acid)?(?:blank|blk)s?|[ci]cb|bkgnd",
    Kind.SAMPLE: r"samples?|sam|smpl?|unknowns?|unk|routine|probe|dup(?:licate)?|rep(?:eat|licate)?|mining\w*|soil"
    r"|geochem\w*|testall\w*|",
}
_SHORT_CODE = re.compile(r"(?P<letters>[A-Za-z]{1,4})[\s_-]?(?P<number>\d{1,4})(?!\d)")
LONGEST_COMMON_CODE = 2  # letters: sites and trenches are abbreviated like G-2 and JB-1
FEWEST_ALIKE = 3  # other names of that shape, which make such a code doubtful
SHORTEST_SERIES = 4  # of SRM numbers in a row, which no lab's standards have
BLANK_SHARE = 0.5  # a blank is under this share of the samples' median in most variables


@dataclass(frozen=True)
class Proposal:
    controls: tuple[Control, ...]
    doubtful: tuple[int, ...]  # the keys of rows that are named like a standard or a blank, but are taken as samples


def propose_kinds(table: Table) -> Proposal:
    """Find the standards and blanks. A name that may as well be a sample's is left a sample."""
    if table.holds_distances:
        return Proposal((), ())
    kinds = np.full(len(table), Kind.SAMPLE, object)
    materials = np.full(len(table), "", object)
    resembles = np.zeros(len(table), bool)
    for column in _naming_columns(table):
        named = _kinds_by_name(column.texts, table)
        is_control = named.kinds != Kind.SAMPLE
        if column.role is Role.ID:
            resembles = named.resembles
        elif is_control.mean() > 0.5 and not all(name.isdecimal() for name in table.ids):
            continue  # it says which standard each sample was measured against
        for row in np.flatnonzero(is_control & (kinds == Kind.SAMPLE)):
            kinds[row] = named.kinds[row]
            materials[row] = material_named(column.texts[row])

    for stated in _stated_kinds(table):
        for row in np.flatnonzero(stated != Kind.SAMPLE):
            kinds[row] = stated[row]
            materials[row] = materials[row] or material_named(table.ids[row])

    is_control = kinds != Kind.SAMPLE
    controls = [Control(int(table.keys[row]), Kind(kinds[row]), materials[row]) for row in np.flatnonzero(is_control)]
    return Proposal(tuple(controls), tuple(table.keys[resembles & ~is_control].tolist()))


def plain_words(text: str) -> str:
    """Reduce a header or an entry to its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", text.lower())


def _naming_columns(table: Table) -> list[Column]:
    others = [column for column in table.having(Role.DESCRIPTION) if _NAME_HEADER.fullmatch(plain_words(column.name))]
    return [table.columns[0], *others]


def _stated_kinds(table: Table) -> list[Texts]:
    """The kinds in each column that is an instrument's. One of artefact types, with blades and blanks, is not."""
    stated = []
    for column in table.having(Role.DESCRIPTION):
        if not _TYPE_HEADER.fullmatch(plain_words(column.name)):
            continue
        kind_of_entry = {entry: _kind_of_type(entry) for entry in set(column.texts)}
        kinds = [kind_of_entry[entry] for entry in column.texts]
        others = kinds.count(None)
        if others == 0 or 10 * others <= kinds.count(Kind.SAMPLE) - np.count_nonzero(column.texts == ""):
            stated.append(np.array([kind or Kind.SAMPLE for kind in kinds], object))
    return stated


def _kind_of_type(entry: str) -> Kind | None:
    for kind, pattern in _TYPES.items():
        if re.fullmatch(pattern, plain_words(entry)):
            return kind
    return None


@dataclass(frozen=True, eq=False)
class _NamedKinds:
    kinds: Texts
    resembles: Bools


def _kinds_by_name(names: Texts, table: Table) -> _NamedKinds:
    readings = Counter(names.tolist())
    references = {name: reference for name in readings if (reference := reference_named(name))}
    others = _OtherNames([name for name in readings if name not in references], list(references.values()))
    standards = {name for name, reference in references.items() if not others.may_include(reference)}
    unnamed = {name for name in readings if is_called_a_standard(name)}
    if 2 * len(unnamed) < len(readings):  # otherwise STD is the code of a site
        standards |= unnamed
    blanks = {name for name in readings if blank_named(name)}
    # A name in a whole series of samples is no likelier a standard's than the others are.
    doubtful = {name for name, reference in references.items() if not others.has_series(reference)}

    def among(chosen: set[str]) -> Bools:
        return np.array([name in chosen for name in names], bool)

    kinds = np.full(len(names), Kind.SAMPLE, object)
    kinds[among(standards)] = Kind.STANDARD
    kinds[_nearly_empty(table, among(blanks), ~among(blanks | standards))] = Kind.BLANK
    return _NamedKinds(kinds, among(doubtful | blanks))


class _OtherNames:
    """The names in a column that are no reference material's, by which those that may be are judged."""

    def __init__(self, names: list[str], references: list[Reference]) -> None:
        self.numbers: dict[str, set[int]] = defaultdict(set)  # that follow each code of letters
        self.short_codes = 0
        for name in names:
            if found := _SHORT_CODE.match(name):
                self.numbers[found["letters"].upper()].add(int(found["number"]))
                self.short_codes += len(found["letters"]) <= LONGEST_COMMON_CODE and len(found["number"]) == 1
        self.srm_numbers = {reference.number for reference in references if reference.letters == "SRM"}
        self.has_sure_standard = any(not 0 < len(each.letters) <= LONGEST_COMMON_CODE for each in references)
        self.has_one_series = len(self.numbers) <= 1

    def has_series(self, reference: Reference) -> bool:
        """Whether samples have its letters, with numbers that no such material has."""
        if reference.letters == "SRM":
            starts = range(reference.number - SHORTEST_SERIES + 1, reference.number + 1)
            is_in_a_run = any(self.srm_numbers >= set(range(start, start + SHORTEST_SERIES)) for start in starts)
            return is_in_a_run or bool(self.numbers.get("SRM"))
        if not reference.letters:
            return False
        return bool(self.numbers.get(reference.letters, set()) - ISSUED[reference.letters])

    def may_include(self, reference: Reference) -> bool:
        """Whether a sample might well have this name."""
        if self.has_series(reference):
            return True
        if not 0 < len(reference.letters) <= LONGEST_COMMON_CODE or self.has_sure_standard:
            return False
        return len(reference.letters) == 1 or (self.short_codes >= FEWEST_ALIKE and not self.has_one_series)


def _nearly_empty(table: Table, named_blank: Bools, is_sample: Bools) -> Bools:
    """Those of the rows called blanks that hold far less than the samples, as the blank for a blade does not."""
    if not named_blank.any() or not is_sample.any():
        return named_blank
    lower = np.zeros(len(table))
    higher = np.zeros(len(table))
    for column in table.having(Role.MEASUREMENT):
        typical = column.values[is_sample & (column.measured_values > 0)]
        if 2 * len(typical) > np.count_nonzero(is_sample):
            bound = BLANK_SHARE * np.median(typical)
            lower += (column.status == Status.BELOW_DETECTION) | (column.measured_values < bound)
            higher += column.measured_values >= bound
    return named_blank & (lower >= higher)
