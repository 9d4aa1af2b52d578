"""Which rows of numbers are statistics, limits or settings, judged by where their label stands and by their numbers."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...model.arrays import Bools, Floats, Ints
from ...model.chemistry import is_isotope, recognise
from ...model.table import Role
from . import vocabulary as known
from .block_means import BlockMeans
from .plan import ColumnPlan, SkipReason
from .row_labels import RowLabel, Statistic, name_key, statistic_label
from .sheet import CellKind, OrientedSheet, as_text, is_mostly, is_round, rough_numbers

_MOST_VARIABLES = 16  # the fullest ones are enough to judge a row by
_CHANCE_WITH_LABEL = 1e-3
_CHANCE_WITHOUT_LABEL = 1e-6  # in the whole table
_USUALLY = 0.7
_FEWEST_FOR_QUARTILES = 4
_DIGIT = re.compile(r"\d")
_SPREADS = (Statistic.SPREAD, Statistic.RELATIVE_SPREAD)
_NEVER_DESCRIPTIONS = (*_SPREADS, Statistic.LIMIT, Statistic.SETTING)
_NEVER_OBJECTS = (*_SPREADS, Statistic.LIMIT, Statistic.REFERENCE)
_REASONS = {
    Statistic.LIMIT: SkipReason.LIMIT,
    Statistic.REFERENCE: SkipReason.REFERENCE,
    Statistic.SETTING: SkipReason.SETTING,
}


@dataclass(frozen=True)
class _PlacedLabel:
    label: RowLabel
    is_name: bool  # it stands where the row's name should, and not in a description of a named object
    is_listed: bool  # its column says of every row which statistic it is


def find_statistics(sheet: OrientedSheet, rows: Sequence[int], columns: Sequence[ColumnPlan]) -> dict[int, SkipReason]:
    """Give the reason for each of these rows of numbers that is no object."""
    if not rows:
        return {}
    judge = _Judge(sheet, np.array(rows), columns)
    return {rows[place]: reason for place, reason in judge.verdicts().items()}


class _Judge:
    """Rows are counted by their place among the rows of numbers."""

    def __init__(self, sheet: OrientedSheet, rows: Ints, columns: Sequence[ColumnPlan]) -> None:
        self.size = len(rows)
        measured = [plan for plan in columns if plan.role == Role.MEASUREMENT]
        fullness = sheet.is_result[rows].sum(axis=0)
        self.variables = sorted(measured, key=lambda plan: -fullness[plan.index])[:_MOST_VARIABLES]
        numbers = [rough_numbers(sheet.cells[rows, p.index], sheet.kinds[rows, p.index]) for p in self.variables]
        self.values: Floats = np.column_stack(numbers).clip(-1e100, 1e100)
        self.starts_run = np.diff(rows, prepend=-2) > 1

        id_columns = [plan.index for plan in columns if plan.role == Role.ID]
        self.has_ids = bool(id_columns)
        self.ids = [""] * self.size
        if id_columns:
            self.ids = [as_text(cell) for cell in sheet.cells[rows, id_columns[0]]]
        described = [plan.index for plan in columns if plan.role in (Role.ID, Role.DESCRIPTION)]
        self.is_described = np.count_nonzero(sheet.kinds[rows][:, described], axis=1) > 0
        self.labels = self._placed_labels(sheet, rows, columns)

        unlabelled = [place for place in range(self.size) if place not in self.labels]
        objects = np.abs(self.values[unlabelled] if unlabelled else self.values)
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            self.typical = np.nanmedian(objects, axis=0)
            self.lowest = np.nanmin(np.where(objects > 0, objects, np.nan), axis=0)
            self.highest = np.nanmax(objects, axis=0)
        self.ids_have_digits = is_mostly([_has_digit(self.ids[place]) for place in unlabelled], _USUALLY)
        self.are_described = is_mostly(self.is_described[unlabelled])
        self.ids_are_given = is_mostly([bool(self.ids[place]) for place in unlabelled], _USUALLY)

    def verdicts(self) -> dict[int, SkipReason]:
        """A mean is skipped only where the table has the readings behind it: otherwise it is the object."""
        means = BlockMeans(self.values)
        blocks = self._verified_means(means)
        found = dict.fromkeys(blocks, SkipReason.STATISTIC)
        for place, placed in self.labels.items():
            if self._is_certain(place, placed):
                found[place] = _REASONS.get(placed.label.statistic, SkipReason.STATISTIC)
        for place, block in blocks.items():
            found |= dict.fromkeys(self._computed_beside(means, place, block), SkipReason.STATISTIC)
        for place, block in self._blocks_over_labels(blocks).items():
            found |= dict.fromkeys(self._computed_beside(means, place, block), SkipReason.STATISTIC)
        found = self._settings() | self._nameless_spreads() | found

        unverified = [place for place in self.labels if place not in found and self._is_unverified_mean(place)]
        averaged = {place for block in blocks.values() for place in block}
        self._add_neighbours(found, [*found, *unverified], averaged | set(unverified))
        if 2 * len(unverified) <= self.size - len(found):
            found |= {place: SkipReason.STATISTIC for place in unverified if self._repeats_a_name(place)}
        return found

    # Labels

    def _placed_labels(
        self, sheet: OrientedSheet, rows: Ints, columns: Sequence[ColumnPlan]
    ) -> dict[int, _PlacedLabel]:
        labels: dict[int, _PlacedLabel] = {}
        first_variable = min(plan.index for plan in self.variables)
        for plan in sorted(columns, key=lambda plan: plan.role != Role.ID):
            if plan.is_numeric and plan.index > first_variable:
                continue
            kinds = sheet.kinds[rows, plan.index]
            is_word = kinds == CellKind.TEXT
            if plan.role != Role.MEASUREMENT:
                is_word |= kinds == CellKind.RESULT  # LOD reads as one
            texts = [as_text(cell) for cell in sheet.cells[rows[is_word], plan.index]]
            repeats = Counter(texts)
            named = {text: statistic_label(text) for text in repeats}
            holds_other_words = 2 * sum(repeats[text] for text in named if not named[text]) > len(texts)
            is_listed = bool(is_word.all()) and plan.role == Role.DESCRIPTION and _are_statistics(list(named.values()))
            for place, text in zip(np.flatnonzero(is_word).tolist(), texts):
                label = named[text]
                if not label or place in labels:
                    continue
                if self.has_ids:
                    is_name = plan.role == Role.ID or not self.ids[place]
                else:
                    is_description = holds_other_words or is_word.all()
                    is_name = not is_description or (label.statistic in _NEVER_DESCRIPTIONS and not label.is_short)
                labels[place] = _PlacedLabel(label, is_name, is_listed)
        return labels

    def _statistic(self, place: int) -> Statistic | None:
        return self.labels[place].label.statistic if place in self.labels else None

    def _is_alone(self, place: int) -> bool:
        """The same label in the next row too is a site or a series of samples."""
        label = self.labels[place].label
        return all(other not in self.labels or self.labels[other].label != label for other in (place - 1, place + 1))

    def _is_certain(self, place: int, placed: _PlacedLabel) -> bool:
        label = placed.label
        if placed.is_listed and label.statistic in _NEVER_OBJECTS:
            return True
        if label.statistic == Statistic.MEAN or not self._is_alone(place):
            return False
        if label.statistic in _SPREADS and self._statistic(place - 1) == Statistic.MEAN:
            return self._numbers_suit(place, label) and (placed.is_name or not self._has_own_name(place))
        if not placed.is_name:
            return False
        if label.statistic == Statistic.LEAST and self._statistic(place + 1) == Statistic.GREATEST:
            return True
        if label.statistic == Statistic.GREATEST and self._statistic(place - 1) == Statistic.LEAST:
            return True
        if label.statistic == Statistic.TOTAL:
            return self._numbers_suit(place, label)
        if not label.is_short:
            return not label.rest or self._numbers_suit(place, label)
        is_small = label.statistic in (Statistic.SPREAD, Statistic.LIMIT)
        return (
            is_small
            and not label.rest
            and self._lies(place, self.values[place] < np.fmin(self.lowest, self.typical / 2))
        )

    def _numbers_suit(self, place: int, label: RowLabel) -> bool:
        own = np.abs(self.values[place])
        if label.statistic in (Statistic.SPREAD, Statistic.LIMIT):
            return self._lies(place, own < self.typical / 2) or self._lies(place, own < np.abs(self.values[place - 1]))
        if label.statistic == Statistic.TOTAL:
            return self._lies(place, own > self.highest)
        return True

    def _lies(self, place: int, is_so: Bools) -> bool:
        """Whether most of the row's numbers are so."""
        return is_mostly(is_so[~np.isnan(self.values[place])])

    def _has_own_name(self, place: int) -> bool:
        return bool(self.ids[place]) and self.ids[place] != self.ids[place - 1]

    # Means

    def _verified_means(self, means: BlockMeans) -> dict[int, range]:
        is_labelled = np.array([self._statistic(place) == Statistic.MEAN for place in range(self.size)])
        starts_run = self.starts_run.copy()
        starts_run[[place + 1 for place in self.labels if self.labels[place].is_name and place + 1 < self.size]] = True
        blocks = means.find(np.where(is_labelled, _CHANCE_WITH_LABEL, _CHANCE_WITHOUT_LABEL / self.size), starts_run)
        if is_labelled.any():  # a mean may also stand over its readings
            last = self.size - 1
            chances = np.where(is_labelled, _CHANCE_WITH_LABEL, 0)[::-1]
            upside_down = BlockMeans(self.values[::-1]).find(chances, np.arange(self.size) == 0)
            for place, block in upside_down.items():
                blocks.setdefault(last - place, range(self.size - block.stop, self.size - block.start))
        return blocks

    def _blocks_over_labels(self, verified: dict[int, range]) -> dict[int, range]:
        """A median is no mean, so its readings are taken to be the rows since the last statistic."""
        blocks = {}
        start = 0
        for place in sorted(place for place in self.labels if self.labels[place].is_name):
            is_median = self._statistic(place) == Statistic.MEAN and place not in verified
            if is_median and place - start >= _FEWEST_FOR_QUARTILES:
                blocks[place] = range(start, place)
            start = place + 1
        return blocks

    def _computed_beside(self, means: BlockMeans, mean: int, block: range) -> list[int]:
        """The block's other statistics, whatever their labels."""
        found = [place for place in range(block.stop, mean) if means.is_statistic_of(place, block)]
        place = mean + 1
        while place < self.size and place not in block and means.is_statistic_of(place, block):
            found.append(place)
            place += 1
        return found

    def _is_unverified_mean(self, place: int) -> bool:
        placed = self.labels[place]
        if placed.label.statistic != Statistic.MEAN:
            return False
        has_spread = self._statistic(place + 1) in _SPREADS and self._is_certain(place + 1, self.labels[place + 1])
        return has_spread or (placed.is_name and not placed.label.is_short and not self._is_amid_objects(place))

    def _is_amid_objects(self, place: int) -> bool:
        """Whether the table's only such label stands between objects, with numbers that can't be a mean of either."""
        if not 0 < place < self.size - 1 or place - 1 in self.labels or place + 1 in self.labels:
            return False
        if any(self._statistic(other) == Statistic.MEAN for other in self.labels if other != place):
            return False
        own = self.values[place]
        for side in (self.values[:place], self.values[place + 1 :]):
            is_outside = (own < np.fmin.reduce(side)) | (own > np.fmax.reduce(side))
            if is_outside.mean() <= 0.2:
                return False
        return True

    def _repeats_a_name(self, place: int) -> bool:
        """Whether a mean has no name of its own, or that of the readings beside it."""
        placed = self.labels[place]
        if placed.is_listed:  # the table has no readings
            return False
        name = placed.label.rest if placed.is_name else name_key(self.ids[place])
        beside = [other for other in (place - 1, place + 1) if 0 <= other < self.size and other not in self.labels]
        return not name or any(name_key(self.ids[other]).startswith(name) for other in beside)

    # Rows without a known label

    def _add_neighbours(self, found: dict[int, SkipReason], anchors: list[int], objects: set[int]) -> None:
        """Short labels, and rows that are not named as the objects are, count only next to another statistic."""
        for anchor in anchors:
            for step in (1, -1):
                place = anchor + step
                while 0 <= place < self.size and place not in found and place not in objects:
                    if not self._goes_with_statistics(place, follows=step > 0):
                        break
                    found[place] = _REASONS.get(self._statistic(place) or Statistic.MEAN, SkipReason.STATISTIC)
                    place += step

    def _goes_with_statistics(self, place: int, follows: bool) -> bool:
        if placed := self.labels.get(place):
            if placed.is_listed and placed.label.statistic == Statistic.MEAN:
                return False
            is_nameless = placed.is_name or (follows and not self._has_own_name(place))
            if is_nameless and self._is_alone(place) and self._numbers_suit(place, placed.label):
                return follows or not placed.label.rest
        starts_a_series = place + 1 < self.size and self.ids[place] != "" and self.ids[place] == self.ids[place + 1]
        if not follows or starts_a_series:
            return False
        if not self.is_described[place]:
            return self.are_described
        return self._is_named_unlike_objects(place)

    def _is_named_unlike_objects(self, place: int) -> bool:
        name = self.ids[place]
        if not name:
            return self.ids_are_given
        return self.ids_have_digits and not _has_digit(name) and known.CONTROL.isdisjoint(known.words(name))

    def _nameless_spreads(self) -> dict[int, SkipReason]:
        """In a published table, each named row may have a row of small numbers under it."""
        nameless = np.flatnonzero(self.is_described[:-1] & ~self.is_described[1:]) + 1
        small = [
            place for place in nameless.tolist() if self._lies(place, self.values[place] < self.values[place - 1] / 3)
        ]
        return dict.fromkeys(small, SkipReason.STATISTIC) if len(small) > max(1, _USUALLY * len(nameless)) else {}

    def _settings(self) -> dict[int, SkipReason]:
        """Masses, wavelengths, one batch number throughout, or round limits, in a row not named as the objects are."""
        analytes = [recognise(plan.name) for plan in self.variables]
        elements = [analyte.element if analyte else "" for analyte in analytes]
        found: dict[int, SkipReason] = {}
        if not any(elements) or not (self.ids_are_given or self.ids_have_digits):
            return found
        for place in filter(self._is_named_unlike_objects, range(self.size)):
            own = self.values[place]
            numbers = own[~np.isnan(own)]
            if len(numbers) < 3 or numbers.min() <= 0:
                continue
            is_mass = [is_isotope(element, mass) for element, mass in zip(elements, own.tolist())]
            is_lowest = own <= self.lowest
            is_wavelengths = place == 0 and not self.is_described[0] and all(160 < number < 900 for number in numbers)
            if numbers.min() == numbers.max() or is_wavelengths or sum(is_mass) >= 0.8 * len(numbers):
                found[place] = SkipReason.SETTING
            elif all(is_round(number) for number in numbers) and is_lowest.sum() >= 0.8 * len(numbers):
                found[place] = SkipReason.LIMIT
        return found


def _are_statistics(labels: Sequence[RowLabel | None]) -> bool:
    """Whether a column's entries all name statistics and nothing else, with a mean spelled out among them."""
    bare = [label for label in labels if label and not label.rest]
    has_mean = any(label.statistic == Statistic.MEAN and not label.is_short for label in bare)
    return has_mean and len(bare) == len(labels)


def _has_digit(text: str) -> bool:
    return bool(_DIGIT.search(text))
