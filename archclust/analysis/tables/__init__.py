"""Every table of results, by the name that scripts use, in the order of the workbook."""

from collections.abc import Mapping

from . import (
    clusters,
    comparison,
    components,
    cross,
    data,
    means,
    portraits,
    record,
    separating,
    sourcing,
    trust,
    variation,
)
from .shape import TableDefinition

TABLES: Mapping[str, TableDefinition] = {
    "data": data.REPORTED_TABLE,
    "memberships": clusters.MEMBERS_TABLE,
    "clusters": clusters.SUMMARY_TABLE,
    "portraits": portraits.PORTRAITS_TABLE,
    "ari": trust.ARI_TABLE,
    "jaccard": trust.JACCARD_TABLE,
    "reliability": trust.RELIABILITY_TABLE,
    "cluster_means": means.CLUSTER_MEANS_TABLE,
    "transformed_means": means.TRANSFORMED_MEANS_TABLE,
    "separating": separating.SEPARATING_TABLE,
    "criteria": clusters.CRITERIA_TABLE,
    "cross": cross.CROSS_TABLE,
    "recipes": comparison.RECIPES_TABLE,
    "objects_by_recipe": comparison.OBJECTS_BY_RECIPE_TABLE,
    "sensitivity": comparison.SENSITIVITY_TABLE,
    "group_means": means.GROUP_MEANS_TABLE,
    "column_means": means.COLUMN_MEANS_TABLE,
    "sources": sourcing.SOURCES_TABLE,
    "sourced_finds": sourcing.SOURCED_FINDS_TABLE,
    "membership": sourcing.MEMBERSHIP_TABLE,
    "unknowns": sourcing.UNKNOWNS_TABLE,
    "self_test": sourcing.SELF_TEST_TABLE,
    "confusion": sourcing.CONFUSION_TABLE,
    "prepared": data.PREPARED_TABLE,
    "transformed": data.TRANSFORMED_TABLE,
    "variation": variation.VARIATION_TABLE,
    "scores": components.SCORES_TABLE,
    "loadings": components.LOADINGS_TABLE,
    "merges": clusters.MERGES_TABLE,
    "columns": data.ROLES_TABLE,
    "settings": record.SETTINGS_TABLE,
    "notes": record.NOTES_TABLE,
}
