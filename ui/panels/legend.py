"""What the colours and symbols stand for. A click selects a class; groups are edited from here too."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
)

from archclust.analysis.findings import trust_readings
from archclust.analysis.results import Results
from archclust.figures.colouring import MOST_LOOKS, Colouring, colouring
from archclust.figures.style import Style
from archclust.model.arrays import Ints
from archclust.model.groups import named
from archclust.model.messages import count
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
MOST_IN_ONE_COLUMN = 12  # past this, classes other than groups are shown several to a line
WIDEST_IN_GRID = 7  # ems of a name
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
        self._cells: dict[int, QListWidgetItem] = {}  # likewise, where the grid is shown instead

        self.source = self.view_choice("colour_by", self._sources, 9)
        self.source.setAccessibleName("Colour by")
        self.list = _make_list()
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.itemSelectionChanged.connect(self._select_members)
        self.list.itemChanged.connect(self._follow_tick)
        self.list.itemDoubleClicked.connect(self._rename_group)
        self.grid = _make_grid()
        self.grid.customContextMenuRequested.connect(self._show_grid_menu)
        self.grid.itemSelectionChanged.connect(self._select_members)
        presenter.selected.connect(self._follow_selection)
        self.build(self.list, self.grid, beside=self.source)

    def refresh(self) -> None:
        super().refresh()
        results = self.presenter.results
        style = screen_style()
        if results is self._results and style == self._style:
            return
        self._results = results
        self._style = style
        self._colouring = colouring(results, style) if results else None
        is_crowded = self._colouring is not None and _is_crowded(self._colouring)
        self._fill_list(None if is_crowded else self._colouring, style)
        self._fill_grid(self._colouring if is_crowded else None, style)
        self.list.setHidden(is_crowded)
        self.grid.setHidden(not is_crowded)

    def _fill_list(self, classes: Colouring | None, style: Style) -> None:
        scrolled_to = self.list.verticalScrollBar().value()
        with QSignalBlocker(self.list):
            self._items = {}
            self.list.clear()
            if self._results and classes:
                self._items = _make_items(classes, self._results, style)
            self.list.addTopLevelItems(list(self._items.values()))
            self._show_ticks()
        self.list.verticalScrollBar().setValue(scrolled_to)

    def _fill_grid(self, classes: Colouring | None, style: Style) -> None:
        with QSignalBlocker(self.grid):
            self._cells = {}
            self.grid.clear()
            if classes is None:
                return
            labels = classes.present()[:MOST_LISTED]
            name_width = style.widest([classes.looks[label].text for label in labels if label], WIDEST_IN_GRID)
            for label in labels:
                self._cells[label] = _make_cell(classes, label, name_width, style)
                self.grid.addItem(self._cells[label])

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
        labels += [label for label, cell in self._cells.items() if cell.isSelected()]
        return np.sort(self._results.keys[np.isin(self._colouring.labels, labels)])

    def _select_members(self) -> None:
        self.controller.select(self._members())

    def _follow_selection(self) -> None:
        for view in (self.list, self.grid):
            if view.selectedItems() and not np.array_equal(self._members(), self.controller.selection):
                with QSignalBlocker(view):
                    view.clearSelection()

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
        self._pop_up(menu, self.list.viewport().mapToGlobal(at))

    def _show_grid_menu(self, at: QPoint) -> None:
        self._pop_up(QMenu(self), self.grid.viewport().mapToGlobal(at))

    def _pop_up(self, menu: QMenu, at: QPoint) -> None:
        add_selection_items(menu, self.presenter)
        menu.addAction("Make groups from the clusters", partial(self.presenter.run, groups.from_clusters))
        pop_up(menu, at)


def _is_crowded(classes: Colouring) -> bool:
    """Groups keep a line each, for their ticks."""
    return classes.source != GROUPS and len(classes.present()) > MOST_IN_ONE_COLUMN


def _set_up(view: QAbstractItemView) -> None:
    view.setAccessibleName("Legend")
    view.setMinimumHeight(em(5))
    view.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
    view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)


def _make_grid() -> QListWidget:
    grid = QListWidget()
    grid.setFlow(QListWidget.Flow.LeftToRight)
    grid.setWrapping(True)
    grid.setResizeMode(QListWidget.ResizeMode.Adjust)
    grid.hide()
    _set_up(grid)
    return grid


def _make_cell(classes: Colouring, label: int, name_width: float, style: Style) -> QListWidgetItem:
    look = classes.looks[label]
    if label == NO_CLASS:
        name_width = max(name_width, style.measure(look.text))
    cell = QListWidgetItem(QIcon(swatch(look, style)), look.text)
    size = count(int(np.count_nonzero(classes.labels == label)), "object")
    cell.setToolTip(tip(f"{classes.classes.full_name(label)}: {size}"))
    cell.setSizeHint(QSize(round(name_width) + em(2.3), em(1.4)))
    return cell


def _make_list() -> QTreeWidget:
    tree = QTreeWidget(columnCount=3)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setUniformRowHeights(True)
    _set_up(tree)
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
