"""Keeps the results in step with the project, and runs the studies that are wanted of them."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..analysis.baseline import BASELINE, has_baseline
from ..analysis.compare import COMPARISON
from ..analysis.outliers import OUTLIERS
from ..analysis.pipeline import Cache, Pipeline, Stage
from ..analysis.provenance import MEMBERSHIP, PROJECTED, known_membership, saved_membership
from ..analysis.results import STABILITY, Results, analyse, stability_is_automatic
from ..analysis.saved import hold
from ..analysis.sensitivity import SENSITIVITY
from ..analysis.sourcing.outcome import Membership
from ..analysis.sourcing.roster import is_sourcing
from ..engine.progress import ProgressMonitor
from ..model.messages import ArchClustError
from ..model.project import Project
from .jobs import Job, Jobs, Post

ANALYSIS = "analysis"  # the lane of the job that finds the clusters; each study has its stage as its lane
CANCELLED = "Cancelled."
COMPARED_UNASKED_UP_TO = 600  # objects
REPEATED_UNASKED_UP_TO = 5000  # objects, for the clouds and the sensitivity, which repeat the whole method many times


@dataclass(frozen=True)
class Stoppage:
    """Why a study gave no outcome. It holds only for as long as the study's key is the same."""

    key: Hashable
    refusal: str | None  # None if it was cancelled


