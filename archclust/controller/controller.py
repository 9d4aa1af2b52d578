"""An open project: its edits with undo, the selection, and its file."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.pipeline import Cache
from ..analysis.results import Results
from ..model.arrays import Ints
from ..model.project import Project
from ..model.view import View
from .computing import Computing
from .disk_file import DiskFile
from .jobs import Post

MOST_UNDONE = 100
APPEARANCE = ("view", "page")  # the fields of a project that are saved, but never undone


class Mode(Enum):
    """How newly chosen objects combine with the selection."""

    REPLACE = auto()
    ADD = auto()
    SUBTRACT = auto()
    TOGGLE = auto()


COMBINATIONS: dict[Mode, Callable[[Ints, Ints], Ints]] = {
    Mode.REPLACE: lambda _, chosen: chosen,
    Mode.ADD: np.union1d,
    Mode.SUBTRACT: np.setdiff1d,
    Mode.TOGGLE: np.setxor1d,
}


@dataclass(frozen=True)
class UndoEntry:
    """One edit on the undo or the redo list."""

    label: str
    project: Project  # that undoing or redoing it leads to
    gesture: Hashable = None


class Controller:
    """Holds the present project. It calls `changed` when that or its results change, and `selected` for a selection."""

    def __init__(
        self, project: Project, cache: Cache, post: Post, changed: Callable[[], None], selected: Callable[[], None]
    ) -> None:
        self.project = project
        self.selection: Ints = np.empty(0, np.int64)  # sorted keys; those of variables are negative
        self.undoable: list[UndoEntry] = []
        self.redoable: list[UndoEntry] = []
        self.file: DiskFile | None = None  # as it was when this work was read from it or saved to it
        self._saved: Project | None = project
        self._changed = changed
        self._selected = selected
        self.computing = Computing(project, cache, post, changed)

    @property
    def results(self) -> Results | None:
        return self.computing.results

    @property
    def path(self) -> Path | None:
        return self.file.path if self.file else None

    @property
    def selected_objects(self) -> list[int]:
        return self.selection[self.selection >= 0].tolist()

    @property
    def is_modified(self) -> bool:
        if self._saved is None:
            return True
        return not (_same_work(self._saved, self.project) and _same_appearance(self._saved, self.project))

    def apply(self, label: str, project: Project, gesture: Hashable = None) -> None:
        """Makes the edited project the present one. The edits of one `gesture`, such as a drag, are undone as one."""
        if _same_work(project, self.project):
            self._change_appearance(project)
            return
        if not self._continues(gesture):
            self.undoable.append(UndoEntry(label, self.project, gesture))
            del self.undoable[:-MOST_UNDONE]
        self.redoable.clear()
        self._become(project)

    def show(self, **view: Any) -> None:
        """Changes how the results are shown."""
        self._change_appearance(self.project.with_view(**view))

    def set_page(self, **page: Any) -> None:
        """Changes how figures are printed."""
        self._change_appearance(replace(self.project, page=replace(self.project.page, **page)))

    def undo(self) -> None:
        self._take_back(self.undoable, self.redoable)

    def redo(self) -> None:
        self._take_back(self.redoable, self.undoable)

    def select(self, keys: Iterable[int] | Ints, mode: Mode = Mode.REPLACE) -> None:
        if not isinstance(keys, np.ndarray):
            keys = list(keys)
        chosen = np.unique(keys).astype(np.int64)
        selection = COMBINATIONS[mode](self.selection, chosen)
        if not np.array_equal(selection, self.selection):
            self.selection = selection
            self._selected()

    def mark_saved(self, project: Project, file: DiskFile) -> None:
        """Notes that the file holds that state of the project."""
        self._saved = project
        self.file = file
        self._changed()

    def mark_unsaved(self, file: DiskFile | None = None) -> None:
        """Notes that no file holds this work, as it was pasted or recovered. `file` is the one that it began from."""
        self._saved = None
        self.file = file
        self._changed()

    def _continues(self, gesture: Hashable) -> bool:
        if gesture is None or not self.undoable:
            return False
        return self.undoable[-1].gesture == gesture

    def _change_appearance(self, project: Project) -> None:
        if not _same_appearance(project, self.project):
            self._become(project)

    def _take_back(self, source: list[UndoEntry], opposite: list[UndoEntry]) -> None:
        if not source:
            return
        entry = source.pop()
        opposite.append(UndoEntry(entry.label, self.project))
        self._become(replace(entry.project, view=_view_for(entry.project, self.project), page=self.project.page))

    def _become(self, project: Project) -> None:
        before = self.project
        self.project = project
        self.computing.follow(project)
        if project.recipe.subject != before.recipe.subject:
            self.select([])
        elif project.table.keys is not before.table.keys:
            self.select(self.selection[np.isin(self.selection, project.table.keys)])
        self._changed()


def _view_for(restored: Project, present: Project) -> View:
    """Undo keeps the present view, except where that speaks of columns or groups which the restored project lacks."""
    if restored.table.names != present.table.names:
        return present.view.taken_back(restored.view, present.table.names, restored.table.names)
    if bool(restored.groups) != bool(present.groups) or restored.current != present.current:
        return replace(present.view, colour_by=restored.view.colour_by)
    return present.view


def _same_work(one: Project, other: Project) -> bool:
    names = [field.name for field in fields(Project) if field.name not in APPEARANCE]
    return all(getattr(one, name) == getattr(other, name) for name in names)


def _same_appearance(one: Project, other: Project) -> bool:
    return all(getattr(one, name) == getattr(other, name) for name in APPEARANCE)
