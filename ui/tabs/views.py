"""The overview, and the three views of the clusters with their settings."""

from archclust.analysis.findings import stability_sentence
from archclust.analysis.results import STABILITY
from archclust.model.table import Role

from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..views.finding import Finding
from ..views.plot import Plot
from ..widgets import Chooser, Number, flow, row, split

MOST_COMPONENTS = 30
MODES = {"colour": "Distance, by colour", "squares": "Distance, by size of square", "together": "How often together"}


def stability_finding(presenter: ProjectPresenter) -> Finding:
    return Finding(presenter, STABILITY, stability_sentence, "Test stability")


def descriptions(presenter: ProjectPresenter, none: str) -> dict[str, str]:
    return {"": none} | {column.name: column.name for column in presenter.project.table.having(Role.DESCRIPTION)}


def label_choice(pane: Pane) -> Chooser:
    def columns() -> dict[str, str]:
        table = pane.presenter.project.table
        others = table.having(Role.DESCRIPTION) if table.holds_distances else table.columns[1:]
        return {"": table.columns[0].name} | {column.name: column.name for column in others}

    return pane.view_choice("label_column", columns)


class Overview(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        upper = split(
            Plot(presenter, "dendrogram", hint="Drag the dashed line to cut"),
            Plot(presenter, "biplot", hint="Drag round objects to select"),
        )
        lower = split(Plot(presenter, "heatmap"), Plot(presenter, "stability", [STABILITY], "Click to choose K"))
        self.stack(stability_finding(presenter), split(upper, lower, shares=(6, 5), down=True))


class DendrogramTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        trust = self.view_check(
            "Show trust", "show_trust", "Each cluster's Jaccard at the cut, and each object's reliability"
        )
        hint = "Drag the dashed line to cut · click a branch to select it · turn the wheel to zoom"
        self.stack(flow(named("Labels", label_choice(self)), trust), Plot(presenter, "dendrogram", hint=hint))


class BiplotTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.axes = [Chooser(self._set_axes, 10), Chooser(self._set_axes, 10)]
        self.bandwidth = Number(0.2, 5, 1.0, 0.1)
        self.bandwidth.valueChanged.connect(lambda _: self.controller.show(bandwidth=self.bandwidth.number))
        controls = flow(
            named("Across", self.axes[0]),
            named("Up", self.axes[1]),
            named("Symbols", self.view_choice("symbol_column", lambda: descriptions(presenter, "As the colours"))),
            self.view_check("Arrows", "arrows", "The variables that weigh most on these axes"),
            row(
                self.view_check("Labels", "point_labels", "Name the objects, once 150 or fewer are in sight"),
                self.shown_if(label_choice(self), lambda: presenter.project.view.point_labels),
            ),
            self.view_check("Trust", "show_trust", "Draw objects under 80% reliability hollow"),
            self.view_check("Hulls", "hulls"),
            self.view_check("Density", "contours", "Contours that hold 25, 50, 75 and 90% of the density"),
            self.shown_if(named("Bandwidth", self.bandwidth), lambda: presenter.project.view.contours),
            self.view_check("Scree", "scree", "The share of the variance on each component"),
        )
        scree = self.shown_if(Plot(presenter, "scree"), lambda: presenter.project.view.scree)
        plot = Plot(presenter, "biplot", hint="Drag round objects to select them · turn the wheel to zoom")
        self.stack(controls, split(plot, scree, shares=(5, 2)))

    def refresh(self) -> None:
        super().refresh()
        view, results = self.presenter.project.view, self.presenter.results
        shares = results.projection.shares[:MOST_COMPONENTS].tolist() if results else []
        options = {number: f"{number} ({share:.1%})" for number, share in enumerate(shares, 1)}
        for axis, number in zip(self.axes, view.components if max(view.components) <= len(options) else (1, 2)):
            axis.offer(options, number).setEnabled(len(options) > 1)
        self.bandwidth.show_quietly(view.bandwidth)

    def _set_axes(self, _: int) -> None:
        across, up = (axis.value for axis in self.axes)
        self.controller.show(components=(across, up) if across != up else self.presenter.project.view.components[::-1])
        self.touch()


class HeatmapTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        controls = flow(
            named("Show", self.view_choice("heatmap_mode", lambda: MODES, 22)),
            named(
                "Order",
                self.view_choice(
                    "heatmap_order", lambda: {"tree": "As the tree", "cluster": "By cluster or colour"}, 16
                ),
            ),
            named("Labels", label_choice(self)),
        )
        self.stack(
            controls, Plot(presenter, "heatmap", hint="Drag over a block to select it · click a strip for its class")
        )
