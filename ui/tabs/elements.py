"""The Elements tab: the measurements themselves, against each other."""

from functools import partial

from archclust.analysis.elements import QuantitiesSetting, best_for_colours
from archclust.figures.dividing_lines import DIVIDING_LINES
from archclust.figures.elements import AXES, ELEMENT_PLOT, LOG_ACROSS, LOG_UP
from archclust.figures.figure import Figure
from archclust.figures.pairs import GRID_AXES, LOG_AXES, PAIR_GRID
from archclust.figures.rock_diagrams import ALKALI_SILICA_PLOT, POTASSIUM_SILICA_PLOT
from archclust.figures.spider import RARE_EARTH_NORMALISER, RARE_EARTH_PLOT, SPIDER, SPIDER_NORMALISER
from archclust.figures.ternary import CORNERS, TERNARY

from ..commands.selection_menu import move_button
from ..dialogs.dividing_lines import lines_button
from ..dialogs.waiting import wait_for
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..views.controls import change_setting, controls
from ..views.plot import Plot
from ..widgets import flow, row
from .geochemistry import PatternsPage, RocksPage
from .tab_set import Tab, TabSet


class ElementsTab(TabSet):
    def __init__(self, presenter: ProjectPresenter) -> None:
        tabs = [
            Tab("One pair", partial(ElementsPage, figure=ELEMENT_PLOT, axes=AXES)),
            Tab("Grid of pairs", partial(ElementsPage, figure=PAIR_GRID, axes=GRID_AXES)),
            Tab("Ternary", partial(ElementsPage, figure=TERNARY, axes=CORNERS)),
            Tab("Spider", partial(PatternsPage, figure=SPIDER, normaliser=SPIDER_NORMALISER)),
            Tab("Rare earths", partial(PatternsPage, figure=RARE_EARTH_PLOT, normaliser=RARE_EARTH_NORMALISER)),
            Tab("Alkali–silica", partial(RocksPage, figure=ALKALI_SILICA_PLOT)),
            Tab("Potash–silica", partial(RocksPage, figure=POTASSIUM_SILICA_PLOT)),
        ]
        super().__init__(presenter, tabs)


class ElementsPage(Pane):
    """One figure of elements, with a button that fills its `axes` with the best variables."""

    def __init__(self, presenter: ProjectPresenter, figure: Figure, axes: QuantitiesSetting) -> None:
        super().__init__(presenter)
        self.setting = axes
        settings = controls(self, figure.settings)
        if DIVIDING_LINES in figure.settings:
            settings.append(lines_button(self, figure))
        find_best = self.command(
            "Find the best pair" if len(axes.axes) == 2 else "Find the best",
            self._find_best,
            about="The variables on which the classes in colour overlap least",
            when=_has_variables,
        )
        plot = Plot(presenter, figure, hint="Drag round objects to select them, then move them to a group")
        self.stack(flow(*settings, row(find_best, move_button(self))), plot)

    def _find_best(self, presenter: ProjectPresenter) -> None:
        results = presenter.current_results()
        project = presenter.project
        log = LOG_AXES.value(project)
        if self.setting is AXES:
            log = LOG_ACROSS.value(project) or LOG_UP.value(project)
        names = wait_for(self, "Trying every pair", lambda _: best_for_colours(results, log))
        formulas = [(name,) for name in names[: len(self.setting.axes)]]
        change_setting(presenter, self.setting, self.setting.value_for(formulas))


def _has_variables(presenter: ProjectPresenter) -> bool:
    return bool(presenter.results and presenter.results.has_variables)
