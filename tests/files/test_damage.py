"""A file with sound checksums but impossible contents is refused on opening, or else works throughout.

For a longer run, set ARCHCLUST_STEPS and ARCHCLUST_SEED.
"""

import copy
import os
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse
from archclust.analysis.tables import TABLES
from archclust.engine.progress import ProgressMonitor
from archclust.figures.catalogue import FIGURES
from archclust.io.examples import open_example
from archclust.io.project_file import open_project, save_project
from archclust.model import combining, preparation, restoring, table_edits
from archclust.model.messages import ArchClustError
from archclust.publish.exports import completed, methods_with_references
from archclust.publish.figures import print_figure
from tests.files.full_project import full_project
from tests.files.tampering import at, decoded, encoded, pack, places, unpacked

STEPS = int(os.environ.get("ARCHCLUST_STEPS", 30))
SEED = int(os.environ.get("ARCHCLUST_SEED", 0))
MORE_POTTERY = open_example("pottery").table.take(np.arange(4))
EDITS = (
    restoring.restore_imported,
    lambda project: table_edits.set_cells(project, np.array([0]), {project.table.columns[3].name: ["1.5"]}),
    lambda project: table_edits.delete_rows(project, project.table.keys[:1].tolist()),
    lambda project: combining.append(project, "Yet more", MORE_POTTERY, ()),
)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("groupkeys", "the group “A” has an impossible colour"),
        ("nan_measured", "a measurement that is no number"),
        ("pin", "the pinned result"),
        ("tree_self", "its saved tree"),
    ],
)
def test_these_are_refused_with_the_cause(name, cause):
    with pytest.raises(ArchClustError, match=f"is damaged: .*{cause}"):
        open_project(Path(__file__).with_name("damaged") / f"damaged_{name}.archclust")


def other_values(value):
    """Values of the same type, which only the checks can tell from the true one, and None."""
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [-3, 0, 999, 10**30, None]
    if isinstance(value, float):
        return [-1.0, 0.0, 1e300, float("nan")]
    if isinstance(value, str):
        return ["", "nonsense"]
    if isinstance(value, list):
        return [[], value[1:], value + value[:1], value[::-1]]
    if isinstance(value, dict):
        return [None, {}]
    return [0, "nonsense", []]


def other_arrays(array):
    others = [array[:-1], array[..., :-1], array[::-1], array[None]]
    first_cells = {"f": [np.nan, np.inf, -1e300], "i": [-1, 0, 999], "u": [0, 1, 200], "b": [False], "O": [""]}
    for value in first_cells[array.dtype.kind]:
        others.append(np.full_like(array, value))
        others.append(array.copy())
        others[-1].flat[:1] = value
    return others


def spoilings(document, members, rng):
    """Every (place, new value), for one place of each shape."""
    by_shape = {}
    for place, shape, value in places(document):
        if place:
            by_shape.setdefault(shape, []).append((place, value))
    for candidates in by_shape.values():
        place, value = rng.choice(candidates)
        if isinstance(value, str) and value in members:
            others = other_arrays(decoded(value, members[value]))
        else:
            others = other_values(value)
        for other in others:
            yield place, other


def write_spoilt(path, document, members, place, value):
    document = copy.deepcopy(document)
    if isinstance(value, np.ndarray):
        name = "arrays/spoilt" + Path(at(document, place)).suffix
        members = members | {name: encoded(value)}
        value = name
    at(document, place[:-1])[place[-1]] = value
    pack(path, document, members)


def use_throughout(path):
    project, cache = open_project(path)
    save_project(project, cache, path)
    for edit in EDITS:
        with suppress(ArchClustError):
            edit(project)
    results = completed(analyse(project, cache), ProgressMonitor())
    methods_with_references(results)
    for table in TABLES.values():
        table.build(results)
    for figure in FIGURES.values():
        with suppress(ArchClustError):
            print_figure(figure, results)


def prepared_project():
    """Its table has been through many steps."""
    project = open_example("pottery")
    project = preparation.add_totals(project)
    project = preparation.add_formula(project, "Na2O + 2 * K2O / MgO")
    project = preparation.convert_units(project, ["MnO"], "ppm")
    project = preparation.correct_carbonate(project)
    project = table_edits.set_cells(project, np.array([2]), {"MgO": ["<0.5"]})
    project = table_edits.rename_column(table_edits.delete_rows(project, [3]), "Region", "Area")
    project = combining.append(project, "More", MORE_POTTERY, ())
    return project.with_recipe(k=3), Cache()


@pytest.mark.parametrize("make", [full_project, prepared_project])
def test_a_spoilt_project_is_refused_or_works(make, tmp_path):
    path = tmp_path / "study.archclust"
    save_project(*make(), path)
    use_throughout(path)
    document, members = unpacked(path)
    rng = random.Random(SEED)
    every = list(spoilings(document, members, rng))
    failures = []
    for place, value in rng.sample(every, min(STEPS, len(every))):
        write_spoilt(path, document, members, place, value)
        try:
            with suppress(ArchClustError):
                use_throughout(path)
        except Exception as error:
            failures.append(f"{place} = {' '.join(repr(value).split())[:60]}: {error!r}")
    assert not failures, "\n".join(failures)
