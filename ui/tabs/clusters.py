"""The Clusters tab: what the clusters, the groups or any classes are like, and how they compare with what is known."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from archclust.analysis.categories import KNOWN_CLASSES, PINNED
from archclust.analysis.findings import recipe_title
from archclust.analysis.tables.clusters import CRITERIA_TABLE, MEMBERS_TABLE, SUMMARY_TABLE
from archclust.analysis.tables.cross import ACROSS, CROSS_WITH_TOTALS_TABLE
from archclust.analysis.tables.means import MEANS_AS_CHOSEN_TABLE
from archclust.analysis.tables.separating import SEPARATING_TABLE
from archclust.figures.boxplots import BOX_PLOTS, FIRST_VARIABLE
from archclust.figures.curves import BIC_CURVE, SILHOUETTE_CURVE, WSS_CURVE
from archclust.figures.profiles import PROFILES
from archclust.figures.silhouettes import SILHOUETTES
from archclust.model.project import Pin
from archclust.model.view import CLUSTERS

from ..commands.exports import has_results
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..views.controls import change_setting, controls
from ..views.plot import Plot
from ..views.portraits import PortraitsCard
from ..widgets import column, flow, split
from .tab_set import Tab, TabSet


class ClustersTab(TabSet):
    def __init__(self, presenter: ProjectPresenter) -> None:
        tabs = [
            Tab("Summary", SummaryPage),
            Tab("In brief", PortraitsCard),
            Tab("What sets them apart", SeparationPage),
            Tab("Means", MeansPage),
            Tab("Cross-table", CrossPage),
            Tab("How many", CriteriaPage),
            Tab("Members", _members_page),
        ]
        super().__init__(presenter, tabs)


class SummaryPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        upper = split(ResultCard(presenter, SUMMARY_TABLE), Plot(presenter, SILHOUETTES), shares=(3, 2))
        lower = column(flow(*controls(self, PROFILES.settings)), Plot(presenter, PROFILES))
        self.stack(split(upper, lower, down=True))


def _members_page(presenter: ProjectPresenter) -> QWidget:
    return ResultCard(presenter, MEMBERS_TABLE)


class SeparationPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.ranking = ResultCard(presenter, SEPARATING_TABLE)
        self.ranking.grid.selectionModel().currentRowChanged.connect(self._put_first)
        boxes = Plot(presenter, BOX_PLOTS, hint="Click a variable to put it first")
        self.stack(flow(*controls(self, BOX_PLOTS.settings)), split(self.ranking, boxes, shares=(1, 3)))

    def _put_first(self, current: QModelIndex) -> None:
        model = self.ranking.grid.source
        if model.table and current.isValid():
            change_setting(self.presenter, FIRST_VARIABLE, model.table.fields[0].text(model.rows[current.row()]))


class MeansPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        settings = controls(self, MEANS_AS_CHOSEN_TABLE.settings)
        self.stack(flow(*settings), ResultCard(presenter, MEANS_AS_CHOSEN_TABLE))


class CrossPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        settings = controls(self, CROSS_WITH_TOTALS_TABLE.settings)
        about = "Keep these clusters, to compare with those of another recipe or K"
        pin = self.command("Pin this result", _pin, about, when=has_results)
        self.stack(flow(*settings, pin), ResultCard(presenter, CROSS_WITH_TOTALS_TABLE))


class CriteriaPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        plots = split(
            Plot(presenter, WSS_CURVE),
            Plot(presenter, SILHOUETTE_CURVE),
            self.shown_if(Plot(presenter, BIC_CURVE), lambda: presenter.results and presenter.results.method.gives_bic),
            shares=(3, 3, 4),
        )
        self.stack(split(plots, ResultCard(presenter, CRITERIA_TABLE), down=True))


def _pin(presenter: ProjectPresenter) -> None:
    results = presenter.current_results()
    title = f"{recipe_title(presenter.project)}, K = {results.k}"
    pin = Pin(title, keys=tuple(results.keys.tolist()), labels=tuple(results.labels.tolist()))
    pinned = ACROSS.choose(replace(presenter.project, pin=pin), CLUSTERS)
    presenter.controller.apply("Pin the result", KNOWN_CLASSES.choose(pinned, PINNED))
