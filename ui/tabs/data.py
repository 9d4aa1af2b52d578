"""The Data tab: the editor, the values as they are clustered, and the variables."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from archclust.analysis.results import Results
from archclust.analysis.tables import data
from archclust.analysis.tables.shape import ResultTable
from archclust.figures.catalogue import Figure
from archclust.figures.distributions import Histogram
from archclust.figures.scene import NothingToDraw, Scene
from archclust.figures.style import ALERT, Style
from archclust.model import edits
from archclust.model.table import Role

from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..table.data_model import BELOW, MISSING, REPLACED, shade
from ..table.editor import Editor
from ..table.editor_menus import install_menus
from ..table.results import ResultCard
from ..theme import em
from ..views.plot import Plot
from ..widgets import Chooser, chip, flow, label, row, split, tint_chip, tip, tool
from .pages import Pages

SHADES = {"Below detection": BELOW, "Missing": MISSING, "Zero, replaced": REPLACED, "Not a number": ALERT}


class DataTab(Pages):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(
            {
                "Table": lambda: EditorPage(presenter),
                "Variables": lambda: VariablesPage(presenter),
                "After replacement": lambda: ResultCard(
                    presenter, "prepared", empty="A distance matrix has no variables."
                ),
                "After the transform": lambda: ResultCard(
                    presenter, "transformed", empty="A distance matrix has no variables."
                ),
            }
        )

    def editor_page(self) -> "EditorPage":
        page = self.turn_to("Table")
        assert isinstance(page, EditorPage)
        return page


class EditorPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.editor = Editor(presenter)
        self.editor.setFrameShape(QFrame.Shape.StyledPanel)
        install_menus(self.editor)
        self.search, self.scope = (
            QLineEdit(placeholderText="Find"),
            Chooser(lambda _: self._search(), 10),
        )
        self.search.setToolTip(
            tip(
                "Text, a number, or a comparison such as >5. Put = first to match a whole cell.\n"
                "Enter goes to the next match."
            )
        )
        self.search.setAccessibleName("Find")
        self.search.setFixedWidth(em(11))
        self.search.textChanged.connect(lambda: presenter.later(self._search))
        self.search.returnPressed.connect(self._find_next)
        self.filter, self.tally = QCheckBox("Only matching rows"), label(soft=True)
        self.filter.clicked.connect(self._search)
        self.chips = {colour: chip(text, shade(colour)) for text, colour in SHADES.items()}
        finding = row(self.search, named("in", self.scope), self.filter, self.tally)
        sorting = row(
            tool("up", "Sort by this column, rising", lambda: self.editor.sort_by_current(False)),
            tool("down", "Sort by this column, falling", lambda: self.editor.sort_by_current(True)),
            gap=0,
        )
        self.stack(flow(finding, named("Sort", sorting), row(*self.chips.values())), self.editor)

    def refresh(self) -> None:
        table = self.presenter.project.table
        self.scope.offer(
            {"": "all columns"} | {name: name for name in list(table.names)[:500]}, self.editor.source.scope
        )
        self.editor.follow()
        self.filter.setChecked(self.editor.source.filters)
        shown = len(self.editor.source.rows)
        self.tally.setText(f"{shown:,} of {len(table):,}" if shown < len(table) else "")
        for colour, each in self.chips.items():
            tint_chip(each, shade(colour))

    def reveal(self, variable: str) -> None:
        self.search.clear()
        self._search()
        self.editor.reveal(self.presenter.project.table.names.get(variable, 0))

    def _search(self) -> None:
        source, filtered = self.editor.source, self.editor.source.filters
        source.query, source.filters = self.search.text().strip(), self.filter.isChecked()
        source.scope = self.scope.value if self.scope.options else ""
        self.editor.follow(arrange=filtered or source.filters)
        self.touch()

    def _find_next(self) -> None:
        self._search()
        if not self.editor.find_next():
            self.presenter.said.emit("No cell matches.")


class VariablesCard(ResultCard):
    """It needs no results, as it must help to choose variables when none is ticked."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, lambda _: None, empty="A distance matrix has no variables.")
        self.grid.clicked.connect(self._tick)

    def table_of(self, results: Results | None) -> ResultTable | None:
        return None if self.presenter.project.table.holds_distances else data.variables(self.presenter.project)

    def _tick(self, index: QModelIndex) -> None:
        table, project, place = self.grid.source.table, self.presenter.project, self.grid.source.rows[index.row()]
        if table and table.fields[index.column()].header == "Ticked":
            for column in project.table.having(Role.MEASUREMENT)[place : place + 1]:
                used = column in project.recipe.variables(project.table)
                self.presenter.edit("Tick variables", edits.tick_variables, [column.name], not used)


class VariablesPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.table = VariablesCard(presenter)
        self.histogram = Plot(
            presenter,
            Figure("Distribution", self._histogram, "The measured values of one variable."),
            hint="Click a variable above",
        )
        self.table.grid.selectionModel().currentRowChanged.connect(self.histogram.rebuild)
        rule = row(label("A value below detection counts as"), self.option("limit_share"), label("× its limit"), None)
        self.stack(
            rule, split(self.table, split(self.histogram, Plot(presenter, "variation")), shares=(4, 5), down=True)
        )

    def _histogram(self, results: Results, style: Style) -> Scene:
        columns, grid = results.project.table.having(Role.MEASUREMENT), self.table.grid
        if results.project.table.holds_distances:
            raise NothingToDraw("A distance matrix has no variables.")
        place = grid.source.rows[grid.currentIndex().row()] if grid.currentIndex().isValid() else 0
        return Histogram(results.project, columns[min(place, len(columns) - 1)].name, style)
