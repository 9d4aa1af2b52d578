"""Why each object got its verdict from the calibrated test, in the lab's own numbers."""

from functools import cache

import numpy as np

from ...engine.source_test import Findings, SourcingProblem
from ...engine.source_verdicts import Verdict
from ...model.arrays import Floats, Texts
from ...model.chemistry import pretty
from ...model.messages import listing
from ...model.table import Column
from .cells import concentrations

NOTABLE = 2.0  # standard deviations
MOST_NAMED = 2  # variables in a reason
MOSTLY = 0.8


class Reasons:
    def __init__(self, columns: list[Column], sources: list[str], problem: SourcingProblem, findings: Findings) -> None:
        self.variables = [pretty(column.name) for column in columns]
        self.is_concentration = concentrations(columns)
        self.sources = sources
        self.problem = problem
        self.findings = findings
        self.digits = [_digits_needed(values) for values in problem.measurements.values.T]
        self._members = cache(self._members_in_order)
        self._difference = cache(self._difference_text)

    def of_all(self) -> Texts:
        wording = {
            Verdict.MATCH: self._match,
            Verdict.SEVERAL: self._several,
            Verdict.DOUBTFUL: self._doubtful,
            Verdict.NONE: self._none,
        }
        kinds = self.findings.verdicts.kinds.tolist()
        return np.array([wording[kind](row) + self._dilution(row) for row, kind in enumerate(kinds)], object)

    def _match(self, row: int) -> str:
        first = self.findings.verdicts.likeliest[row]
        second = self.findings.verdicts.second[row]
        fits = f"Fits {self.sources[first]}"
        if first == second:
            return f"{fits}, the only source tested."
        against = self._mismatches(row, second, self.findings.second_deviations[row], most=1)
        if against:
            return f"{fits}. Not {self.sources[second]}: {against}."
        return f"{fits} better than {self.sources[second]}, on the variables taken together."

    def _several(self, row: int) -> str:
        first = int(self.findings.verdicts.likeliest[row])
        second = int(self.findings.verdicts.second[row])
        return f"{self.sources[first]} or {self.sources[second]}: {self._difference(first, second)}."

    def _doubtful(self, row: int) -> str:
        first = self.findings.verdicts.likeliest[row]
        against = self._mismatches(row, first, self.findings.deviations[row], most=1)
        reason = against or self._unusual(row) or "objects of other sources come as near to it"
        return f"{self.sources[first]} or a source that was not sampled: {reason}."

    def _none(self, row: int) -> str:
        first = self.findings.verdicts.likeliest[row]
        deviations = self.findings.deviations[row]
        against = self._mismatches(row, first, deviations, MOST_NAMED)
        if not against:
            reason = self._unusual(row) or "the variables do not fit it together, though no one of them is far off"
            return f"Nearest is {self.sources[first]}, but {reason}."
        diluted = deviations[self.is_concentration]
        if len(diluted) > MOST_NAMED and np.mean(diluted < -NOTABLE) >= MOSTLY:
            return f"{against}. Most elements are low, as temper would make them."
        return f"{against}."

    def _dilution(self, row: int) -> str:
        factor = self.findings.dilutions[row]
        if np.isnan(factor):
            return ""
        return f" Dilution was allowed for (× {factor:.2f})."

    def _mismatches(self, row: int, source: int, deviations: Floats, most: int) -> str:
        """The variables that lie farthest outside the source's range, as "Sr is 2, and D has 8 to 14"."""
        values = self.problem.measurements.values
        clauses: list[str] = []
        for variable in _notable(deviations):
            # A member is compared with the others of its source.
            members = self._members(int(source), variable)
            ends = [member for member in (*members[:2], *members[-2:]) if member != row]
            if not ends or values[ends[0], variable] < values[row, variable] < values[ends[-1], variable]:
                continue
            limits = [self._cell(ends[0], variable), self._cell(ends[-1], variable)]
            value = self._cell(row, variable)
            if value in limits:
                continue
            has = " to ".join(dict.fromkeys(limits))
            clauses.append(f"{self.variables[variable]} is {value}, and {self.sources[source]} has {has}")
            if len(clauses) == most:
                break
        return "; ".join(clauses)

    def _unusual(self, row: int) -> str:
        """What stands out in an object that lies inside its likeliest source's range in every notable variable."""
        names = [self.variables[variable] for variable in _notable(self.findings.deviations[row])[:MOST_NAMED]]
        return f"it is unusual there in {listing(names)}" if names else ""

    def _cell(self, row: int, variable: int) -> str:
        measurements = self.problem.measurements
        number = _number(measurements.values[row, variable], self.digits[variable])
        if measurements.below[row, variable]:
            return f"<{number}"
        if measurements.above[row, variable]:
            return f">{number}"
        return number

    def _members_in_order(self, source: int, variable: int) -> list[int]:
        values = self.problem.measurements.values[:, variable]
        rows = np.flatnonzero((self.problem.sources == source) & ~np.isnan(values))
        return rows[np.lexsort((~self.problem.measurements.below[rows, variable], values[rows]))].tolist()

    def _difference_text(self, first: int, second: int) -> str:
        gaps = np.abs(self.findings.separations[first] - self.findings.separations[second])
        differing = [self.variables[variable] for variable in np.argsort(-gaps) if gaps[variable] >= NOTABLE]
        if not differing:
            return "no one variable tells them apart"
        if len(differing) <= MOST_NAMED + 1:
            return f"they differ only in {listing(differing)}"
        return f"it lies between them; they differ most in {listing(differing[:MOST_NAMED])}"


def _notable(deviations: Floats) -> list[int]:
    """The variables that deviate much, and at least half as much as the worst, which comes first."""
    sizes = np.abs(deviations)
    notable = np.flatnonzero(sizes >= max(NOTABLE, sizes.max() / 2))
    return notable[np.argsort(-sizes[notable])].tolist()


def _digits_needed(values: Floats) -> int:
    """Three significant digits, and more for a variable that varies only in its later ones, as an isotope ratio."""
    spread = float(np.nanmax(values) - np.nanmin(values))
    size = float(np.nanmax(np.abs(values)))
    if spread == 0:
        return 3
    return int(np.clip(3 + np.log10(size / spread) + 0.5, 3, 8))


def _number(value: float, digits: int) -> str:
    if 10 ** (digits - 1) <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value:.{digits}g}"
