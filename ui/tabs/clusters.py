"""The Clusters tab: what the clusters are like, and how they compare with what is known."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from archclust.analysis.categories import PINNED, known, known_sources
from archclust.analysis.findings import recipe_title
from archclust.analysis.results import DIAGNOSTICS, Results
from archclust.analysis.tables import TABLES
from archclust.figures.catalogue import FIGURES
from archclust.figures.profiles import NO_VARIABLES, BoxPlots
from archclust.figures.scene import Scene
from archclust.figures.style import Style
from archclust.model.project import Pin

from ..commands.exports import has_results
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..views.plot import Plot
from ..widgets import Chooser, flow, split
from .pages import Pages


class ClustersTab(Pages):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(
            {
                "Summary": lambda: _summary(presenter),
                "What sets them apart": lambda: SeparationPage(presenter),
                "Cross-table": lambda: CrossPage(presenter),
                "How many": lambda: CriteriaPage(presenter),
                "Members": lambda: ResultCard(presenter, "memberships", [DIAGNOSTICS]),
            }
        )


def _summary(presenter: ProjectPresenter) -> QWidget:
    upper = split(
        ResultCard(presenter, "clusters", [DIAGNOSTICS]), Plot(presenter, "silhouettes", [DIAGNOSTICS]), shares=(3, 2)
    )
    return split(upper, Plot(presenter, "profiles"), down=True)


class SeparationPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        units = self.view_choice(
            "measured_units", lambda: {True: "The measured units", False: "The transformed values"}, 18
        )
        self.ranking = ResultCard(presenter, "separating", empty=NO_VARIABLES)
        self.boxes = Plot(
            presenter, replace(FIGURES["boxplots"], build=self._boxes), hint="Click a variable to put it first"
        )
        self.ranking.grid.selectionModel().currentRowChanged.connect(self.boxes.rebuild)
        means = ResultCard(
            presenter, lambda r: TABLES["cluster_means" if r.project.view.measured_units else "transformed_means"](r)
        )
        self.stack(
            flow(named("Show", units)),
            split(split(self.ranking, self.boxes, shares=(1, 3)), means, shares=(3, 2), down=True),
        )

    def _boxes(self, results: Results, style: Style) -> Scene:
        source, current = self.ranking.grid.source, self.ranking.grid.currentIndex()
        first = source.table.fields[0].values[source.rows[current.row()]] if source.table and current.isValid() else ""
        return BoxPlots(results, style, first)


class CrossPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        about = "Keep these clusters, to compare with those of another recipe or K"
        controls = flow(
            named("Compare the clusters with", known_choice(self)),
            self.command("Pin this result", _pin, about, has_results),
        )
        empty = "There is nothing to compare with. Choose a column above, or pin a result and then change the recipe."
        self.stack(controls, ResultCard(presenter, "cross", empty=empty))


class CriteriaPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        wss, silhouette, bic = (Plot(presenter, name, [DIAGNOSTICS]) for name in ("wss", "silhouette-by-k", "bic"))
        plots = split(
            wss, silhouette, self.shown_if(bic, lambda: presenter.project.recipe.method == "gaussian"), shares=(3, 3, 4)
        )
        self.stack(split(plots, ResultCard(presenter, "criteria", [DIAGNOSTICS]), down=True))


def known_choice(pane: Pane) -> Chooser:
    def sync() -> None:
        results = pane.presenter.results
        classes = known(results) if results else None
        sources = known_sources(results) if results else {}
        chooser.offer(sources if classes else {"": "nothing"} | sources, classes and classes.source).setEnabled(
            bool(sources)
        )

    chooser = Chooser(lambda source: pane.controller.show(known_column=source), 18)
    pane.follow(sync)
    return chooser


def _pin(presenter: ProjectPresenter) -> None:
    results = presenter.current_results()
    pin = Pin(
        f"{recipe_title(presenter.project)}, K = {results.k}",
        tuple(results.keys.tolist()),
        tuple(results.labels.tolist()),
    )
    presenter.controller.apply("Pin the result", replace(presenter.project, pin=pin).with_view(known_column=PINNED))
