"""The record of how the results came about."""

import platform
from importlib.metadata import version

from ...engine.catalogue import DISTANCES, METHODS, TRANSFORMS
from ...engine.options import OPTIONS
from ..compare import COMPARISON, transform_title
from ..findings import all_notes, distance_title, method_title, stability_sentence
from ..methods_text import methods_paragraph, references
from ..results import STABILITY, Results
from .clusters import totals
from .shape import Field, ResultTable

LIBRARIES = ("archclust", "numpy", "scipy", "numba")


def settings_in_use(results: Results) -> list[str]:
    """The recipe's lesser fields that bear on these results."""
    recipe = results.recipe
    chosen = [*(TRANSFORMS[name] for name in recipe.transform), DISTANCES[recipe.distance], METHODS[recipe.method]]
    names = ["subject", "limit_share", *(option for choice in chosen for option in choice.options)]
    names += ["scheme", "replicates", "max_k"] if results.find(STABILITY) or recipe.method == "consensus" else []
    names += ["grid_transforms", "grid_methods"] if results.find(COMPARISON) else []
    return [name for name in [*names, "seed"] if getattr(recipe, name) not in ("", ())]


def settings(results: Results) -> ResultTable:
    project, recipe = results.project, results.recipe
    rows: list[tuple[str, object]] = [
        ("Table", project.title),
        *([("Credit", project.credit)] if project.credit else []),
        ("Analysis", project.analysis.name),
        ("Objects", len(results.pipeline.scope.rows)),
        ("Variables", ", ".join(results.prepared.measured.names)),
        ("Transform", transform_title(recipe.transform)),
        ("Distance", distance_title(project)),
        ("Method", method_title(project)),
        ("K", results.k),
    ]
    for name in settings_in_use(results):
        value = getattr(recipe, name)
        title = OPTIONS[name].title if name in OPTIONS else name.replace("_", " ").capitalize()
        rows.append((title, "; ".join(map(_words, value)) if isinstance(value, tuple) else value))
    rows += [(f"{name} version", version(name)) for name in LIBRARIES] + [("Python version", platform.python_version())]
    return ResultTable(
        "Settings", [Field("Setting", [row[0] for row in rows]), Field("Value", [row[1] for row in rows])]
    )


def notes(results: Results) -> ResultTable:
    paragraph = methods_paragraph(results)
    rows = [("Finding", stability_sentence(results)), ("Finding", totals(results)), ("Methods", paragraph)]
    rows += [("Reference", reference) for reference in references(paragraph)]
    rows += [("Note", note.text) for note in all_notes(results)]
    rows += [("Import", note.text) for note in results.project.import_report]
    return ResultTable("Notes", [Field("Kind", [row[0] for row in rows]), Field("Text", [row[1] for row in rows])])


def _words(item: object) -> str:
    return " ".join(map(str, item)) if isinstance(item, tuple) else str(item)
