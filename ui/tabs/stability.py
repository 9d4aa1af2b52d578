"""The Stability tab: the partition, each cluster and each object."""

from archclust.analysis.results import STABILITY

from ..commands import selection
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..views.plot import Plot
from ..widgets import flow, row, split
from .views import stability_finding


class StabilityTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        settings = {"Scheme": "scheme", "Replicates": "replicates", "Largest K": "max_k", "Seed": "seed"}
        picks = row(
            self.command(
                "Select cores",
                selection.select_cores,
                "The reliable members of the stable clusters",
                selection.has_stability,
            ),
            self.command(
                "Select doubtful",
                selection.select_doubtful,
                "The objects under 80% reliability",
                selection.has_stability,
            ),
        )
        controls = flow(*(named(title, self.option(name)) for title, name in settings.items()), picks)
        plots = split(
            Plot(presenter, "stability", [STABILITY], "Click to choose K"),
            Plot(presenter, "flow", [STABILITY], "Click a cluster to select it"),
        )
        tables = split(ResultCard(presenter, "jaccard", [STABILITY]), ResultCard(presenter, "reliability", [STABILITY]))
        self.stack(stability_finding(presenter), split(plots, tables, shares=(4, 5), down=True), controls)
