"""What the colours and symbols stand for. A click selects a class; groups are edited from here too."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QMenu, QSizePolicy, QTreeWidget, QTreeWidgetItem

from archclust.analysis.findings import trust_readings
from archclust.analysis.results import Results
from archclust.figures.colouring import MOST_LOOKS, Colouring, colouring
from archclust.figures.style import Style
from archclust.model.arrays import Ints
from archclust.model.groups import named
from archclust.model.table import Role
from archclust.model.view import CLUSTERS, COLUMN, GROUPS

from ..commands import groups, sourcing
from ..commands.selection_menu import add_selection_items, pop_up
from ..dialogs.form import check_state
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.painting import qcolour, swatch
from ..widgets import tip
from .section import Section

NAME_COLUMN = 0
TRUST_COLUMN = 1
SIZE_COLUMN = 2
MOST_LISTED = 2 * MOST_LOOKS
NO_CLASS = 0  # the label of objects that are in none

GROUP_COMMANDS = (
    ("Rename…", groups.rename),
    ("Colour…", groups.recolour),
    ("Split by the clusters", groups.split),
    ("Delete", groups.delete),
)


class LegendPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Colour by")
        self._results: Results | None = None  # that the list was made from
        self._style: Style | None = None
        self._colouring: Colouring | None = None
        self._items: dict[int, QTreeWidgetItem] = {}  # by label, in the order of the list

        self.source = self.view_choice("colour_by", self._sources, 9)
        self.source.setAccessibleName("Colour by")
        self.list = _make_list()
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.itemSelectionChanged.connect(self._select_members)
        self.list.itemChanged.connect(self._follow_tick)
        self.list.itemDoubleClicked.connect(self._rename_group)
        presenter.selected.connect(self._follow_selection)
        self.build(self.list, beside=self.source)

    def refresh(self) -> None:
        super().refresh()
        results = self.presenter.results
        style = screen_style()
        if results is self._results and style == self._style:
            return
        self._results = results
        self._style = style
        self._colouring = colouring(results, style) if results else None
        scrolled_to = self.list.verticalScrollBar().value()
        with QSignalBlocker(self.list):
            self._items = {}
            self.list.clear()
            if results and self._colouring:
                self._items = _make_items(self._colouring, results, style)
            self.list.addTopLevelItems(list(self._items.values()))
            self._show_ticks()
        self.list.verticalScrollBar().setValue(scrolled_to)

    def _show_ticks(self) -> None:
        """Each group has a tick, for whether it is used as a reference."""
        for item in self._items.values():
            name = self._group_at(item)
            if name and self._results:
                item.setCheckState(NAME_COLUMN, check_state(named(self._results.project.groups, name).is_reference))
                item.setToolTip(NAME_COLUMN, tip(f"{name}\nTick it to use it as a reference."))

    def _follow_tick(self, item: QTreeWidgetItem) -> None:
        ticked = {group.name for group in self.presenter.project.groups if group.is_reference}
        name = self._group_at(item)
        if name:
            self.presenter.later(partial(sourcing.tick_references, self.presenter, list(ticked ^ {name})))

    def _sources(self) -> dict[str, str]:
        project = self.presenter.project
        sources = {CLUSTERS: "Cluster"}
        if project.recipe.subject != "objects":
            return sources
        if project.groups:
            sources[GROUPS] = "Group"
        for column in project.table.having(Role.DESCRIPTION):
            sources[COLUMN + column.name] = column.name
        return sources

    def _members(self) -> Ints:
        """The sorted keys of the objects in the selected classes."""
        if self._results is None or self._colouring is None:
            return np.empty(0, np.int64)
        labels = [label for label, item in self._items.items() if item.isSelected()]
        return np.sort(self._results.keys[np.isin(self._colouring.labels, labels)])

    def _select_members(self) -> None:
        self.controller.select(self._members())

    def _follow_selection(self) -> None:
        if self.list.selectedItems() and not np.array_equal(self._members(), self.controller.selection):
            with QSignalBlocker(self.list):
                self.list.clearSelection()

    def _group_at(self, item: QTreeWidgetItem | None) -> str | None:
        """The name of the group that the item stands for, if it stands for one."""
        if item is None or self._results is None or self._colouring is None or self._colouring.source != GROUPS:
            return None
        label = list(self._items)[self.list.indexOfTopLevelItem(item)]
        if label == NO_CLASS:
            return None
        return self._results.project.groups[label - 1].name

    def _rename_group(self, item: QTreeWidgetItem) -> None:
        name = self._group_at(item)
        if name:
            self.presenter.run(groups.rename, name)

    def _show_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        name = self._group_at(self.list.itemAt(at))
        if name:
            for text, command in GROUP_COMMANDS:
                menu.addAction(text, partial(self.presenter.run, command, name))
            merge = menu.addAction("Merge…", partial(self.presenter.run, groups.merge))
            merge.setEnabled(len(self.presenter.project.groups) > 1)
            menu.addSeparator()
        add_selection_items(menu, self.presenter)
        menu.addAction("Make groups from the clusters", partial(self.presenter.run, groups.from_clusters))
        pop_up(menu, self.list.viewport().mapToGlobal(at))


def _make_list() -> QTreeWidget:
    tree = QTreeWidget(columnCount=3)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setUniformRowHeights(True)
    tree.setAccessibleName("Legend")
    tree.setMinimumHeight(em(5))
    tree.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
    tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
    tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    header = tree.header()
    header.setStretchLastSection(False)
    header.setMinimumSectionSize(0)
    header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    header.setSectionResizeMode(NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
    return tree


def _make_items(classes: Colouring, results: Results, style: Style) -> dict[int, QTreeWidgetItem]:
    items = {label: _make_item(classes, label, style) for label in classes.present()[:MOST_LISTED]}
    stability = results.stability_at_k
    if classes.source == CLUSTERS and stability:
        readings = trust_readings(results, stability)
        for label, (reading, jaccard) in enumerate(zip(readings, stability.jaccard), start=1):
            if label in items:
                items[label].setText(TRUST_COLUMN, reading)
                items[label].setToolTip(TRUST_COLUMN, f"Jaccard {jaccard:.2f}")
    return items


def _make_item(classes: Colouring, label: int, style: Style) -> QTreeWidgetItem:
    look = classes.looks[label]
    name = look.text
    if classes.source == CLUSTERS and label != NO_CLASS:
        name = f"Cluster {name}"
    item = QTreeWidgetItem()
    item.setIcon(NAME_COLUMN, QIcon(swatch(look, style)))
    item.setText(NAME_COLUMN, name)
    item.setToolTip(NAME_COLUMN, tip(name))
    item.setForeground(TRUST_COLUMN, qcolour(style.soft))
    item.setText(SIZE_COLUMN, f"{np.count_nonzero(classes.labels == label):,}")
    item.setTextAlignment(SIZE_COLUMN, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
