"""The Compare tab: other recipes side by side, and what the clusters hang on."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from archclust.analysis.compare import COMPARISON, grid_recipe, transform_title
from archclust.analysis.findings import comparison_sentence, recipe_title, sensitivity_sentence
from archclust.analysis.results import Results
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.analysis.tables.comparison import (
    OBJECTS_BY_RECIPE_TABLE,
    RECIPES_TABLE,
    SENSITIVITY_TABLE,
    comparison_at_k,
    recipe_rows,
)
from archclust.engine.catalogue import PRESETS, grid_methods
from archclust.figures.recipes import AGREEMENT_MAP, RECIPE_STRIPS
from archclust.figures.sensitivity import SENSITIVITY_BARS
from archclust.model import edits
from archclust.model.messages import ArchClustError

from ..dialogs.form import Checklist, ask_form
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..views.controls import controls
from ..views.finding import Finding
from ..views.plot import Plot
from ..widgets import column, flow, row, split
from .tab_set import Tab, TabSet


class CompareTab(TabSet):
    def __init__(self, presenter: ProjectPresenter) -> None:
        tabs = [
            Tab("Recipes", RecipesPage),
            Tab("Agreement", _agreement_page),
            Tab("What does it hang on?", SensitivityPage),
        ]
        super().__init__(presenter, tabs)


class RecipesPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.strips = Plot(presenter, RECIPE_STRIPS, hint="Click a recipe's name to adopt it")
        self.strips.canvas.chosen.connect(lambda place: presenter.run(_adopt, place))
        self.table = ResultCard(presenter, RECIPES_TABLE)
        self.table.grid.clicked.connect(self._adopt_if_named)
        self.table.grid.activated.connect(self._adopt_if_named)
        choose = self.command("Choose recipes…", _choose_recipes)
        select_movers = self.command(
            "Select those that move",
            _select_movers,
            about="The objects that some recipe puts in another cluster",
            when=_is_compared,
        )
        self.stack(
            _comparison_finding(presenter),
            split(self.strips, self.table, shares=(6, 5), down=True),
            flow(choose, select_movers, *controls(self, RECIPES_TABLE.settings)),
        )

    def _adopt_if_named(self, index: QModelIndex) -> None:
        """The first column holds the recipes' names."""
        if index.column() == 0:
            self.presenter.run(_adopt, int(self.table.grid.source.rows[index.row()]))


def _agreement_page(presenter: ProjectPresenter) -> QWidget:
    views = split(Plot(presenter, AGREEMENT_MAP), ResultCard(presenter, OBJECTS_BY_RECIPE_TABLE), shares=(6, 5))
    return column(_comparison_finding(presenter), views)


class SensitivityPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        finding = Finding(presenter, SENSITIVITY, sensitivity_sentence, "Leave each variable out")
        views = split(
            Plot(presenter, SENSITIVITY_BARS, hint="Click a bar to select who moves"),
            ResultCard(presenter, SENSITIVITY_TABLE),
        )
        untick = self.command(
            "Untick the noisy variables",
            _untick_noisy_variables,
            about="Those marked “likely” under “Only noise?”",
            when=_noisy_variables,
        )
        self.stack(finding, views, row(untick, None))


def _comparison_finding(presenter: ProjectPresenter) -> Finding:
    def sentence(results: Results) -> str:
        return comparison_sentence(results) or "Recipes are compared for two clusters or more. Choose a K."

    return Finding(presenter, COMPARISON, sentence, "Compare recipes")


def _is_compared(presenter: ProjectPresenter) -> bool:
    return bool(presenter.results and comparison_at_k(presenter.results))


def _adopt(presenter: ProjectPresenter, place: int) -> None:
    """At the K for which it was shown."""
    results = presenter.current_results()
    comparison = comparison_at_k(results)
    if not comparison:
        return
    chosen = recipe_rows(results, comparison)[place]
    if results.is_own_partition and chosen.method == results.method.name:
        return
    transform = presenter.project.recipe.transform if chosen.transform is None else chosen.transform
    project = grid_recipe(presenter.project, transform, chosen.method)
    presenter.controller.apply("Adopt a recipe", project.with_recipe(k=results.k))
    presenter.said.emit(f"Adopted {recipe_title(project)}.")


def _select_movers(presenter: ProjectPresenter) -> None:
    results = presenter.current_results()
    if comparison := comparison_at_k(results):
        presenter.controller.select(results.keys[comparison.loyalty(results.k) < 1])


def _choose_recipes(presenter: ProjectPresenter) -> None:
    recipe = presenter.project.recipe
    offered = [*PRESETS.values(), *recipe.grid_transforms, recipe.transform]
    transforms = Checklist({steps: transform_title(steps) for steps in offered}, recipe.grid_transforms)
    method_titles = grid_methods()
    methods = Checklist(method_titles, recipe.grid_methods)
    about = "Each ticked transform is run with each ticked method, on Euclidean distance and the same draws."
    ask_form(presenter.window, "Recipes to compare", about, {"": row(transforms, methods, gap=1)}, "Compare")
    if len(transforms.ticked) * len(methods.ticked) < 2:
        raise ArchClustError("A comparison needs at least two recipes. Tick more transforms or methods.")
    chosen = presenter.project.with_recipe(grid_transforms=tuple(transforms.ticked), grid_methods=tuple(methods.ticked))
    presenter.controller.apply("Choose recipes", chosen)


def _noisy_variables(presenter: ProjectPresenter) -> list[str]:
    trials = presenter.results.find(SENSITIVITY) if presenter.results else None
    if not trials:
        return []
    return [trial.variable for trial in trials if trial.is_noise]


def _untick_noisy_variables(presenter: ProjectPresenter) -> None:
    presenter.edit("Untick the noisy variables", edits.tick_variables, _noisy_variables(presenter), False)
