"""Whether two sets of objects are separate groups, and the merging of those that are not.

Distances are in the learned metric, where a typical group has a standard deviation of 1 in every direction.
docs/methods.md gives the reasons for the constants, and docs/validation.md how they were chosen.
"""

from typing import NamedTuple

import numpy as np

from ..model.arrays import Bools, Floats, Ints
from .compiled import compiled, compiled_sum

# Gaps, in standard deviations. The halves of one normal cloud are 2.65 apart, and those of a uniform one 3.46.
LEAST_GAP = 3.2
SURE_GAP = 11.0  # keeps two groups apart, whatever their distinctness
FOR_FEW_OBJECTS = 2.0  # taken from a gap, times 1/a + 1/b for groups of a and b objects
FOR_MANY_VARIABLES = 0.5  # taken from a gap, times p/(a + b)
FOR_DILUTION = 1.2  # taken from a gap across which every variable changes by one factor, as temper would make it
BORROWED_OBJECTS = 4  # worth of the typical spread, which steadies that of a small group
NEIGHBOURS = 4  # with which each piece is compared

# The distinctness is a weighted sum of logarithms, and is 0 where two groups are as often published as one.
DISTINCTNESS_CONSTANT = -6.4
WEIGHT_OF_GAP = 2.0
WEIGHT_OF_BREADTH = 2.2
WEIGHT_OF_PROMINENCE = 1.0
WEIGHT_OF_SIZE = 1.25
WIDEST_TABLE = 20.0  # a wider spread makes a difference no less prominent
LARGEST_SIZE = 33  # a larger group is no likelier to be one of its own


class Measured(NamedTuple):
    """A table in the learned metric."""

    points: Floats  # (n, p), whitened
    values: Floats  # (n, p), each variable in its own standard deviations within a typical group
    dilution: Floats  # (p,) the unit vector along which a point moves when all its variables rise together
    spread: float  # the root mean square distance of the points from their centre
    objects_in_a_row: float  # more than 1 where the rows are a sample that stands for a larger table


@compiled
def merged(table: Measured, pieces: Ints, needs_distinctness: bool) -> Ints:
    """Merge neighbouring pieces, the cheapest by Ward's cost first, unless they are apart.

    Two pieces are apart if a gap lies between them and, if `needs_distinctness`, they are also distinct.
    `pieces` (n,) are numbered from 0 with none empty, and so is the result.
    """
    labels = pieces.copy()
    sizes = np.bincount(labels)
    k = len(sizes)
    centres = _centres(table.points, labels, sizes)
    are_neighbours = _neighbours(centres)
    costs = np.full((k, k), np.inf)
    for a in range(k):
        _write_costs(costs, a, are_neighbours, centres, sizes)

    while True:
        a, b = divmod(int(costs.argmin()), k)
        if costs[a, b] == np.inf:
            return _renumbered(labels, sizes)
        these = np.flatnonzero(labels == a)
        those = np.flatnonzero(labels == b)
        if _are_apart(table, these, those, needs_distinctness):
            costs[a, b] = np.inf
            costs[b, a] = np.inf
            continue
        for row in those:
            labels[row] = a
        for v in range(centres.shape[1]):
            centres[a, v] += (centres[b, v] - centres[a, v]) * sizes[b] / (sizes[a] + sizes[b])
        sizes[a] += sizes[b]
        sizes[b] = 0
        for other in range(k):
            are_neighbours[a, other] |= are_neighbours[b, other]
            are_neighbours[other, a] = are_neighbours[a, other]
        _write_costs(costs, a, are_neighbours, centres, sizes)
        _write_costs(costs, b, are_neighbours, centres, sizes)


@compiled
def neighbours_gaps(table: Measured, groups: Ints) -> Floats:
    """Give the (K, K) gaps between neighbouring groups, less the allowance for chance, and inf for other pairs.

    `groups` (n,) are numbered from 0 with none empty.
    """
    sizes = np.bincount(groups)
    are_neighbours = _neighbours(_centres(table.points, groups, sizes))
    gaps = np.full(are_neighbours.shape, np.inf)
    for a in range(len(sizes)):
        for b in range(a):
            if are_neighbours[a, b]:
                these = np.flatnonzero(groups == a)
                those = np.flatnonzero(groups == b)
                gaps[a, b] = gap(table.points, these, those) - _allowance(table, these, those)
                gaps[b, a] = gaps[a, b]
    return gaps


