"""Rows whose numbers are the mean, or another statistic, of a block of rows beside them."""

import warnings

import numpy as np

from ...model.arrays import Bools, Floats, Ints

_LONGEST_UNMARKED_BLOCK = 12
_MOST_ROWS_BETWEEN = 3  # such as the minimum and maximum, between a block and its mean
_SHARE_OF_MISFITS = 0.2  # of the columns, which a lab may have treated in its own way


class BlockMeans:
    """Tests rows of `values` (rows × variables, NaN for no number) against the rows above them."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self.steps = _rounding_steps(values)
        is_number = ~np.isnan(values)
        first = np.nan_to_num(values[is_number.argmax(axis=0), np.arange(values.shape[1])])
        self._centred = values - first  # so that the running squares keep their digits
        self._counts = _running(is_number.astype(float))
        self._sums = _running(np.nan_to_num(self._centred))
        self._squares = _running(np.nan_to_num(self._centred) ** 2)
        self._column_steps = np.where(is_number, self.steps, np.inf).min(axis=0, initial=np.inf)

    def find(self, most_chance: Floats, starts_run: Bools) -> dict[int, range]:
        """Give the block of each row that equals the mean of a block above it.

        `most_chance` (rows) is how likely the agreement may be by chance, for each row. A block is the last few rows,
        or reaches back to the top, or to one of the last two rows where `starts_run` (rows) is true.
        """
        rows = np.flatnonzero(most_chance > 0)
        run_starts = np.flatnonzero(starts_run)
        run = np.searchsorted(run_starts, rows, side="right") - 1
        long_starts = (run_starts[run], run_starts[(run - 1).clip(min=0)], np.zeros_like(rows))
        blocks = [(rows - length, rows) for length in range(2, _LONGEST_UNMARKED_BLOCK + 1)]
        blocks += [(starts, rows - gap) for starts in long_starts for gap in range(_MOST_ROWS_BETWEEN + 1)]
        found: dict[int, range] = {}
        for starts, stops in blocks:
            fitting = self._fitting(rows, starts, stops, most_chance[rows])
            for place in fitting.tolist():
                found.setdefault(int(rows[place]), range(starts[place], stops[place]))
        return found

    def is_statistic_of(self, row: int, block: range) -> bool:
        """Tell whether the row is the block's spread, median, quartile, sum or one of its extremes."""
        members = self.values[block.start : block.stop]
        own = self.values[row]
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            mean = np.nanmean(members, axis=0)
            sample_sd = np.nanstd(members, axis=0, ddof=1)
            statistics = [summary(members, axis=0) for summary in (np.nanmin, np.nanmax, np.nanmedian, np.nansum)]
            for method in ("linear", "weibull"):  # a spreadsheet's QUARTILE.INC and QUARTILE.EXC
                statistics += list(np.nanquantile(members, (0.25, 0.75), axis=0, method=method))
            for sd in (sample_sd, np.nanstd(members, axis=0), sample_sd / np.sqrt(len(block))):
                statistics += [sd, 2 * sd, sd**2, sd / mean, 100 * sd / mean]
        tolerance = (self.steps[row] + self._column_steps) / 2 + 0.002 * np.abs(own)
        fits = np.abs(np.array(statistics) - own) <= tolerance
        numbers = np.count_nonzero(~np.isnan(own))
        is_copy_of_member = (members == own).all(axis=1).any()
        fits_one = fits.sum(axis=1).max() >= (1 - _SHARE_OF_MISFITS) * numbers
        return bool(numbers > 1 and fits_one and not is_copy_of_member)

    def _fitting(self, rows: Ints, starts: Ints, stops: Ints, most_chance: Floats) -> Ints:
        """The places in `rows` of those that equal the mean of their block, beyond chance.

        In each variable the chance of agreement is the width allowed for rounding over the block's spread.
        """
        variables = self.values.shape[1]
        places = np.flatnonzero((starts >= 0) & (stops - starts >= 2))
        misfits = np.zeros(len(places))
        chance = np.ones(len(places))
        for column in range(variables):
            start = starts[places]
            stop = stops[places]
            row = rows[places]
            length = stop - start
            mean = (self._sums[stop, column] - self._sums[start, column]) / length
            variance = (self._squares[stop, column] - self._squares[start, column]) / length - mean**2
            spread = np.sqrt(variance.clip(min=1e-300))
            own = self._centred[row, column]
            tolerance = (self.steps[row, column] + self._column_steps[column]) / 2
            is_tested = (self._counts[stop, column] - self._counts[start, column] == length) & ~np.isnan(own)
            distance = np.abs(own - mean)
            fits = is_tested & (distance <= tolerance + 0.001 * spread)
            # 91 may be 91.0, so the closer agreement counts where there is one.
            tolerance[distance <= self._column_steps[column]] = self._column_steps[column]
            misfit = is_tested & ~fits
            chance[fits] *= (2 * tolerance[fits] / spread[fits] + 0.002).clip(max=1)
            chance[misfit] *= variables
            misfits += misfit
            still_possible = misfits <= _SHARE_OF_MISFITS * variables
            places = places[still_possible]
            misfits = misfits[still_possible]
            chance = chance[still_possible]
        return places[chance < most_chance[places]]


def _running(values: Floats) -> Floats:
    """Sums of the first 0, 1, 2… rows."""
    return np.asfortranarray(np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)]))


def _rounding_steps(values: Floats) -> Floats:
    """The last written digit of each value: 0.01 for 3.25, and 1 for 1200."""
    steps = np.full(values.shape, 1e-9)
    for decimals in range(8, -1, -1):
        steps[np.round(values, decimals) == values] = 10.0**-decimals
    return steps
