"""Every table of results, by name, in the order of the workbook. Each is None where it does not apply."""

from collections.abc import Callable, Mapping

from ..results import Results
from . import clusters, data, provenance, record, trust
from .shape import ResultTable

TABLES: Mapping[str, Callable[[Results], ResultTable | None]] = {
    "data": data.reported,
    "memberships": clusters.memberships,
    "clusters": clusters.summary,
    "ari": trust.ari,
    "jaccard": trust.jaccard,
    "reliability": trust.reliability,
    "cluster_means": data.cluster_means,
    "transformed_means": data.transformed_means,
    "separating": clusters.separating,
    "criteria": clusters.criteria,
    "cross": clusters.cross,
    "recipes": trust.recipes,
    "objects_by_recipe": trust.objects_by_recipe,
    "sensitivity": trust.sensitivity,
    "group_means": data.group_means,
    "membership": provenance.membership,
    "unknowns": provenance.unknowns,
    "confusion": provenance.confusion,
    "prepared": data.prepared,
    "transformed": data.transformed,
    "variation": data.variation,
    "scores": data.scores,
    "loadings": data.loadings,
    "merges": clusters.merges,
    "columns": data.roles,
    "settings": record.settings,
    "notes": record.notes,
}
