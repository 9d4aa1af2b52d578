"""Which classes a figure shows, outlines and names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.categories import Categories, categories, clusters_of
from ..analysis.results import Results
from ..analysis.summaries import summarised_classes
from ..analysis.view_settings import RowsSetting, SwitchSetting
from ..model.arrays import Bools, Ints
from ..model.messages import listing
from ..model.project import Project

ALL_HIDDEN = "Everything is hidden. Show some groups under Groups…."


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassesSetting(RowsSetting):
    """Some classes, each as its source and its name."""

    width: int = 2

    def labels(self, project: Project, classes: Categories) -> list[int]:
        """List the labels of those of the classes that it holds."""
        names = {row[1] for row in self.value(project) if row[0] == classes.source}
        if not names:
            return []
        return [label for label in range(len(classes.names) + 1) if classes.name(label) in names]

    def value_with(self, project: Project, source: str, names: Iterable[str]) -> tuple[tuple[str, ...], ...]:
        """Give the value that holds just these classes of a source, and those of other sources as before."""
        others = [row for row in self.value(project) if row[0] != source]
        return (*others, *((source, name) for name in names))


def classes_in_colour(results: Results, keys: Ints | None = None) -> Categories:
    return categories(results, results.project.view.colour_by, keys) or clusters_of(results, keys)


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupControl(ClassesSetting):
    """The hidden classes. Its control is the dialog in which each class is set up."""

    classes: Callable[[Results], Categories] = classes_in_colour  # those that the figure draws


NOT_OUTLINED = ClassesSetting(key="classes.not_outlined", title="Outline and name")
CLASS_NAMES = SwitchSetting(
    key="points.class_names",
    title="Group names",
    default=True,
    help="Write each colour's name on its outline, or else beside its points",
)
NAMES_FOR_LEGEND = SwitchSetting(
    key="classes.names_for_legend",
    title="Print the names in place of the legend",
    default=False,
    help="A group that has its name on the figure is left out of the printed legend",
    objection=lambda project: "" if CLASS_NAMES.value(project) else "Tick “Group names”, above the figure, first.",
)


def _no_finds(project: Project) -> str:
    return "" if project.unknowns else "There are no finds."


SHOW_FINDS = SwitchSetting(key="points.finds", title="Show the finds", default=True, objection=_no_finds)
NAME_FINDS = SwitchSetting(
    key="points.find_labels", title="Name the finds, if they are few", default=True, objection=_no_finds
)

HIDDEN = GroupControl(
    key="classes.hidden",
    title="Groups…",
    help="Show or hide each group, and choose its colour, its symbol and its place in the legend",
)
GROUP_CONTROL = replace(HIDDEN, companions=(NOT_OUTLINED, NAMES_FOR_LEGEND, SHOW_FINDS, NAME_FINDS))
SUMMARY_GROUP_CONTROL = replace(HIDDEN, classes=summarised_classes)


def shown_labels(project: Project, classes: Categories) -> list[int]:
    """List the labels that are in use and not hidden, in the order of the legend."""
    hidden = set(HIDDEN.labels(project, classes))
    return [label for label in classes.present() if label not in hidden]


def shown_objects(project: Project, classes: Categories, is_find: Bools) -> Bools:
    """Tell which of the classed objects are shown. A find with no class is hidden only along with the finds."""
    in_shown_class = ~np.isin(classes.labels, HIDDEN.labels(project, classes))
    finds_are_shown = SHOW_FINDS.value(project)
    return np.where(is_find, finds_are_shown & (in_shown_class | (classes.labels == 0)), in_shown_class)


def hidden_remarks(project: Project, classes: Categories, among: Bools | None = None) -> list[str]:
    """Say which classes are hidden, if any are."""
    hidden = set(HIDDEN.labels(project, classes))
    names = [classes.full_name(label) for label in classes.present(among) if label in hidden]
    return [f"Not shown: {listing(names)}."] if names else []
