"""Showing, outlining, colouring and ordering each cluster, group or category. The figure follows at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import (
    QColorDialog,
    QDialog,
    QHeaderView,
    QMenu,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from archclust.analysis.categories import Categories
from archclust.figures.class_choices import NOT_OUTLINED, ClassesSetting, GroupControl
from archclust.figures.colouring import Colouring, colouring
from archclust.figures.layers import SYMBOL_NAMES
from archclust.figures.scene import LegendEntry
from archclust.model import edits, groups
from archclust.model.search import ordering
from archclust.model.view import GROUPS, ClassLook

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.painting import swatch
from ..widgets import button, column, fill, label, row, tip
from .form import check_state, dialog_buttons

MOST_LISTED = 300
NO_CLASS = 0  # the label of objects that are in none
NAME_COLUMN = 0
SHOW_COLUMN = 1
OUTLINE_COLUMN = 2
SIZE_COLUMN = 3


class ClassesDialog(QDialog):
    def __init__(self, pane: "ClassesPane") -> None:
        super().__init__(pane.presenter.window)
        self.setWindowTitle("Groups in figures")
        self.resize(em(40), em(34))
        self.pane = pane
        fill(QVBoxLayout(self), pane, dialog_buttons(self, "Close", way_out=""), gap=0.8, margin=1)


class ClassesPane(Pane):
    """Lists the classes of a figure in the order of its legend."""

    def __init__(self, presenter: ProjectPresenter, control: GroupControl) -> None:
        super().__init__(presenter)
        self.results = presenter.current_results()
        self.control = control
        self.source = control.classes(self.results).source
        self.labels: list[int] = []  # of the rows
        # Each column of ticks, with the setting that holds the classes that are not ticked in it.
        self.unticked: dict[int, ClassesSetting] = {SHOW_COLUMN: control}
        if NOT_OUTLINED in control.companions:
            self.unticked[OUTLINE_COLUMN] = NOT_OUTLINED
        self.list = self._make_list()
        self.follow(self._fill)
        self._fill()

    def build(self, switches: Sequence[QWidget]) -> None:
        """Lay the pane out, with the controls of some further settings at its foot."""
        ticking = [label("Show"), *self._tick_buttons(SHOW_COLUMN, "Show")]
        if OUTLINE_COLUMN in self.unticked:
            ticking += [None, label("Outline"), *self._tick_buttons(OUTLINE_COLUMN, "Outline")]
        else:
            ticking.append(None)
        symbol = self._class_button("Symbol", lambda: None)
        symbol.setMenu(self._symbol_menu())
        side = column(
            self._class_button("Colour…", self._ask_colour),
            symbol,
            self._class_button("Move up", partial(self._move, -1)),
            self._class_button("Move down", partial(self._move, 1)),
            button("Sort by name", self._sort),
            None,
            button("Reset", self._reset, "Show and outline every group, in its first colour, symbol and place"),
        )
        about = label("A colour, a symbol and a place hold in every figure.", soft=True, wrap=True)
        self.stack(row(column(self.list, row(*ticking)), side, gap=0.8), *switches, about, gap=0.6)

    def _make_list(self) -> QTreeWidget:
        tree = QTreeWidget(columnCount=4)
        tree.setHeaderLabels([self._classes().title, "Show", NOT_OUTLINED.title, "Objects"])
        tree.setAccessibleName("Groups")
        tree.setRootIsDecorated(False)
        tree.setSelectionBehavior(QTreeWidget.SelectionBehavior.SelectItems)  # so that the keys reach each tick
        tree.setColumnHidden(OUTLINE_COLUMN, OUTLINE_COLUMN not in self.unticked)
        header = tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(NAME_COLUMN, QHeaderView.ResizeMode.Stretch)
        tree.itemChanged.connect(lambda _, ticked_column: self._read_ticks(ticked_column))
        tree.currentItemChanged.connect(self.touch)
        return tree

    def _tick_buttons(self, ticked_column: int, verb: str) -> list[QWidget | None]:
        made: list[QWidget | None] = []
        for text, ticked in (("All", True), ("None", False)):
            each = button(text, partial(self._tick_every, ticked_column, ticked))
            each.setAccessibleName(f"{verb} {text.lower()}")
            made.append(each)
        return made

    def _class_button(self, text: str, act: Callable[[], object]) -> QPushButton:
        made = button(text, act)
        self.follow(lambda: made.setEnabled(self._current_label() != NO_CLASS))
        return made

    def _symbol_menu(self) -> QMenu:
        style = screen_style()
        menu = QMenu(self)
        for symbol, name in enumerate(SYMBOL_NAMES):
            icon = QIcon(swatch(LegendEntry(name, style.ink, symbol), style))
            menu.addAction(icon, name, partial(self._change_look, symbol=symbol))
        return menu

    def _classes(self) -> Categories:
        return self._colouring().classes

    def _colouring(self) -> Colouring:
        """The project is the present one, so that what was just chosen shows before the results have followed."""
        return colouring(replace(self.results, project=self.presenter.project), screen_style(), self.source)

    def _current_label(self) -> int:
        place = self.list.currentIndex().row()
        return self.labels[place] if place >= 0 else NO_CLASS

    def _fill(self) -> None:
        coloured = self._colouring()
        classes = coloured.classes
        self.labels = classes.present()[:MOST_LISTED]
        sizes = np.bincount(classes.labels)
        unticked = {place: setting.labels(self.presenter.project, classes) for place, setting in self.unticked.items()}
        with QSignalBlocker(self.list):
            for place, class_label in enumerate(self.labels):
                item = self.list.topLevelItem(place) or QTreeWidgetItem(self.list)
                item.setIcon(NAME_COLUMN, QIcon(swatch(coloured.looks[class_label], screen_style())))
                item.setText(NAME_COLUMN, classes.full_name(class_label))
                item.setToolTip(NAME_COLUMN, tip(classes.full_name(class_label)))
                item.setText(SIZE_COLUMN, f"{sizes[class_label]:,}")
                item.setTextAlignment(SIZE_COLUMN, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                for ticked_column, labels in unticked.items():
                    if class_label != NO_CLASS or ticked_column == SHOW_COLUMN:
                        item.setCheckState(ticked_column, check_state(class_label not in labels))
        if self.list.currentItem() is None and (first := self.list.topLevelItem(0)):
            self.list.setCurrentItem(first)

    def _read_ticks(self, ticked_column: int) -> None:
        unticked = []
        for place, class_label in enumerate(self.labels):
            item = self.list.topLevelItem(place)
            if item and item.checkState(ticked_column) == Qt.CheckState.Unchecked:
                unticked.append(class_label)
        self._untick(ticked_column, unticked)

    def _tick_every(self, ticked_column: int, ticked: bool) -> None:
        self._untick(ticked_column, [] if ticked else self._classes().present())

    def _untick(self, ticked_column: int, labels: list[int]) -> None:
        project = self.presenter.project
        setting = self.unticked[ticked_column]
        classes = self._classes()
        value = setting.value_with(project, self.source, [classes.name(class_label) for class_label in labels])
        self.controller.show(settings=setting.choose(project, value).view.settings)

    def _ask_colour(self) -> None:
        look = self._colouring().looks[self._current_label()]
        colour = QColorDialog.getColor(QColor(look.colour), self, "Colour")
        if not colour.isValid():
            return
        if self.source == GROUPS:
            recoloured = groups.recolour(self.presenter.project.groups, look.text, colour.name())
            self.presenter.edit("Colour a group", edits.set_groups, recoloured)
        else:
            self._change_look(colour=colour.name())

    def _change_look(self, **changes: Any) -> None:
        self._take_looks([replace(self._classes().chosen_look(self._current_label()), **changes)])

    def _take_looks(self, looks: list[ClassLook]) -> None:
        self.controller.show(looks=self.presenter.project.view.with_looks(looks).looks)
        self._fill()

    def _place_in_order(self, labels: list[int]) -> None:
        classes = self._classes()
        self._take_looks([replace(classes.chosen_look(each), place=place) for place, each in enumerate(labels)])

    def _move(self, steps: int) -> None:
        order = [class_label for class_label in self.labels if class_label != NO_CLASS]
        place = order.index(self._current_label())
        if 0 <= place + steps < len(order):
            order.insert(place + steps, order.pop(place))
            self._place_in_order(order)
            self.list.setCurrentIndex(self.list.model().index(place + steps, NAME_COLUMN))

    def _sort(self) -> None:
        classes = self._classes()
        labels = [class_label for class_label in self.labels if class_label != NO_CLASS]
        order = ordering([classes.name(class_label) for class_label in labels], False)
        self._place_in_order([labels[place] for place in order])

    def _reset(self) -> None:
        for ticked_column in self.unticked:
            self._untick(ticked_column, [])
        project = self.presenter.project
        self.controller.show(looks=tuple(look for look in project.view.looks if look.source != self.source))
        if self.source == GROUPS:
            plain = tuple(replace(group, colour="") for group in project.groups)
            self.presenter.edit("Reset the groups' colours", edits.set_groups, plain)
