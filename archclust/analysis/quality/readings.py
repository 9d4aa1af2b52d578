"""A project's rows as quality control sees them: by material, batch and time."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...model.accepted import Targets, targets_of
from ...model.arrays import Bools, Floats, Ints
from ...model.calibrating import batch_columns, before_carbonate_correction
from ...model.project import Project
from ...model.quality import Kind
from ...model.reference_names import identity_of
from ...model.runs import Batches, batches_by, reading_times
from ...model.steps.calibration import Calibrate, calibration_in
from ...model.table import Column, Role, Table


@dataclass(frozen=True)
class Material:
    """A sample, standard or blank, which may have several readings."""

    name: str
    kind: Kind
    identity: str  # of a standard or a blank, the same for every spelling of its name


@dataclass(frozen=True, eq=False)
class Run:
    """Each array has an entry for every row of the project's table."""

    project: Project
    calibrated: Table  # the same as `measured` until the project is calibrated
    measured: Table  # as the instrument reported it
    materials: tuple[Material, ...]
    material_of: Ints
    batches: Batches
    times: Floats  # in days, or else the key of each row, which counts the readings
    is_by_clock: bool

    @classmethod
    def of(cls, project: Project) -> "Run":
        calibrated = before_carbonate_correction(project)
        calibration = calibration_in(project.steps)
        materials, material_of = _materials(project)
        clock = reading_times(project.table)
        return cls(
            project=project,
            calibrated=calibrated,
            measured=calibration.taken_back(calibrated) if calibration else calibrated,
            materials=materials,
            material_of=material_of,
            batches=batches_by(project.table, batch_columns(project)),
            times=project.table.keys.astype(float) if clock is None else clock,
            is_by_clock=clock is not None,
        )

    @property
    def calibration(self) -> Calibrate | None:
        return calibration_in(self.project.steps)

    @cached_property
    def variables(self) -> list[Column]:
        """The measurements that the lab reported, as it reported them."""
        return reported_variables(self.measured)

    @cached_property
    def targets(self) -> Targets:
        return targets_of(self.project, self.measured)

    @cached_property
    def _rows_by_kind(self) -> dict[Kind, Bools]:
        kinds = self.project.quality.kinds_of(self.measured.keys)
        return {kind: (kinds == kind.value) & self.measured.included for kind in Kind}

    def rows_of_kind(self, kind: Kind) -> Bools:
        """Mark the ticked rows of one kind."""
        return self._rows_by_kind[kind]

    def keys_of(self, material: str, batch: str) -> Ints:
        """Give the keys of the readings of the material with this name, in the batch with that one."""
        return np.array(self._keys_by_names.get((material, batch), []), np.int64)

    @cached_property
    def _keys_by_names(self) -> dict[tuple[str, str], list[int]]:
        keys = defaultdict(list)
        for key, material, batch in zip(self.measured.keys.tolist(), self.material_of, self.batches.labels):
            keys[self.materials[material].name, self.batches.names[batch]].append(key)
        return keys

    def batch_name(self, place: int) -> str:
        if not self.batches.title:
            return "All"
        return self.batches.names[place] or "(none)"


def reported_variables(table: Table) -> list[Column]:
    """List the measurements that are neither derived nor empty."""
    if table.holds_distances:
        return []
    return [column for column in table.having(Role.MEASUREMENT) if not column.formula and not column.absent.all()]


def _materials(project: Project) -> tuple[tuple[Material, ...], Ints]:
    controls = {control.key: control for control in project.quality.controls}
    places: dict[tuple[Kind, str | int], int] = {}
    materials: list[Material] = []
    material_of = np.empty(len(project.table), np.int64)
    for row, (key, name) in enumerate(zip(project.table.keys.tolist(), project.sample_names)):
        kind = Kind.SAMPLE
        identity = name
        if key in controls:
            kind = controls[key].kind
            name = controls[key].material
            identity = identity_of(name)
        material_of[row] = places.setdefault((kind, identity or key), len(places))
        if material_of[row] == len(materials):
            materials.append(Material(name, kind, identity))
    return tuple(materials), material_of
