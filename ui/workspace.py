"""An open project: the settings at the side, the tabs, and the notes."""

from functools import partial

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractScrollArea, QFrame, QScrollArea, QVBoxLayout, QWidget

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
from .tabs.pages import Pages
from .tabs.stability import StabilityTab
from .tabs.views import BiplotTab, DendrogramTab, HeatmapTab, Overview
from .theme import em
from .views.canvas import Canvas
from .widgets import column, fill, split

TABS = {
    "Overview": Overview,
    "Data": DataTab,
    "Dendrogram": DendrogramTab,
    "Biplot": BiplotTab,
    "Heatmap": HeatmapTab,
    "Stability": StabilityTab,
    "Clusters": ClustersTab,
    "Compare": CompareTab,
    "Elements": ElementsTab,
    "Membership": MembershipTab,
}


class Workspace(QWidget):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__()
        self.presenter = presenter
        self.tabs = Pages({title: partial(kind, presenter) for title, kind in TABS.items()}, margin=0.5)
        recipe = (
            [] if presenter.project.table.holds_distances else [VariablesPanel(presenter), TransformPanel(presenter)]
        )
        legend = LegendPanel(presenter)
        side = self.side = QScrollArea(widgetResizable=True)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFrameShape(QFrame.Shape.NoFrame)
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side.setMinimumWidth(em(21.5))
        side.setWidget(
            column(
                AnalysesPanel(presenter),
                *recipe,
                MethodPanel(presenter),
                legend,
                None,
                gap=0.3,
                margin=0.45,
                grows=legend,
            )
        )
        main = split(column(RefusalBanner(presenter), self.tabs, gap=0), NotesPanel(presenter), down=True)
        whole = split(side, main)
        self.splitters = {"side": whole, "notes": main}
        for (name, splitter), stretched, sizes in zip(
            self.splitters.items(), (1, 0), ([em(21.5), 1000], [1000, em(3.9)])
        ):
            splitter.setStretchFactor(stretched, 1)
            splitter.setStretchFactor(1 - stretched, 0)
            splitter.setSizes(sizes)
            splitter.restoreState(presenter.preferences.value(f"layout/{name}", QByteArray()))  # type: ignore[arg-type]
            splitter.splitterMoved.connect(self._remember_layout)
        fill(QVBoxLayout(self), whole)
        presenter.revealed.connect(lambda variable: self.editor_page().reveal(variable))

    def turn_to(self, title: str) -> None:
        """For the keyboard, which goes to the page's table or figure."""
        page = self.tabs.turn_to(title)

        def focus() -> None:
            views = [view for view in page.findChildren(QAbstractScrollArea) if isinstance(view, Canvas | Grid)]
            next((view for view in views if view.isVisible()), self.tabs).setFocus()

        self.presenter.later(focus)

    def focus_settings(self) -> None:
        next(each for each in self.side.findChildren(QAbstractButton) if each.isVisible()).setFocus()

    def editor_page(self) -> EditorPage:
        tab = self.tabs.turn_to("Data")
        assert isinstance(tab, DataTab)
        return tab.editor_page()

    def _remember_layout(self) -> None:
        for name, splitter in self.splitters.items():
            self.presenter.preferences.setValue(f"layout/{name}", splitter.saveState())
