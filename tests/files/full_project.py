"""A project that uses every part of the format."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from archclust.analysis.compare import COMPARISON
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse, analyse_fully
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.progress import ProgressMonitor
from archclust.figures.biplot import OUTLINE
from archclust.figures.elements import AXES
from archclust.io.examples import open_example
from archclust.model import edits, groups, kinds, table_edits
from archclust.model.project import Pin
from archclust.model.quality import AcceptedValue, Kind
from archclust.model.sourcing import MembershipRecipe, MembershipTest
from archclust.model.view import Page

FIXTURES = Path(__file__).with_name("projects")


def full_project():
    project, cache = open_example("protein"), Cache()
    project = table_edits.set_cells(project, np.array([0, 1]), {"Fish": ["<0.5", ""], "Country": ["Shqipëria", "=Ω"]})
    project = edits.tick_objects(edits.tick_variables(project, ["Eggs"], False), [23], False)
    project = edits.set_groups(
        project, groups.recolour(groups.from_members({"A": range(10), "B": range(10, 20)}), "A", "#123456")
    )
    project = kinds.set_kind(project, [23], Kind.STANDARD, "Invented")
    project = project.with_quality(accepted=(AcceptedValue("Invented", "Fish", 3.5, ""),), batch_columns=())
    project = OUTLINE.choose(edits.mark_unknown(project, [24], True), "hull")
    project = AXES.choose(project, AXES.value_for([("Fish",), ("Milk", "Cereals")]))
    project = replace(
        project,
        pin=Pin("Earlier", (0, 1), (1, 2)),
        page=Page(width=85.0),
        membership=MembershipRecipe(MembershipTest.CLASSICAL, transform=("clr",), components=2),
    )
    project = project.with_recipe(
        method="ward", transform=("closure", "clr"), k=4, replicates=20, max_k=4, seed=7, grid_methods=("ward",)
    )
    pipeline = analyse_fully(project, cache, ProgressMonitor(), stability=True).pipeline
    pipeline.get(COMPARISON)
    pipeline.get(SENSITIVITY)
    project = edits.add_analysis(project, "Part", frozenset(range(20))).with_recipe(method="gaussian", k=2)
    analyse(project, cache)
    return replace(project, current=0), cache
