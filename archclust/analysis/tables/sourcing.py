"""The verdicts on finds and members, the finds for each source, and the test's own record on the references.

Each table is made from the project and its `Membership` alone, so that a script can have it with no clustering.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...engine.labels import per_object
from ...model.arrays import Floats, Ints, Texts
from ...model.groups import UNASSIGNED
from ...model.messages import count, listing
from ...model.project import Project
from ...model.search import ordering
from ...model.sourcing import Decision
from ...model.table import Column, Role, Table, places_of
from ...model.view import COLUMN
from ..findings import rated_jaccards
from ..provenance import MEMBERSHIP
from ..results import Results
from ..sourcing.attribution import NOT_SOURCES, Attribution, attribution
from ..sourcing.outcome import Membership, nearest_references
from ..sourcing.roster import find_keys
from ..sourcing.self_test import self_test
from ..sourcing.words import self_test_sentences
from ..view_settings import ColumnSetting, Offer
from .data import as_reported
from .shape import Field, ResultTable, TableDefinition, jaccard_field, reliability_field

P_VALUES = "Percentages are p-values: how often a true member lies farther out. They do not sum to 100%."
NO_FINDS = "There are no finds. Add them from a file, or select rows and mark them."
BLANK = "(blank)"
NEAREST_SHOWN = 10
MOST_CATEGORIES = 200


class ContextSetting(ColumnSetting):
    """A column that divides the finds into categories. It may hold numbers, as levels often are."""

    def offer(self, project: Project, results: Results | None) -> Offer:
        rows = np.flatnonzero(np.isin(project.table.keys, list(find_keys(project))))
        chosen = self.column(project)
        columns = [column for column in self.columns(project.table) if column is chosen or _divides(column, rows)]
        titles = {COLUMN + column.name: column.name for column in columns}
        return Offer({"": self.title_of_none(project.table), **titles}, self.value(project))


def _divides(column: Column, rows: Ints) -> bool:
    """Numbers must be whole to be categories, unlike weights and coordinates."""
    if column.role is Role.DESCRIPTION:
        return len(set(column.texts[rows])) > 1
    numbers = np.unique(column.values[rows])
    known = numbers[~np.isnan(numbers)]
    return len(numbers) > 1 and bool((known == known.round()).all())


def _contexts(table: Table) -> list[Column]:
    return [column for column in table.columns if column.role in (Role.DESCRIPTION, Role.AUXILIARY)]


SOURCES_BY = ContextSetting(
    key="sources.by",
    title="Count by",
    columns=_contexts,
    title_of_none=lambda table: "Source alone",
    letters=14,
)


def unknowns(project: Project, found: Membership) -> ResultTable | None:
    """Tabulate each find's verdict, with its reason and the numbers behind it."""
    finds = attribution(project, found)
    if not len(finds.keys):
        return None
    places = finds.places
    fields = [
        _ids(project, finds.keys),
        Field("Verdict", found.verdicts[places], None, "flag", found.matched[places] == 0),
    ]
    if any(finds.decisions):
        fields.append(Field("Decision", [_decision_text(decision) for decision in finds.decisions]))
    fields.append(Field("Reason", found.assessment.reasons[places]))
    times_likeliest = np.bincount(found.likeliest[places], minlength=len(found.groups) + 1)[1:]
    fields += _probabilities(project, found, places, order=np.argsort(times_likeliest == 0, kind="stable"))
    note = P_VALUES
    if not np.isnan(found.assessment.dilutions[places]).all():
        fields.append(Field("Dilution\nfactor", found.assessment.dilutions[places], 2))
        note += " Multiplied by its dilution factor, a find best fits its likeliest group."
    fields.append(Field("Nearest references", _nearest_texts(project, found)))
    return ResultTable("Unknowns", fields, note, finds.keys)


def sourced_finds(project: Project, found: Membership) -> ResultTable | None:
    """Tabulate each find's context, source, verdict, reason and chemistry: the sheet that is published."""
    finds = attribution(project, found)
    if not len(finds.keys):
        return None
    table = project.table.take(project.table.rows_of(finds.keys))
    context = [as_reported(column) for column in _contexts(table) if any(map(column.text, range(len(table))))]
    measured = [column for column in table.columns if column.role in (Role.MEASUREMENT, Role.ERROR)]
    chemistry = [as_reported(column) for column in measured if not column.absent.all()]
    likeliest = found.likeliest[finds.places]
    outcome = [
        Field("Attributed to", finds.sources, None, "flag", np.isin(finds.sources, NOT_SOURCES)),
        Field("Verdict", found.verdicts[finds.places]),
        Field("Decision", [_decision_text(decision) for decision in finds.decisions]),
        Field("Reason", found.assessment.reasons[finds.places]),
        Field("Likeliest", _names(found, likeliest)),
        Field("p-value\n%", 100 * _in_group(found.probabilities[finds.places], likeliest), 2),
    ]
    note = "The source is the verdict, unless you decided otherwise. The p-value is that in the likeliest group."
    return ResultTable("Sourced finds", [_ids(project, finds.keys), *context, *outcome, *chemistry], note, finds.keys)


def categories_of(project: Project, finds: Attribution) -> Texts | None:
    """Give each find's entry in the description that the sources are counted by, if one is chosen."""
    column = SOURCES_BY.column(project)
    if column is None:
        return None
    entries = np.array([column.text(row).strip() or BLANK for row in project.table.rows_of(finds.keys)], object)
    kept = list(dict.fromkeys(entries))[:MOST_CATEGORIES]
    return np.where(np.isin(entries, kept), entries, "(others)")


def sources(project: Project, found: Membership) -> ResultTable | None:
    """Count the finds of each source, and of each source in each category of the chosen description."""
    finds = attribution(project, found)
    if not len(finds.keys):
        return None
    names = finds.classes()
    rows = np.array([*(finds.sources == name for name in names), np.ones(len(finds.keys), bool)])
    totals = rows.sum(axis=1)
    fields = [
        Field("Source", [*names, "All finds"]),
        Field("Finds", totals, 0),
        Field("%", 100 * totals / totals[-1], 1),
    ]
    within = [rows[-1]] * len(fields)
    entries = categories_of(project, finds)
    if entries is not None:
        for entry in in_natural_order(entries):
            within.append(entries == entry)
            fields.append(Field(entry, (rows & within[-1]).sum(axis=1), 0))
    note = ""
    overruled = sum(1 for decision in finds.decisions if decision and decision.overrules)
    if overruled:
        note = f"The verdict on {count(overruled, 'find')} was overruled, and the counts follow that."
    return ResultTable("Sources", fields, note, pick=lambda row, column: finds.keys[rows[row] & within[column]])


def in_natural_order(entries: Texts) -> list[str]:
    """List the different entries, with Level 2 before Level 10."""
    distinct = np.array(list(dict.fromkeys(entries)), object)
    return distinct[ordering(distinct, False)].tolist()


def members(project: Project, found: Membership) -> ResultTable:
    """Tabulate the verdict on each object that is not a find, with itself left out of its group."""
    places = np.flatnonzero(~found.is_find)
    misfits = found.misfits[places]
    fields = [
        _ids(project, found.keys[places]),
        Field("Group", _names(found, found.labels[places], UNASSIGNED), None, "flag", misfits),
        Field("Fits best", _names(found, found.likeliest[places])),
        Field("Misfit", np.where(misfits, "misfit", "").astype(object), None, "flag", misfits),
        Field("Verdict", found.verdicts[places]),
        Field("Reason", found.assessment.reasons[places]),
        *_probabilities(project, found, places, order=np.arange(len(found.groups))),
    ]
    return ResultTable(
        "Group membership", fields, f"Each member is left out of its group. {P_VALUES}", found.keys[places]
    )


def _members_with_stability(results: Results) -> ResultTable | None:
    """Where the groups were made from clusters, each member's stability is shown beside its fit."""
    found = results.find(MEMBERSHIP)
    if not found:
        return None
    project = results.project
    table = members(project, found)
    at_k = results.stability_at_k
    if not at_k or not results.of_objects or project.libraries or any(group.column for group in project.groups):
        return table
    places = places_of(found.keys[~found.is_find], results.keys)
    reliability = np.where(places >= 0, at_k.reliability[places], np.nan)
    jaccard = np.where(places >= 0, per_object(at_k.jaccard, at_k.labels)[places], np.nan)
    rated = np.where(places >= 0, per_object(rated_jaccards(results, at_k), at_k.labels)[places], np.nan)
    added = [
        reliability_field("Bootstrap\nreliability %", reliability),
        jaccard_field("Cluster's\nJaccard", jaccard, rated),
    ]
    return replace(table, fields=[*table.fields, *added])


def self_tested(project: Project, found: Membership) -> ResultTable | None:
    """Tabulate, for each source, what became of its references when they were tested as finds."""
    tested = self_test(found)
    shown = np.flatnonzero(tested.tested)
    if not len(shown):
        return None
    confused: dict[int, list[str]] = {group: [] for group in range(len(found.groups))}
    for first, second in tested.confused_pairs():
        confused[first].append(found.groups[second])
        confused[second].append(found.groups[first])
    noticed = np.where(tested.strangers > 0, tested.noticed / np.maximum(tested.strangers, 1), np.nan)
    fields = [
        Field("Source", [found.groups[group] for group in shown]),
        Field("Tested", tested.tested[shown], 0),
        reliability_field("Own\nsource %", tested.own[shown] / tested.tested[shown]),
        Field("Ambiguous", tested.ambiguous[shown], 0),
        Field("Match\nnone", tested.none[shown], 0),
        Field("Wrong\nsource", tested.wrong[shown], 0, "flag"),
        reliability_field("Noticed if\nleft out %", noticed[shown]),
        Field("Hard to tell from", [listing(confused[group]) for group in shown.tolist()]),
    ]
    note = " ".join(self_test_sentences(found))
    return ResultTable("Self-test", fields, note, pick=lambda row, _: found.keys[found.labels == shown[row] + 1])


