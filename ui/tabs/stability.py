"""The Stability tab: the partition, each cluster and each object."""

from archclust.analysis.tables.trust import JACCARD_TABLE, RELIABILITY_TABLE
from archclust.engine.options import MAX_K, REPLICATES, SCHEME, SEED
from archclust.figures.flow import FLOW
from archclust.figures.stability import STABILITY_CURVE

from ..commands import selection
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..recipe_controls import parameter_control
from ..table.results import ResultCard
from ..views.finding import StabilityFinding
from ..views.plot import Plot
from ..widgets import flow, row, split

OPTIONS = (SCHEME, REPLICATES, MAX_K, SEED)


class StabilityTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        options = [named(option.title, parameter_control(self, option)) for option in OPTIONS]
        select_cores = self.command(
            "Select cores",
            selection.select_cores,
            about="The reliable members of the stable clusters",
            when=selection.has_stability,
        )
        select_doubtful = self.command(
            "Select doubtful",
            selection.select_doubtful,
            about="The objects under 80% reliability",
            when=selection.has_stability,
        )
        plots = split(
            Plot(presenter, STABILITY_CURVE, hint="Click to choose K"),
            Plot(presenter, FLOW, hint="Click a cluster to select it"),
        )
        tables = split(ResultCard(presenter, JACCARD_TABLE), ResultCard(presenter, RELIABILITY_TABLE))
        self.stack(
            StabilityFinding(presenter),
            split(plots, tables, shares=(4, 5), down=True),
            flow(*options, row(select_cores, select_doubtful)),
        )
