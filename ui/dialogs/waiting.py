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


def wait_for(
    parent: QWidget, doing: str, task: Callable[[ProgressMonitor], Outcome], cancellable: bool = True
) -> Outcome:
    jobs, outcomes = Jobs(bridge().post), list[Outcome]()
    try:
        jobs.start(doing, None, task, outcomes.append)
        jobs.running[doing].doing = doing
        wait_while(parent, lambda: jobs.running.get(doing), cancellable)
    finally:
        jobs.close()
    if isinstance(outcomes[0], ArchClustError):
        raise outcomes[0]
    return outcomes[0]


def wait_while(parent: QWidget, job: Callable[[], Job | None], cancellable: bool = True) -> None:
    """The window is drawn meanwhile, but takes no input."""
    moment = QTimer(singleShot=True, interval=MOMENT)
    moment.start()
    loop, flags = QEventLoop(), QEventLoop.ProcessEventsFlag
    while job() and moment.isActive():
        loop.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)
    if job() and not run_dialog(_Progress(parent, job, cancellable)):
        raise Cancelled


def show_progress(bar: QProgressBar, job: Job) -> None:
    bar.setRange(0, 0 if job.share is None else 1000)
    bar.setValue(round(1000 * (job.share or 0)))


class _Progress(QDialog):
    def __init__(self, parent: QWidget, job: Callable[[], Job | None], cancellable: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("ArchClust")
        self.setMinimumWidth(em(28))
        self.job, self.cancellable, self.text, self.bar = job, cancellable, label(), QProgressBar(textVisible=False)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.setEnabled(cancellable)
        buttons.rejected.connect(self.reject)
        fill(QVBoxLayout(self), self.text, self.bar, buttons, gap=0.8, margin=1.2)
        self.timer = QTimer(self, interval=30)
        self.timer.timeout.connect(self._look)
        self.timer.start()
        self._look()

    def reject(self) -> None:
        if self.cancellable:
            super().reject()

    def _look(self) -> None:
        if job := self.job():
            self.text.setText(f"{job.doing}…")
            show_progress(self.bar, job)
        else:
            self.accept()
