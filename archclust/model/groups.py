"""The user's own groups, which outlast any recipe."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Ints
from .messages import ArchClustError

UNASSIGNED = "Unassigned"


@dataclass(frozen=True)
class Group:
    name: str
    keys: frozenset[int]
    mark: int  # its place in the series of colours and symbols
    colour: str = ""  # in place of the series' colour


Groups = tuple[Group, ...]


def labels_of(groups: Groups, keys: Ints) -> Ints:
    """Each object's group, numbered from 1, or 0 if it has none."""
    labels = np.zeros(len(keys), np.int64)
    for number, group in enumerate(groups, 1):
        labels[np.isin(keys, np.fromiter(group.keys, np.int64))] = number
    return labels


def from_members(members: Mapping[str, Iterable[int]]) -> Groups:
    return tuple(Group(name, frozenset(keys), mark) for mark, (name, keys) in enumerate(members.items()))


def from_texts(texts: Iterable[str], keys: Ints) -> Groups:
    """A group for each different text. A blank belongs to none."""
    members: dict[str, list[int]] = {}
    for text, key in zip(texts, keys.tolist()):
        if text.strip():
            members.setdefault(text.strip(), []).append(key)
    return from_members(members)


def move(groups: Groups, keys: Iterable[int], to: str | None) -> Groups:
    """Into the named group, which is made if it is new, or with None out of every group."""
    moving = frozenset(keys)
    if to is not None and all(group.name != to for group in groups):
        mark = min(set(range(len(groups) + 1)) - {group.mark for group in groups})
        groups = (*groups, Group(_checked(groups, to), frozenset(), mark))
    return tuple(replace(g, keys=g.keys | moving if g.name == to else g.keys - moving) for g in groups)


def rename(groups: Groups, old: str, new: str) -> Groups:
    new = _checked(remove(groups, [old]), new)
    return tuple(replace(group, name=new) if group.name == old else group for group in groups)


def recolour(groups: Groups, name: str, colour: str) -> Groups:
    return tuple(replace(group, colour=colour) if group.name == name else group for group in groups)


def remove(groups: Groups, names: Iterable[str]) -> Groups:
    gone = set(names)
    return tuple(group for group in groups if group.name not in gone)


def merge(groups: Groups, names: list[str]) -> Groups:
    """Into the first of them."""
    keys = [key for group in groups if group.name in names for key in group.keys]
    return remove(move(groups, keys, names[0]), names[1:])


def split(groups: Groups, name: str, parts: Iterable[Iterable[int]]) -> Groups:
    """The members in each part become a group of their own; any others stay."""
    members = next(group.keys for group in groups if group.name == name)
    for part in filter(None, (members.intersection(part) for part in parts)):
        groups = move(groups, part, free_name(f"{name}.", [group.name for group in groups], ""))
    return tuple(group for group in groups if group.keys or group.name != name)


def free_name(stem: str, taken: Iterable[str], gap: str = " ") -> str:
    names = set(taken)
    return next(name for number in range(1, len(names) + 2) if (name := f"{stem}{gap}{number}") not in names)


def unused_name(name: str, taken: Iterable[str]) -> str:
    """The name itself if it is free, and otherwise numbered from 2."""
    names = set(taken)
    return free_name(name, {*names, f"{name} 1"}) if name in names else name


def _checked(others: Groups, name: str) -> str:
    name = name.strip()
    if not name or name == UNASSIGNED or any(group.name == name for group in others):
        raise ArchClustError(f"A group needs a name of its own, and “{name}” is {'taken' if name else 'empty'}.")
    return name
