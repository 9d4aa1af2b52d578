"""An open project: the settings at the side, the tabs, and the notes."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QFrame, QScrollArea, QSplitter, QVBoxLayout, QWidget

from .panels.analyses import AnalysesPanel
from .panels.legend import LegendPanel
from .panels.method import MethodPanel
from .panels.notes import NotesPanel, RefusalBanner
from .panels.transform import TransformPanel
from .panels.variables import VariablesPanel
from .presenter import ProjectPresenter
from .table.grid import Grid
from .tabs.clusters import ClustersTab
from .tabs.compare import CompareTab
from .tabs.data import DataTab, EditorPage
from .tabs.elements import ElementsTab
from .tabs.membership import MembershipTab
from .tabs.stability import StabilityTab
from .tabs.tab_set import Tab, TabSet
from .tabs.views import BiplotTab, DendrogramTab, HeatmapTab, Overview
from .theme import em
from .views.canvas import Canvas
from .widgets import column, fill, split

OVERVIEW_TAB = Tab("Overview", Overview)
DATA_TAB = Tab("Data", DataTab, "preparing.md")
DENDROGRAM_TAB = Tab("Dendrogram", DendrogramTab)
BIPLOT_TAB = Tab("Biplot", BiplotTab)
HEATMAP_TAB = Tab("Heatmap", HeatmapTab)
STABILITY_TAB = Tab("Stability", StabilityTab, "stability.md")
CLUSTERS_TAB = Tab("Clusters", ClustersTab, "methods.md")
COMPARE_TAB = Tab("Compare", CompareTab, "stability.md")
ELEMENTS_TAB = Tab("Elements", ElementsTab, "provenance.md")
MEMBERSHIP_TAB = Tab("Membership", MembershipTab, "provenance.md")
TABS = (
    OVERVIEW_TAB,
    DATA_TAB,
    DENDROGRAM_TAB,
    BIPLOT_TAB,
    HEATMAP_TAB,
    STABILITY_TAB,
    CLUSTERS_TAB,
    COMPARE_TAB,
    ELEMENTS_TAB,
    MEMBERSHIP_TAB,
)

SIDE_WIDTH = 21.5  # em
NOTES_HEIGHT = 3.9  # em
ALL_THE_REST = 1000  # the size of the part of a splitter that stretches


class Workspace(QWidget):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__()
        self.presenter = presenter
        self.tabs = TabSet(presenter, TABS, margin=0.5)
        self.side = _side_panel(presenter)

        main = split(column(RefusalBanner(presenter), self.tabs, gap=0), NotesPanel(presenter), down=True)
        main.setStretchFactor(0, 1)
        main.setSizes([ALL_THE_REST, em(NOTES_HEIGHT)])
        self._remember_sizes(main, "layout/notes")

        whole = split(self.side, main)
        whole.setStretchFactor(1, 1)
        whole.setSizes([em(SIDE_WIDTH), ALL_THE_REST])
        self._remember_sizes(whole, "layout/side")

        fill(QVBoxLayout(self), whole)
        presenter.revealed.connect(self._reveal)

    def turn_to(self, tab: Tab) -> None:
        """Shows the tab, and gives the keyboard to its table or figure."""
        page = self.tabs.turn_to(tab)
        self.presenter.later(partial(self._focus_first_view, page))

    def focus_settings(self) -> None:
        """Gives the keyboard to the first control of the side panel."""
        for control in self.side.findChildren(QAbstractButton):
            if control.isVisible():
                control.setFocus()
                return

    def editor_page(self) -> EditorPage:
        """Shows the table of data, and returns its page."""
        page = self.tabs.turn_to(DATA_TAB)
        assert isinstance(page, DataTab)
        return page.editor_page()

    def _reveal(self, variable: str) -> None:
        self.editor_page().reveal(variable)

    def _focus_first_view(self, page: QWidget) -> None:
        for view in page.findChildren(QAbstractScrollArea):
            if isinstance(view, Canvas | Grid) and view.isVisible():
                view.setFocus()
                return
        self.tabs.setFocus()

    def _remember_sizes(self, splitter: QSplitter, key: str) -> None:
        preferences = self.presenter.preferences
        splitter.restoreState(preferences.value(key, QByteArray()))  # type: ignore[arg-type]
        splitter.splitterMoved.connect(lambda: preferences.setValue(key, splitter.saveState()))


def _side_panel(presenter: ProjectPresenter) -> QScrollArea:
    panels: list[QWidget] = [AnalysesPanel(presenter)]
    if not presenter.project.table.holds_distances:
        panels += [VariablesPanel(presenter), TransformPanel(presenter)]
    panels.append(MethodPanel(presenter))
    legend = LegendPanel(presenter)

    side = QScrollArea(widgetResizable=True)
    side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    side.setFrameShape(QFrame.Shape.NoFrame)
    side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    side.setMinimumWidth(em(SIDE_WIDTH))
    side.setWidget(column(*panels, legend, None, gap=0.3, margin=0.45, grows=legend))
    return side
