"""Offering back the work of a window that did not close in good order."""

from datetime import datetime
from enum import Enum, auto

from archclust.io.project_file import open_project
from archclust.model.messages import ArchClustError

from ..autosave import SpareCopy, spare_copies
from ..dialogs.messages import ask_which
from ..dialogs.waiting import wait_for
from ..project_window import ProjectWindow
from . import files


class _Answer(Enum):
    RECOVER = auto()
    DISCARD = auto()


def offer_recovery(window: ProjectWindow) -> None:
    """Offers each abandoned copy, newest first, until one is taken. One that is put off or unreadable is kept."""
    for copy in spare_copies(window.preferences):
        lock = copy.make_lock()
        if not lock.tryLock(0):
            continue
        try:
            if _offer(window, copy):
                return
        finally:
            lock.unlock()


def _offer(window: ProjectWindow, copy: SpareCopy) -> bool:
    """Returns whether the copy was recovered."""
    try:
        project, cache = wait_for(window, "Looking for unsaved work", lambda _: open_project(copy.path))
    except ArchClustError:
        return False
    when = datetime.fromtimestamp(copy.path.stat().st_mtime).strftime("%Y-%m-%d at %H:%M")
    question = f"ArchClust did not close in good order. It has your unsaved work on “{project.title}”, from {when}."
    answers = {_Answer.RECOVER: "Recover it", _Answer.DISCARD: "Discard it"}
    if ask_which(window, question, answers, way_out="Later") is _Answer.DISCARD:
        copy.delete()
        return False
    files.close(window)
    presenter = window.show_project(project, cache)
    presenter.controller.mark_unsaved(copy.origin())
    if window.autosave:
        window.autosave.adopt(copy)
    return True