class Computing:
    """Calls `changed` whenever its results, its refusal or its running jobs have changed."""

    def __init__(self, project: Project, cache: Cache, post: Post, changed: Callable[[], None]) -> None:
        self.cache = cache
        self.results: Results | None = None  # the last that were finished
        self.refusal = ""  # why there are none
        self.analysis_was_cancelled = False
        self._project = project
        self._jobs = Jobs(post)
        self._changed = changed
        self._wanted: dict[Hashable, tuple[Stage[Any], ...]] = {}  # by each view that is in sight
        self._asked: dict[Stage[Any], Hashable] = {}  # the key for which the user asked for each slow study
        self._stopped: dict[Stage[Any], Stoppage] = {}
        self._drafts: dict[Stage[Any], Any] = {}
        self._start_verdicts()
        self._start_analysis()

    @property
    def verdicts(self) -> Membership | None:
        """Returns the verdicts on the project as it is now, once there are any. They wait for no clustering."""
        return known_membership(self._project, self.cache)

    @property
    def is_current(self) -> bool:
        """Tells whether the results, or the refusal, are those of the project as it is now."""
        return ANALYSIS not in self._jobs.running

    @property
    def job(self) -> Job | None:
        """Returns the job whose progress is shown: the analysis, or else the oldest study."""
        running = self._jobs.running
        if ANALYSIS in running:
            return running[ANALYSIS]
        return next(iter(running.values()), None)

    def follow(self, project: Project) -> None:
        """Takes in an edited project, and computes again whatever the edit bears on."""
        before = self._project
        self._project = project
        if self.results and before.current != project.current:
            hold(self.results.pipeline)
        self._start_verdicts()
        if _basis(before) != _basis(project):
            self._start_analysis()
        elif self.results and self.is_current:
            self._refresh(self.results)

    def want(self, owner: Hashable, stages: Iterable[Stage[Any]]) -> None:
        """Notes the studies that a view shows. Each runs if it is quick on this table, or has been asked for."""
        wanted = tuple(stages)
        if self._wanted.get(owner, ()) == wanted:
            return
        self._wanted[owner] = wanted
        started = self._start_verdicts()
        if self.results and self.is_current:
            started |= self._start_studies(self.results)
        if started:
            self._changed()

    def release(self, owner: Hashable) -> None:
        """Forgets what a view wanted."""
        self._wanted.pop(owner, None)

    def ask(self, stage: Stage[Any] | None = None) -> None:
        """Runs a study that waits to be asked for, and whatever was cancelled."""
        self._stopped.clear()
        self._start_verdicts()
        if self.results is None:
            self._start_analysis()
        else:
            if stage:
                self._asked[stage] = self.results.pipeline.key(stage)
            if self.is_current:
                self._start_studies(self.results)
        self._changed()

    def is_running(self, stage: Stage[Any]) -> bool:
        return stage in self._jobs.running

    def waits_to_be_asked(self, stage: Stage[Any]) -> bool:
        """Tells whether a study is of use now, but too slow on this table to start by itself."""
        results = self.results
        if results is None or stage not in self._studies_of_use(results) or results.find(stage) is not None:
            return False
        return not self._may_run(stage, results)

    def why_stopped(self, stage: Stage[Any]) -> str:
        """Returns why the study was refused or cancelled for the present results, or nothing."""
        stoppage = self._stoppage(stage)
        if stoppage is None:
            return ""
        return stoppage.refusal or CANCELLED

    def was_cancelled(self, stage: Stage[Any]) -> bool:
        """Tells whether the user stopped the study, so that it would run if it were asked for again."""
        stoppage = self._stoppage(stage)
        return stoppage is not None and stoppage.refusal is None

    def cancel(self) -> None:
        """Stops every job. None starts again until it is asked for, or what it reads has changed."""
        if not self.is_current:
            self.results = None
            self.refusal = CANCELLED
            self.analysis_was_cancelled = True
        for stage, job in self._running_studies().items():
            self._stopped[stage] = Stoppage(job.key, refusal=None)
        self._jobs.cancel_all()
        if self.results:
            self._refresh(self.results)
        self._changed()

    def close(self) -> None:
        self.results = None
        self._jobs.close()

    def _stoppage(self, stage: Stage[Any]) -> Stoppage | None:
        stoppage = self._stopped.get(stage)
        if stoppage and stoppage.key == self._key(stage):
            return stoppage
        return None

    def _key(self, stage: Stage[Any]) -> Hashable:
        if not stage.reads_scope:
            return stage.reads(self._project)
        return self.results.pipeline.key(stage) if self.results else None

    def _start_verdicts(self) -> bool:
        """Returns whether they were started."""
        key = self._key(MEMBERSHIP)
        if self.is_running(MEMBERSHIP) and self._jobs.running[MEMBERSHIP].key == key:
            return False
        self._jobs.cancel(MEMBERSHIP)
        is_wanted = is_sourcing(self._project) or any(MEMBERSHIP in wanted for wanted in self._wanted.values())
        if not is_wanted or self.verdicts or self.why_stopped(MEMBERSHIP):
            return False
        run = partial(saved_membership, self._project, self.cache)
        self._jobs.start(MEMBERSHIP, key, run, partial(self._verdicts_ended, key))
        return True

    def _verdicts_ended(self, key: Hashable, outcome: Membership | ArchClustError) -> None:
        if isinstance(outcome, ArchClustError):
            self._stopped[MEMBERSHIP] = Stoppage(key, str(outcome))
        if self.results and self.is_current:
            self._refresh(self.results)
        self._changed()

    def _start_analysis(self) -> None:
        self._jobs.start(ANALYSIS, None, partial(analyse, self._project, self.cache), self._analysis_ended)

    def _analysis_ended(self, outcome: Results | ArchClustError) -> None:
        self.analysis_was_cancelled = False
        if isinstance(outcome, ArchClustError):
            self.results = None
            self.refusal = str(outcome)
            self._cancel_outdated_studies()
        else:
            self.refusal = ""
            self._refresh(outcome)
        self._changed()

    def _refresh(self, results: Results) -> None:
        """Brings the results up to the project's view and groups, and to the studies done so far."""
        pipeline = results.pipeline.about(self._project).monitored(ProgressMonitor())
        self.results = replace(results, project=self._project, pipeline=pipeline, studies={})
        self._cancel_outdated_studies()
        self._drafts = {stage: draft for stage, draft in self._drafts.items() if self.is_running(stage)}
        self._start_studies(self.results)
        self.results = replace(self.results, studies=dict(self._drafts))

    def _running_studies(self) -> dict[Stage[Any], Job]:
        return {lane: job for lane, job in self._jobs.running.items() if isinstance(lane, Stage)}

    def _cancel_outdated_studies(self) -> None:
        for stage, job in self._running_studies().items():
            if job.key != self._key(stage):
                self._jobs.cancel(stage)

    def _start_studies(self, results: Results) -> bool:
        """Returns whether any was started."""
        started = False
        for stage in self._studies_of_use(results):
            if self._is_due(stage, results):
                self._start_study(stage, results.pipeline)
                started = True
        return started

    def _studies_of_use(self, results: Results) -> list[Stage[Any]]:
        stages: list[Stage[Any]] = [STABILITY, OUTLIERS]
        for wanted in self._wanted.values():
            stages += wanted
        if results.project.unknowns:
            stages.append(PROJECTED)
        # The clouds judge cuts of the tree, so a method's own partition needs them only for a view of those.
        needs_clouds = BASELINE in stages or not results.is_own_partition
        stages = [stage for stage in stages if stage not in (BASELINE, MEMBERSHIP)]
        is_tested = results.pipeline.find(STABILITY) is not None
        if needs_clouds and is_tested and has_baseline(results.recipe):
            stages.append(BASELINE)
        return stages

    def _is_due(self, stage: Stage[Any], results: Results) -> bool:
        if self.is_running(stage) or self.why_stopped(stage) or results.pipeline.find(stage) is not None:
            return False
        return self._may_run(stage, results)

    def _may_run(self, stage: Stage[Any], results: Results) -> bool:
        asked_as = STABILITY if stage is BASELINE else stage  # the clouds are a part of the test of stability
        return _is_quick(stage, results) or self._asked.get(asked_as) == results.pipeline.key(asked_as)

    def _start_study(self, stage: Stage[Any], pipeline: Pipeline) -> None:
        key = pipeline.key(stage)
        self._jobs.start(
            lane=stage,
            key=key,
            run=lambda monitor: pipeline.monitored(monitor).get(stage),
            finish=partial(self._study_ended, stage, key),
            draft=partial(self._study_drafted, stage),
        )

    def _study_drafted(self, stage: Stage[Any], so_far: Any) -> None:
        if stage is STABILITY:  # the drafts of other studies are those of the studies inside them
            self._drafts[stage] = so_far
            self._show_studies()

    def _study_ended(self, stage: Stage[Any], key: Hashable, outcome: Any) -> None:
        if isinstance(outcome, ArchClustError):
            self._stopped[stage] = Stoppage(key, str(outcome))
        elif stage in (STABILITY, BASELINE) and self._project.recipe.k is None:
            self._start_analysis()  # which now follows the suggested K
        self._show_studies()

    def _show_studies(self) -> None:
        if self.results and self.is_current:
            self._refresh(self.results)
            self._changed()


def _basis(project: Project) -> Hashable:
    """All that the clusters depend on."""
    return project.table, project.recipe, project.analysis.subset, project.unknowns, project.quality


def _is_quick(stage: Stage[Any], results: Results) -> bool:
    if stage is COMPARISON:
        return len(results.keys) <= COMPARED_UNASKED_UP_TO
    if stage in (BASELINE, SENSITIVITY) and len(results.keys) > REPEATED_UNASKED_UP_TO:
        return False
    if stage in (STABILITY, SENSITIVITY):
        return stability_is_automatic(results)
    return True
