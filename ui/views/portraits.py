"""The table of what sets each cluster apart, whose links plot, split and join."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut

from archclust.analysis.adjusting import adjustments_in_force, is_adjustable
from archclust.analysis.automatic import second_thoughts
from archclust.analysis.findings import rated_jaccards, trust_readings
from archclust.analysis.portraits import PORTRAITS, Portrait
from archclust.analysis.results import Results
from archclust.analysis.tables.portraits import PORTRAITS_TABLE, TITLE, traits_field
from archclust.analysis.tables.shape import Field, ResultTable, cluster_field, pick_cluster_of_row
from archclust.figures.elements import AXES, LOG_ACROSS, LOG_UP
from archclust.model.chemistry import pretty

from ..commands import adjusting, selection
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from .controls import change_setting

NO_GAP = (
    "No clear gap parts these objects. Groups that overlap may still be there: "
    "colour by a column such as the site, or look at the Elements tab."
)


@dataclass(frozen=True)
class Link:
    text: str
    command: Callable[[ProjectPresenter], None]


class PortraitsCard(ResultCard):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, PORTRAITS_TABLE)
        self._links: dict[int, list[Link | None]] = {}  # by column, with an entry for each cluster
        self.grid.clicked.connect(self._follow_link)
        enter = QShortcut(QKeySequence(Qt.Key.Key_Return), self.grid, context=Qt.ShortcutContext.WidgetShortcut)
        enter.activated.connect(lambda: self._follow_link(self.grid.currentIndex()))

    def table_of(self, results: Results | None) -> ResultTable | None:
        self._links = {}
        portraits = results.find(PORTRAITS) if results else None
        if not results or not portraits:
            return None
        fields = _plain_fields(results, portraits)
        for header, links in _link_columns(results, portraits).items():
            if any(links):
                self._links[len(fields)] = links
                fields.append(Field(header, [link.text if link else "" for link in links], is_link=True))
        return ResultTable(TITLE, fields, _note(results), pick=pick_cluster_of_row(results))

    def _follow_link(self, index: QModelIndex) -> None:
        """While new clusters are being found, the links are those of the old ones."""
        if index.column() in self._links and self.presenter.computing.is_current:
            link = self._links[index.column()][self.grid.source.rows[index.row()]]
            if link:
                self.presenter.run(link.command)


def _note(results: Results) -> str:
    if results.is_own_partition and results.k == 1 and not adjustments_in_force(results):
        return f"{NO_GAP} {second_thoughts(results)}".strip()
    return second_thoughts(results)


def _plain_fields(results: Results, portraits: tuple[Portrait, ...]) -> list[Field]:
    fields = [cluster_field(np.arange(1, results.k + 1)), Field("Size", np.bincount(results.labels)[1:], decimals=0)]
    if at_k := results.stability_at_k:
        readings = trust_readings(results, at_k)
        fields.append(Field("Trust", readings, tone="jaccard", toned_by=rated_jaccards(results, at_k)))
    if len(portraits) > 1:
        fields.append(traits_field(portraits))
    return fields


def _link_columns(results: Results, portraits: tuple[Portrait, ...]) -> dict[str, list[Link | None]]:
    columns = {"Best plot": [_plot_link(portrait) for portrait in portraits]}
    if is_adjustable(results):
        columns["Hides\nsubgroups"] = [_split_link(portrait) for portrait in portraits]
        columns["Barely\napart"] = [_join_link(portrait) for portrait in portraits]
    return columns


def _plot_link(portrait: Portrait) -> Link | None:
    if not portrait.pair:
        return None
    return Link("–".join(pretty(name) for name in portrait.pair), partial(_plot, portrait=portrait))


def _split_link(portrait: Portrait) -> Link | None:
    if portrait.subgroups < 2:
        return None
    return Link(f"Split in {portrait.subgroups}", partial(_split, label=portrait.label))


def _join_link(portrait: Portrait) -> Link | None:
    other = portrait.barely_apart_from
    if other is None:
        return None
    return Link(f"Join with {other}", partial(_join, labels=[portrait.label, other]))


def _split(presenter: ProjectPresenter, label: int) -> None:
    adjusting.split(presenter, label)
    selection.select_none(presenter)  # the click also selected its row's cluster, which is now gone


def _join(presenter: ProjectPresenter, labels: list[int]) -> None:
    adjusting.join(presenter, labels)
    selection.select_none(presenter)


def _plot(presenter: ProjectPresenter, portrait: Portrait) -> None:
    """Shows the cluster, selected, on its best pair of variables."""
    results = presenter.current_results()
    table = presenter.project.table
    for name, log_axis in zip(portrait.pair, (LOG_ACROSS, LOG_UP)):
        change_setting(presenter, log_axis, not (table.column(name).measured_values < 0).any())
    change_setting(presenter, AXES, AXES.value_for((name,) for name in portrait.pair))
    presenter.controller.select(results.keys[results.labels == portrait.label])
    presenter.element_plot_wanted.emit()