@compiled
def gap(points: Floats, these: Ints, those: Ints) -> float:
    """Give the distance of two sets of rows along their discriminant, in their own standard deviations along it.

    The discriminant is S⁻¹(m₁ − m₂), where S is their pooled scatter plus p objects' worth of the typical one.
    It would flatter the objects that it was fitted to, so each is projected on the one fitted without it.
    """
    p = points.shape[1]
    a = len(these)
    residuals = np.empty((a + len(those), p))
    difference = _centre_rows(points, these, residuals[:a]) - _centre_rows(points, those, residuals[a:])
    scatter = np.dot(residuals.T, residuals)
    for v in range(p):
        scatter[v, v] += p
    inverse = np.ascontiguousarray(np.linalg.inv(scatter))

    reach_of_these, variance_of_these = _left_out_projections(residuals[:a], inverse, difference)
    reach_of_those, variance_of_those = _left_out_projections(residuals[a:], inverse, -difference)
    return (reach_of_these + reach_of_those) / np.sqrt((variance_of_these + variance_of_those) / 2)


@compiled_sum
def _left_out_projections(residuals: Floats, inverse: Floats, difference: Floats) -> tuple[float, float]:
    """Give the mean distance of one group's objects from the midpoint of the two groups, and their variance.

    `difference` points from the other group to this one. Leaving an object out moves the group's mean, and changes
    the inverse by the Sherman–Morrison formula.
    """
    n, p = residuals.shape
    shift = 1 / max(n - 1, 1)  # of the mean, in residuals of the object left out
    stretch = 1 + shift  # of that object's residual
    solved = np.dot(residuals, inverse)
    discriminant = np.dot(inverse, difference)
    half_distances = 0.0
    offsets = 0.0
    squares = 0.0
    for i in range(n):
        leverage = 0.0
        pull = 0.0
        for v in range(p):
            leverage += stretch * solved[i, v] * residuals[i, v]
            pull += stretch * solved[i, v] * (difference[v] - shift * residuals[i, v])
        correction = pull / max(1 - leverage, 1e-6) - shift

        length = 1e-300
        along_residual = 0.0
        along_difference = 0.0
        for v in range(p):
            direction = discriminant[v] + correction * solved[i, v]
            length += direction**2
            along_residual += direction * residuals[i, v]
            along_difference += direction * (difference[v] - shift * residuals[i, v])
        offset = stretch * along_residual / np.sqrt(length)
        half_distances += along_difference / np.sqrt(length) / 2
        offsets += offset
        squares += offset**2
    scatter = squares - offsets**2 / n
    return (half_distances + offsets) / n, (scatter + BORROWED_OBJECTS) / (n - 1 + BORROWED_OBJECTS)


@compiled
def _are_apart(table: Measured, these: Ints, those: Ints, needs_distinctness: bool) -> bool:
    raw_gap = gap(table.points, these, those)
    safe_gap = raw_gap - _allowance(table, these, those)
    if safe_gap <= LEAST_GAP:
        return False
    if safe_gap > SURE_GAP or not needs_distinctness:
        return True
    return _distinctness(table, these, those, raw_gap) > 0


@compiled
def _allowance(table: Measured, these: Ints, those: Ints) -> float:
    """The part of a gap that chance or dilution may have made."""
    a = len(these)
    b = len(those)
    p = table.points.shape[1]
    by_chance = (FOR_FEW_OBJECTS * (1 / a + 1 / b) + FOR_MANY_VARIABLES * p / (a + b)) / table.objects_in_a_row
    between = _mean(table.points, these) - _mean(table.points, those)
    share_along_dilution = np.dot(between, table.dilution) ** 2 / (np.dot(between, between) + 1e-300)
    return by_chance + FOR_DILUTION * share_along_dilution**2


