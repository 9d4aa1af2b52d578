"""Quality control as a script or the command line asks for it."""

from collections.abc import Iterable, Sequence

from ...model import calibrating, kinds, repeat_pairing
from ...model.accepted import add_accepted
from ...model.messages import ArchClustError
from ...model.project import Project
from ...model.quality import AcceptedValue, Kind
from .advice import follow_advice
from .review import review_of

NOTHING_TO_CALIBRATE = (
    "A calibration needs standards with accepted values, a standard that was read again and again as the run drifted, "
    "or samples that two batches both measured."
)
NO_GAIN = "No correction would improve the readings, so none was made. The table of the calibration gives the reasons."


def calibrated(project: Project) -> Project:
    """Apply every correction that improves the readings, as one step."""
    if objection := calibrating.objection_to_calibrating(project):
        raise ArchClustError(objection)
    plan = review_of(project).calibration
    if not plan.variables:
        raise ArchClustError(NOTHING_TO_CALIBRATE)
    if not any(variable.changes_values for variable in plan.variables):
        raise ArchClustError(NO_GAIN)
    return calibrating.calibrate(project, plan)


def set_up_quality(
    project: Project,
    *,
    standards: Iterable[str] = (),
    blanks: Iterable[str] = (),
    samples: Iterable[str] = (),
    all_samples: bool = False,
    accepted: Sequence[AcceptedValue] = (),
    batches: Iterable[str] | None = None,
    pair_repeats: str | None = None,
    sample_column: str | None = None,
    calibrate: bool = False,
    recommended: bool = False,
) -> Project:
    """Do what is asked, in the order of the arguments. docs/scripting.md describes each."""
    if all_samples:
        project = kinds.all_samples(project)
    for kind, names in {Kind.STANDARD: standards, Kind.BLANK: blanks, Kind.SAMPLE: samples}.items():
        project = kinds.set_kind_by_name(project, names, kind)
    if accepted:
        project = add_accepted(project, accepted)
    if batches is not None:
        project = calibrating.choose_batches(project, tuple(batches))
    if pair_repeats:
        project = _paired(project, pair_repeats)
    if sample_column:
        project = repeat_pairing.use_sample_column(project, sample_column)
    if calibrate:
        project = calibrated(project)
    if recommended:
        project = follow_advice(project)
    return project


def _paired(project: Project, which: str) -> Project:
    if which not in ("likely", "all"):
        raise ArchClustError(f"Repeats cannot be paired by “{which}”. Choose likely or all.")
    families = review_of(project).families
    stems = {family.stem for family in families if family.is_likely or which == "all"}
    if families and not stems:
        raise ArchClustError(
            f"Names that begin with “{families[0].stem}” may as well be different objects, so none was paired. "
            "If they are repeats, pair all."
        )
    return repeat_pairing.pair_repeats(project, stems)
