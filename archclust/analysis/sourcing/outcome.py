"""What a test of membership found, as it is shown and saved."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine.discriminant import Discriminant
from ...engine.neighbours import nearest_among
from ...engine.progress import ProgressMonitor
from ...engine.source_verdicts import Verdict, Verdicts
from ...engine.space import Space
from ...model.arrays import Bools, Floats, Ints, Texts
from ...model.messages import Note
from ...model.sourcing import AMBIGUOUS, MATCHES_NONE, UNTESTED


@dataclass(frozen=True, eq=False)
class Assessment:
    """What either test says. Arrays have a row for each object, and sources are numbered from 0 among the groups."""

    variables: tuple[str, ...]
    verdicts: Verdicts
    distances: Floats  # (objects, groups): Mahalanobis distances, NaN where no test was made
    reasons: Texts
    misfits: Bools
    without_own: Ints  # the `Verdict` on a reference when its whole group is left out
    points: Floats  # (objects, dimensions), in which alike objects are near; 0 for an object that was not tested
    dilutions: Floats  # the factor that brings an object to its likeliest source, or NaN
    notes: tuple[Note, ...]  # what was replaced or left out, which the methods paragraph repeats
    warnings: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class Neighbours:
    places: Ints  # (objects, neighbours), among the objects of the `Membership`
    distances: Floats  # root mean squares over the dimensions


@dataclass(frozen=True, eq=False)
class Membership:
    """Arrays have a row for each ticked object, in the table's order."""

    keys: Ints
    groups: tuple[str, ...]  # those that are used as references
    labels: Ints  # each object's place among them, from 1, or 0
    is_find: Bools
    assessment: Assessment
    nearest: Neighbours  # of each find that was tested
    discriminant: Discriminant | None

    @property
    def probabilities(self) -> Floats:
        return self.assessment.verdicts.probabilities

    @property
    def kinds(self) -> Ints:
        return self.assessment.verdicts.kinds

    @property
    def misfits(self) -> Bools:
        return self.assessment.misfits

    @cached_property
    def is_tested(self) -> Bools:
        return self.kinds != Verdict.NOT_TESTED

    @cached_property
    def likeliest(self) -> Ints:
        """The label of each object's likeliest group, however poorly it fits, or 0 if it was not tested."""
        return np.where(self.is_tested, self.assessment.verdicts.likeliest + 1, 0)

    @cached_property
    def matched(self) -> Ints:
        """The label of the group that each object's verdict names, or 0."""
        return np.where(self.kinds == Verdict.MATCH, self.likeliest, 0)

    @cached_property
    def verdicts(self) -> Texts:
        texts = np.array([AMBIGUOUS, *self.groups], object)[self.matched]
        texts[self.kinds == Verdict.NONE] = MATCHES_NONE
        texts[~self.is_tested] = UNTESTED
        return texts

    def place_of(self, key: int) -> int | None:
        places = np.flatnonzero(self.keys == key)
        return int(places[0]) if len(places) else None


def nearest_references(points: Floats, is_reference: Bools, places: Ints, most: int) -> Neighbours:
    """List the references nearest to the objects in `places`. No object is its own neighbour."""
    number = min(most, int(is_reference.sum()) - 1)
    if number < 1 or not len(places):
        return Neighbours(np.empty((len(places), 0), np.int64), np.empty((len(places), 0)))
    found, distances = nearest_among(Space.of_points(points), places, is_reference, number, ProgressMonitor())
    return Neighbours(found, distances / np.sqrt(points.shape[1]))
