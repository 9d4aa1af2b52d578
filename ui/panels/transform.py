"""The transform, as a preset or as a list of steps, with its effect on the variables."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QMenu, QWidget

from archclust.analysis.compare import transform_title
from archclust.engine.catalogue import PRESETS, TRANSFORMS, parameters_of
from archclust.engine.parameters import Parameter
from archclust.figures.distributions import BeforeAndAfter
from archclust.figures.scene import NothingToDraw

from ..commands.selection_menu import pop_up
from ..pane import named
from ..presenter import ProjectPresenter
from ..recipe_controls import parameter_control
from ..theme import em, screen_style
from ..views.canvas import Canvas
from ..widgets import Chooser, column, label, quiet_button, row, tip, tool
from .section import Section

Steps = tuple[str, ...]

UNTRANSFORMED = "Uses the values as they are, so the variables with the largest numbers decide."


class TransformPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Transform")
        self.preset = Chooser(self._set)
        self.preset.setAccessibleName("Transform")
        self.preset.explain = lambda steps: self.explained(_about(steps), transform=steps)
        self.about = label(soft=True, wrap=True)
        self.more = quiet_button("Steps", "Build a transform from several steps, in order", checkable=True)
        self.more.toggled.connect(self.touch)

        self.effect = Canvas(presenter)
        self.effect.setFixedHeight(em(4.6))
        self.effect.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._effect_drawn_from: object = None

        editor = self.shown_if(self._step_editor(), self.more.isChecked)
        self.parameter_rows = {
            parameter: named(parameter.title, parameter_control(self, parameter))
            for parameter in parameters_of(TRANSFORMS.values())
        }
        for parameter_row in self.parameter_rows.values():
            parameter_row.hide()
        self.build(self.preset, editor, *self.parameter_rows.values(), self.about, self.effect, beside=self.more)

    @property
    def chosen(self) -> Steps:
        return self.presenter.project.recipe.transform

    def refresh(self) -> None:
        in_use = self._parameters_in_use()
        for parameter, parameter_row in self.parameter_rows.items():
            parameter_row.setVisible(parameter in in_use)
        super().refresh()

        titles = {steps: title for title, steps in PRESETS.items()}
        titles.setdefault(self.chosen, transform_title(self.chosen))
        self.preset.offer(titles, self.chosen)
        self.about.setText(_about(self.chosen))
        self._show_steps()
        self._show_effect()

    def _step_editor(self) -> QWidget:
        self.steps = QListWidget()
        self.steps.setAccessibleName("Steps of the transform")
        self.steps.setFixedHeight(em(5))
        self.steps.currentRowChanged.connect(self._enable_tools)
        self.adding = tool("plus", "Add a step", self._offer_steps)
        self.removing = tool("minus", "Remove the step", self._remove)
        self.earlier = tool("up", "Do the step earlier", partial(self._move, -1))
        self.later = tool("down", "Do the step later", partial(self._move, 1))
        tools = row(self.adding, self.removing, self.earlier, self.later, None, gap=0)
        return column(self.steps, tools, gap=0)

    def _parameters_in_use(self) -> list[Parameter]:
        recipe = self.presenter.project.recipe
        steps = [TRANSFORMS[name] for name in self.chosen if name in TRANSFORMS]
        return [parameter for step in steps for parameter in step.parameters_in_use(recipe)]

    def _show_steps(self) -> None:
        titles = [f"{number}. {TRANSFORMS.title(name)}" for number, name in enumerate(self.chosen, 1)]
        listed = [self.steps.item(place).text() for place in range(self.steps.count())]
        if titles != listed:
            was_moved = len(titles) == len(listed)
            current = self.steps.currentRow() if was_moved else len(titles) - 1
            self.steps.clear()
            self.steps.addItems(titles)
            self.steps.setCurrentRow(current)
        self._enable_tools()

    def _show_effect(self) -> None:
        results = self.presenter.results
        style = screen_style()
        drawn_from = (results.prepared if results else None, style)
        if drawn_from == self._effect_drawn_from:
            return
        self._effect_drawn_from = drawn_from
        try:
            self.effect.show_scene(BeforeAndAfter(results, style) if results else None)
        except NothingToDraw:
            self.effect.show_scene(None)

    def _enable_tools(self) -> None:
        place = self.steps.currentRow()
        self.removing.setEnabled(place >= 0)
        self.earlier.setEnabled(place > 0)
        self.later.setEnabled(0 <= place < self.steps.count() - 1)

    def _set(self, steps: Steps) -> None:
        self.change_recipe("Transform", transform=steps)

    def _offer_steps(self) -> None:
        menu = QMenu(self, toolTipsVisible=True)
        for name, step in TRANSFORMS.items():
            longer = (*self.chosen, name)
            about, allowed = self.explained(step.help, transform=longer)
            item = menu.addAction(step.title, partial(self._set, longer))
            item.setToolTip(tip(about))
            item.setEnabled(allowed)
        pop_up(menu, self.adding.mapToGlobal(self.adding.rect().bottomLeft()))

    def _remove(self) -> None:
        self._set(tuple(name for place, name in enumerate(self.chosen) if place != self.steps.currentRow()))

    def _move(self, by: int) -> None:
        steps = list(self.chosen)
        place = self.steps.currentRow()
        if place < len(steps):  # the list may be a moment behind the recipe
            steps.insert(place + by, steps.pop(place))
            self.steps.setCurrentRow(place + by)
            self._set(tuple(steps))


def _about(steps: Steps) -> str:
    if not steps:
        return UNTRANSFORMED
    return TRANSFORMS.objection(steps[-1]) or TRANSFORMS[steps[-1]].help
