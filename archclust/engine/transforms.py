"""The steps that turn measurements into the values that are clustered."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..model.arrays import Floats
from ..model.messages import ArchClustError, listing
from ..model.units import FRACTIONS
from .parameters import Catalogue, Choice, NumberParameter, VariableParameter

MAD_TO_SD = 1.4826
SOFTENING = 0.5  # the share of its median below which a variable's logarithm turns linear


@dataclass(frozen=True, eq=False)
class Frame:
    """Values (n, p) with their variables. A step is fitted to the first `fitted` rows, and applied to all."""

    values: Floats
    names: tuple[str, ...]
    units: tuple[str, ...]
    fitted: int | None = None

    @property
    def reference(self) -> Floats:
        """The rows that a step is fitted to."""
        return self.values[: self.fitted]

    def becomes(self, values: Floats, names: tuple[str, ...] | None = None) -> "Frame":
        """Give the frame with transformed values, which have no unit."""
        names = names or self.names
        return replace(self, values=values, names=names, units=("",) * len(names))


@dataclass(frozen=True, eq=False, kw_only=True)
class Transform(Choice):
    """`apply(frame)` takes the step's parameters as keyword arguments."""

    apply: Callable[..., Frame]
    gives: Literal["rescaled", "positive", "non-negative", "signed"]
    needs: Literal["any", "non-negative", "positive"] = "any"
    short_title: str = ""  # where the title is too long for the name of a recipe
    note: str = ""  # shown with every result that uses it
    needs_units: bool = False  # whether it reads the units, which a step that does more than rescale loses
    is_ratio: bool = False  # whether it divides variables by each other, and so needs two
    keeps_shares: bool = False  # whether a row is still the parts of a whole
    is_ordinal: bool = False  # whether only the order of the values matters to it
    is_isometric: bool = False  # whether the Euclidean distance after it is Aitchison's


def proportions(frame: Frame) -> Frame:
    """Express each value as a fraction of 1. A variable with no known unit is taken to be in percent."""
    fractions = [FRACTIONS.get(unit, 0.01) for unit in frame.units]
    return frame.becomes(frame.values * fractions)


def closure(frame: Frame) -> Frame:
    """Convert to one unit, and divide each row by its sum."""
    _need_convertible_units(frame)
    fractions = {FRACTIONS[unit] for unit in frame.units if unit in FRACTIONS}
    parts = proportions(frame).values if len(fractions) > 1 else frame.values
    return frame.becomes(parts / parts.sum(axis=1, keepdims=True))


def _need_convertible_units(frame: Frame) -> None:
    unclear = [name for name, unit in zip(frame.names, frame.units) if unit not in FRACTIONS]
    stated_units = set(frame.units) - {""}
    if unclear and len(stated_units) > 1:
        raise ArchClustError(
            f"The variables are in several units, and {listing(unclear)} cannot be converted to be added to the rest. "
            "Give the unit in the Data tab, or untick the variable."
        )


def log10(frame: Frame) -> Frame:
    return frame.becomes(np.log10(frame.values))


def softlog(frame: Frame, ignore_lowest: int) -> Frame:
    """Give asinh(x/c), where c is half the median size of the variable's values that are not zero.

    It is the logarithm of large values, and linear near zero, where the error of measurement no longer shrinks.
    Negative values show that zero is no bound, as for δ¹⁸O, so c is at least twice the size of the lowest of them.
    One failed reading must not decide that, so the lowest `ignore_lowest` per cent are passed over.
    """
    sizes = np.abs(frame.reference)
    medians = np.array([np.median(column[column > 0]) if column.any() else 1.0 for column in sizes.T])
    lowest = np.percentile(frame.reference, ignore_lowest, axis=0, method="higher")
    linear_below = np.maximum(SOFTENING * medians, -2 * lowest)
    return frame.becomes(np.arcsinh(frame.values / linear_below))


def log1p(frame: Frame) -> Frame:
    return frame.becomes(np.log1p(frame.values))


