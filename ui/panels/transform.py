"""The transform, as a preset or as a list of steps, with its effect on the variables."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QMenu

from archclust.analysis.compare import transform_title
from archclust.engine.catalogue import PRESETS, TRANSFORMS
from archclust.figures.distributions import BeforeAndAfter
from archclust.figures.scene import NothingToDraw
from archclust.model.chemistry import pretty

from ..commands.selection_menu import pop_up
from ..pane import named
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..views.canvas import Canvas
from ..widgets import Chooser, column, label, quiet_button, row, tip, tool
from .section import Section

Steps = tuple[str, ...]

UNTRANSFORMED = "Uses the values as they are, so the variables with the largest numbers decide."


class TransformPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Transform")
        self.preset, self.about, self._shown = Chooser(self._set), label(soft=True, wrap=True), object()
        self.preset.setAccessibleName("Transform")
        self.preset.explain = lambda steps: self.explained(_about(steps), transform=steps)
        self.divisor = Chooser(lambda name: self.change_recipe("Divisor", divisor=name), 18)

        self.more = quiet_button("Steps", "Build a transform from several steps, in order", checkable=True)
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps of the transform")
        self.steps.setFixedHeight(em(5))
        self.more.toggled.connect(self.touch)
        self.adding = tool("plus", "Add a step", self._offer_steps)
        self.removing = tool("minus", "Remove the step", self._remove)
        self.moving = [
            tool("up", "Do the step earlier", partial(self._move, -1)),
            tool("down", "Do the step later", partial(self._move, 1)),
        ]
        self.steps.currentRowChanged.connect(self._enable_tools)
        editor = column(self.steps, row(self.adding, self.removing, *self.moving, None, gap=0), gap=0)

        self.effect = Canvas(presenter)
        self.effect.setFixedHeight(em(4.6))
        self.effect.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.build(
            self.preset,
            self.shown_if(editor, self.more.isChecked),
            self.shown_if(named("Divisor", self.divisor), lambda: "alr" in self.chosen),
            self.about,
            self.effect,
            beside=self.more,
        )

    @property
    def chosen(self) -> Steps:
        return self.presenter.project.recipe.transform

    def refresh(self) -> None:
        super().refresh()
        project, results, presets = (
            self.presenter.project,
            self.presenter.results,
            {steps: title for title, steps in PRESETS.items()},
        )
        self.preset.offer(
            presets if self.chosen in presets else presets | {self.chosen: transform_title(self.chosen)}, self.chosen
        )
        self.about.setText(_about(self.chosen))
        titles = [f"{number}. {TRANSFORMS[name].title}" for number, name in enumerate(self.chosen, 1)]
        if titles != [self.steps.item(place).text() for place in range(self.steps.count())]:
            current = self.steps.currentRow() if len(titles) == self.steps.count() else len(titles) - 1
            self.steps.clear()
            self.steps.addItems(titles)
            self.steps.setCurrentRow(current)
        self._enable_tools()
        if "alr" in self.chosen:
            names = [
                *(column.name for column in project.recipe.variables(project.table)),
                *filter(None, [project.recipe.divisor]),
            ]
            self.divisor.offer(
                {"": "The last variable"} | {name: pretty(name) for name in names}, project.recipe.divisor
            )
        if self._shown != (shown := (results and results.prepared, screen_style())):
            self._shown = shown
            try:
                self.effect.show_scene(BeforeAndAfter(results, screen_style()) if results else None)
            except NothingToDraw:
                self.effect.show_scene(None)

    def _enable_tools(self) -> None:
        place = self.steps.currentRow()
        for each, able in zip(
            (self.removing, *self.moving), (place >= 0, place > 0, 0 <= place < self.steps.count() - 1)
        ):
            each.setEnabled(able)

    def _set(self, steps: Steps) -> None:
        self.change_recipe("Transform", transform=steps)

    def _offer_steps(self) -> None:
        menu = QMenu(self, toolTipsVisible=True)
        for name, step in TRANSFORMS.items():
            about, allowed = self.explained(step.help, transform=(*self.chosen, name))
            item = menu.addAction(step.title, partial(self._set, (*self.chosen, name)))
            item.setToolTip(tip(about))
            item.setEnabled(allowed)
        pop_up(menu, self.adding.mapToGlobal(self.adding.rect().bottomLeft()))

    def _remove(self) -> None:
        self._set(tuple(name for place, name in enumerate(self.chosen) if place != self.steps.currentRow()))

    def _move(self, by: int) -> None:
        steps, place = list(self.chosen), self.steps.currentRow()
        if place < len(steps):  # the list may be a moment behind the recipe
            steps.insert(place + by, steps.pop(place))
            self.steps.setCurrentRow(place + by)
            self._set(tuple(steps))


def _about(steps: Steps) -> str:
    return TRANSFORMS[steps[-1]].help if steps else UNTRANSFORMED
