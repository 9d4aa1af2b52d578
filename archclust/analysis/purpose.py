"""Which job a project is doing, so that the report and the methods can speak of that."""

from enum import StrEnum

from ..model.view import CLUSTERS
from .results import Results
from .sourcing.roster import is_sourcing


class Purpose(StrEnum):
    CLUSTERING = "clustering"
    GROUPS = "groups"  # describing and testing the user's own
    SOURCING = "sourcing"


def purpose_of(results: Results) -> Purpose:
    """Tell the job in hand. A user who has groups, but has the clusters in colour, is still clustering."""
    project = results.project
    if not results.of_objects:
        return Purpose.CLUSTERING
    if is_sourcing(project):
        return Purpose.SOURCING
    if any(group.keys for group in project.groups) and project.view.colour_by != CLUSTERS:
        return Purpose.GROUPS
    return Purpose.CLUSTERING


def groups_rest_on_clusters(results: Results) -> bool:
    """Tell whether the user made groups here, so that the clustering is part of the evidence for them."""
    project = results.project
    return not project.libraries and any(group.keys and not group.column for group in project.groups)


def reports_clusters(results: Results) -> bool:
    """Tell whether the clustering is part of the work, or was only computed along the way."""
    return purpose_of(results) is not Purpose.SOURCING or groups_rest_on_clusters(results)
