"""Unsaved work is copied aside every so often, and offered back if the program did not close in good order."""

import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer

from archclust.controller.jobs import Jobs
from archclust.engine.progress import ProgressMonitor
from archclust.io.project_file import SUFFIX, open_project, save_project
from archclust.io.safe_write import make_folder
from archclust.model.messages import ArchClustError
from archclust.model.project import Project

from .bridge import bridge
from .dialogs.messages import ask
from .dialogs.waiting import wait_for
from .presenter import ProjectPresenter

if TYPE_CHECKING:
    from .window import Window

INTERVAL = 20_000  # ms
FOLDER = "autosave"


class Autosave(QObject):
    """A lock beside the copy tells other windows that its owner is still running."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.presenter, self._jobs, self._is_closed = presenter, Jobs(bridge().post), False
        self.path = presenter.preferences.folder / FOLDER / f"{secrets.token_hex(8)}{SUFFIX}"
        self._lock = _lock_of(self.path)
        self._copied: Project | None = None
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        presenter.changed.connect(self._discard_if_saved)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs.running)

    def save(self) -> None:
        if not self.is_busy and self.presenter.controller.is_modified and self.presenter.project is not self._copied:
            self._copied = self.presenter.project
            self.presenter.preferences.setValue(_origin_key(self.path), str(self.presenter.controller.path or ""))
            self._jobs.start("autosave", None, self._write, self._written)

    def adopt(self, copy: Path) -> None:
        """A recovered copy becomes this one, so that the work is on the disk at every moment."""
        self._lock.tryLock(0)
        copy.replace(self.path)
        self._copied = self.presenter.project

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._jobs.close()
        self._discard()
        self.presenter.preferences.remove(_origin_key(self.path))
        self._lock.unlock()

    def _write(self, monitor: ProgressMonitor) -> None:
        make_folder(self.path.parent)
        if self._copied and (self._lock.isLocked() or self._lock.tryLock(0)):
            save_project(self._copied, self.presenter.computing.cache, self.path)
        if self._is_closed:
            self._discard()

    def _written(self, refusal: ArchClustError | None) -> None:
        if refusal:
            self._copied = None
            self.presenter.said.emit(f"Autosave failed, so save your work yourself. {refusal}")
        self._discard_if_saved()

    def _discard_if_saved(self) -> None:
        if self._copied and not self.is_busy and not self.presenter.controller.is_modified:
            self._discard()

    def _discard(self) -> None:
        self._copied = None
        with suppress(OSError):
            self.path.unlink()


def offer_recovery(window: "Window") -> None:
    """The newest abandoned copy. One that is put off, or cannot be read, stays on the disk."""
    copies = sorted((window.preferences.folder / FOLDER).glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)
    for path in copies:
        if (lock := _lock_of(path)).tryLock(0):
            try:
                if _recover(window, path):
                    return
            finally:
                lock.unlock()


def _recover(window: "Window", path: Path) -> bool:
    try:
        project, cache = wait_for(window, "Looking for unsaved work", lambda _: open_project(path))
    except ArchClustError:
        return False
    when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%Y-%m-%d at %H:%M")
    question = f"ArchClust did not close in good order. It has your unsaved work on “{project.title}”, from {when}."
    if ask(window, question, "Recover it", "Discard it", way_out="Later") == "Discard it":
        path.unlink()
        return False
    origin = Path(str(window.preferences.value(_origin_key(path), "")))
    is_older = origin.is_file() and origin.stat().st_mtime <= path.stat().st_mtime
    window.show_project(project, cache).controller.mark_saved(None, origin if is_older else None)
    window.preferences.remove(_origin_key(path))
    if window.autosave:
        window.autosave.adopt(path)
    return True


def _origin_key(copy: Path) -> str:
    """Where the preferences note the file that the work belongs in."""
    return f"autosave/{copy.stem}"


def _lock_of(path: Path) -> QLockFile:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock
