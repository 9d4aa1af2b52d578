"""The opening of every methods paragraph: what the data were, and how they were prepared."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..model.messages import count, listing, was_or_were
from ..model.project import Project
from ..model.prose_names import MOST_NAMED, prose_listing, prose_names
from ..model.repeat_pairing import presumed_sample_names
from ..model.table import Column, Role, Table
from .quality.words import quality_sentences, streaks_sentence
from .samples import samples_of
from .sourcing.roster import find_keys

MOST_OBJECTS_NAMED = 12


def data_sentences(project: Project) -> list[str]:
    """Describe the ticked objects and variables, what was done to them, and what the user left out."""
    table = project.table
    objects = count(int(project.ticked_samples.sum()), "object")
    if table.holds_distances:
        return [f"The data were a matrix of the distances between {objects}.", *_excluded_objects(project)]
    samples = samples_of(presumed_sample_names(project)[project.ticked_samples])
    if samples is not None:
        how = ", as judged by the likeness of consecutive rows" if streaks_sentence(project) else ""
        objects += f" (readings of {count(len(np.unique(samples)), 'sample')}{how})"
    finds = np.count_nonzero(project.ticked_samples & np.isin(table.keys, list(find_keys(project))))
    if finds:
        objects += f", {finds:,} of them of unknown origin,"
    ticked = project.recipe.variables(table)
    opening = f"The data comprised {objects} and {count(len(ticked), 'variable')} ({_by_unit(table, ticked)})."
    return [opening, *_unused_variables(project), *_excluded_objects(project), *preparation_sentences(project)]


def preparation_sentences(project: Project) -> list[str]:
    """Describe the steps that prepared the table, and its quality."""
    steps = [step.for_paper(project.table) for step in project.steps]
    return [*dict.fromkeys(sentence for sentence in steps if sentence), *quality_sentences(project)]


def _by_unit(table: Table, columns: Sequence[Column]) -> str:
    """Those with no unit come last, or the next one's would seem to be theirs."""
    names_by_unit = defaultdict(list)
    for column, name in zip(columns, prose_names(table, [column.name for column in columns])):
        names_by_unit[column.unit].append(name)
    without_unit = names_by_unit.pop("", [])
    parts = [f"{listing(names, MOST_NAMED)} in {unit}" for unit, names in names_by_unit.items()]
    if without_unit:
        parts.append(listing(without_unit, MOST_NAMED))
    return "; ".join(parts)


def _unused_variables(project: Project) -> list[str]:
    table = project.table
    ticked = project.recipe.variables(table)
    groupings = {group.column for group in project.groups}
    unused = [
        column.name
        for column in table.having(Role.MEASUREMENT)
        if column not in ticked and not column.formula and not column.absent.all() and column.name not in groupings
    ]
    if not unused:
        return []
    return [f"In addition, {prose_listing(table, unused)} {was_or_were(len(unused))} measured but not used."]


def _excluded_objects(project: Project) -> list[str]:
    ids = project.table.ids[project.is_sample & ~project.table.included].tolist()
    if not ids:
        return []
    named = f" ({listing(ids, MOST_OBJECTS_NAMED)})" if len(ids) <= MOST_OBJECTS_NAMED else ""
    others = "One other object" if len(ids) == 1 else f"A further {len(ids):,} objects"
    return [f"{others} {was_or_were(len(ids))} excluded{named}."]
