"""A part of the workspace that follows the project while it is in sight, and the controls bound to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from archclust.analysis.pipeline import Stage
from archclust.analysis.rules import choose, objection
from archclust.model.messages import ArchClustError
from archclust.model.project import Project

from .presenter import ProjectPresenter
from .widgets import Chooser, button, fill, label, row


class Pane(QWidget):
    def __init__(self, presenter: ProjectPresenter, needs: Sequence[Stage[Any]] = ()) -> None:
        super().__init__()
        self.presenter = presenter
        self.controller = presenter.controller
        self.needs = needs
        self._syncs: list[Callable[[], object]] = []
        presenter.changed.connect(self.touch)

    def stack(self, *parts: QWidget | None, gap: float = 0.4, margin: float = 0) -> None:
        fill(QVBoxLayout(self), *parts, gap=gap, margin=margin)

    def touch(self) -> None:
        """Refresh soon, if the pane is in sight."""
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
        """Call `sync` at every refresh."""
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
        """Make a button that runs a command, and is enabled while `when` holds."""

        def clicked() -> None:
            if when(self.presenter):  # the button learns of a change only at the next refresh
                self.presenter.run(run)

        made = button(text, clicked, about)
        self.follow(lambda: made.setEnabled(bool(when(self.presenter))))
        return made

    def view_choice(self, name: str, options: Callable[[], Mapping[Any, str]], letters: int = 12) -> Chooser:
        chooser = Chooser(lambda value: self.controller.show(**{name: value}), letters)
        self.follow(lambda: chooser.offer(options(), getattr(self.presenter.project.view, name)))
        return chooser

    def explained(self, about: str, **changes: Any) -> tuple[str, bool]:
        """Give the tooltip of a change to the recipe, which is any objection to it, and whether it is allowed."""
        reason = new_objection(self.presenter.project, changes)
        return reason or about, not reason

    def change_recipe(self, title: str, **changes: Any) -> None:
        """Change the recipe as one step that can be undone, or say why not."""

        def checked(project: Project) -> Project:
            if reason := new_objection(project, changes):
                raise ArchClustError(reason)
            return choose(project, **changes)

        self.presenter.edit(f"Change “{title}”", checked)


def new_objection(project: Project, changes: Mapping[str, Any]) -> str:
    """Say why a change is ruled out. While the recipe is already at fault none is, as it may take several to mend."""
    if objection(project):
        return ""
    return objection(choose(project, **changes))


def named(text: str, control: QWidget) -> QWidget:
    control.setAccessibleName(text)
    return row(label(text), control)
