"""An open project: its edits with undo, the selection, and its file."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..analysis.pipeline import Cache
from ..analysis.results import Results
from ..model.arrays import Ints
from ..model.project import Project
from .computing import Computing
from .jobs import Post

MOST_UNDONE = 100


class Mode(Enum):
    REPLACE = auto()
    ADD = auto()
    SUBTRACT = auto()
    TOGGLE = auto()


COMBINATIONS: dict[Mode, Callable[[Ints, Ints], Ints]] = {
    Mode.REPLACE: lambda _, given: given,
    Mode.ADD: np.union1d,
    Mode.SUBTRACT: np.setdiff1d,
    Mode.TOGGLE: np.setxor1d,
}


class Step(NamedTuple):
    label: str
    project: Project  # on the other side of the step
    gesture: Hashable = None


class Controller:
    def __init__(
        self, project: Project, cache: Cache, post: Post, changed: Callable[[], None], selected: Callable[[], None]
    ) -> None:
        self.project = project
        self.selection: Ints = np.empty(0, np.int64)
        self.undoable: list[Step] = []
        self.redoable: list[Step] = []
        self.path: Path | None = None
        self._saved: Project | None = project
        self._stamp: tuple[int, int] | None = None
        self._changed, self._selected = changed, selected
        self.computing = Computing(project, cache, post, changed)

    @property
    def results(self) -> Results | None:
        return self.computing.results

    def apply(self, label: str, project: Project, gesture: Hashable = None) -> None:
        """Make the edited project the present one. Edits of one `gesture`, such as a drag, are one step."""
        if _same_work(project, self.project):
            return self._adjust(project)
        if gesture is None or not self.undoable or self.undoable[-1].gesture != gesture:
            self.undoable = [*self.undoable[1 - MOST_UNDONE :], Step(label, self.project, gesture)]
        self.redoable = []
        return self._become(project)

    def show(self, **view: Any) -> None:
        """How things are shown and printed is saved, but is no step to undo."""
        self._adjust(self.project.with_view(**view))

    def set_page(self, **page: Any) -> None:
        self._adjust(replace(self.project, page=replace(self.project.page, **page)))

    def undo(self) -> None:
        self._travel(self.undoable, self.redoable)

    def redo(self) -> None:
        self._travel(self.redoable, self.undoable)

    def select(self, keys: Iterable[int] | Ints, mode: Mode = Mode.REPLACE) -> None:
        given = np.unique(keys if isinstance(keys, np.ndarray) else list(keys)).astype(np.int64)
        selection = COMBINATIONS[mode](self.selection, given)
        if not np.array_equal(selection, self.selection):
            self.selection = selection
            self._selected()

    @property
    def selected_objects(self) -> list[int]:
        return self.selection[self.selection >= 0].tolist()

    @property
    def is_modified(self) -> bool:
        saved, project = self._saved, self.project
        return not saved or not _same_work(saved, project) or (saved.view, saved.page) != (project.view, project.page)

    @property
    def changed_on_disk(self) -> bool:
        return bool(self.path) and _stamp(self.path) not in (None, self._stamp)

    def mark_saved(self, project: Project | None, path: Path | None) -> None:
        """With no project, the work counts as unsaved: it was recovered or pasted."""
        self._saved, self.path, self._stamp = project, path, _stamp(path)
        self._changed()

    def _adjust(self, project: Project) -> None:
        if (project.view, project.page) != (self.project.view, self.project.page):
            self._become(project)

    def _travel(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step = source.pop()
            target.append(Step(step.label, self.project))
            view, other = self.project.view, step.project
            if other.table.names != self.project.table.names:
                view = other.view  # which names those columns
            elif (bool(other.groups), other.current) != (bool(self.project.groups), self.project.current):
                view = replace(view, colour_by=other.view.colour_by)
            self._become(replace(other, view=view, page=self.project.page))

    def _become(self, project: Project) -> None:
        before, self.project = self.project, project
        self.computing.follow(project)
        if project.recipe.subject != before.recipe.subject:
            self.select([])
        elif project.table.keys is not before.table.keys:
            self.select(self.selection[np.isin(self.selection, project.table.keys)])
        self._changed()


def _same_work(one: Project, other: Project) -> bool:
    return all(value == vars(other)[name] for name, value in vars(one).items() if name not in ("view", "page"))


def _stamp(path: Path | None) -> tuple[int, int] | None:
    try:
        return (path.stat().st_mtime_ns, path.stat().st_size) if path else None
    except OSError:
        return None
