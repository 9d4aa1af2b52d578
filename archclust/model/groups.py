"""The user's own groups, which outlast any recipe."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .arrays import Ints
from .messages import ArchClustError
from .table import Table

UNASSIGNED = "Unassigned"
MOST_GROUPS = 200

# Both are matched against a label as `plain_label` gives it.
_UNKNOWN_ORIGIN = re.compile(r"[-–—?.]*|n[./]?a\.?|(unknown|unk|unsourced|unidentified|undetermined)s?[-_#.]?\d*\??")
_SET_ASIDE = re.compile(
    r"(outlier|loner|unassigned|unas|ungrouped|unclassified|notassigned|nogroup|none)s?[-_#.]?\d*\??"
)


@dataclass(frozen=True)
class Group:
    name: str
    keys: frozenset[int]
    mark: int  # its place in the series of colours and symbols
    colour: str = ""  # in place of the series' colour
    is_reference: bool = True  # whether finds are tested against it; the members of any other group are finds
    column: str = ""  # the description that it was made from, which also places rows that are added later


Groups = tuple[Group, ...]


def labels_of(groups: Groups, keys: Ints) -> Ints:
    """Give each object's group, numbered from 1, or 0 if it has none."""
    labels = np.zeros(len(keys), np.int64)
    for number, group in enumerate(groups, 1):
        labels[np.isin(keys, np.fromiter(group.keys, np.int64))] = number
    return labels


def names_of(groups: Groups) -> list[str]:
    return [group.name for group in groups]


def named(groups: Groups, name: str) -> Group:
    return groups[names_of(groups).index(name)]


def plain_label(text: str) -> str:
    """Drop case and spaces, which do not tell one label from another."""
    return "".join(text.casefold().split())


@lru_cache(maxsize=1024)
def says_unknown(text: str) -> bool:
    """Tell whether a label is blank, or says that the object's origin is not known."""
    return bool(_UNKNOWN_ORIGIN.fullmatch(plain_label(text)))


@lru_cache(maxsize=1024)
def names_a_group(text: str) -> bool:
    """Tell whether a label is a group's name, and not a blank or a word such as "outlier"."""
    return not says_unknown(text) and not _SET_ASIDE.fullmatch(plain_label(text))


def from_members(members: Mapping[str, Iterable[int]]) -> Groups:
    return tuple(Group(name, frozenset(keys), mark) for mark, (name, keys) in enumerate(members.items()))


def from_texts(texts: Iterable[str], keys: Ints, column: str = "") -> Groups:
    """Make a group for each different label, under its commonest spelling."""
    members: dict[str, list[int]] = {}
    spellings: dict[str, Counter[str]] = {}
    for text, key in zip(texts, keys.tolist()):
        if names_a_group(text):
            label = plain_label(text)
            members.setdefault(label, []).append(key)
            spellings.setdefault(label, Counter())[" ".join(text.split())] += 1
    return tuple(
        Group(_commonest(spellings[label]), frozenset(members[label]), mark, column=column)
        for mark, label in enumerate(members)
    )


def with_added_rows(groups: Groups, table: Table, keys: Ints) -> Groups:
    """Place new objects by the column that made the groups. A label follows its group through renaming and merging."""
    columns = [group.column for group in groups if group.column in table.names]
    if not columns:
        return groups
    column = table.column(columns[0])
    homes: dict[str, Counter[str]] = {}
    for group in groups:
        for row in np.flatnonzero(np.isin(table.keys, list(group.keys))).tolist():
            homes.setdefault(plain_label(column.text(row)), Counter())[group.name] += 1
    for added in from_texts([column.text(row) for row in table.rows_of(keys)], keys, column.name):
        label = plain_label(added.name)
        if label in homes:
            home = _commonest(homes[label])
            groups = move(groups, added.keys, home)
        else:
            groups = add(groups, added)
            check_number(groups)
    return groups


def add(groups: Groups, group: Group) -> Groups:
    """Add a group under a name and a mark that are free. Its members leave any other group."""
    name = unused_name(group.name, names_of(groups))
    return (*move(groups, group.keys, None), replace(group, name=name, mark=_free_mark(groups)))


def move(groups: Groups, keys: Iterable[int], to: str | None) -> Groups:
    """Move objects into the named group, which is made if it is new, or with None out of every group."""
    moving = frozenset(keys)
    if to is not None and to not in names_of(groups):
        groups = (*groups, Group(_checked_name(groups, to), frozenset(), _free_mark(groups)))
    changed = []
    for group in groups:
        if group.name == to:
            changed.append(replace(group, keys=group.keys | moving))
        else:
            changed.append(replace(group, keys=group.keys - moving))
    return tuple(changed)


def rename(groups: Groups, old: str, new: str) -> Groups:
    new = _checked_name(remove(groups, [old]), new)
    return tuple(replace(group, name=new) if group.name == old else group for group in groups)


def recolour(groups: Groups, name: str, colour: str) -> Groups:
    return tuple(replace(group, colour=colour) if group.name == name else group for group in groups)


def use_as_references(groups: Groups, names: Iterable[str]) -> Groups:
    """Tick the named groups as references, and untick the rest."""
    ticked = set(names)
    return tuple(replace(group, is_reference=group.name in ticked) for group in groups)


def remove(groups: Groups, names: Iterable[str]) -> Groups:
    gone = set(names)
    return tuple(group for group in groups if group.name not in gone)


def merge(groups: Groups, names: list[str]) -> Groups:
    """Merge the named groups into the first of them."""
    keys = [key for group in groups if group.name in names for key in group.keys]
    return remove(move(groups, keys, names[0]), names[1:])


def split(groups: Groups, name: str, parts: Iterable[Iterable[int]]) -> Groups:
    """Make a group of the members in each part. Any other members stay where they are."""
    whole = named(groups, name)
    for part in parts:
        keys = whole.keys.intersection(part)
        if keys:
            part_name = free_name(f"{name}.", names_of(groups), gap="")
            groups = add(groups, replace(whole, name=part_name, keys=keys, colour=""))
    if named(groups, name).keys:
        return groups
    return remove(groups, [name])


def check_number(groups: Groups) -> None:
    if len(groups) > MOST_GROUPS:
        raise ArchClustError(f"That would make {len(groups):,} groups, and the most is {MOST_GROUPS}. Make fewer.")


def free_name(stem: str, taken: Iterable[str], gap: str = " ") -> str:
    """Give the stem with the lowest number that is not taken."""
    names = set(taken)
    number = 1
    while f"{stem}{gap}{number}" in names:
        number += 1
    return f"{stem}{gap}{number}"


def unused_name(name: str, taken: Iterable[str]) -> str:
    """Give the name itself if it is free, and otherwise number it from 2."""
    names = set(taken)
    if name not in names:
        return name
    return free_name(name, {*names, f"{name} 1"})


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__)


def _free_mark(groups: Groups) -> int:
    return min(set(range(len(groups) + 1)) - {group.mark for group in groups})


def _checked_name(others: Groups, name: str) -> str:
    name = name.strip()
    if not name:
        raise ArchClustError("A group needs a name, and this one is empty.")
    if name == UNASSIGNED or name in names_of(others):
        raise ArchClustError(f"A group needs a name of its own, and “{name}” is taken.")
    return name
