"""The status bar: what is being shown, and the progress of what is being computed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from archclust.analysis.findings import recipe_title
from archclust.model.messages import count

from .dialogs.waiting import show_progress
from .presenter import ProjectPresenter
from .theme import em
from .widgets import button, label, row

TICK = 100  # ms
TICKS_BEFORE_SHOWING = 3
MESSAGE_TIME = 8000


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.presenter: ProjectPresenter | None = None
        self.summary, self.doing, self.bar = label(), label(soft=True), QProgressBar(textVisible=False)
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary.setIndent(em(0.4))
        self.bar.setFixedSize(em(12), em(1))
        self.cancel = button("Cancel", lambda: self.presenter.computing.cancel() if self.presenter else None)
        self.cancel.setFixedHeight(em(1.7))
        self.progress = row(self.doing, self.bar, self.cancel)
        self.addWidget(self.summary, 1)
        self.addPermanentWidget(self.progress)
        self.setFixedHeight(em(2.2))
        self._busy = self._behind = 0
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._monitor)
        self.follow(None)

    def follow(self, presenter: ProjectPresenter | None) -> None:
        self.presenter = presenter
        if presenter:
            presenter.changed.connect(self._update)
            presenter.selected.connect(self._update)
            presenter.said.connect(self._say)
        self.clearMessage()
        self.progress.hide()
        self._update()

    def _say(self, text: str) -> None:
        self.showMessage(text, MESSAGE_TIME)

    def _update(self) -> None:
        self.summary.setText(_summary(self.presenter) if self.presenter else "")
        if self.presenter and self.presenter.computing.is_current:
            self._behind, self.presenter.is_behind = 0, False
        if not self._timer.isActive():
            self._timer.start()

    def _monitor(self) -> None:
        presenter = self.presenter
        job = presenter.computing.job if presenter else None
        self._busy = self._busy + 1 if job else 0
        self.progress.setVisible(self._busy >= TICKS_BEFORE_SHOWING)
        if not presenter or not job:
            return self._timer.stop()
        self._behind += not presenter.computing.is_current
        if self._behind == TICKS_BEFORE_SHOWING:
            presenter.is_behind = True
            presenter.window.update()
        self.doing.setText(f"{job.doing}…")
        return show_progress(self.bar, job)


def _summary(presenter: ProjectPresenter) -> str:
    results, selected, total = presenter.results, len(presenter.controller.selection), len(presenter.project.table)
    used = len(results.pipeline.scope.rows) if results else total
    parts = [f"{used:,} of " * (used != total) + count(total, "object")]
    if results:
        variables = len(results.prepared.measured.names)
        parts += [count(variables, "variable")] * bool(variables) + [
            recipe_title(results.project),
            count(results.k, "cluster"),
        ]
    return "  ·  ".join(parts + [f"{selected:,} selected"] * bool(selected))
