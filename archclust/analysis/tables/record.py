"""The record of how the results came about."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from ...engine.catalogue import all_parameters
from ...engine.options import LIMIT_SHARE, MAX_K, REPLICATES, SCHEME, SEED, SUBJECT
from ..adjusting import adjustments_in_force
from ..automatic import counted_adjustments
from ..choices import choices_of
from ..compare import COMPARISON, transform_title
from ..findings import all_notes, method_title, shown_distance_title, stability_sentence
from ..methods_text import methods_paragraph
from ..references import references
from ..results import STABILITY, Results
from ..saved import credit
from .clusters import totals
from .shape import Field, ResultTable, TableDefinition

LIBRARIES = ("numpy", "scipy", "numba")
GRID_TITLES = {"grid_transforms": "Grid transforms", "grid_methods": "Grid methods"}


def settings_in_use(results: Results) -> dict[str, Any]:
    """Give the value, by name, of each option and parameter that bears on these results."""
    recipe = results.recipe
    parameters = [SUBJECT, LIMIT_SHARE]
    for choice in choices_of(recipe):
        parameters += [parameter for parameter in choice.parameters_in_use(recipe) if parameter is not SEED]
    if results.find(STABILITY) or results.method.combines_recipes:
        parameters += [SCHEME, REPLICATES, MAX_K]

    values = {parameter.name: parameter.value(recipe) for parameter in parameters}
    if results.find(COMPARISON):
        values |= {name: recipe.setting(name) for name in GRID_TITLES}
    values[SEED.name] = recipe.seed
    return {name: value for name, value in values.items() if value not in ("", ())}


def settings(results: Results) -> ResultTable:
    """Tabulate the recipe, and the versions of what computed it."""
    project = results.project
    rows: list[tuple[str, object]] = [("Table", project.title)]
    if project.credit:
        rows.append(("Credit", project.credit))
    rows += [
        ("Analysis", project.analysis.name),
        ("Objects", len(results.pipeline.scope.rows)),
        ("Variables", ", ".join(results.prepared.measured.names)),
        ("Transform", transform_title(results.recipe.transform)),
        ("Distance", shown_distance_title(results)),
        ("Method", method_title(project)),
        ("K", results.k),
    ]
    if adjustments := adjustments_in_force(results):
        rows.append(("Adjusted by", counted_adjustments(adjustments)))
    titles = {name: parameter.title for name, parameter in all_parameters().items()} | GRID_TITLES
    rows += [(titles[name], _in_one_cell(value)) for name, value in settings_in_use(results).items()]
    rows.append(("Computed with", credit(results.pipeline)))
    rows += [(f"{name} version", version(name)) for name in LIBRARIES]
    rows.append(("Python version", platform.python_version()))
    return _two_columns("Settings", "Setting", "Value", rows)


def notes(results: Results) -> ResultTable:
    """Tabulate the findings, the methods paragraph with its references, and every note."""
    paragraph = methods_paragraph(results)
    rows = [("Finding", stability_sentence(results)), ("Finding", totals(results)), ("Methods", paragraph)]
    rows += [("Reference", reference) for reference in references(paragraph)]
    rows += [("Note", note.text) for note in all_notes(results)]
    rows += [("Import", note.text) for note in results.project.import_report]
    return _two_columns("Notes", "Kind", "Text", rows)


def _two_columns(title: str, left: str, right: str, rows: Sequence[tuple[str, object]]) -> ResultTable:
    return ResultTable(title, [Field(left, [row[0] for row in rows]), Field(right, [row[1] for row in rows])])


def _in_one_cell(value: object) -> object:
    """A list becomes "a; b", and a list of lists "a 1; b 2"."""
    if not isinstance(value, tuple):
        return value
    parts = [" ".join(map(str, item)) if isinstance(item, tuple) else str(item) for item in value]
    return "; ".join(parts)


SETTINGS_TABLE = TableDefinition(settings)
NOTES_TABLE = TableDefinition(notes)
