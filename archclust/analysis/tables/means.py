"""The mean and spread of each variable in each class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...model.arrays import Floats, Ints
from ...model.cells import Status, limit_text
from ...model.chemistry import pretty
from ...model.messages import count
from ...model.project import Project
from ...model.recipe import Recipe
from ...model.repeat_pairing import presumed_sample_names
from ...model.table import Column
from ...model.view import CLUSTERS, COLUMN, GROUPS
from ..categories import Categories, categories
from ..prepare import replace_limits
from ..results import Results
from ..samples import samples_of
from ..summaries import MOST_SUMMARISED, SUMMARISED, summarised_classes, tabulated_keys
from ..view_settings import ChoiceSetting, SwitchSetting
from .digits import MOST_DECIMALS, printed_decimals, reported_decimals
from .separating import NO_VARIABLES
from .shape import Field, ResultTable, TableDefinition, variable_field, with_unit

UNDETECTED = limit_text(np.nan, Status.BELOW_DETECTION)
MOSTLY_UNDETECTED = f"mostly {UNDETECTED}"
NO_VALUES = "–"
MEASURED = "measured"
UNITS = ChoiceSetting(
    key="summaries.units",
    title="Show",
    titles={MEASURED: "The measured units", "transformed": "The transformed values"},
    default=MEASURED,
    letters=18,
)
IN_COLUMNS = SwitchSetting(
    key="means.in_columns",
    title="n, mean and SD in columns",
    default=False,
    help="To compute with: copying or saving the table then gives every digit. Otherwise it is as a paper prints it.",
)


@dataclass(frozen=True, eq=False)
class ClassMeans:
    """One class's values summed up, with an entry for each variable."""

    name: str
    size: int
    n: Ints  # of the members that have a value
    mean: Floats
    sd: Floats  # over n − 1
    limits: Sequence[str]  # what stands for the mean where there is no true one, and otherwise nothing
    samples: int = 0  # of which its members are readings, where those were counted

    @classmethod
    def of(cls, name: str, values: Floats, cells: Sequence[Column] = ()) -> "ClassMeans":
        """Sum up an array of members × variables, in which NaN is missing. `cells` are the members' as reported."""
        n = (~np.isnan(values)).sum(axis=0)
        mean = np.nansum(values, axis=0) / np.where(n > 0, n, np.nan)
        variance = np.nansum((values - mean) ** 2, axis=0) / np.where(n > 1, n - 1, np.nan)
        limits = [""] * len(mean)
        if cells:
            limits = [_as_limit(column, column_mean) for column, column_mean in zip(cells, mean)]
        sd = np.where([bool(limit) for limit in limits], np.nan, np.sqrt(variance))
        return cls(name, len(values), n, mean, sd, limits)

    @property
    def has_repeats(self) -> bool:
        return 0 < self.samples < self.size

    def heading(self) -> str:
        """Write its name, and under that its size."""
        heading = f"{self.name}\nn = {self.size:,}"
        if self.has_repeats:
            heading += f" ({count(self.samples, 'sample')})"
        return heading

    def printed(self, variable: int, decimals: int) -> str:
        """Write one variable's mean ± SD, with its n only if some members lack it."""
        if self.limits[variable]:
            return self.limits[variable]
        if self.n[variable] == 0:
            return NO_VALUES
        text = f"{self.mean[variable]:z.{decimals}f}".replace("-", "−")
        if self.n[variable] > 1:
            text += f" ± {self.sd[variable]:.{decimals}f}"
        if self.n[variable] < self.size:
            text += f" ({self.n[variable]})"
        return text


def _as_limit(members: Column, mean: float) -> str:
    """Write the limit that stands for a class's mean where it has no true one, and otherwise nothing."""
    if (members.status == Status.ABOVE_RANGE).any():
        return limit_text(float(f"{mean:.5g}"), Status.ABOVE_RANGE)
    is_below = members.status == Status.BELOW_DETECTION
    if 2 * np.count_nonzero(is_below) <= np.count_nonzero(~members.absent):
        return ""
    limits = members.values[is_below]
    if np.isnan(limits).any():
        return MOSTLY_UNDETECTED if (members.status == Status.MEASURED).any() else UNDETECTED
    # The mean is less than it would be with each of those values at its limit.
    return limit_text(float(f"{np.nanmean(members.values):.3g}"), Status.BELOW_DETECTION)


def measured_means(results: Results, source: str) -> ResultTable | None:
    """Tabulate the ticked variables, as measured, for the classes of a source."""
    if not results.has_variables:
        return None
    keys = tabulated_keys(results, source)
    classes = categories(results, source, keys)
    if not classes:
        return None
    table = results.project.table
    rows = table.rows_of(keys)
    columns = results.recipe.variables(table)
    untransformed = Recipe(limit_share=results.recipe.limit_share, transform=())
    values = np.column_stack([replace_limits(column, rows, len(rows), untransformed)[0] for column in columns])
    samples = _samples_of_rows(results.project, rows)
    summed = []
    for label in _tabulated_labels(classes):
        is_member = classes.labels == label
        cells = [column.take(rows[is_member]) for column in columns]
        means = ClassMeans.of(classes.full_name(label), values[is_member], cells)
        summed.append(replace(means, samples=len(np.unique(samples[is_member]))))
    if not summed:
        return None

    names = [with_unit(column.name, column.unit) for column in columns]
    decimals = _decimals(summed, [reported_decimals(column.measured_values) for column in columns])
    fields = [variable_field(names)]
    for means, row_decimals in zip(summed, decimals):
        relative_sd = 100 * means.sd / np.where(means.mean > 0, means.mean, np.nan)
        means_or_limits = [limit or mean for limit, mean in zip(means.limits, means.mean)]
        fields.append(Field(f"{means.name}\nn", means.n, decimals=0))
        fields.append(Field(f"{means.name}\nmean", means_or_limits, row_decimals=row_decimals))
        fields.append(Field(f"{means.name}\nSD", means.sd, row_decimals=row_decimals))
        fields.append(Field(f"{means.name}\nRSD %", relative_sd, decimals=1))
    titles = {CLUSTERS: "Cluster means", GROUPS: "Group means"}
    title = titles.get(source, f"Means by {classes.title}")
    note = " ".join([*_repeat_notes(summed), *_limit_notes(columns, rows, summed), *_cut_short_notes(classes)])
    printed_names = [with_unit(pretty(column.name), column.unit) for column in columns]
    return ResultTable(title, fields, note, for_print=_for_print(title, printed_names, summed, decimals, note))


