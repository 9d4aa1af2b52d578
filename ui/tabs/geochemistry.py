"""The pages of the Elements tab that show the standard diagrams of geochemistry."""

from archclust.analysis.normalising import NormaliserSetting
from archclust.figures.figure import Figure

from ..commands.selection_menu import move_button
from ..dialogs.dividing_lines import lines_button
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..views.controls import controls
from ..views.plot import Plot
from ..widgets import flow


class PatternsPage(Pane):
    """A spider or rare-earth diagram."""

    def __init__(self, presenter: ProjectPresenter, figure: Figure, normaliser: NormaliserSetting) -> None:
        super().__init__(presenter)
        self.normaliser = normaliser
        chooser, *others = controls(self, figure.settings)
        to_selection = self.command(
            "To the selection",
            self._normalise_to_selection,
            about="Normalise to the selected object, or to the median of several",
            when=lambda presenter: len(presenter.controller.selected_objects),
        )
        presenter.selected.connect(self.touch)
        plot = Plot(presenter, figure, hint="Click a line, or drag a box. Selected objects are drawn one by one.")
        self.stack(flow(chooser, to_selection, *others, move_button(self)), plot)

    def _normalise_to_selection(self, presenter: ProjectPresenter) -> None:
        project = self.normaliser.choose_objects(presenter.project, presenter.controller.selected_objects)
        presenter.controller.show(settings=project.view.settings)


class RocksPage(Pane):
    """A diagram by which volcanic rocks are named."""

    def __init__(self, presenter: ProjectPresenter, figure: Figure) -> None:
        super().__init__(presenter)
        plot = Plot(presenter, figure, hint="Drag round objects to select them, then move them to a group")
        self.stack(flow(*controls(self, figure.settings), lines_button(self, figure), move_button(self)), plot)
