"""An open project: the settings at the side, the tabs, and the notes."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QFrame, QScrollArea, QSplitter, QVBoxLayout, QWidget

from archclust.analysis.choices import has_transform_to_choose
from archclust.analysis.sourcing.roster import is_sourcing

from .pane import Pane
from .panels.analyses import AnalysesPanel
from .panels.kinds import KindsBanner
from .panels.legend import LegendPanel
from .panels.method import MethodPanel
from .panels.notes import NotesPanel, RefusalBanner
from .panels.sourcing import MembershipTestPanel, ReferencesPanel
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
MEMBERSHIP_TAB = Tab("Membership", MembershipTab, "sourcing.md")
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
        if is_sourcing(presenter.project):
            self.tabs.turn_to(MEMBERSHIP_TAB)
        self.side = _side_panel(presenter)
        self.tabs.currentChanged.connect(self._follow_job)
        presenter.changed.connect(self._follow_job)
        self._follow_job()

        banners = [KindsBanner(presenter, self._show_kinds), RefusalBanner(presenter)]
        main = split(column(*banners, self.tabs, gap=0), NotesPanel(presenter), down=True)
        main.setStretchFactor(0, 1)
        main.setSizes([ALL_THE_REST, em(NOTES_HEIGHT)])
        self._remember_sizes(main, "layout/notes")

        whole = split(self.side, main)
        whole.setStretchFactor(1, 1)
        whole.setSizes([em(SIDE_WIDTH), ALL_THE_REST])
        self._remember_sizes(whole, "layout/side")

        fill(QVBoxLayout(self), whole)
        presenter.revealed.connect(self._reveal)
        presenter.element_plot_wanted.connect(self._show_element_plot)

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

    def _follow_job(self) -> None:
        """The side panel, the notes and the status bar speak of sourcing wherever no clusters are in sight."""
        project = self.presenter.project
        if self.tabs.current is MEMBERSHIP_TAB:
            shows_sourcing = bool(project.groups)
        else:
            shows_sourcing = self.tabs.current in (DATA_TAB, ELEMENTS_TAB) and is_sourcing(project)
        if shows_sourcing != self.presenter.shows_sourcing:
            self.presenter.shows_sourcing = shows_sourcing
            self.presenter.changed.emit()

    def _show_kinds(self) -> None:
        page = self.tabs.turn_to(DATA_TAB)
        assert isinstance(page, DataTab)
        page.show_kinds()

    def _reveal(self, variable: str) -> None:
        self.editor_page().reveal(variable)

    def _show_element_plot(self) -> None:
        page = self.tabs.turn_to(ELEMENTS_TAB)
        assert isinstance(page, ElementsTab)
        page.turn_to(page.tabs[0])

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


class JobPanels(Pane):
    """The settings of the job in hand: those of clustering, or those of sourcing."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        if presenter.project.table.holds_distances:
            self.stack(AnalysesPanel(presenter), MethodPanel(presenter), gap=0.3)
            return
        analyses = column(AnalysesPanel(presenter))
        transform = self.shown_if(TransformPanel(presenter), lambda: has_transform_to_choose(presenter.project.recipe))
        clustering = column(transform, MethodPanel(presenter), gap=0.3)
        sourcing = column(MembershipTestPanel(presenter), ReferencesPanel(presenter), gap=0.3)
        self.stack(
            self.shown_if(analyses, lambda: not presenter.shows_sourcing),
            VariablesPanel(presenter),
            self.shown_if(clustering, lambda: not presenter.shows_sourcing),
            self.shown_if(sourcing, lambda: presenter.shows_sourcing),
            gap=0.3,
        )
        self.refresh()


def _side_panel(presenter: ProjectPresenter) -> QScrollArea:
    legend = LegendPanel(presenter)
    side = QScrollArea(widgetResizable=True)
    side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    side.setFrameShape(QFrame.Shape.NoFrame)
    side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    side.setMinimumWidth(em(SIDE_WIDTH))
    side.setWidget(column(JobPanels(presenter), legend, None, gap=0.3, margin=0.45, grows=legend))
    return side
