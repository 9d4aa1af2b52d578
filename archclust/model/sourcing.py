"""The choices by which finds are sourced, and what the user has decided about them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Annotated

import msgspec

MATCHES_NONE = "matches none"
AMBIGUOUS = "ambiguous"
UNTESTED = "not tested"


class MembershipTest(StrEnum):
    CALIBRATED = "calibrated"
    CLASSICAL = "classical"


@dataclass(frozen=True)
class MembershipRecipe:
    test: MembershipTest = MembershipTest.CALIBRATED
    allows_dilution: bool = False  # in the calibrated test
    transform: tuple[str, ...] = ("log10",)  # of the classical test
    components: Annotated[int, msgspec.Meta(ge=0)] = 0  # of the classical test; 0 for the variables themselves
    replaces_old_test: bool = False  # the project was saved under the test of format 1, and its user is to be told

    @property
    def is_classical(self) -> bool:
        return self.test is MembershipTest.CLASSICAL


@dataclass(frozen=True)
class Decision:
    """The source that the user has settled on for a find. It changes no reference group, and so no other verdict."""

    key: int
    source: str  # a group's name, MATCHES_NONE or AMBIGUOUS
    overrules: bool  # whether the test said otherwise at the time
    remark: str = ""


Decisions = tuple[Decision, ...]


@dataclass(frozen=True)
class Library:
    """Another project or table, whose reference groups were copied in."""

    title: str
    credit: str
    keys: frozenset[int]


def with_decisions(decisions: Decisions, new: Collection[Decision]) -> Decisions:
    """Add decisions, each in place of any earlier one on the same find."""
    return (*without_decisions(decisions, [decision.key for decision in new]), *new)


def without_decisions(decisions: Decisions, keys: Iterable[int]) -> Decisions:
    withdrawn = set(keys)
    return tuple(decision for decision in decisions if decision.key not in withdrawn)


def with_sources_renamed(decisions: Decisions, old_names: Collection[str], name: str) -> Decisions:
    return tuple(replace(each, source=name) if each.source in old_names else each for each in decisions)