def confusion(project: Project, found: Membership) -> ResultTable | None:
    """Cross each reference's own group with the one in which it is likeliest."""
    tested = self_test(found)
    shown = np.flatnonzero(tested.tested)
    if len(shown) < 2:
        return None
    counts = tested.likeliest[np.ix_(shown, shown)]
    fields = [Field("Group", [found.groups[group] for group in shown])]
    for place, group in enumerate(shown):
        column = counts[:, place]
        is_wrong = (column > 0) & (shown != group)
        fields.append(Field(f"To\n{found.groups[group]}", np.where(column > 0, column, np.nan), 0, "flag", is_wrong))
    fields.append(reliability_field("Right\n%", np.diag(counts) / tested.tested[shown]))
    note = (
        f"Each object held out in turn: {np.trace(counts) / tested.tested.sum():.1%} are likeliest in their own group."
    )
    return ResultTable("Confusion", fields, note, pick=lambda row, _: found.keys[found.labels == shown[row] + 1])


def nearest(project: Project, found: Membership, key: int) -> ResultTable | None:
    """List the references that are nearest to one object."""
    place = found.place_of(key)
    if place is None or not found.is_tested[place]:
        return None
    is_reference = (found.labels > 0) & found.is_tested
    near = nearest_references(found.assessment.points, is_reference, np.array([place]), NEAREST_SHOWN)
    keys = found.keys[near.places[0]]
    fields = [
        replace(_ids(project, keys), header="Reference"),
        Field("Group", _names(found, found.labels[near.places[0]])),
        Field("Distance", near.distances[0], 3 if project.membership.is_classical else 2),
    ]
    return ResultTable("Nearest references", fields, keys=keys)


def _ids(project: Project, keys: Ints) -> Field:
    table = project.table
    return Field(table.columns[0].name, table.ids[table.rows_of(keys)])


def _names(found: Membership, labels: Ints, name_of_none: str = "") -> Texts:
    return np.array([name_of_none, *found.groups], object)[labels]


def _in_group(values: Floats, labels: Ints) -> Floats:
    """Each row's value in the column of its label, or NaN for label 0."""
    return np.column_stack([np.full(len(values), np.nan), values])[np.arange(len(values)), labels]


def _decision_text(decision: Decision | None) -> str:
    if decision is None:
        return ""
    text = f"overruled: {decision.source}" if decision.overrules else f"accepted: {decision.source}"
    return f"{text} ({decision.remark})" if decision.remark else text


def _probabilities(project: Project, found: Membership, places: Ints, order: Ints) -> list[Field]:
    """`order` lists the groups, from 0. In a large library, those that are some find's likeliest should come first."""
    fields = []
    for group in order:
        fields.append(Field(f"{found.groups[group]}\n%", 100 * found.probabilities[places, group], 2, "probability"))
    if project.membership.is_classical:
        for group in order:
            fields.append(Field(f"{found.groups[group]}\ndistance", found.assessment.distances[places, group], 2))
    return fields


def _nearest_texts(project: Project, found: Membership) -> Texts:
    places = found.nearest.places
    ids = project.table.ids[project.table.rows_of(found.keys[places])]
    lines = []
    for names, groups, distances in zip(ids, _names(found, found.labels[places]), found.nearest.distances):
        lines.append("; ".join(f"{name} ({group}, {far:.2f})" for name, group, far in zip(names, groups, distances)))
    texts = np.full(int(found.is_find.sum()), "", object)
    texts[found.is_tested[found.is_find]] = lines
    return texts


def _of_results(build: Callable[[Project, Membership], ResultTable | None]) -> Callable[[Results], ResultTable | None]:
    def from_results(results: Results) -> ResultTable | None:
        found = results.find(MEMBERSHIP)
        return build(results.project, found) if found else None

    return from_results


SOURCES_TABLE = TableDefinition(_of_results(sources), (MEMBERSHIP,), settings=(SOURCES_BY,))
SOURCED_FINDS_TABLE = TableDefinition(_of_results(sourced_finds), (MEMBERSHIP,))
UNKNOWNS_TABLE = TableDefinition(_of_results(unknowns), (MEMBERSHIP,))
MEMBERSHIP_TABLE = TableDefinition(_members_with_stability, (MEMBERSHIP,))
SELF_TEST_TABLE = TableDefinition(_of_results(self_tested), (MEMBERSHIP,))
CONFUSION_TABLE = TableDefinition(_of_results(confusion), (MEMBERSHIP,))
