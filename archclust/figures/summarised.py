"""The classes that the profiles and the box plots draw."""

from dataclasses import dataclass

from ..analysis.results import Results
from ..analysis.summaries import summarised_classes
from .class_choices import ALL_HIDDEN, classes_in_colour, hidden_remarks, shown_labels
from .colouring import Colouring, colouring
from .scene import LegendEntry, NothingToDraw
from .style import Style

MOST_CLASSES = 40


@dataclass(frozen=True, eq=False)
class ShownClasses:
    colouring: Colouring
    labels: list[int]  # in the order of the legend
    legend: list[LegendEntry]  # empty where the window's own legend serves
    remarks: list[str]


def summarised(results: Results, style: Style) -> ShownClasses:
    """Give the classes of the summaries, without those that are hidden or too many."""
    classes = summarised_classes(results)
    coloured = colouring(results, style, classes.source)
    labels = shown_labels(results.project, classes)
    if not labels:
        raise NothingToDraw(ALL_HIDDEN)
    remarks = hidden_remarks(results.project, classes)
    if len(labels) > MOST_CLASSES:
        remarks.append(f"Only the first {MOST_CLASSES} of {len(labels):,} classes are drawn.")
        labels = labels[:MOST_CLASSES]
    legend = []
    if not style.on_screen or classes.source != classes_in_colour(results).source:
        legend = [LegendEntry(classes.title), *(coloured.looks[label] for label in labels)]
    return ShownClasses(coloured, labels, legend, remarks)
