"""What the colours and symbols stand for. A click selects a class; groups are edited from here too."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QMenu, QSizePolicy, QTreeWidget, QTreeWidgetItem

from archclust.analysis.findings import cluster_readings
from archclust.analysis.results import Results
from archclust.figures.colouring import MOST_LOOKS, Colouring, colouring
from archclust.model.table import Role
from archclust.model.view import CLUSTERS, COLUMN, GROUPS

from ..commands import groups
from ..commands.selection_menu import add_selection_items, pop_up
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.painting import qcolour, swatch
from ..widgets import tip
from .section import Section

GROUP_COMMANDS = {
    "Rename…": groups.rename,
    "Colour…": groups.recolour,
    "Split by the clusters": groups.split,
    "Delete": groups.delete,
}


class LegendPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Colour by")
        self.classes: Colouring | None = None
        self.labels: list[int] = []
        self._shown: object = None
        self.source = self.view_choice("colour_by", self._sources, 9)
        self.source.setAccessibleName("Colour by")
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("Legend")
        self.list.setMinimumHeight(em(5))
        self.list.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.list.header().setStretchLastSection(False)
        self.list.header().setMinimumSectionSize(0)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._menu)
        self.list.itemSelectionChanged.connect(self._select)
        self.list.itemDoubleClicked.connect(
            lambda item: presenter.run(groups.rename, item.text(0)) if self._group_at(item) else None
        )
        presenter.selected.connect(self._follow_selection)
        self.build(self.list, beside=self.source)

    def refresh(self) -> None:
        super().refresh()
        results, style = self.presenter.results, screen_style()
        if self._shown == (shown := (results, style)):
            return
        self._shown, self.classes = shown, colouring(results, style) if results else None
        self._readings = cluster_readings(results.stability_at_k) if results and results.stability_at_k else []
        place = self.list.verticalScrollBar().value()
        self.list.blockSignals(True)
        self.list.clear()
        self.labels = self.classes.present()[: 2 * MOST_LOOKS] if self.classes else []
        if results and self.classes:
            self.list.addTopLevelItems([self._item(results, self.classes, label) for label in self.labels])
        self.list.blockSignals(False)
        self.list.verticalScrollBar().setValue(place)

    def _item(self, results: Results, classes: Colouring, label: int) -> QTreeWidgetItem:
        look, size, is_cluster = (
            classes.looks[label],
            np.count_nonzero(classes.labels == label),
            classes.source == CLUSTERS,
        )
        jaccard = results.stability_at_k.jaccard[label - 1] if results.stability_at_k and is_cluster else None
        item = QTreeWidgetItem(
            [
                f"Cluster {look.text}" if is_cluster else look.text,
                "" if jaccard is None else self._readings[label - 1],
                f"{size:,}",
            ]
        )
        item.setIcon(0, QIcon(swatch(look, screen_style())))
        item.setToolTip(0, tip(item.text(0)))
        item.setToolTip(1, "" if jaccard is None else f"Jaccard {jaccard:.2f}")
        item.setForeground(1, qcolour(screen_style().soft))
        item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _sources(self) -> dict[str, str]:
        project, sources = self.presenter.project, {CLUSTERS: "Cluster"}
        if project.recipe.subject == "objects":
            sources |= {GROUPS: "Group"} if project.groups else {}
            sources |= {COLUMN + column.name: column.name for column in project.table.having(Role.DESCRIPTION)}
        return sources

    def _members(self) -> np.ndarray:
        labels = [self.labels[self.list.indexOfTopLevelItem(item)] for item in self.list.selectedItems()]
        results = self._shown[0] if isinstance(self._shown, tuple) else None
        return (
            np.sort(results.keys[np.isin(self.classes.labels, labels)])
            if results and self.classes
            else np.empty(0, int)
        )

    def _select(self) -> None:
        self.controller.select(self._members())

    def _follow_selection(self) -> None:
        if self.list.selectedItems() and not np.array_equal(self._members(), self.controller.selection):
            self.list.blockSignals(True)
            self.list.clearSelection()
            self.list.blockSignals(False)

    def _group_at(self, item: QTreeWidgetItem | None) -> str:
        is_group = (
            item and self.classes and self.classes.source == GROUPS and self.labels[self.list.indexOfTopLevelItem(item)]
        )
        return item.text(0) if item and is_group else ""

    def _menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        if name := self._group_at(self.list.itemAt(at)):
            for text, command in GROUP_COMMANDS.items():
                menu.addAction(text, partial(self.presenter.run, command, name))
            menu.addAction("Merge…", partial(self.presenter.run, groups.merge)).setEnabled(
                len(self.presenter.project.groups) > 1
            )
            menu.addSeparator()
        add_selection_items(menu, self.presenter)
        menu.addAction("Make groups from the clusters", partial(self.presenter.run, groups.from_clusters))
        pop_up(menu, self.list.viewport().mapToGlobal(at))
