"""The Clusters tab: what the clusters are like, and how they compare with what is known."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from archclust.analysis.categories import KNOWN_CLASSES, PINNED
from archclust.analysis.findings import recipe_title
from archclust.analysis.results import Results
from archclust.analysis.tables.clusters import CRITERIA_TABLE, MEMBERS_TABLE, SEPARATING_TABLE, SUMMARY_TABLE
from archclust.analysis.tables.cross import CROSS_TABLE
from archclust.analysis.tables.means import MEANS_IN_CHOSEN_UNITS_TABLE
from archclust.figures.boxplots import BOX_PLOTS, BoxPlots
from archclust.figures.curves import BIC_CURVE, SILHOUETTE_CURVE, WSS_CURVE
from archclust.figures.profiles import PROFILES
from archclust.figures.scene import Scene
from archclust.figures.silhouettes import SILHOUETTES
from archclust.figures.style import Style
from archclust.model.project import Pin

from ..commands.exports import has_results
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..views.controls import controls
from ..views.plot import Plot
from ..widgets import flow, split
from .tab_set import Tab, TabSet


class ClustersTab(TabSet):
    def __init__(self, presenter: ProjectPresenter) -> None:
        tabs = [
            Tab("Summary", _summary_page),
            Tab("What sets them apart", SeparationPage),
            Tab("Cross-table", CrossPage),
            Tab("How many", CriteriaPage),
            Tab("Members", _members_page),
        ]
        super().__init__(presenter, tabs)


def _summary_page(presenter: ProjectPresenter) -> QWidget:
    upper = split(ResultCard(presenter, SUMMARY_TABLE), Plot(presenter, SILHOUETTES), shares=(3, 2))
    return split(upper, Plot(presenter, PROFILES), down=True)


def _members_page(presenter: ProjectPresenter) -> QWidget:
    return ResultCard(presenter, MEMBERS_TABLE)


class SeparationPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        settings = flow(*controls(self, BOX_PLOTS.settings))
        self.ranking = ResultCard(presenter, SEPARATING_TABLE)
        figure = replace(BOX_PLOTS, build=self._build_boxes, variant_of=BOX_PLOTS)
        self.boxes = Plot(presenter, figure, hint="Click a variable to put it first")
        self.ranking.grid.selectionModel().currentRowChanged.connect(self.boxes.rebuild)
        upper = split(self.ranking, self.boxes, shares=(1, 3))
        means = ResultCard(presenter, MEANS_IN_CHOSEN_UNITS_TABLE)
        self.stack(settings, split(upper, means, shares=(3, 2), down=True))

    def _build_boxes(self, results: Results, style: Style) -> Scene:
        return BoxPlots(results, style, first=self._clicked_variable())

    def _clicked_variable(self) -> str:
        model = self.ranking.grid.source
        current = self.ranking.grid.currentIndex()
        if not model.table or not current.isValid():
            return ""
        return model.table.fields[0].text(model.rows[current.row()])


class CrossPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        settings = controls(self, CROSS_TABLE.settings)
        about = "Keep these clusters, to compare with those of another recipe or K"
        pin = self.command("Pin this result", _pin, about, when=has_results)
        self.stack(flow(*settings, pin), ResultCard(presenter, CROSS_TABLE))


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
    pinned = replace(presenter.project, pin=pin)
    presenter.controller.apply("Pin the result", KNOWN_CLASSES.choose(pinned, PINNED))
