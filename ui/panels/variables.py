"""Ticking the variables that are clustered."""

from dataclasses import dataclass
from functools import partial
from math import ceil

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QListWidget, QListWidgetItem, QMenu, QSizePolicy, QToolButton

from archclust.figures.style import Style
from archclust.model import edits
from archclust.model.chemistry import pretty
from archclust.model.element_sets import ElementSet, variables_in
from archclust.model.table import Role

from ..commands.sourcing import membership_of
from ..dialogs.form import check_state
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.painting import qcolour
from ..widgets import quiet_button, row, tip
from .section import Section

FEWEST_LINES = 4  # that stay in sight, however little room the panel has
FEWEST_TO_SEARCH = 10  # variables
WIDTH = 18.4  # ems


@dataclass(frozen=True)
class VariableList:
    """All that the panel shows, so that it is drawn again only when something has changed."""

    names: list[str]
    ticked: set[str]
    left_out: set[str]  # ticked, but of no use to the analysis
    style: Style


class _Grid(QListWidget):
    """As tall as its lines, where the panel has the room."""

    full_height = 0

    def sizeHint(self) -> QSize:
        return QSize(em(WIDTH), self.full_height)


class VariablesPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Variables")
        self.names: list[str] = []
        self._shown: VariableList | None = None
        self.list = _Grid()
        self.list.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.list.setFlow(QListView.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setAccessibleName("Variables")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._follow_item)
        self.all = quiet_button("All")
        self.all.clicked.connect(lambda: self._tick(self._names_in_sight(), True))
        self.none = quiet_button("None")
        self.none.clicked.connect(lambda: self._tick(self._names_in_sight(), False))
        self.sets = quiet_button("Only", "Tick one set of elements, and no others")
        self.sets.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        menu = QMenu(self.sets)
        self.set_actions = {each: menu.addAction(each.value, partial(self._tick_only, each)) for each in ElementSet}
        self.sets.setMenu(menu)
        self.search = QLineEdit(placeholderText="Find, as in Rb Sr", clearButtonEnabled=True)
        self.search.setAccessibleName("Find variables")
        self.search.setToolTip(tip("All and None then tick only the variables that are found."))
        self.search.textChanged.connect(self._filter)
        self.build(self.search, self.list, beside=row(self.all, self.none, self.sets, gap=0))

    def refresh(self) -> None:
        variables = self._variables()
        if variables == self._shown:
            return
        self.list.blockSignals(True)
        if variables.names != self.names:
            self._lay_out(variables.names)
        for place, name in enumerate(variables.names):
            item = self.list.item(place)
            item.setCheckState(check_state(name in variables.ticked))
            if name in variables.left_out:
                item.setForeground(qcolour(variables.style.alert))
                item.setToolTip(tip(f"{pretty(name)} is left out: see the notes"))
            else:
                item.setForeground(qcolour(variables.style.ink))
                item.setToolTip(tip(pretty(name)))
        self.list.blockSignals(False)
        self.list.viewport().update()
        self._shown = variables

    def _variables(self) -> VariableList:
        project = self.presenter.project
        results = self.presenter.results
        names = [column.name for column in project.table.having(Role.MEASUREMENT)]
        ticked = {column.name for column in project.recipe.variables(project.table)}
        left_out: set[str] = set()
        if self.presenter.shows_sourcing:
            found = membership_of(self.presenter)
            left_out = ticked - set(found.assessment.variables) if found else set()
        elif results and self.presenter.computing.is_current:
            left_out = ticked - set(results.prepared.measured.names)
        return VariableList(names, ticked, left_out, screen_style())

    def _lay_out(self, names: list[str]) -> None:
        self.names = names
        titles = [pretty(name) for name in names]
        self.list.clear()
        self.list.addItems(titles)
        # A long formula is cut short, rather than leave a single column for every variable.
        reported = [pretty(name) for name in names if not self.presenter.project.table.column(name).formula]
        across = max(_columns_that_fit(titles), min(_columns_that_fit(reported), 2))
        size = QSize(em(WIDTH) // across, em(1.55))
        self.list.setGridSize(size)
        for place in range(len(names)):
            self.list.item(place).setSizeHint(size)
        lines = ceil(len(names) / across)
        self.list.full_height = lines * size.height() + em(0.3)
        self.list.setMinimumHeight(min(lines, FEWEST_LINES) * size.height() + em(0.3))
        self.list.updateGeometry()

        for element_set, action in self.set_actions.items():
            action.setEnabled(bool(variables_in(self.presenter.project.table, element_set)))
        self.sets.setVisible(any(action.isEnabled() for action in self.set_actions.values()))
        self.search.setVisible(len(names) >= FEWEST_TO_SEARCH or bool(self.search.text()))
        self._filter()

    def _names_in_sight(self) -> list[str]:
        words = self.search.text().casefold().replace(",", " ").split()
        return [name for name in self.names if not words or any(word in name.casefold() for word in words)]

    def _filter(self) -> None:
        in_sight = set(self._names_in_sight())
        for place, name in enumerate(self.names):
            self.list.setRowHidden(place, name not in in_sight)

    def _tick_only(self, element_set: ElementSet) -> None:
        names = variables_in(self.presenter.project.table, element_set)
        self.presenter.edit("Tick variables", edits.use_only, names)

    def _follow_item(self, item: QListWidgetItem) -> None:
        self._tick([self.names[self.list.row(item)]], item.checkState() == Qt.CheckState.Checked)

    def _tick(self, names: list[str], used: bool) -> None:
        self._shown = None
        self.presenter.edit("Tick variables", edits.tick_variables, names, used)


def _columns_that_fit(titles: list[str]) -> int:
    return max(1, int(em(WIDTH) // (screen_style().widest(titles, 16) + em(2.4))))
