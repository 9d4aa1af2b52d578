"""Which objects and variables an analysis takes, and which it must leave out."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from ..model.cells import Status
from ..model.messages import ArchClustError, Note, count, listing, was_or_were
from ..model.not_detected import check_defined
from ..model.project import Project
from ..model.prose_names import prose_listing
from ..model.repeat_pairing import presumed_sample_names
from ..model.table import Column, Role, Table, absolute_errors
from .choices import in_effect, steps_of
from .detection import Detections, only_noise
from .samples import samples_of

FEWEST = 3  # objects that can be clustered
MANY = 0.25  # the share of the objects that is too much to lose, and of the variables that is enough to keep
FEWEST_SHARED = 3  # variables


@dataclass(frozen=True, eq=False)
class Scope:
    rows: Ints
    keys: Ints
    columns: tuple[Column, ...]
    notes: tuple[Note, ...] = ()
    digest: bytes = b""  # the same for the same ticked numbers, whatever else in the table has changed
    samples: Ints | None = None  # each row's sample, where some rows are readings of one


@dataclass(frozen=True, eq=False)
class _Variables:
    columns: list[Column]  # that can be clustered
    notes: list[Note]  # on those that cannot
    seldom_detected: set[str]  # kept, though mostly below detection


def scope_of(project: Project, rows: Ints | None = None) -> Scope:
    """Choose the objects and variables of the current analysis.

    Given `rows`, every one of them is kept, so that variants of an analysis have the same objects.
    """
    if not project.is_sample.any():
        raise ArchClustError(
            "Every row is a standard or a blank, and only samples are clustered. "
            "The Quality page under Data has their figures, and can make them samples."
        )
    table = project.table
    recipe = in_effect(project).recipe
    candidates = _ticked_rows(project) if rows is None else rows
    _need_enough(len(candidates))
    if table.holds_distances:
        return _scope_of_matrix(project, candidates)

    ticked = recipe.variables(table)
    check_defined(table, ticked, candidates)
    variables = _without_gap_of_many(table, _usable(table, ticked, candidates, recipe.transform), candidates)
    notes = list(variables.notes)
    kept = candidates
    if rows is None:
        kept = candidates[~lacks_over_half(variables.columns, candidates)]
    if len(kept) < len(candidates):
        _need_enough(len(kept))
        notes.append(_sparse_note(table, np.setdiff1d(candidates, kept)))
        variables = _usable(table, variables.columns, kept, recipe.transform)
        notes += variables.notes
    columns = variables.columns
    seldom_detected = [column for column in columns if column.name in variables.seldom_detected]
    if seldom_detected:
        notes.append(_seldom_detected_note(table, seldom_detected, kept))
    samples = samples_of(presumed_sample_names(project)[kept])
    chosen = hashlib.sha256(table.keys[kept].tobytes() + repr([column.name for column in columns]).encode())
    if samples is not None:
        chosen.update(samples.tobytes())
    digest = _digest(table, candidates, ticked) + chosen.digest()
    return Scope(kept, table.keys[kept], tuple(columns), notes=tuple(notes), digest=digest, samples=samples)


def first_need(transform: tuple[str, ...]) -> str:
    """Say what the measurements must be: the need of the first step that does more than rescale them."""
    for step in steps_of(transform):
        if step.gives != "rescaled":
            return step.needs
    return "any"


def too_low(values: Floats, transform: tuple[str, ...]) -> Bools:
    """Mark the values that a following logarithm cannot take."""
    need = first_need(transform)
    if need == "positive":
        return values <= 0
    if need == "non-negative":
        return values < 0
    return np.zeros(values.shape, bool)


def lacks_over_half(columns: Sequence[Column], rows: Ints) -> Bools:
    """Mark those of `rows` that have no value in over half of the columns."""
    gaps = np.sum([column.absent[rows] for column in columns], axis=0)
    return 2 * gaps > len(columns)


def _scope_of_matrix(project: Project, rows: Ints) -> Scope:
    """In a table of distances, each object has a column as well as a row."""
    table = project.table
    measurements = table.having(Role.MEASUREMENT)
    columns = [measurements[row] for row in rows]
    samples = samples_of(project.sample_names[rows])
    digest = _digest(table, rows, columns)
    if samples is not None:
        digest += hashlib.sha256(samples.tobytes()).digest()
    return Scope(rows, table.keys[rows], tuple(columns), digest=digest, samples=samples)


def _digest(table: Table, rows: Ints, columns: list[Column]) -> bytes:
    digest = hashlib.sha256(table.keys[rows].tobytes())
    for column in columns:
        digest.update(repr((column.name, column.unit)).encode())
        digest.update(column.values[rows].tobytes() + column.status[rows].tobytes())
    return digest.digest()


def _ticked_rows(project: Project) -> Ints:
    keys = project.table.keys
    wanted = project.ticked_samples & ~np.isin(keys, list(project.unknowns))
    if project.analysis.subset is not None:
        wanted &= np.isin(keys, list(project.analysis.subset))
    return np.flatnonzero(wanted)


def _need_enough(objects: int) -> None:
    if objects < FEWEST:
        raise ArchClustError(
            f"Clustering needs at least {FEWEST} objects with measurements, and this analysis has {objects}. "
            "Add rows to the table, or tick more of them."
        )


def _usable(table: Table, columns: list[Column], rows: Ints, transform: tuple[str, ...]) -> _Variables:
    """The columns that can be clustered, and a note for each reason why others cannot."""
    if not columns:
        raise ArchClustError("No variable is ticked. Tick at least one measurement under Variables.")
    errors = {column.error_of: column for column in table.having(Role.ERROR)}
    faults = {}
    seldom_detected = {}
    for column in columns:
        detections = _detections(column, errors.get(column.name), rows, transform)
        faults[column.name] = _fault(detections)
        if detections.are_few and not faults[column.name]:
            seldom_detected[column.name] = detections
    for name in only_noise(seldom_detected):
        faults[name] = _why_noise(table.column(name), rows, seldom_detected.pop(name))

    names_by_fault = defaultdict(list)
    for name, fault in faults.items():
        if fault:
            names_by_fault[fault].append(name)
    notes = [_left_out_note(table, names, fault) for fault, names in names_by_fault.items()]
    usable = [column for column in columns if not faults[column.name]]
    if not usable:
        reasons = " ".join(note.text for note in notes)
        raise ArchClustError(f"No variable can be clustered. {reasons} Tick other variables or objects.")
    return _Variables(usable, notes, set(seldom_detected))


def _without_gap_of_many(table: Table, variables: _Variables, rows: Ints) -> _Variables:
    """Where many objects had only a part of the analysis, all are compared on that part, if it is large enough."""
    columns = variables.columns
    has_any = ~np.all([column.absent[rows] for column in columns], axis=0)
    sparse = rows[lacks_over_half(columns, rows) & has_any]
    if len(sparse) < max(MANY * len(rows), 2):
        return variables
    shared = [column for column in columns if 2 * np.count_nonzero(column.absent[sparse]) < len(sparse)]
    if len(shared) < max(MANY * len(columns), FEWEST_SHARED):
        return variables
    lacking = [column.name for column in columns if column not in shared]
    fault = f"not measured in {count(len(sparse), 'object')} that would otherwise have had to be left out"
    note = replace(_left_out_note(table, lacking, fault), keys=tuple(table.keys[sparse].tolist()))
    return replace(variables, columns=shared, notes=[*variables.notes, note])


def _detections(column: Column, errors: Column | None, rows: Ints, transform: tuple[str, ...]) -> Detections:
    """A value that is too low for a logarithm counts as undetected, and one above range as detected."""
    status = column.status[rows]
    is_below = status == Status.BELOW_DETECTION
    is_absent = column.absent[rows]
    values = np.where(is_below | is_absent, np.nan, column.values[rows])
    is_undetected = is_below | too_low(values, transform)
    return Detections(
        values=values,
        is_detected=~is_undetected & ~is_absent,
        is_undetected=is_undetected,
        limits=np.where(is_below, column.values[rows], np.nan),
        deviations=absolute_errors(errors, column)[rows] if errors else np.full(len(rows), np.nan),
    )


def _fault(detections: Detections) -> str:
    """Why a variable cannot be clustered, or nothing. One that is seldom detected is judged further."""
    is_known = detections.is_detected | detections.is_undetected
    if 2 * np.count_nonzero(is_known) < len(is_known):
        return "measured in under half of the objects"
    if detections.are_few:
        return ""
    numbers = detections.values[detections.is_detected & ~np.isnan(detections.values)]
    if not numbers.size:
        return "above a range that is not stated"
    some_are_replaced = detections.is_undetected.any()
    if some_are_replaced and numbers.max() > 0:
        return ""
    if numbers.min() == numbers.max():
        return "the same in every object"
    return "never above zero" if some_are_replaced else ""


def _why_noise(column: Column, rows: Ints, detections: Detections) -> str:
    number_below = np.count_nonzero(column.status[rows] == Status.BELOW_DETECTION)
    if 2 * number_below < np.count_nonzero(detections.is_undetected):
        return "zero or negative in too many objects for a logarithm"
    if not detections.is_detected.any():
        return "never detected"
    if detections.limit is None:
        return "mostly below detection, with no stated limit to judge the rest by"
    return "mostly below detection, and otherwise near the limit"


def _left_out_note(table: Table, names: list[str], fault: str) -> Note:
    verb = was_or_were(len(names))
    pronoun = "it" if len(names) == 1 else "they"
    for_paper = f"{prose_listing(table, names)} {verb} left out because {pronoun} {verb} {fault}."
    return Note(f"{listing(names, 12)}: left out, as {fault}.", variable=names[0], for_paper=for_paper)


def _seldom_detected_note(table: Table, columns: list[Column], rows: Ints) -> Note:
    names = [column.name for column in columns]
    is_detected = np.any([column.measured_values[rows] > 0 for column in columns], axis=0)
    text = f"{listing(names, 12)}: kept though mostly below detection, as the detected values stand out from noise."
    for_paper = (
        f"Although mostly below detection, {prose_listing(table, names)} {was_or_were(len(names))} kept, "
        "since the detected values stood out from noise."
    )
    return Note(text, tuple(table.keys[rows[is_detected]].tolist()), names[0], for_paper=for_paper)


def _sparse_note(table: Table, rows: Ints) -> Note:
    ids = listing(list(table.ids[rows]))
    text = f"{count(len(rows), 'object')} left out, with over half of the variables missing: {ids}."
    for_paper = f"Objects that lacked over half of the variables (n = {len(rows):,}) were left out."
    return Note(text, tuple(table.keys[rows].tolist()), for_paper=for_paper)
