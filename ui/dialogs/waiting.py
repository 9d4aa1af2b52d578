"""Waiting for work on another thread, with progress and Cancel if it takes more than a moment."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QProgressBar, QVBoxLayout, QWidget

from archclust.controller.jobs import Job, Jobs
from archclust.engine.progress import Cancelled, ProgressMonitor
from archclust.model.messages import ArchClustError

from ..bridge import bridge
from ..theme import em
from ..widgets import fill, label
from .messages import run_dialog

Outcome = TypeVar("Outcome")

MOMENT = 300  # ms
REFRESH_INTERVAL = 30  # ms
BAR_STEPS = 1000


def wait_for(
    parent: QWidget, doing: str, task: Callable[[ProgressMonitor], Outcome], cancellable: bool = True
) -> Outcome:
    """Runs the task on a worker, and returns its outcome. Its refusal is raised here, and so is a cancel."""
    jobs = Jobs(bridge().post)
    outcomes: list[Outcome] = []
    try:
        job = jobs.start("task", None, task, outcomes.append)
        job.doing = doing
        wait_while(parent, lambda: jobs.running.get(job.lane), cancellable)
    finally:
        jobs.close()
    (outcome,) = outcomes
    if isinstance(outcome, ArchClustError):
        raise outcome
    return outcome


def wait_while(parent: QWidget, running_job: Callable[[], Job | None], cancellable: bool = True) -> None:
    """Returns once no job is running. The window is drawn meanwhile, but takes no input."""
    moment = QTimer(singleShot=True, interval=MOMENT)
    moment.start()
    loop = QEventLoop()
    flags = QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents | QEventLoop.ProcessEventsFlag.WaitForMoreEvents
    while running_job() and moment.isActive():
        loop.processEvents(flags)
    if running_job() is None:
        return
    finished = run_dialog(_Progress(parent, running_job, cancellable))
    if not finished:
        raise Cancelled


def show_progress(bar: QProgressBar, job: Job) -> None:
    """Sets the bar to the share that is done, or makes it a busy indicator if that is not known."""
    share = job.share  # read once, as the worker changes it
    if share is None:
        bar.setRange(0, 0)
    else:
        bar.setRange(0, BAR_STEPS)
        bar.setValue(round(BAR_STEPS * share))


class _Progress(QDialog):
    def __init__(self, parent: QWidget, running_job: Callable[[], Job | None], cancellable: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("ArchClust")
        self.setMinimumWidth(em(28))
        self._running_job = running_job
        self._cancellable = cancellable
        self._text = label()
        self._bar = QProgressBar(textVisible=False)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.setEnabled(cancellable)
        buttons.rejected.connect(self.reject)
        fill(QVBoxLayout(self), self._text, self._bar, buttons, gap=0.8, margin=1.2)
        self._timer = QTimer(self, interval=REFRESH_INTERVAL)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        self._refresh()

    def reject(self) -> None:
        if self._cancellable:
            super().reject()

    def _refresh(self) -> None:
        job = self._running_job()
        if job is None:
            self.accept()
        else:
            self._text.setText(f"{job.doing}…")
            show_progress(self._bar, job)
