"""The Data tab: the editor, the values as they are clustered, and the variables."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from archclust.analysis.results import Results
from archclust.analysis.tables import data
from archclust.analysis.tables.shape import ResultTable, TableDefinition
from archclust.engine.options import LIMIT_SHARE
from archclust.figures.distributions import Histogram
from archclust.figures.figure import Figure
from archclust.figures.scene import NothingToDraw, Scene
from archclust.figures.style import Style
from archclust.figures.variation import VARIATION_MAP
from archclust.model import edits
from archclust.model.cells import Status
from archclust.model.table import Role

from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..recipe_controls import parameter_control
from ..table.data_model import shade
from ..table.editor import Editor
from ..table.editor_menus import install_menus
from ..table.results import ResultCard
from ..theme import em
from ..views.plot import Plot
from ..widgets import Chooser, chip, flow, label, row, split, tint_chip, tip, tool
from .quality import KINDS_TAB, QualityPage
from .tab_set import Tab, TabSet

SHADE_KEY = {
    Status.BELOW_DETECTION: "Below detection",
    Status.ABOVE_RANGE: "Above range",
    Status.MISSING: "Missing",
    Status.MEASURED: "Too low for a log",
    Status.UNREADABLE: "Unusable",
}
FIND_HELP = (
    "Text, a number, or a comparison such as >5. Put = first to match a whole cell.\nEnter goes to the next match."
)
MOST_COLUMNS_OFFERED = 500


class EditorPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.editor = Editor(presenter)
        self.editor.setFrameShape(QFrame.Shape.StyledPanel)
        install_menus(self.editor)

        self.search = QLineEdit(placeholderText="Find")
        self.search.setToolTip(tip(FIND_HELP))
        self.search.setAccessibleName("Find")
        self.search.setFixedWidth(em(11))
        self.search.textChanged.connect(lambda: presenter.later(self._search))
        self.search.returnPressed.connect(self._find_next)
        self.searched_column = Chooser(lambda _: self._search(), 10)
        self.filter = QCheckBox("Only matching rows")
        self.filter.clicked.connect(self._search)
        self.tally = label(soft=True)
        self.chips = {status: chip(text, shade(status)) for status, text in SHADE_KEY.items()}

        finding = row(self.search, named("in", self.searched_column), self.filter, self.tally)
        sorting = row(
            tool("up", "Sort by this column, rising", lambda: self.editor.sort_by_current(False)),
            tool("down", "Sort by this column, falling", lambda: self.editor.sort_by_current(True)),
            gap=0,
        )
        self.stack(flow(finding, named("Sort", sorting), row(*self.chips.values())), self.editor)

    def refresh(self) -> None:
        table = self.presenter.project.table
        source = self.editor.source
        names = list(table.names)[:MOST_COLUMNS_OFFERED]
        self.searched_column.offer({"": "all columns"} | {name: name for name in names}, source.searched_column)
        self.editor.follow()
        self.filter.setChecked(source.hides_other_rows)
        shown = len(source.rows)
        self.tally.setText(f"{shown:,} of {len(table):,}" if shown < len(table) else "")
        for status, each in self.chips.items():
            tint_chip(each, shade(status))
        has_above_range = any((column.status == Status.ABOVE_RANGE).any() for column in table.columns)
        self.chips[Status.ABOVE_RANGE].setVisible(has_above_range)

    def reveal(self, variable: str) -> None:
        """Bring the selected objects and a variable into sight, whatever was being searched for."""
        self.search.clear()
        self._search()
        self.editor.reveal(self.presenter.project.table.names.get(variable, 0))

    def _search(self) -> None:
        source = self.editor.source
        hid_rows = source.hides_other_rows
        source.query = self.search.text().strip()
        source.hides_other_rows = self.filter.isChecked()
        source.searched_column = self.searched_column.value if self.searched_column.options else ""
        self.editor.follow(arrange=hid_rows or source.hides_other_rows)
        self.touch()

    def _find_next(self) -> None:
        self._search()
        if not self.editor.find_next():
            self.presenter.said.emit("No cell matches.")


class VariablesCard(ResultCard):
    """It needs no results, as it must help to choose variables when none is ticked."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, TableDefinition(lambda _: None, if_empty=data.ONLY_DISTANCES))
        self.grid.clicked.connect(self._tick)

    def table_of(self, results: Results | None) -> ResultTable | None:
        if self.presenter.project.table.holds_distances:
            return None
        return data.variables(self.presenter.project)

    def _tick(self, index: QModelIndex) -> None:
        project = self.presenter.project
        measurements = project.table.having(Role.MEASUREMENT)
        place = self.grid.source.rows[index.row()]
        if index.column() == data.TICKED_COLUMN and place < len(measurements):
            column = measurements[place]
            is_ticked = column in project.recipe.variables(project.table)
            self.presenter.edit("Tick variables", edits.tick_variables, [column.name], not is_ticked)


class VariablesPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.table = VariablesCard(presenter)
        distribution = Figure("Distribution", self._histogram, "The measured values of one variable.")
        self.histogram = Plot(presenter, distribution, hint="Click a variable above")
        self.table.grid.selectionModel().currentRowChanged.connect(self.histogram.rebuild)
        share = parameter_control(self, LIMIT_SHARE)
        rule = row(label("A value below detection counts as"), share, label("× its limit"), None)
        plots = split(self.histogram, Plot(presenter, VARIATION_MAP))
        self.stack(rule, split(self.table, plots, shares=(4, 5), down=True))

    def _histogram(self, results: Results, style: Style) -> Scene:
        if results.project.table.holds_distances:
            raise NothingToDraw(data.ONLY_DISTANCES)
        measurements = results.project.table.having(Role.MEASUREMENT)
        grid = self.table.grid
        place = grid.source.rows[grid.currentIndex().row()] if grid.currentIndex().isValid() else 0
        return Histogram(results.project, measurements[min(place, len(measurements) - 1)].name, style)


TABLE_TAB = Tab("Table", EditorPage)
QUALITY_TAB = Tab("Quality", QualityPage)
TABS = (
    TABLE_TAB,
    Tab("Variables", VariablesPage),
    QUALITY_TAB,
    Tab("After replacement", lambda presenter: ResultCard(presenter, data.PREPARED_TABLE)),
    Tab("After the transform", lambda presenter: ResultCard(presenter, data.TRANSFORMED_TABLE)),
)


class DataTab(TabSet):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, TABS)

    def show_kinds(self) -> None:
        page = self.turn_to(QUALITY_TAB)
        assert isinstance(page, QualityPage)
        page.tabs.turn_to(KINDS_TAB)

    def editor_page(self) -> EditorPage:
        """Turn to the editor, and return its page."""
        page = self.turn_to(TABLE_TAB)
        assert isinstance(page, EditorPage)
        return page
