"""The view of a format-1 project, which had one field for each setting of any figure or table."""

from typing import Any

COLUMN = "column:"
PLOTTED_ROLES = ("measurement", "auxiliary")


def upgrade(content: dict[str, Any]) -> None:
    project = content["project"]
    view = project["view"]
    plotted = {column["name"] for column in project["table"]["columns"] if column["role"] in PLOTTED_ROLES}
    quantities = [_columns_of(name, plotted) for name in view.pop("elements")]
    log_axes = view.pop("log_axes")
    view["settings"] = {
        "objects.label_column": _reference(view.pop("label_column")),
        "objects.show_trust": view.pop("show_trust"),
        "points.labels": view.pop("point_labels"),
        "points.symbol_column": _reference(view.pop("symbol_column")),
        "known.source": view.pop("known_column"),
        "biplot.components": view.pop("components"),
        "biplot.arrows": view.pop("arrows"),
        "biplot.outline": "hull" if view.pop("hulls") else "none",
        "biplot.contours": view.pop("contours"),
        "biplot.bandwidth": view.pop("bandwidth"),
        "scree.shown": view.pop("scree"),
        "heatmap.order": view.pop("heatmap_order"),
        "heatmap.mode": view.pop("heatmap_mode"),
        "summaries.units": "measured" if view.pop("measured_units") else "transformed",
        "elements.axes": [[_reference(name) for name in names] for names in quantities],
        "elements.log_axes": log_axes,
        "elements.log_across": log_axes,
        "elements.log_up": log_axes,
        "elements.outline": view.pop("outline"),
        "discriminant.outline": "ellipse",
        "points.class_names": False,
        "points.finds": True,
        "points.find_labels": True,
        "classes.names_for_legend": False,
        "summaries.classes": "clusters",
        "cross.across": "clusters",
        "means.in_columns": True,
    }
    view.update(looks=[], kept=[], plate=[])
    project["page"].update(grows=True, plate_columns=2, plate_row_height=80.0)


def _reference(name: str) -> str:
    return COLUMN + name if name else ""


def _columns_of(quantity: str, columns: set[str]) -> list[str]:
    """Format 1 wrote a ratio as "A/B", and a column of that very name came first."""
    if quantity in columns:
        return [quantity]
    slashes = [place for place, letter in enumerate(quantity) if letter == "/"]
    for place in slashes:
        parts = [quantity[:place].strip(), quantity[place + 1 :].strip()]
        if columns.issuperset(parts):
            return parts
    return [quantity]
