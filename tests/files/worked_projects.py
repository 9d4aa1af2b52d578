"""Projects of the two jobs, on the simulated examples, which use the parts of the format that came with version 2."""

from dataclasses import replace

import pandas as pd

import archclust
from archclust.analysis.pipeline import Cache
from archclust.analysis.provenance import saved_membership
from archclust.analysis.results import analyse, analyse_fully
from archclust.engine.progress import ProgressMonitor
from archclust.io.arrays import project_from_data
from archclust.model import library, preparation
from archclust.model.recipe import Adjustment, AdjustmentKind
from archclust.model.sourcing import Decision

EXAMPLES = "resources/examples"


def grouped_run():
    """A run that was calibrated, paired and given a formula, with two of its automatic groups joined."""
    run = archclust.quality(
        f"{EXAMPLES}/run.csv", accepted=f"{EXAMPLES}/run-accepted.csv", pair_repeats="likely", calibrate=True
    )
    project = preparation.add_formula(run.project, "(Rb + Y) / Zr").with_recipe(replicates=5, max_k=3)
    found = analyse(project)
    joined = Adjustment(AdjustmentKind.JOIN, tuple(found.keys[found.labels > 1].tolist()))
    project = project.with_recipe(adjustments=(joined,))
    cache = Cache()
    analyse_fully(project, cache, ProgressMonitor(), stability=True)
    return project, cache


def sourced_finds():
    """Finds with a library of references, their verdicts, and one that was overruled."""
    table = pd.read_csv(f"{EXAMPLES}/obsidian.csv")
    is_find = table["Source"].isna()
    references = library.grouped_by(project_from_data(table[~is_find], {}), "Source")
    project = library.add_library(project_from_data(table[is_find].drop(columns="Source"), {}), references)
    project = replace(project, decisions=(Decision(min(project.unknowns), "Black Ridge", overrules=True),))
    cache = Cache()
    saved_membership(project, cache, ProgressMonitor())
    return project, cache


WORKED_PROJECTS = {"grouped-run": grouped_run, "sourced-finds": sourced_finds}
