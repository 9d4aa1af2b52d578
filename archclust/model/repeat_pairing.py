"""Proposes which rows are readings of one sample, and records what the user confirms."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .arrays import Floats, Ints, Texts
from .groups import unused_name
from .messages import ArchClustError
from .performing import perform
from .project import Project
from .quality import Control
from .repeat_likeness import LONGEST_STREAK, LONGEST_USUAL_STREAK, samples_by_likeness
from .repeat_names import Mark, ReadingName, split_reading
from .steps import AverageRepeats, NameSamples
from .table import Role, Table

MOST_READINGS = 12
MOST_VARIABLES = 40  # are enough to judge a likeness by
ALWAYS_ALIKE = 0.03  # the SD of logarithms within which readings agree, however alike the samples are
ALIKE_SHARE = 0.5  # of the SD between all the samples
MOSTLY_UNPAIRED = 0.75  # names for each row, past which the names cannot account for a table full of repeats
FEWEST_TO_PRESUME = 8  # likely families, which show that numbering the readings is the lab's habit
_SAMPLE_HEADER = re.compile(r"sample|specimen|object|art[ei]fact|sherd", re.IGNORECASE)
_SOURCE_HEADER = re.compile(r"source|group|site|quarry|outcrop|kiln|proven|origin|locali|fabric", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Family:
    """Rows whose names differ only in an ending that may mark a repeat."""

    stem: str
    rows: Ints
    endings: tuple[str, ...]
    spread: float  # the median over the variables of the SD of their logarithms, which is about their RSD
    is_likely: bool  # False where they may as well be different objects, as A1 and A2 may
    is_explicit: bool  # whether the names say that they are repeats, as S12 dup does


def families_of(project: Project) -> list[Family]:
    """Find the samples that seem to have been read several times under different names."""
    return _families(project.table, project.quality.controls, project.recipe.ticks)


@lru_cache(maxsize=2)
def _families(table: Table, controls: tuple[Control, ...], ticks: tuple[tuple[str, bool], ...]) -> list[Family]:
    """Its arguments are all that the answer depends on. Every analysis and every list of notes asks for it."""
    if table.holds_distances:
        return []
    project = Project(table).with_quality(controls=controls).with_recipe(ticks=ticks)
    names = {row: split_reading(table.ids[row]) for row in np.flatnonzero(project.is_sample).tolist()}
    rows_by_stem = _rows_by_stem(names)
    runs = {}
    for stem, rows in rows_by_stem.items():
        if len(rows) > 1 and _is_a_run(stem, [names[row] for row in rows]):
            runs[stem] = rows
    if not runs:
        return []
    of_all, *spreads = _spreads(_logarithms(project), [list(names), *runs.values()]).tolist()
    alike_within = max(ALWAYS_ALIKE, ALIKE_SHARE * of_all)
    families = []
    for (stem, rows), spread in zip(runs.items(), spreads):
        readings = [names[row] for row in rows if names[row].stem == stem]
        marks = {reading.mark for reading in readings} - {None}
        is_numbered_sample = Mark.DIGIT not in marks and any(letter.isdigit() for letter in stem)
        is_explicit = marks == {Mark.EXPLICIT}
        family = Family(
            stem=stem,
            rows=np.array(rows),
            endings=tuple(each.ending for each in readings),
            spread=spread,
            is_likely=is_explicit or (is_numbered_sample and spread <= alike_within),
            is_explicit=is_explicit,
        )
        families.append(family)
    return families


def presumed_sample_names(project: Project) -> Texts:
    """Name each row's sample, so that readings which are plainly repeats share a name, though nobody has paired them.

    They would otherwise pass for tight little groups, and make a source seem tighter than it is.
    """
    streaks = presumed_streaks(project)
    return _names_by_endings(project) if streaks is None else streaks.astype(str).astype(object)


def presumed_streaks(project: Project) -> Ints | None:
    """Give the streaks that count as repeats, which is none if the user has said that alike rows are not."""
    return streaks_of(project) if project.quality.pairs_by_likeness else None


def streaks_of(project: Project) -> Ints | None:
    """Give each row the first row of its streak, if alike rows come in streaks and their names do not say why."""
    if project.quality.sample_column or project.table.holds_distances:
        return None
    if _repeat_as_samples_do(_names_by_endings(project)):
        return None
    return _streaks(project.table, project.quality.controls, project.recipe.ticks)


@lru_cache(maxsize=2)
def _streaks(table: Table, controls: tuple[Control, ...], ticks: tuple[tuple[str, bool], ...]) -> Ints | None:
    project = Project(table).with_quality(controls=controls).with_recipe(ticks=ticks)
    rows = np.flatnonzero(project.is_sample)
    named = [column for column in table.having(Role.DESCRIPTION) if _SAMPLE_HEADER.search(column.name)]
    expects_repeats = any(_repeat_as_samples_do(column.texts) for column in named)
    longest_usual = LONGEST_STREAK if expects_repeats else LONGEST_USUAL_STREAK
    samples = samples_by_likeness(_logarithms(project)[rows], longest_usual)
    if samples is None or _are_sources(table, int(samples.max()) + 1):
        return None
    first_rows = np.arange(len(table))
    first_rows[rows] = rows[np.searchsorted(samples, samples)]
    return first_rows


def _repeat_as_samples_do(names: Texts) -> bool:
    return len(names) / MOST_READINGS <= len(set(names)) <= MOSTLY_UNPAIRED * len(names)


def _are_sources(table: Table, streaks: int) -> bool:
    """Whether a column names about as many sources, so that the table has a few objects from each."""
    columns = [column for column in table.having(Role.DESCRIPTION) if _SOURCE_HEADER.search(column.name)]
    return any(2 * len(set(column.texts)) > streaks for column in columns)


def _names_by_endings(project: Project) -> Texts:
    """They hold until the user has seen the pairing. A few numbered sets may be real groups, so those stay apart."""
    if project.quality.pairing_is_reviewed or project.quality.sample_column:
        return project.sample_names
    likely = [family for family in families_of(project) if family.is_likely]
    names = project.table.ids.copy()
    for family in likely:
        if family.is_explicit or len(likely) >= FEWEST_TO_PRESUME:
            names[family.rows] = family.stem
    return names


def pair_repeats(project: Project, stems: Collection[str]) -> Project:
    """Take the families with these stems, and no others, as readings of one sample each. A new column names them."""
    if any(isinstance(step, AverageRepeats) for step in project.steps) and paired_stems(project):
        raise ArchClustError("The paired readings have been averaged. To pair them otherwise, undo that first.")
    families = families_of(project)
    chosen = [family for family in families if family.stem in stems]
    column = _column_made(project)
    if not chosen and not column:
        return project.with_quality(pairing_is_reviewed=True)
    declined = _endings(family for family in families if family.stem not in stems)
    step = NameSamples(
        column=column or unused_name("Sample name", project.table.names),
        keys=frozenset(key for family in chosen for key in _keys_with_stem(project, family)),
        stems=tuple(family.stem for family in chosen),
        endings=tuple(sorted(_endings(chosen) - declined)),
    )
    others = tuple(earlier for earlier in project.steps if not isinstance(earlier, NameSamples))
    paired = perform(replace(project, steps=others), step)
    return paired.with_quality(sample_column=step.column, pairing_is_reviewed=True)


def paired_stems(project: Project) -> set[str]:
    return {stem for step in project.steps if isinstance(step, NameSamples) for stem in step.stems}


def use_sample_column(project: Project, name: str) -> Project:
    """Take rows with the same entry in a description as readings of one sample. With no name, the ids say so."""
    if name and project.table.column(name).role is not Role.DESCRIPTION:
        raise ArchClustError(f"“{name}” is not a descriptive column. Choose the one that names each row's sample.")
    return project.with_quality(sample_column=name, pairing_is_reviewed=True)


def _column_made(project: Project) -> str:
    for step in project.steps:
        if isinstance(step, NameSamples) and step.column in project.table.names:
            return step.column
    return ""


def _keys_with_stem(project: Project, family: Family) -> list[int]:
    """The row S12-1, which heads the family of S12-1 dup, has the stem as its id already."""
    table = project.table
    return [int(table.keys[row]) for row in family.rows if split_reading(table.ids[row]).stem == family.stem]


def _endings(families: Iterable[Family]) -> set[str]:
    return {ending for family in families for ending in family.endings if ending}


def _rows_by_stem(names: dict[int, ReadingName]) -> dict[str, list[int]]:
    """A name that is the stem of others, as S-12 is of S-12 dup, is their first reading, and is not parted itself."""
    stems = {name.stem for name in names.values() if name.ending}
    rows_by_stem = defaultdict(list)
    for row, name in names.items():
        whole = name.stem + name.ending
        rows_by_stem[whole if whole in stems else name.stem].append(row)
    return rows_by_stem


def _is_a_run(stem: str, names: list[ReadingName]) -> bool:
    """Whether the endings say that they are repeats, or else count up from the first without a gap."""
    own = [name for name in names if name.stem == stem and name.ending]
    readings = {name.stem + name.ending for name in names}
    if not own or not 2 <= len(readings) <= MOST_READINGS:
        return False
    counters = [name for name in own if name.mark is not Mark.EXPLICIT]
    places = {name.place or 0 for name in counters}
    if not places:
        return True
    first = 2 if len(own) < len(names) else 1
    return min(places) <= first and max(places) - min(places) + 1 == len(places)


def _logarithms(project: Project) -> Floats:
    """Of shape (rows, variables), with NaN where there is no positive measurement."""
    columns = project.recipe.variables(project.table)[:MOST_VARIABLES]
    values = np.array([column.measured_values for column in columns]).reshape(len(columns), len(project.table)).T
    return np.log(np.where(values > 0, values, np.nan))


def _spreads(logs: Floats, sets: list[list[int]]) -> Floats:
    """For each set of rows, the median over the variables of their SD. NaN where no variable has two values."""
    sizes = [len(rows) for rows in sets]
    starts = np.cumsum(sizes) - sizes
    values = logs[np.concatenate(sets)]
    counts = np.add.reduceat(np.isfinite(values).astype(float), starts)
    means = np.add.reduceat(np.nan_to_num(values), starts) / counts.clip(1)
    squares = np.add.reduceat(np.nan_to_num(values - means.repeat(sizes, axis=0)) ** 2, starts)
    deviations = np.sqrt(squares / np.where(counts > 1, counts - 1, np.nan))
    spreads = np.full(len(sets), np.nan)
    is_known = (counts > 1).any(axis=1)
    if is_known.any():
        spreads[is_known] = np.nanmedian(deviations[is_known], axis=1)
    return spreads