@compiled
def _distinctness(table: Measured, these: Ints, those: Ints, raw_gap: float) -> float:
    """Weigh the signs that two sets with a gap between them are groups, and not parts of one.

    Breadth is the mean difference of the single variables, each in its standard deviations. Prominence is the distance
    of the centres, against the spread of the whole table. Size is that of the smaller set.
    """
    p = table.points.shape[1]
    a = len(these)
    between = _mean(table.points, these) - _mean(table.points, those)
    prominence = np.sqrt(np.dot(between, between)) / min(table.spread, WIDEST_TABLE)

    residuals = np.empty((a + len(those), p))
    between = _centre_rows(table.values, these, residuals[:a]) - _centre_rows(table.values, those, residuals[a:])
    breadth = 0.0
    for v in range(p):
        scatter = float(BORROWED_OBJECTS)
        for i in range(len(residuals)):
            scatter += residuals[i, v] ** 2
        breadth += abs(between[v]) / np.sqrt(scatter / (len(residuals) - 2 + BORROWED_OBJECTS)) / p

    size = min(min(a, len(those)) * table.objects_in_a_row, LARGEST_SIZE)
    return (
        DISTINCTNESS_CONSTANT
        + WEIGHT_OF_GAP * np.log(raw_gap)
        + WEIGHT_OF_BREADTH * np.log(breadth)
        + WEIGHT_OF_PROMINENCE * np.log(prominence)
        + WEIGHT_OF_SIZE * np.log(size)
    )


@compiled
def _centre_rows(points: Floats, rows: Ints, residuals: Floats) -> Floats:
    """Give the mean of the rows, and write each row less that mean into `residuals`."""
    mean = _mean(points, rows)
    for i, row in enumerate(rows):
        for v in range(len(mean)):
            residuals[i, v] = points[row, v] - mean[v]
    return mean


@compiled
def _mean(points: Floats, rows: Ints) -> Floats:
    mean = np.zeros(points.shape[1])
    share = 1 / len(rows)
    for row in rows:
        for v in range(len(mean)):
            mean[v] += points[row, v] * share
    return mean


@compiled
def _centres(points: Floats, labels: Ints, sizes: Ints) -> Floats:
    centres = np.zeros((len(sizes), points.shape[1]))
    for i, label in enumerate(labels):
        for v in range(points.shape[1]):
            centres[label, v] += points[i, v] / sizes[label]
    return centres


@compiled
def _neighbours(centres: Floats) -> Bools:
    """Mark the (K, K) pairs of which either is among the other's nearest."""
    k = len(centres)
    are_neighbours = np.zeros((k, k), np.bool_)
    squares = np.empty(k)
    for a in range(k):
        for b in range(k):
            squares[b] = _squared_distance(centres, a, b)
        squares[a] = np.inf
        for _ in range(min(NEIGHBOURS, k - 1)):
            nearest = squares.argmin()
            are_neighbours[a, nearest] = True
            are_neighbours[nearest, a] = True
            squares[nearest] = np.inf
    return are_neighbours


@compiled
def _write_costs(costs: Floats, a: int, are_neighbours: Bools, centres: Floats, sizes: Ints) -> None:
    """Write Ward's cost of merging piece `a` with each other one, or inf where they cannot merge."""
    for b in range(len(sizes)):
        cost = np.inf
        if a != b and are_neighbours[a, b] and sizes[a] > 0 and sizes[b] > 0:
            cost = _squared_distance(centres, a, b) * sizes[a] * sizes[b] / (sizes[a] + sizes[b])
        costs[a, b] = cost
        costs[b, a] = cost


@compiled_sum
def _squared_distance(centres: Floats, a: int, b: int) -> float:
    total = 0.0
    for v in range(centres.shape[1]):
        total += (centres[a, v] - centres[b, v]) ** 2
    return total


@compiled
def _renumbered(labels: Ints, sizes: Ints) -> Ints:
    """Close up the numbers of the pieces that are now empty."""
    new_labels = np.empty(len(sizes), np.int64)
    kept = 0
    for label in range(len(sizes)):
        new_labels[label] = kept
        if sizes[label] > 0:
            kept += 1
    for i in range(len(labels)):
        labels[i] = new_labels[labels[i]]
    return labels
