"""What a project knows of the lab's quality control: its standards, blanks, repeats and batches."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta

from .arrays import Bools, Ints, Texts


class Kind(StrEnum):
    SAMPLE = "sample"
    STANDARD = "standard"
    BLANK = "blank"


@dataclass(frozen=True)
class Control:
    """A row that is a reading of a standard or a blank. Every other row is a sample."""

    key: int
    kind: Kind
    material: str  # its name without the mark of a repeat: BHVO-2 for the row BHVO-2_03
    is_proposed: bool = False  # by the program, and not yet answered by the user


@dataclass(frozen=True)
class AcceptedValue:
    """What a standard is known to contain, as the user gave it."""

    standard: str
    analyte: str  # the name of a variable, such as Fe2O3 or Rb
    value: Annotated[float, Meta(gt=0)]
    unit: str


@dataclass(frozen=True)
class QualitySetup:
    controls: tuple[Control, ...] = ()
    accepted: tuple[AcceptedValue, ...] = ()
    sample_column: str = ""  # the description that names each reading's sample, where the ids do not
    pairing_is_reviewed: bool = False
    pairs_by_likeness: bool = True  # whether streaks of alike rows may be taken for repeats, where no names mark any
    batch_columns: tuple[str, ...] | None = None  # whose entries together name a batch; None leaves it to the program

    @cached_property
    def control_keys(self) -> frozenset[int]:
        return frozenset(control.key for control in self.controls)

    def are_samples(self, keys: Ints) -> Bools:
        return ~np.isin(keys, list(self.control_keys))

    def kinds_of(self, keys: Ints) -> Texts:
        """Give the value of each row's `Kind`."""
        kinds = {control.key: control.kind.value for control in self.controls}
        found = np.full(len(keys), Kind.SAMPLE.value, object)
        for row in np.flatnonzero(~self.are_samples(keys)):
            found[row] = kinds[int(keys[row])]
        return found
