"""The kinds of entry that a menu is declared with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QMenu

from .presenter import ProjectPresenter
from .project_window import ProjectWindow

Condition = Callable[[ProjectPresenter], bool]


def is_open(presenter: ProjectPresenter) -> bool:
    """Holds for any open project."""
    return True


@dataclass(frozen=True, eq=False)
class Item:
    """Runs a command on the open project. It is enabled while there is one, and `when` holds for it."""

    text: str
    command: Callable[[ProjectPresenter], object]
    keys: str = ""
    when: Condition = is_open
    icon: str = ""


@dataclass(frozen=True, eq=False)
class WindowItem:
    """Runs a command on the window. With no `when`, it is enabled even if no project is open."""

    text: str
    command: Callable[[ProjectWindow], object]
    keys: str = ""
    when: Condition | None = None
    icon: str = ""


@dataclass(frozen=True, eq=False)
class Submenu:
    """Holds fixed entries, or those that `fill` puts in each time that it opens."""

    text: str
    entries: Sequence["MenuEntry"] = ()
    fill: Callable[[QMenu, ProjectWindow], None] | None = None
    when: Condition | None = None


class Separator:
    """A line between entries."""


SEPARATOR = Separator()

MenuEntry = Item | WindowItem | Submenu | Separator
