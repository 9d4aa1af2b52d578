"""Unsaved work is copied aside every so often. commands/recovery.py offers it back after a crash."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from archclust.controller.disk_file import DiskFile, FileStamp
from archclust.controller.jobs import Jobs
from archclust.engine.progress import ProgressMonitor
from archclust.io.project_file import SUFFIX, save_project
from archclust.io.safe_write import make_folder, write_bytes
from archclust.model.messages import ArchClustError
from archclust.model.project import Project

from .bridge import bridge
from .preferences import Preferences
from .presenter import ProjectPresenter

INTERVAL = 20_000  # ms
FOLDER = "autosave"


@dataclass(frozen=True)
class SpareCopy:
    """An autosaved project, with two small files beside it.

    A lock tells other windows that its owner is still running. A note names the file that the work began from, with
    that file's state at the time.
    """

    path: Path

    @property
    def note_path(self) -> Path:
        return self.path.with_suffix(".json")

    def make_lock(self) -> QLockFile:
        lock = QLockFile(str(self.path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only once its process has gone
        return lock

    def note_origin(self, origin: DiskFile | None) -> None:
        if origin:
            write_bytes(self.note_path, msgspec.json.encode([str(origin.path), origin.stamp]))

    def origin(self) -> DiskFile | None:
        """Returns the file that the work began from, as it was then, if that is known."""
        try:
            name, stamp = msgspec.json.decode(self.note_path.read_bytes(), type=tuple[str, FileStamp | None])
        except (OSError, msgspec.DecodeError):
            return None
        return DiskFile(Path(name), stamp)

    def move_to(self, other: "SpareCopy") -> None:
        self.path.replace(other.path)
        with suppress(FileNotFoundError):
            self.note_path.replace(other.note_path)

    def delete(self) -> None:
        for path in (self.path, self.note_path):
            with suppress(OSError):
                path.unlink()


def spare_copies(preferences: Preferences) -> list[SpareCopy]:
    """Lists the copies of every window, running or not, with the newest first."""
    paths = (preferences.folder / FOLDER).glob(f"*{SUFFIX}")
    return [SpareCopy(path) for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True)]


class Autosave(QObject):
    """Keeps a spare copy of one open project for as long as it has unsaved changes."""

    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.presenter = presenter
        self.copy = SpareCopy(presenter.preferences.folder / FOLDER / f"{secrets.token_hex(8)}{SUFFIX}")
        self._lock = self.copy.make_lock()
        self._jobs = Jobs(bridge().post)
        self._is_closed = False
        self._copied: Project | None = None
        self._timer = QTimer(self, interval=INTERVAL)
        self._timer.timeout.connect(self.save)
        self._timer.start()
        presenter.changed.connect(self._discard_if_saved)

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs.running)

    def save(self) -> None:
        """Starts writing the copy, if there is unsaved work that it lacks."""
        controller = self.presenter.controller
        if self.is_busy or not controller.is_modified or controller.project is self._copied:
            return
        self._copied = controller.project
        self._jobs.start("autosave", None, partial(self._write, controller.project, controller.file), self._written)

    def adopt(self, recovered: SpareCopy) -> None:
        """Takes a recovered copy as its own, so that the work is on the disk at every moment."""
        self._lock.tryLock(0)
        recovered.move_to(self.copy)
        self._copied = self.presenter.project

    def close(self) -> None:
        self._is_closed = True
        self._timer.stop()
        self._jobs.close()
        self._discard()
        self._lock.unlock()

    def _write(self, project: Project, origin: DiskFile | None, monitor: ProgressMonitor) -> None:
        make_folder(self.copy.path.parent)
        if self._lock.isLocked() or self._lock.tryLock(0):
            save_project(project, self.presenter.computing.cache, self.copy.path)
            self.copy.note_origin(origin)  # second, so that old work is never matched with a newer file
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
        self.copy.delete()
