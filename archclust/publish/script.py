"""A short Python script that repeats the analysis through the public API."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..analysis.pipeline import Cache
from ..analysis.results import STABILITY, Results
from ..analysis.tables.record import settings_in_use
from ..io.project_file import SUFFIX, save_project
from ..io.safe_write import write_bytes
from ..model.project import Project

TEMPLATE = '''"""Repeats an ArchClust analysis from the table saved beside this script."""

import io
import sys
from pathlib import Path

import archclust

if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(encoding="utf-8")  # piped on Windows, it would lack most letters

study = archclust.analyse(
    archclust.read(Path(__file__).with_name({data!r})),
{arguments}
)
print(study.summary)
print(study.labels.to_csv(lineterminator="\\n"))
'''


def write_script(results: Results, path: Path) -> None:
    """Write the script, and the bare table beside it: the script states the settings, and computes the results."""
    data = path.with_suffix(f".data{SUFFIX}")
    arguments = "\n".join(f"    {name}={value!r}," for name, value in _settings(results).items())
    save_project(_bare(results.project), Cache(), data)
    write_bytes(path, TEMPLATE.format(data=data.name, arguments=arguments).encode())


def _settings(results: Results) -> dict[str, Any]:
    recipe = results.recipe
    table = results.project.table
    settings: dict[str, Any] = {}
    if not table.holds_distances:
        settings["variables"] = [column.name for column in recipe.variables(table)]
    if results.method.own_transform is None:
        settings["transform"] = recipe.transform
        settings["distance"] = recipe.distance
    settings["method"] = recipe.method
    if not results.is_own_partition:
        settings["k"] = results.k
    settings |= settings_in_use(results)
    settings["stability"] = results.find(STABILITY) is not None
    return settings


def _bare(project: Project) -> Project:
    """The table alone, with only the objects of the current analysis ticked, and any splits and joins of groups."""
    table = project.table
    if project.analysis.subset is not None:
        table = replace(table, included=table.included & np.isin(table.keys, list(project.analysis.subset)))
    bare = Project(
        table, title=project.title, credit=project.credit, unknowns=project.unknowns, quality=project.quality
    )
    return bare.with_recipe(adjustments=project.recipe.adjustments)
