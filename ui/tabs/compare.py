"""The Compare tab: other recipes side by side, and what the clusters hang on."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from archclust.analysis.compare import COMPARISON, grid_recipe, transform_title
from archclust.analysis.findings import comparison_sentence, recipe_title, sensitivity_sentence
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.catalogue import METHODS, PRESETS
from archclust.model import edits
from archclust.model.messages import ArchClustError

from ..dialogs.form import Checklist, ask_form
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..views.finding import Finding
from ..views.plot import Plot
from ..widgets import column, flow, row, split
from .clusters import known_choice
from .pages import Pages


class CompareTab(Pages):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(
            {
                "Recipes": lambda: RecipesPage(presenter),
                "Agreement": lambda: _agreement(presenter),
                "What does it hang on?": lambda: SensitivityPage(presenter),
            }
        )


class RecipesPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.strips = Plot(presenter, "recipes", [COMPARISON], "Click a recipe's name to adopt it")
        self.strips.canvas.chosen.connect(lambda place: presenter.run(_adopt, place))
        self.table = ResultCard(presenter, "recipes", [COMPARISON])
        self.table.grid.clicked.connect(self._clicked)
        self.table.grid.activated.connect(self._clicked)
        controls = flow(
            self.command("Choose recipes…", _edit_grid),
            self.command(
                "Select those that move",
                _select_movers,
                "The objects that some recipe puts in another cluster",
                _is_compared,
            ),
            named("Compare with", known_choice(self)),
        )
        self.stack(_comparison_finding(presenter), split(self.strips, self.table, shares=(6, 5), down=True), controls)

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self.presenter.run(_adopt, int(self.table.grid.source.rows[index.row()]))


def _agreement(presenter: ProjectPresenter) -> QWidget:
    views = split(
        Plot(presenter, "agreement", [COMPARISON]),
        ResultCard(presenter, "objects_by_recipe", [COMPARISON]),
        shares=(6, 5),
    )
    return column(_comparison_finding(presenter), views)


class SensitivityPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        views = split(
            Plot(presenter, "sensitivity", [SENSITIVITY], "Click a bar to select who moves"),
            ResultCard(presenter, "sensitivity", [SENSITIVITY]),
        )
        untick = self.command(
            "Untick the noisy variables", _untick_noise, "Those marked “likely” under “Only noise?”", _noise
        )
        self.stack(
            Finding(presenter, SENSITIVITY, sensitivity_sentence, "Leave each variable out"), views, row(untick, None)
        )


def _comparison_finding(presenter: ProjectPresenter) -> Finding:
    return Finding(
        presenter,
        COMPARISON,
        lambda r: comparison_sentence(r) or "Recipes are compared for K from 2 to the largest K.",
        "Compare recipes",
    )


def _is_compared(presenter: ProjectPresenter) -> bool:
    found = presenter.results and presenter.results.find(COMPARISON)
    return bool(found and presenter.results and presenter.results.k in found.ks)


def _adopt(presenter: ProjectPresenter, place: int) -> None:
    """At the K for which it was shown. The place after the last recipe is the consensus."""
    results = presenter.current_results()
    if found := results.find(COMPARISON):
        entry = found.entries[place] if place < len(found.entries) else None
        project = grid_recipe(
            presenter.project,
            entry.transform if entry else presenter.project.recipe.transform,
            entry.method if entry else "consensus",
        )
        presenter.controller.apply("Adopt a recipe", project.with_recipe(k=results.k))
        presenter.said.emit(f"Adopted {recipe_title(project)}.")


def _select_movers(presenter: ProjectPresenter) -> None:
    results = presenter.current_results()
    if found := results.find(COMPARISON):
        presenter.controller.select(results.keys[found.loyalty(results.k) < 1])


def _edit_grid(presenter: ProjectPresenter) -> None:
    recipe = presenter.project.recipe
    offered = [*PRESETS.values(), *recipe.grid_transforms, recipe.transform]
    transforms = Checklist({steps: transform_title(steps) for steps in offered}, recipe.grid_transforms)
    methods = Checklist(
        {name: method.title for name, method in METHODS.items() if name != "consensus"}, recipe.grid_methods
    )
    about = "Each ticked transform is run with each ticked method, on Euclidean distance and the same draws."
    ask_form(presenter.window, "Recipes to compare", about, {"": row(transforms, methods, gap=1)}, "Compare")
    if len(transforms.ticked) * len(methods.ticked) < 2:
        raise ArchClustError("A comparison needs at least two recipes. Tick more transforms or methods.")
    presenter.controller.apply(
        "Choose recipes",
        presenter.project.with_recipe(grid_transforms=tuple(transforms.ticked), grid_methods=tuple(methods.ticked)),
    )


def _noise(presenter: ProjectPresenter) -> list[str]:
    return [
        trial.variable for trial in (presenter.results and presenter.results.find(SENSITIVITY)) or () if trial.is_noise
    ]


def _untick_noise(presenter: ProjectPresenter) -> None:
    presenter.edit("Untick the noisy variables", edits.tick_variables, _noise(presenter), False)
