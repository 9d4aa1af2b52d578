"""The overview, and the three views of the clusters with their settings."""

from archclust.analysis.choices import shows_own_partition
from archclust.figures.biplot import BIPLOT
from archclust.figures.dendrogram import DENDROGRAM
from archclust.figures.heatmap import HEATMAP
from archclust.figures.scree import SCREE_PLOT, SHOW_SCREE
from archclust.figures.stability import STABILITY_CURVE

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..views.controls import controls, shown_with
from ..views.finding import StabilityFinding
from ..views.plot import Plot
from ..views.portraits import PortraitsCard
from ..widgets import column, flow, split


class Overview(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        upper = split(
            Plot(presenter, DENDROGRAM, hint="Drag the dashed line to cut"),
            Plot(presenter, BIPLOT, hint="Drag round objects to select"),
        )
        curve = Plot(presenter, STABILITY_CURVE, hint="Click to choose K")
        verdicts = column(
            self.shown_if(PortraitsCard(presenter), lambda: shows_own_partition(presenter.project.recipe)),
            self.shown_if(curve, lambda: not shows_own_partition(presenter.project.recipe)),
        )
        lower = split(Plot(presenter, HEATMAP), verdicts, shares=(1, 2))
        self.stack(StabilityFinding(presenter), split(upper, lower, shares=(6, 5), down=True))


class DendrogramTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        hint = "Drag the dashed line to cut · click a branch to select it · turn the wheel to zoom"
        self.stack(flow(*controls(self, DENDROGRAM.settings)), Plot(presenter, DENDROGRAM, hint=hint))


class BiplotTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        settings = flow(*controls(self, (*BIPLOT.settings, SHOW_SCREE)))
        biplot = Plot(presenter, BIPLOT, hint="Drag round objects to select them · turn the wheel to zoom")
        scree = shown_with(self, Plot(presenter, SCREE_PLOT), SHOW_SCREE)
        self.stack(settings, split(biplot, scree, shares=(5, 2)))


class HeatmapTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        hint = "Drag over a block to select it · click a strip for its class"
        self.stack(flow(*controls(self, HEATMAP.settings)), Plot(presenter, HEATMAP, hint=hint))
