"""Membership in the user's groups, and the unknowns."""

import numpy as np

from ...model.arrays import Floats
from ...model.groups import UNASSIGNED
from ..provenance import MEMBERSHIP, Membership
from ..results import Results
from .shape import Field, ResultTable

P_VALUES = "Probabilities are p-values of a leave-one-out Mahalanobis test, and do not sum to 100%."


def membership(results: Results) -> ResultTable | None:
    found = results.find(MEMBERSHIP)
    if not found:
        return None
    rows, table = slice(found.references), results.project.table
    keys, names, misfits = found.keys[rows], np.array([UNASSIGNED, *found.groups], object), found.misfits[rows]
    likeliest = np.array(["none", *found.groups], object)[found.likeliest[rows]]
    fields = [
        Field(table.columns[0].name, table.ids[table.rows_of(keys)]),
        Field("Group", names[found.labels[rows]], None, "flag", misfits),
        Field("Fits best", np.where(np.isnan(found.probabilities[rows]).all(axis=1), "", likeliest)),
        Field("Misfit", np.where(misfits, "misfit", "").astype(object), None, "flag", misfits),
    ]
    if (at_k := results.stability_at_k) and results.of_objects:

        def spread(values: Floats) -> Floats:
            by_row = np.full(len(table), np.nan)
            by_row[results.pipeline.scope.rows] = values
            return by_row[table.rows_of(keys)]

        fields.append(Field("Bootstrap\nreliability %", spread(100 * at_k.reliability), 0, "reliability"))
        fields.append(Field("Cluster's\nJaccard", spread(at_k.jaccard[at_k.labels - 1]), 2, "jaccard"))
    note = " ".join([P_VALUES, *(note.text for note in found.notes)])
    return ResultTable("Group membership", [*fields, *_probabilities(found, rows)], note, keys)


def unknowns(results: Results) -> ResultTable | None:
    found = results.find(MEMBERSHIP)
    if not found or found.references == len(found.keys):
        return None
    rows, table = slice(found.references, None), results.project.table
    group_of = dict(zip(found.keys.tolist(), np.array(["", *found.groups], object)[found.labels]))
    near_ids = table.ids[table.rows_of(found.nearest)]
    nearest = [
        ", ".join(f"{name} ({group_of[key]})" for key, name in zip(keys, ids) if key >= 0)
        for keys, ids in zip(found.nearest.tolist(), near_ids)
    ]
    fields = [
        Field(table.columns[0].name, table.ids[table.rows_of(found.keys[rows])]),
        Field("Verdict", found.verdicts[rows], None, "flag", found.matches[rows].sum(axis=1) != 1),
        *_probabilities(found, rows),
        Field("Dilution\nfactor", found.dilution, 2),
        Field("Nearest references", nearest),
    ]
    note = f"{P_VALUES} Multiplied by its dilution factor, a find best fits its likeliest group."
    return ResultTable("Unknowns", fields, note, found.keys[rows])


def confusion(results: Results) -> ResultTable | None:
    found = results.find(MEMBERSHIP)
    if not found or not found.discriminant:
        return None
    counts, names = found.discriminant.confusion, [found.groups[label - 1] for label in found.discriminated]
    wrong = (counts > 0) & ~np.eye(len(names), dtype=bool)
    shown = zip(names, np.where(counts > 0, counts, np.nan).T, wrong.T)
    fields = [Field(f"To\n{name}", own, 0, "flag", flagged) for name, own, flagged in shown]
    right = Field("Right\n%", 100 * np.diag(counts) / counts.sum(axis=1), 0, "reliability")
    note = f"Each object left out in turn: {np.trace(counts) / counts.sum():.1%} return to their own group."
    return ResultTable(
        "Confusion", [Field("Group", names), *fields, right], note,
        pick=lambda row, _: found.keys[found.labels == found.discriminated[row]],
    )  # fmt: skip


def _probabilities(found: Membership, rows: slice) -> list[Field]:
    return [
        Field(f"{name}\n%", 100 * p, 2, "probability") for name, p in zip(found.groups, found.probabilities[rows].T)
    ]