def clr(frame: Frame) -> Frame:
    """Take ln(x / g), where g is the geometric mean of the row (Aitchison 1986)."""
    logs = np.log(frame.values)
    return frame.becomes(logs - logs.mean(axis=1, keepdims=True))


def alr(frame: Frame, divisor: str = "") -> Frame:
    """Take ln(x / divisor) of each other variable, giving (n, p − 1). By default the divisor is the last one."""
    divisor = divisor or frame.names[-1]
    if divisor not in frame.names:
        raise ArchClustError(f"The divisor {divisor} is not among the variables in use. Tick it, or choose another.")
    column = frame.names.index(divisor)
    ratios = np.log(frame.values / frame.values[:, [column]])
    names = tuple(f"{name}/{divisor}" for name in frame.names if name != divisor)
    return frame.becomes(np.delete(ratios, column, axis=1), names)


def ilr(frame: Frame) -> Frame:
    """Take pivot coordinates (n, p − 1): √(r / (r + 1)) ln(x / g), with g the geometric mean of the r after x."""
    logs = np.log(frame.values)
    number_after = np.arange(logs.shape[1] - 1, 0, -1)
    sums_after = np.cumsum(logs[:, :0:-1], axis=1)[:, ::-1]
    contrasts = logs[:, :-1] - sums_after / number_after
    names = tuple(f"{name}/rest" for name in frame.names[:-1])
    return frame.becomes(np.sqrt(number_after / (number_after + 1)) * contrasts, names)


def ranks(frame: Frame) -> Frame:
    return frame.becomes(rank_columns(frame.values, frame.fitted))


def rank_columns(values: Floats, fitted: int | None = None) -> Floats:
    """Rank each column of (n, p) values from 1, averaging ties.

    Rows past `fitted` fall between the ranks of the others, and gaps stay gaps.
    """
    columns = np.array(values.T, float, order="C")
    for column in columns:
        reference = column[:fitted]
        levels, counts = np.unique(reference[~np.isnan(reference)], return_counts=True)
        mean_ranks = np.cumsum(counts) - (counts - 1) / 2
        order = np.argsort(column)  # in order, each value is found without a search
        column[order] = np.interp(column[order], levels, mean_ranks)
    return np.where(np.isnan(values), np.nan, np.ascontiguousarray(columns.T))


def zscore(frame: Frame) -> Frame:
    return frame.becomes((frame.values - frame.reference.mean(axis=0)) / spread(frame.reference))


def mean1(frame: Frame) -> Frame:
    return frame.becomes(frame.values / frame.reference.mean(axis=0))


def robust(frame: Frame) -> Frame:
    """Take (x − median) / (1.4826 MAD) of each variable."""
    median = np.median(frame.reference, axis=0)
    mad = MAD_TO_SD * np.median(np.abs(frame.reference - median), axis=0)
    # With over half of the values equal, as below a detection limit, the MAD is 0.
    scale = np.where(mad > 0, mad, spread(frame.reference))
    return frame.becomes((frame.values - median) / scale)


def spread(values: Floats) -> Floats:
    """Give the (p,) standard deviations of (n, p) values, to divide by.

    That of a column which varies only by rounding is infinite, so that the column drops out.
    """
    deviations = values.std(axis=0, ddof=1)
    varies = deviations > 1e-13 * np.abs(values).max(axis=0)
    return np.where(varies, deviations, np.inf)


DIVISOR = VariableParameter(
    name="divisor", title="Divisor", help="Of alr; by default the last variable.", prose="over {}"
)
IGNORE_LOWEST = NumberParameter(
    name="ignore_lowest",
    title="Stray negatives (%)",
    help="Negative values soften the logarithm further, unless they are at most this share of their variable.",
    prose="outside the lowest {}%",
    default=10,
    bounds=(0, 50),
)