def _samples_of_rows(project: Project, rows: Ints) -> Ints:
    """Number the rows so that the readings of one sample share a number, as they do in the clustering."""
    samples = samples_of(presumed_sample_names(project)[rows])
    return np.arange(len(rows)) if samples is None else samples


def _tabulated_labels(classes: Categories) -> list[int]:
    """Objects in no cluster are a finding, but those with no group or category are no class worth a mean."""
    labels = [label for label in classes.present() if label or classes.source == CLUSTERS]
    return labels[:MOST_SUMMARISED]


def _decimals(summed: list[ClassMeans], reported: list[int]) -> list[list[int]]:
    """By class, then by variable."""
    means = np.array([each.mean for each in summed]).T
    sds = np.array([each.sd for each in summed]).T
    by_variable = [printed_decimals(*variable) for variable in zip(means, sds, reported)]
    return [list(of_class) for of_class in zip(*by_variable)]


def _repeat_notes(summed: list[ClassMeans]) -> list[str]:
    if any(means.has_repeats for means in summed):
        return ["Some samples were read more than once, and each reading counts in n, the mean and the SD."]
    return []


def _limit_notes(columns: Sequence[Column], rows: Ints, summed: list[ClassMeans]) -> list[str]:
    notes = []
    if any((column.status[rows] == Status.BELOW_DETECTION).any() for column in columns):
        notes.append("Values below detection count as replaced.")
    if any(any(means.limits) for means in summed):
        notes.append("The mean is a limit where most values are below detection, or any is above range.")
    return notes


def _cut_short_notes(classes: Categories) -> list[str]:
    if np.count_nonzero(classes.present()) <= MOST_SUMMARISED:
        return []
    return [f"Only the first {MOST_SUMMARISED} classes are given."]


def _for_print(
    title: str, names: Sequence[str], summed: list[ClassMeans], decimals: list[list[int]], note: str
) -> ResultTable:
    fields = [variable_field(names)]
    for means, row_decimals in zip(summed, decimals):
        cells = [means.printed(variable, places) for variable, places in enumerate(row_decimals)]
        fields.append(Field(means.heading(), cells, is_numeric_text=True))
    sentences = ["Mean ± standard deviation."]
    if any(((means.n > 0) & (means.n < means.size)).any() for means in summed):
        sentences.append("Where some members lack a value, the number that have one is in brackets.")
    if any((means.n == 0).any() for means in summed):
        sentences.append("A dash means that no member has a value.")
    return ResultTable(title, fields, " ".join([*sentences, note]).strip())


def _transformed_means(results: Results) -> ResultTable | None:
    if not results.has_variables:
        return None
    transformed = results.prepared.transformed
    classes = summarised_classes(results)
    summed = [
        ClassMeans.of(classes.full_name(label), transformed.values[classes.labels == label])
        for label in _tabulated_labels(classes)
    ]
    if not summed:
        return None
    decimals = _decimals(summed, [MOST_DECIMALS] * len(transformed.names))
    fields = [variable_field(transformed.names)]
    for means, row_decimals in zip(summed, decimals):
        fields.append(Field(f"{means.name}\nmean", means.mean, row_decimals=row_decimals))
        fields.append(Field(f"{means.name}\nSD", means.sd, row_decimals=row_decimals))
    title = "Transformed means"
    note = " ".join(_cut_short_notes(classes))
    return ResultTable(title, fields, note, for_print=_for_print(title, transformed.names, summed, decimals, note))


def _column_means(results: Results) -> ResultTable | None:
    source = summarised_classes(results).source
    return measured_means(results, source) if source.startswith(COLUMN) else None


def _means_as_chosen(results: Results) -> ResultTable | None:
    if UNITS.value(results.project) == MEASURED:
        table = measured_means(results, summarised_classes(results).source)
    else:
        table = _transformed_means(results)
    if table is None or IN_COLUMNS.value(results.project):
        return table
    return table.for_print


CLUSTER_MEANS_TABLE = TableDefinition(lambda results: measured_means(results, CLUSTERS))
GROUP_MEANS_TABLE = TableDefinition(lambda results: measured_means(results, GROUPS))
COLUMN_MEANS_TABLE = TableDefinition(_column_means, settings=(SUMMARISED,))
TRANSFORMED_MEANS_TABLE = TableDefinition(_transformed_means, settings=(SUMMARISED,))
MEANS_AS_CHOSEN_TABLE = TableDefinition(
    _means_as_chosen, settings=(SUMMARISED, UNITS, IN_COLUMNS), if_empty=NO_VARIABLES
)
