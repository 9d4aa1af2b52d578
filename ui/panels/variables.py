"""Ticking the variables that are clustered."""

from dataclasses import dataclass
from math import ceil

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from archclust.figures.style import Style
from archclust.model import edits
from archclust.model.chemistry import pretty
from archclust.model.table import Role

from ..commands.sourcing import membership_of
from ..dialogs.form import check_state
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.painting import qcolour
from ..widgets import quiet_button, row, tip
from .section import Section

MOST_LINES = 6
WIDTH = 18.4  # ems


@dataclass(frozen=True)
class VariableList:
    """All that the panel shows, so that it is drawn again only when something has changed."""

    names: list[str]
    ticked: set[str]
    left_out: set[str]  # ticked, but of no use to the analysis
    style: Style


class VariablesPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Variables")
        self.names: list[str] = []
        self._shown: VariableList | None = None
        self.list = QListWidget()
        self.list.setFlow(QListView.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setAccessibleName("Variables")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._follow_item)
        self.all = quiet_button("All")
        self.all.clicked.connect(lambda: self._tick(self.names, True))
        self.none = quiet_button("None")
        self.none.clicked.connect(lambda: self._tick(self.names, False))
        self.build(self.list, beside=row(self.all, self.none, gap=0))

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
        lines = min(ceil(len(names) / across), MOST_LINES)
        self.list.setFixedHeight(lines * size.height() + em(0.3))

    def _follow_item(self, item: QListWidgetItem) -> None:
        self._tick([self.names[self.list.row(item)]], item.checkState() == Qt.CheckState.Checked)

    def _tick(self, names: list[str], used: bool) -> None:
        self._shown = None
        self.presenter.edit("Tick variables", edits.tick_variables, names, used)


def _columns_that_fit(titles: list[str]) -> int:
    return max(1, int(em(WIDTH) // (screen_style().widest(titles, 16) + em(2.4))))
