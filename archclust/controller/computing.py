"""Keeps the results in step with the project, and runs the studies that are wanted of them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from ..analysis.baseline import BASELINE, has_baseline
from ..analysis.compare import COMPARISON
from ..analysis.outliers import OUTLIERS
from ..analysis.pipeline import Cache, Stage
from ..analysis.provenance import PROJECTED
from ..analysis.results import STABILITY, Results, analyse, stability_is_automatic
from ..analysis.saved import hold
from ..analysis.sensitivity import SENSITIVITY
from ..engine.progress import ProgressMonitor
from ..model.messages import ArchClustError
from ..model.project import Project
from .jobs import Job, Jobs, Post

ANALYSIS = "analysis"
CANCELLED = "Cancelled."
COMPARED_UNASKED_UP_TO = 600  # objects


class Computing:
    def __init__(self, project: Project, cache: Cache, post: Post, changed: Callable[[], None]) -> None:
        self.cache = cache
        self.results: Results | None = None  # the last that were finished
        self.refusal = ""  # why there are none
        self._project, self._jobs, self._changed = project, Jobs(post), changed
        self._wanted: dict[Hashable, tuple[Stage[Any], ...]] = {}
        self._asked: dict[Stage[Any], Hashable] = {}
        self._stopped: dict[Stage[Any], tuple[Hashable, str]] = {}
        self._drafts: dict[Stage[Any], Any] = {}
        self._analyse()

    @property
    def is_current(self) -> bool:
        return ANALYSIS not in self._jobs.running

    @property
    def job(self) -> Job | None:
        """The one whose progress is shown, or None if all is settled."""
        return self._jobs.running.get(ANALYSIS) or next(iter(self._jobs.running.values()), None)

    def follow(self, project: Project) -> None:
        before, self._project = self._project, project
        if self.results and before.current != project.current:
            hold(self.results.pipeline)
        if _basis(before) != _basis(project):
            self._analyse()
        elif self.results and self.is_current:
            self._settle()

    def want(self, owner: Hashable, stages: Iterable[Stage[Any]]) -> None:
        """The studies that a view shows. Each runs if it is quick on this table, or has been asked for."""
        if self._wanted.get(owner, ()) != (stages := tuple(stages)):
            self._wanted[owner] = stages
            if self.results and self.is_current and self._run_studies():
                self._changed()

    def release(self, owner: Hashable) -> None:
        self._wanted.pop(owner, None)

    def ask(self, stage: Stage[Any] | None = None) -> None:
        """Run a study that waits to be asked, and whatever was cancelled."""
        self._stopped.clear()
        if self.results and stage:
            self._asked[stage] = self.results.pipeline.key(stage)
        if not self.results:
            self._analyse()
        elif self.is_current:
            self._run_studies()
        self._changed()

    def is_running(self, stage: Stage[Any]) -> bool:
        return stage in self._jobs.running

    def why_stopped(self, stage: Stage[Any]) -> str:
        key, reason = self._stopped.get(stage, (None, ""))
        return reason if self.results and key == self.results.pipeline.key(stage) else ""

    def cancel(self) -> None:
        if not self.is_current:
            self.results, self.refusal = None, CANCELLED
        for lane, job in list(self._jobs.running.items()):
            self._jobs.cancel(lane)
            if isinstance(lane, Stage):
                self._stopped[lane] = job.key, CANCELLED
        if self.results:
            self._settle()
        self._changed()

    def close(self) -> None:
        self.results = None
        self._jobs.close()

    def _analyse(self) -> None:
        self._jobs.start(ANALYSIS, None, partial(analyse, self._project, self.cache), self._analysed)

    def _analysed(self, outcome: Results | ArchClustError) -> None:
        if isinstance(outcome, ArchClustError):
            self.results, self.refusal = None, str(outcome)
            for lane in list(self._jobs.running):
                self._jobs.cancel(lane)
        else:
            self.results, self.refusal = outcome, ""
            self._settle()
        self._changed()

    def _settle(self) -> None:
        """Bring the results up to the project's view and groups, and to the studies done so far."""
        assert self.results
        pipeline = self.results.pipeline.about(self._project).monitored(ProgressMonitor())
        self.results = replace(self.results, project=self._project, pipeline=pipeline, studies={})
        self._run_studies()
        self._drafts = {stage: draft for stage, draft in self._drafts.items() if self.is_running(stage)}
        self.results = replace(self.results, studies=dict(self._drafts))

    def _run_studies(self) -> bool:
        assert self.results
        pipeline, started = self.results.pipeline, False
        for lane, job in list(self._jobs.running.items()):
            if isinstance(lane, Stage) and job.key != pipeline.key(lane):
                self._jobs.cancel(lane)
                self._drafts.pop(lane, None)
        for stage in self._due(self.results):
            if not self.is_running(stage) and pipeline.find(stage) is None and not self.why_stopped(stage):
                key, started = pipeline.key(stage), True
                run = partial(lambda stage, monitor: pipeline.monitored(monitor).get(stage), stage)
                self._jobs.start(stage, key, run, partial(self._studied, stage, key), partial(self._drafted, stage))
        return started

    def _due(self, results: Results) -> list[Stage[Any]]:
        stages: list[Stage[Any]] = [STABILITY, OUTLIERS, *(stage for own in self._wanted.values() for stage in own)]
        if results.project.unknowns:
            stages.append(PROJECTED)
        if results.pipeline.find(STABILITY) and has_baseline(results.recipe):
            stages.append(BASELINE)
        return [s for s in stages if _is_quick(s, results) or self._asked.get(s) == results.pipeline.key(s)]

    def _drafted(self, stage: Stage[Any], so_far: Any) -> None:
        if stage is STABILITY:  # the drafts of other studies are those of their inner ones
            self._drafts[stage] = so_far
            self._update()

    def _studied(self, stage: Stage[Any], key: Hashable, outcome: Any) -> None:
        if isinstance(outcome, ArchClustError):
            self._stopped[stage] = key, str(outcome)
        elif stage is STABILITY and self._project.recipe.k is None:
            self._analyse()
        self._update()

    def _update(self) -> None:
        if self.results and self.is_current:
            self._settle()
            self._changed()


def _basis(project: Project) -> Hashable:
    """All that the clusters depend on."""
    return project.table, project.recipe, project.analysis.subset, project.unknowns


def _is_quick(stage: Stage[Any], results: Results) -> bool:
    if stage is COMPARISON:
        return len(results.keys) <= COMPARED_UNASKED_UP_TO
    return stage not in (STABILITY, SENSITIVITY) or stability_is_automatic(results)
