"""Quality control as a script or the command line asks for it. docs/scripting.md describes each option."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

from ..analysis.quality.advice import follow_advice
from ..analysis.quality.review import calibrated, review_of
from ..model import kinds, repeat_pairing
from ..model.accepted import accepted_in, add_accepted
from ..model.calibrating import choose_batches
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.quality import AcceptedValue, Kind
from .accepted_values import read_accepted
from .importing import read_frame

Names = str | Iterable[str]


@dataclass(frozen=True)
class QualityOptions:
    all_samples: bool = False
    standards: Names = ()
    blanks: Names = ()
    samples: Names = ()
    accepted: Any = None  # a file or a DataFrame
    batches: Names | None = None
    pair_repeats: str = ""  # "likely", "all" or "none"
    sample_column: str = ""
    calibrate: bool = False
    recommended: bool = False

    @classmethod
    def taken_from(cls, settings: dict[str, Any]) -> "QualityOptions":
        """Take these options out of a mixture of settings."""
        return cls(**{field.name: settings.pop(field.name) for field in fields(cls) if field.name in settings})


def with_quality_options(project: Project, options: QualityOptions) -> Project:
    """Do what is asked, in the order of the options' fields."""
    if options.all_samples:
        project = kinds.all_samples(project)
    named = {Kind.STANDARD: options.standards, Kind.BLANK: options.blanks, Kind.SAMPLE: options.samples}
    for kind, names in named.items():
        if names:
            project = kinds.set_kind_by_name(project, _listed(names), kind)
    if options.accepted is not None:
        project = add_accepted(project, _accepted(options.accepted))
    if options.batches is not None:
        project = choose_batches(project, tuple(name for name in _listed(options.batches) if name != "none"))
    if options.pair_repeats:
        project = _paired(project, options.pair_repeats)
    if options.sample_column:
        project = repeat_pairing.use_sample_column(project, options.sample_column)
    if options.calibrate:
        project = calibrated(project)
    if options.recommended:
        project = follow_advice(project)
    return project


def _listed(names: Names) -> list[str]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return [str(name) for name in names]


def _accepted(source: Any) -> tuple[AcceptedValue, ...]:
    if isinstance(source, str | PathLike):
        return read_accepted(Path(source))
    if not hasattr(source, "columns"):
        raise ArchClustError("Give the accepted values as a file, or as a DataFrame with a row for each standard.")
    return accepted_in(read_frame(source, "missing").table)


def _paired(project: Project, which: str) -> Project:
    if which == "none":
        return repeat_pairing.pair_repeats(project, ()).with_quality(pairs_by_likeness=False)
    if which not in ("likely", "all"):
        raise ArchClustError(f"Repeats cannot be paired by “{which}”. Choose likely, all or none.")
    families = review_of(project).families
    stems = {family.stem for family in families if family.is_likely or which == "all"}
    if families and not stems:
        raise ArchClustError(
            f"Names that begin with “{families[0].stem}” may as well be different objects, so none was paired. "
            "If they are repeats, pair all."
        )
    return repeat_pairing.pair_repeats(project, stems)
