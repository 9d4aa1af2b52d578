"""A part of the workspace that follows the project while it is in sight, and the controls bound to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QPushButton, QVBoxLayout, QWidget

from archclust.analysis.pipeline import Stage
from archclust.analysis.rules import choose, objection
from archclust.engine.catalogue import Choice
from archclust.engine.options import OPTIONS
from archclust.model.messages import ArchClustError
from archclust.model.project import Project
from archclust.model.recipe import Recipe

from .presenter import ProjectPresenter
from .widgets import Chooser, Number, button, fill, label, row, tip


class Pane(QWidget):
    def __init__(self, presenter: ProjectPresenter, needs: Sequence[Stage[Any]] = ()) -> None:
        super().__init__()
        self.presenter, self.controller, self.needs = presenter, presenter.controller, needs
        self._syncs: list[Callable[[], object]] = []
        presenter.changed.connect(self.touch)

    def stack(self, *parts: QWidget | None, gap: float = 0.4, margin: float = 0) -> None:
        fill(QVBoxLayout(self), *parts, gap=gap, margin=margin)

    def touch(self) -> None:
        if self.isVisible():
            self.presenter.later(self.refresh)

    def refresh(self) -> None:
        for sync in self._syncs:
            sync()

    def showEvent(self, event: QShowEvent) -> None:
        if self.needs:
            self.presenter.later(self._state_needs)
        self.touch()

    def hideEvent(self, event: QHideEvent) -> None:
        self.presenter.computing.release(id(self))

    def _state_needs(self) -> None:
        if self.isVisible():
            self.presenter.computing.want(id(self), self.needs)

    def follow(self, sync: Callable[[], object]) -> None:
        self._syncs.append(sync)

    def shown_if(self, widget: QWidget, condition: Callable[[], object]) -> QWidget:
        widget.setHidden(True)
        self.follow(lambda: widget.setHidden(not condition()))
        return widget

    def command(
        self,
        text: str,
        run: Callable[[ProjectPresenter], None],
        about: str = "",
        when: Callable[[ProjectPresenter], object] = bool,
    ) -> QPushButton:
        made = button(text, lambda: self.presenter.run(run), about)
        self.follow(lambda: made.setEnabled(bool(when(self.presenter))))
        return made

    def view_check(self, text: str, name: str, about: str = "") -> QCheckBox:
        box = QCheckBox(text)
        box.setToolTip(tip(about))
        box.clicked.connect(lambda on: self.controller.show(**{name: box.isChecked()}))
        self.follow(lambda: box.setChecked(getattr(self.presenter.project.view, name)))
        return box

    def view_choice(self, name: str, options: Callable[[], Mapping[Any, str]], letters: int = 12) -> Chooser:
        chooser = Chooser(lambda value: self.controller.show(**{name: value}), letters)
        self.follow(lambda: chooser.offer(options(), getattr(self.presenter.project.view, name)))
        return chooser

    def recipe_choice(self, name: str, title: str, choices: Mapping[str, Choice]) -> Chooser:
        def changes(value: str) -> dict[str, Any]:
            seeded = (name, value) == ("start", "seeds")
            return {name: value} | ({"seeds": tuple(self.controller.selection.tolist()), "k": None} if seeded else {})

        def sync() -> None:
            value = getattr(self.presenter.project.recipe, name)
            chooser.offer({key: choice.title for key, choice in choices.items()}, value)
            chooser.setToolTip(tip(choices[value].help if value in choices else ""))

        chooser = Chooser(lambda value: self.change_recipe(title, **changes(value)), 16)
        chooser.explain = lambda value: self.explained(choices[value].help, **changes(value))
        chooser.setAccessibleName(title)
        self.follow(sync)
        return chooser

    def option(self, name: str) -> Chooser | Number:
        """The control for one of the recipe's lesser settings."""
        option = OPTIONS[name]
        if option.choices:
            return self.recipe_choice(name, option.title, option.choices)
        default = getattr(Recipe, name)
        number = Number(*option.bounds, default, 0.05 if default < 1 else 50 if default >= 100 else 1)
        number.setToolTip(tip(option.help))
        number.setAccessibleName(option.title)
        number.valueChanged.connect(lambda _: self.change_recipe(option.title, **{name: number.number}))
        self.follow(lambda: number.show_quietly(getattr(self.presenter.project.recipe, name)))
        return number

    def explained(self, about: str, **changes: Any) -> tuple[str, bool]:
        reason = new_objection(self.presenter.project, changes)
        return reason or about, not reason

    def change_recipe(self, title: str, **changes: Any) -> None:
        def checked(project: Project) -> Project:
            if reason := new_objection(project, changes):
                raise ArchClustError(reason)
            return choose(project, **changes)

        self.presenter.edit(f"Change “{title}”", checked)


def new_objection(project: Project, changes: Mapping[str, Any]) -> str:
    """While the recipe is already at fault, any change is allowed, as it may take several to mend it."""
    return "" if objection(project) else objection(choose(project, **changes))


def named(text: str, control: QWidget) -> QWidget:
    control.setAccessibleName(text)
    return row(label(text), control)
