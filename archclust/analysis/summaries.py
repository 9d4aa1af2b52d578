"""Which classes the summaries describe, and which variables separate them."""

import numpy as np

from ..engine.quality import separation
from ..model.arrays import Floats, Ints
from ..model.project import Project
from ..model.view import CLUSTERS, GROUPS
from .categories import PINNED, Categories, categories, clusters_of, source_titles
from .results import Results
from .view_settings import ListSetting, Offer

MOST_SUMMARISED = 200  # classes in a table


class SummarisedSetting(ListSetting):
    """The clusters, the groups or a column. Unless one is chosen, it is whichever the colours stand for."""

    def offer(self, project: Project, results: Results | None) -> Offer:
        titles = source_titles(results) if results else {}
        return Offer({"": "As the colours", **titles}, self.value(project))


SUMMARISED = SummarisedSetting(
    key="summaries.classes",
    title="Summarise by",
    letters=13,
    help="The classes of the profiles, the box plots, the separating variables and the means",
)


def summarised_classes(results: Results) -> Categories:
    """Class what was clustered as the user chose for the summaries."""
    project = results.project
    chosen = categories(results, SUMMARISED.value(project))
    return chosen or categories(results, project.view.colour_by) or clusters_of(results)


def tabulated_keys(results: Results, *sources: str) -> Ints:
    """Give the objects that a table of these sources counts.

    Groups and columns belong to no one analysis, so they class every ticked sample, whether it was clustered or not.
    """
    if CLUSTERS in sources or PINNED in sources:
        return results.keys
    return results.project.table.keys[results.project.ticked_samples]


def plural_title(classes: Categories) -> str:
    """Name the classes in a sentence: "clusters", "groups" or "categories of Site"."""
    plurals = {CLUSTERS: "clusters", GROUPS: "groups"}
    return plurals.get(classes.source, f"categories of {classes.title}")


def separation_of(values: Floats, labels: Ints) -> Floats:
    """Give the share of each variable's variance that lies between the classes, from (n, p) values with gaps."""
    filled = np.where(np.isnan(values), np.nanmean(values, axis=0), values)
    return separation(filled, labels)
