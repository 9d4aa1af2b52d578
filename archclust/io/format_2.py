"""Turns the JSON of a format-2 project into that of format 3."""

from collections.abc import Callable
from typing import Any

import numpy as np


def upgrade(content: dict[str, Any], read_member: Callable[[str], np.ndarray]) -> dict[str, Any]:
    project = content["project"]
    project["quality"]["pairs_by_likeness"] = False
    _keep_softening(project, read_member)
    return content


def _keep_softening(project: dict[str, Any], read_member: Callable[[str], np.ndarray]) -> None:
    """In format 2, any one negative value softened its variable's logarithm. The saved results rest on that."""
    measurements = [column for column in project["table"]["columns"] if column["role"] == "measurement"]
    has_negatives = any((read_member(column["values"]) < 0).any() for column in measurements)
    for analysis in project["analyses"]:
        recipe = analysis["recipe"]
        transforms = [recipe["transform"], *recipe["grid_transforms"]]
        follows_another_step = any("softlog" in steps[1:] for steps in transforms)  # which may give negative values
        if has_negatives or follows_another_step:
            recipe["parameters"] = sorted([*recipe["parameters"], ["ignore_lowest", 0]])
