"""The limits and titles that the user has typed for axes."""

import math
import re
from dataclasses import dataclass, replace

from ..analysis.view_settings import RowsSetting
from ..model.messages import ArchClustError
from ..model.project import Project
from .scene import Axis

FARTHEST_LIMIT = 1e100
NARROWEST = 1e-9  # the length of an axis, over the size of its limits
_MAY_BE_THOUSANDS = re.compile(r"[-−]?[1-9]\d{0,2},\d{3}")  # 25,000 may be 25 or 25000


@dataclass(frozen=True)
class TypedAxis:
    """What was typed for one axis. The limits are in the variable's own unit, also on a log axis."""

    title: str = ""
    least: float | None = None
    most: float | None = None

    @property
    def has_limits(self) -> bool:
        return self.least is not None or self.most is not None

    def check(self, axis: Axis) -> None:
        """Refuse limits that the axis cannot have."""
        limits = [limit for limit in (self.least, self.most) if limit is not None]
        if axis.scale == "log" and any(limit <= 0 for limit in limits):
            raise ArchClustError("A log axis cannot reach 0. Type limits above 0, or untick its log scale.")
        if self.least is not None and self.most is not None and not _has_length(self.least, self.most):
            raise ArchClustError(
                f"An axis cannot run from {self.least:g} to {self.most:g}. Type the lower limit first."
            )

    def applied_to(self, axis: Axis) -> Axis:
        """Give the axis with this title and these limits. It keeps its direction."""
        low, high = sorted(axis.span)
        length = high - low
        least = _on_scale(self.least, axis)
        most = _on_scale(self.most, axis)
        if least is not None:
            low = least
        if most is not None:
            high = most
        if not _has_length(low, high):  # a single limit lies beyond all the values
            length = max(length, 0.1 * abs(low), 0.1 * abs(high))
            if least is None:
                low = high - length
            else:
                high = low + length
        is_rising = axis.span[0] < axis.span[1]
        return replace(axis, title=self.title or axis.title, span=(low, high) if is_rising else (high, low))


def _has_length(low: float, high: float) -> bool:
    return high - low > NARROWEST * max(abs(low), abs(high))


def _on_scale(limit: float | None, axis: Axis) -> float | None:
    """A limit of 0 or less, typed while the axis was linear, is passed over while it is logarithmic."""
    if limit is None or axis.scale != "log":
        return limit
    return math.log10(limit) if limit > 0 else None


def read_limit(text: str) -> float | None:
    """Read a typed limit, with either decimal mark. None if it is blank ambiguous or no usable number."""
    if _MAY_BE_THOUSANDS.fullmatch(text.strip()):
        return None
    try:
        limit = float("".join(text.split()).replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    is_usable = limit == 0 or 1 / FARTHEST_LIMIT < abs(limit) < FARTHEST_LIMIT
    return limit if is_usable else None


def limit_as_text(limit: float | None) -> str:
    return "" if limit is None else f"{limit:.12g}"


@dataclass(frozen=True, eq=False, kw_only=True)
class TypedAxesSetting(RowsSetting):
    """A row for each subject of an axis: its title, its two limits, and then the subject.

    So what is typed for Fe holds wherever Fe is on an axis, and never for the variable that takes its place.
    """

    width: int = 4

    def of(self, project: Project, axis: Axis) -> TypedAxis:
        for title, least, most, *subject in self.value(project):
            if tuple(subject) == axis.subject:
                return TypedAxis(title, read_limit(least), read_limit(most))
        return TypedAxis()

    def with_typed(self, project: Project, axis: Axis, typed: TypedAxis) -> Project:
        rows = [row for row in self.value(project) if row[3:] != axis.subject]
        if typed != TypedAxis():
            rows.append((typed.title, limit_as_text(typed.least), limit_as_text(typed.most), *axis.subject))
        return self.choose(project, tuple(rows))


TYPED_AXES = TypedAxesSetting(key="axes.typed", title="Axes")
