"""The status bar: what is being shown, and the progress of what is being computed."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from archclust.analysis.findings import recipe_title
from archclust.analysis.results import Results
from archclust.analysis.sourcing.roster import find_keys
from archclust.model.messages import count
from archclust.model.project import Project

from .dialogs.waiting import show_progress
from .presenter import ProjectPresenter
from .theme import em
from .widgets import button, label, row

TICK = 100  # ms
TICKS_BEFORE_SHOWING = 3  # so that quick work makes nothing flicker
MESSAGE_TIME = 8000  # ms


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.presenter: ProjectPresenter | None = None
        self.setFixedHeight(em(2.2))

        self.summary = label()
        self.summary.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary.setIndent(em(0.4))
        self.addWidget(self.summary, stretch=1)

        self.doing = label(soft=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedSize(em(12), em(1))
        self.cancel = button("Cancel", self._cancel_computing)
        self.cancel.setFixedHeight(em(1.7))
        self.progress = row(self.doing, self.bar, self.cancel)
        self.addPermanentWidget(self.progress)

        self._ticks_busy = 0
        self._ticks_behind = 0  # for which the results in sight have been out of date
        self._timer = QTimer(self, interval=TICK)
        self._timer.timeout.connect(self._tick)
        self.follow(None)

    def follow(self, presenter: ProjectPresenter | None) -> None:
        """Shows the state of this project from now on, or nothing."""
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

    def _cancel_computing(self) -> None:
        if self.presenter:
            self.presenter.computing.cancel()

    def _update(self) -> None:
        self.summary.setText(_summary(self.presenter) if self.presenter else "")
        if self.presenter and self.presenter.computing.is_current:
            self._ticks_behind = 0
            self.presenter.set_behind(False)
        if not self._timer.isActive():
            self._timer.start()

    def _tick(self) -> None:
        if self.presenter is None or self.presenter.computing.job is None:
            self._ticks_busy = 0
            self.progress.hide()
            self._timer.stop()
            return
        job = self.presenter.computing.job
        self._ticks_busy += 1
        self.progress.setVisible(self._ticks_busy >= TICKS_BEFORE_SHOWING)
        self.doing.setText(f"{job.doing}…")
        show_progress(self.bar, job)
        if not self.presenter.computing.is_current:
            self._ticks_behind += 1
        if self._ticks_behind == TICKS_BEFORE_SHOWING:
            self.presenter.set_behind(True)


def _summary(presenter: ProjectPresenter) -> str:
    if presenter.shows_sourcing:
        parts = _about_sourcing(presenter.project)
    elif presenter.results:
        parts = _about_results(presenter.results, len(presenter.project.table))
    else:
        parts = [count(len(presenter.project.table), "object")]
    selected = len(presenter.controller.selection)
    if selected:
        parts.append(f"{selected:,} selected")
    return "  ·  ".join(parts)


def _about_sourcing(project: Project) -> list[str]:
    sources = [group for group in project.groups if group.is_reference]
    references = sum(len(group.keys) for group in sources)
    return [count(len(find_keys(project)), "find"), count(references, "reference"), count(len(sources), "source")]


def _about_results(results: Results, objects_in_table: int) -> list[str]:
    objects = count(objects_in_table, "object")
    objects_used = len(results.pipeline.scope.rows)
    if objects_used != objects_in_table:
        objects = f"{objects_used:,} of {objects}"
    parts = [objects]
    variables = results.prepared.measured.names
    if variables:
        parts.append(count(len(variables), "variable"))
    return [*parts, recipe_title(results.project), count(results.k, "cluster")]