TRANSFORMS = Catalogue(
    "transform",
    Transform(
        name="proportions",
        title="Percent to proportions",
        short_title="Proportions",
        help="Divides percentages by 100, and ppm by a million.",
        prose="expressed as proportions",
        apply=proportions,
        gives="rescaled",
        needs_units=True,
        keeps_shares=True,
    ),
    Transform(
        name="closure",
        title="Closure",
        help="Scales each object to a total of 1, in one unit. Use it where totals differ by accident.",
        prose="converted to one unit and closed to a sum of 1 for each object",
        apply=closure,
        gives="rescaled",
        is_ratio=True,
        keeps_shares=True,
    ),
    Transform(
        name="log10",
        title="log₁₀",
        help="Makes a doubling count the same in a trace element as in a major one.",
        prose="converted to base-10 logarithms",
        apply=log10,
        gives="signed",
        needs="positive",
    ),
    Transform(
        name="softlog",
        title="Softened logarithm",
        help="A logarithm that does not magnify the noise in tiny values. It bears zeros and negative values.",
        prose="converted to softened logarithms, asinh(x/c) with c the larger of half the variable's median and "
        "twice the size of any negative value",
        parameters=(IGNORE_LOWEST,),
        apply=softlog,
        gives="signed",
    ),
    Transform(
        name="log1p",
        title="ln(x+1)",
        help="A logarithm that bears zeros. It depends on the unit, and uses each column's own.",
        prose="converted to ln(x + 1), each in its reported unit",
        note="ln(x+1) depends on the unit, and uses each column's own.",
        apply=log1p,
        gives="non-negative",
        needs="non-negative",
    ),
    Transform(
        name="clr",
        title="Centred log-ratios (clr)",
        short_title="clr",
        help="Compares the ratios between parts, whatever the dilution. Tiny values weigh heavily.",
        prose="converted to centred log-ratios",
        cites="Aitchison 1986",
        apply=clr,
        gives="signed",
        needs="positive",
        is_ratio=True,
        is_isometric=True,
    ),
    Transform(
        name="alr",
        title="Additive log-ratios (alr)",
        short_title="alr",
        help="The logarithm of each variable over one divisor, such as SiO₂.",
        prose="converted to additive log-ratios",
        cites="Aitchison 1982",
        parameters=(DIVISOR,),
        apply=alr,
        gives="signed",
        needs="positive",
        is_ratio=True,
    ),
    Transform(
        name="ilr",
        title="Isometric log-ratios (ilr)",
        short_title="ilr",
        help="Gives the distances of clr with one variable fewer.",
        prose="converted to isometric log-ratios (pivot coordinates in the order listed)",
        cites="Egozcue et al. 2003",
        apply=ilr,
        gives="signed",
        needs="positive",
        is_ratio=True,
        is_isometric=True,
    ),
    Transform(
        name="ranks",
        title="Ranks",
        help="Uses only the order of each variable's values, so units, zeros and outliers do no harm. "
        "A safe first choice.",
        prose="replaced by their ranks within each variable (ties averaged)",
        apply=ranks,
        gives="positive",
        is_ordinal=True,
    ),
    Transform(
        name="zscore",
        title="z-scores",
        help="Gives every variable mean 0 and the same spread. Outliers weigh heavily.",
        prose="standardised to mean 0 and standard deviation 1",
        apply=zscore,
        gives="signed",
    ),
    Transform(
        name="mean1",
        title="Mean 1",
        help="Divides each variable by its mean, so that relative differences count.",
        prose="divided by the mean of each variable",
        apply=mean1,
        gives="rescaled",
    ),
    Transform(
        name="robust",
        title="Robust scaling",
        help="Like z-scores, but by median and MAD, so outliers do not set the scale.",
        prose="centred on the median and divided by the scaled MAD",
        apply=robust,
        gives="signed",
    ),
)


def _single_steps(*names: str) -> dict[str, tuple[str, ...]]:
    return {TRANSFORMS[name].title: (name,) for name in names}


# The steps of each transform that the window offers ready-made, by title.
PRESETS: dict[str, tuple[str, ...]] = {
    **_single_steps("ranks", "log10", "softlog", "log1p", "zscore", "robust", "mean1"),
    "log₁₀, then z-scores": ("log10", "zscore"),
    **_single_steps("clr", "alr", "ilr", "closure", "proportions"),
    "None": (),
}
