"""The Stability tab: the partition, each cluster and each object."""

from PySide6.QtWidgets import QWidget

from archclust.analysis.choices import shows_own_partition
from archclust.analysis.tables.trust import CLUSTER_TRUST_TABLE, JACCARD_TABLE, OBJECT_TRUST_TABLE, RELIABILITY_TABLE
from archclust.engine.options import AUTOMATIC, MAX_K, REPLICATES, SCHEME, SEED
from archclust.engine.parameters import NumberParameter
from archclust.figures.flow import FLOW
from archclust.figures.stability import STABILITY_CURVE

from ..commands import selection
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..recipe_controls import parameter_control, show_if_known
from ..table.results import ResultCard
from ..views.finding import StabilityFinding
from ..views.plot import Plot
from ..widgets import Number, column, flow, label, row, split, tip
from .tab_set import Tab, TabSet

NOTHING_TO_RATE = "One population has no clusters to rate. The next page tests the cuts of its tree."


class OwnPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        tables = split(ResultCard(presenter, CLUSTER_TRUST_TABLE), ResultCard(presenter, OBJECT_TRUST_TABLE))
        excuse = column(label(NOTHING_TO_RATE, soft=True, wrap=True), None)
        self.stack(
            self.shown_if(tables, lambda: not self._is_one_population()),
            self.shown_if(excuse, self._is_one_population),
        )

    def _is_one_population(self) -> bool:
        results = self.presenter.results
        return results is not None and results.k < 2


def _cuts_page(presenter: ProjectPresenter) -> QWidget:
    plots = split(
        Plot(presenter, STABILITY_CURVE, hint="Click to choose K"),
        Plot(presenter, FLOW, hint="Click a cluster to select it"),
    )
    tables = split(ResultCard(presenter, JACCARD_TABLE), ResultCard(presenter, RELIABILITY_TABLE))
    return split(plots, tables, shares=(4, 5), down=True)


OWN_PAGE = Tab("Automatic clusters", OwnPage)
CUTS_PAGE = Tab("Cuts of the tree", _cuts_page)


class StabilityTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        options = [
            named(SCHEME.title, parameter_control(self, SCHEME)),
            named(REPLICATES.title, self._number_in_effect(REPLICATES)),
            named(MAX_K.title, self._number_in_effect(MAX_K)),
            named(SEED.title, parameter_control(self, SEED)),
            self.command(
                "Reset",
                _reset_numbers,
                about="Leave the replicates and the largest K to the program again",
                when=_has_own_numbers,
            ),
        ]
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
        self.pages = TabSet(presenter, [OWN_PAGE, CUTS_PAGE])
        self._showed_own: bool | None = None  # at the last refresh
        self._follow_method()
        self.follow(self._follow_method)
        self.stack(StabilityFinding(presenter), self.pages, flow(*options, row(select_cores, select_doubtful)))

    def _follow_method(self) -> None:
        """Only a method's own partition has a page beside that of every K."""
        shows_own = shows_own_partition(self.presenter.project.recipe)
        if shows_own != self._showed_own:
            self._showed_own = shows_own
            self.pages.tabBar().setVisible(shows_own)
            self.pages.turn_to(OWN_PAGE if shows_own else CUTS_PAGE)

    def _number_in_effect(self, option: NumberParameter) -> Number:
        """Make the field for a number that is automatic until the user changes it."""
        least, most = option.bounds
        number = Number(least, most, int(least), option.step)
        number.setAccessibleName(option.title)
        number.setToolTip(tip(option.help))

        def show_current() -> None:
            chosen = option.value(self.presenter.project.recipe)
            if chosen != AUTOMATIC:
                show_if_known(number, chosen)
            elif self.presenter.results:
                show_if_known(number, option.value(self.presenter.results.recipe))
            else:
                show_if_known(number, None)

        number.valueChanged.connect(lambda _: self.change_recipe(option.title, **{option.name: number.number}))
        self.follow(show_current)
        return number


def _has_own_numbers(presenter: ProjectPresenter) -> bool:
    recipe = presenter.project.recipe
    return recipe.replicates != AUTOMATIC or recipe.max_k != AUTOMATIC


def _reset_numbers(presenter: ProjectPresenter) -> None:
    automatic = presenter.project.with_recipe(replicates=AUTOMATIC, max_k=AUTOMATIC)
    presenter.controller.apply("Reset the test of stability", automatic)
