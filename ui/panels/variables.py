"""Ticking the variables that are clustered."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from archclust.model import edits
from archclust.model.chemistry import pretty
from archclust.model.table import Role

from ..dialogs.form import check_state
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.painting import qcolour
from ..widgets import quiet_button, row, tip
from .section import Section

MOST_LINES = 6


class VariablesPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Variables")
        self.names: list[str] = []
        self._shown: object = None
        self.list = QListWidget()
        self.list.setFlow(QListView.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setAccessibleName("Variables")
        self.list.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(
            lambda item: self._tick([self.names[self.list.row(item)]], item.checkState() == check_state(True))
        )
        self.all, self.none = quiet_button("All"), quiet_button("None")
        self.all.clicked.connect(lambda: self._tick(self.names, True))
        self.none.clicked.connect(lambda: self._tick(self.names, False))
        self.build(self.list, beside=row(self.all, self.none, gap=0))

    def refresh(self) -> None:
        project, results, style = self.presenter.project, self.presenter.results, screen_style()
        names = [column.name for column in project.table.having(Role.MEASUREMENT)]
        ticked = {column.name for column in project.recipe.variables(project.table)}
        left_out = (
            ticked - set(results.prepared.measured.names) if results and self.presenter.computing.is_current else set()
        )
        if self._shown == (shown := (names, ticked, left_out, style)):
            return
        self.list.blockSignals(True)
        if names != self.names:
            self._lay_out(names)
        for place, name in enumerate(names):
            item: QListWidgetItem = self.list.item(place)
            item.setCheckState(check_state(name in ticked))
            item.setForeground(qcolour(style.alert if name in left_out else style.ink))
            item.setToolTip(tip(pretty(name) + " is left out: see the notes" * (name in left_out)))
        self.list.blockSignals(False)
        self.list.viewport().update()
        self._shown = shown

    def _lay_out(self, names: list[str]) -> None:
        self.names, titles = names, [pretty(name) for name in names]
        self.list.clear()
        self.list.addItems(titles)
        across = max(1, int(em(18.4) // (screen_style().widest(titles, 16) + em(2.4))))
        size = QSize(em(18.4) // across, em(1.55))
        self.list.setGridSize(size)
        for place in range(len(names)):
            self.list.item(place).setSizeHint(size)
        self.list.setFixedHeight(min(-(-len(names) // across), MOST_LINES) * size.height() + em(0.3))

    def _tick(self, names: list[str], used: bool) -> None:
        self._shown = None
        self.presenter.edit("Tick variables", edits.tick_variables, names, used)
