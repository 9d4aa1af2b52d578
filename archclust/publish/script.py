"""A short Python script that repeats the analysis through the public API."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..analysis.pipeline import Cache
from ..analysis.results import STABILITY, Results
from ..analysis.tables.record import settings_in_use
from ..io.project_file import SUFFIX, save_project
from ..io.safe_write import write_bytes
from ..model.project import Project

TEMPLATE = '''"""Repeats an ArchClust analysis from the table saved beside this script."""

from pathlib import Path

import archclust

study = archclust.analyse(
    archclust.read(Path(__file__).with_name({data!r})),
{arguments}
)
print(study.summary)
print(study.labels.to_csv())
'''


def write_script(results: Results, path: Path) -> None:
    """The table goes beside it bare: the script states the settings, and computes the results."""
    project, recipe, data = results.project, results.recipe, path.with_suffix(f".data{SUFFIX}")
    subset = project.table.keys if project.analysis.subset is None else list(project.analysis.subset)
    table = replace(project.table, included=project.table.included & np.isin(project.table.keys, subset))
    settings: dict[str, object] = (
        {} if table.holds_distances else {"variables": [c.name for c in recipe.variables(table)]}
    )
    settings |= {"transform": recipe.transform, "distance": recipe.distance, "method": recipe.method, "k": results.k}
    settings |= {name: getattr(recipe, name) for name in settings_in_use(results)}
    settings["stability"] = bool(results.find(STABILITY))
    arguments = "\n".join(f"    {name}={value!r}," for name, value in settings.items())
    save_project(Project(table, project.title, project.credit, unknowns=project.unknowns), Cache(), data)
    write_bytes(path, TEMPLATE.format(data=data.name, arguments=arguments).encode())
