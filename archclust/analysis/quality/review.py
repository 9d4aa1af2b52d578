"""Everything that quality control finds in a project. Each part is computed once, when it is first asked for."""

import threading
from functools import cached_property

from ...model import calibrating
from ...model.messages import ArchClustError
from ...model.project import Project
from ...model.quality import Kind
from ...model.repeat_pairing import Family, families_of, streaks_of
from ...model.runs import Batches, possible_batch_columns, ways_measured
from ...model.steps.calibration import Calibrate, Outcome
from ..pipeline import Pipeline, Stage
from .disagreements import Disagreement, disagreements_in
from .merits import Gathered, Merit, merit_of
from .planning import plan_calibration
from .readings import Run

KEPT = 2  # reviews
NOTHING_TO_CALIBRATE = "A calibration needs standards with accepted values, or samples that two batches both measured."
LONE_BATCH = "A batch has no standards or shared samples. If it was measured like the others, choose other batches."
ONE_READING = "One reading of one standard cannot be checked. A calibration needs a second reading or standard."
NO_GAIN = "No correction would improve the readings."


class Review:
    """It follows the table, its steps and the quality setup. The ticks and the view are read from the project."""

    def __init__(self, project: Project) -> None:
        self.run = Run.of(project)
        self.variables = self.run.variables

    @cached_property
    def sets(self) -> Gathered:
        return Gathered.of(self.run)

    @cached_property
    def merits(self) -> list[Merit]:
        return [merit_of(self.run, self.sets, column) for column in self.variables]

    @cached_property
    def calibration(self) -> Calibrate:
        """The one that was applied, or else the one that would be."""
        return self.run.calibration or plan_calibration(self.run)

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        found = []
        for sets in (self.sets.repeats, self.sets.standards):
            if len(sets):
                for column in self.variables:
                    found += disagreements_in(self.run.calibrated, self.run.calibrated.column(column.name), sets)
        return sorted(found, key=lambda each: each.material)

    @cached_property
    def families(self) -> list[Family]:
        return families_of(self.run.project)

    @cached_property
    def has_streaks(self) -> bool:
        return streaks_of(self.run.project) is not None

    @cached_property
    def ways_measured(self) -> list[Batches]:
        project = self.run.project
        chosen = [*(project.quality.batch_columns or ()), project.batch_column]
        return ways_measured(project.table, [name for name in chosen if name in project.table.names])

    @cached_property
    def possible_batch_columns(self) -> list[str]:
        return possible_batch_columns(self.run.project.table)

    @property
    def objection_to_calibrating(self) -> str:
        """Why the table cannot be calibrated as it stands, or nothing."""
        if objection := calibrating.objection_to_calibrating(self.run.project):
            return objection
        if not self.calibration.variables:
            return NOTHING_TO_CALIBRATE
        if any(variable.changes_values for variable in self.calibration.variables):
            return ""
        outcomes = {each.outcome for variable in self.calibration.variables for each in variable.corrections}
        if Outcome.WITHHELD in outcomes:
            return LONE_BATCH
        return ONE_READING if Outcome.UNCHECKED in outcomes else NO_GAIN

    @property
    def is_calibrated(self) -> bool:
        return self.run.calibration is not None

    @property
    def has_controls(self) -> bool:
        return not self.run.project.is_sample.all()

    @property
    def has_standards(self) -> bool:
        return bool(self.run.rows_of_kind(Kind.STANDARD).any())

    @property
    def has_evidence(self) -> bool:
        """Whether there are standards, blanks, repeats or shared samples to judge the measuring by."""
        return self.has_controls or len(self.sets.repeats) > 0 or len(self.sets.shared) > 0

    def is_of(self, project: Project) -> bool:
        own = self.run.project
        return own.table is project.table and own.steps is project.steps and own.quality == project.quality


_recent: list[Review] = []
_lock = threading.Lock()


def review_of(project: Project) -> Review:
    """Give the project's review. The last few are kept, as each of its tables, figures and notes asks for it."""
    with _lock:
        for review in _recent:
            if review.is_of(project):
                return review
    review = Review(project)
    with _lock:
        _recent.insert(0, review)
        del _recent[KEPT:]
    return review


def calibrated(project: Project) -> Project:
    """Apply every correction that improves the readings, as one step."""
    review = review_of(project)
    if review.objection_to_calibrating:
        raise ArchClustError(review.objection_to_calibrating)
    return calibrating.calibrate(project, review.calibration)


def _whole_review(pipeline: Pipeline) -> Review:
    review = review_of(pipeline.project)
    # These are computed here, and not on the thread that draws them.
    _ = review.merits, review.calibration, review.disagreements, review.possible_batch_columns, review.has_streaks
    return review


REVIEW = Stage("review", lambda project: (project.table, project.quality), _whole_review, kept=KEPT)
