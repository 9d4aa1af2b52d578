"""The names on a plot of points: of its classes, of the objects that are singled out, and of the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..analysis.results import Results
from ..analysis.view_settings import ObjectsSetting, SwitchSetting
from ..model.arrays import Bools, Floats, Ints
from ..model.project import Project
from .class_choices import NAME_FINDS, NAMES_FOR_LEGEND
from .colouring import Colouring
from .labels import REACHES, WIDEST_LABEL, Placer, Spots
from .layers import Layer
from .objects import LABEL_COLUMN
from .outlines import Outline
from .shortening import shortened_apart
from .style import Style, mix

MOST_LABELLED = 150
MOST_LABELLED_IN_A_CROWD = 60
MOST_FINDS_NAMED = 20
MOST_CLASSES_NAMED = 60
EMS_SQUARED_FOR_A_NAME = 15
COST_OF_ANOTHER_OUTLINE = 2.0  # in points hidden: a name next to another class's outline could be taken for its name

POINT_LABELS = SwitchSetting(
    key="points.labels",
    title="Labels",
    default=False,
    help=f"Name the objects. Where over {MOST_LABELLED} are in sight, those that stand most apart are named.",
)
NAMED_OBJECTS = ObjectsSetting(
    key="points.named",
    title="Label selected",
    title_of_clearing="Remove labels",
    help="Select some objects, and they keep their labels on screen and in print",
)


def _names_nothing(project: Project) -> str:
    if names_objects(project):
        return ""
    return "No object is named. Tick “Labels”, or label the selected objects."


POINT_LABEL_COLUMN = replace(LABEL_COLUMN, title="Names from", letters=9, objection=_names_nothing)


def names_objects(project: Project) -> bool:
    """Tell whether plots of points are set to name any single objects."""
    names_finds = NAME_FINDS.value(project) and bool(project.unknowns)
    return POINT_LABELS.value(project) or bool(NAMED_OBJECTS.value(project)) or names_finds


def without_object_names(project: Project) -> Project:
    project = POINT_LABELS.choose(project, False)
    project = NAMED_OBJECTS.choose(project, ())
    return NAME_FINDS.choose(project, False)


@dataclass(frozen=True, eq=False)
class PointNames:
    """The arrays have an entry for each point. Its methods take the points' `places` on the page, as (points, 2)."""

    results: Results
    style: Style
    keys: Ints
    colouring: Colouring
    shown: Bools
    is_find: Bools
    class_labels: list[int]  # of the classes that may be named
    class_names: SwitchSetting

    def remarks(self) -> list[str]:
        if not POINT_LABELS.value(self.results.project) or self.shown.sum() <= MOST_LABELLED:
            return []
        remark = f"Where over {MOST_LABELLED} objects are in sight, only those that stand most apart are named."
        if self.style.on_screen:
            return [f"{remark} Zoom in, or select objects and label them."]
        return [remark]

    @cached_property
    def named_labels(self) -> list[int]:
        """The classes that are named, the larger first. A single class that holds every object needs no name."""
        is_alone = len(self.colouring.present()) == 1
        if not self.class_names.value(self.results.project) or is_alone or len(self.class_labels) > MOST_CLASSES_NAMED:
            return []
        sizes = np.bincount(self.colouring.labels)
        return sorted(self.class_labels, key=lambda label: -sizes[label])

    @property
    def labels_in_place_of_legend(self) -> list[int]:
        return self.named_labels if NAMES_FOR_LEGEND.value(self.results.project) else []

    def of_classes(self, placer: Placer, places: Floats, outlines: Sequence[Outline]) -> Iterator[Layer]:
        """Name each class on its outline, or else beside its most central point. Where names crowd, the larger win."""
        view = placer.view
        rings = {}
        for outline in outlines:
            if outline.label:
                rings[outline.label] = np.column_stack([view.x(outline.vertices[:, 0]), view.y(outline.vertices[:, 1])])
        labels = np.where(self._in_sight(placer, places) & ~self.is_find, self.colouring.labels, 0)
        most = int(view.width * view.height / self.style.em**2 / EMS_SQUARED_FOR_A_NAME)
        for label in self.labels_in_place_of_legend or self.named_labels[:most]:
            members = places[labels == label]
            if len(members) == 0:
                continue
            look = self.colouring.looks[label]
            ground = mix(look.colour, self.style.paper, 0.35)
            name = []
            if label in rings:
                name = placer.place_among(self._spots_on_outline(label, rings), look.text, ground=ground)
            if not name:
                central = members[np.hypot(*(members - np.median(members, axis=0)).T).argmin()]
                name = placer.place_clear_if_possible(Spots.around(*central), look.text, ground)
            yield from name

    def _spots_on_outline(self, label: int, rings: dict[int, Floats]) -> Spots:
        from scipy.spatial import KDTree

        spots = Spots.along(rings[label])
        others = [ring for other, ring in rings.items() if other != label]
        if not others:
            return spots
        gaps, _ = KDTree(np.vstack(others)).query(spots.anchors)
        nearness = np.exp(-gaps / (2 * self.style.em))
        return replace(spots, costs=spots.costs + COST_OF_ANOTHER_OUTLINE * nearness)

    def of_singled_out(self, placer: Placer, places: Floats) -> Iterator[Layer]:
        """Name the objects that the user has labelled, and the finds once few enough are in sight."""
        points = self._most_apart(self._singled_out(placer, places), places)
        return self._name(placer, places, points, REACHES + 0.25)

    def of_the_rest(self, placer: Placer, places: Floats) -> Iterator[Layer]:
        """Name every other object, if that is asked for."""
        if not POINT_LABELS.value(self.results.project):
            return iter(())
        points = self._most_apart(self._in_sight(placer, places) & ~self._singled_out(placer, places), places)
        return self._name(placer, places, points, REACHES[:2] + 0.25)

    def _in_sight(self, placer: Placer, places: Floats) -> Bools:
        return np.asarray(self.shown & placer.view.holds(*places.T))

    def _singled_out(self, placer: Placer, places: Floats) -> Bools:
        project = self.results.project
        in_sight = self._in_sight(placer, places)
        singled_out = np.isin(self.keys, NAMED_OBJECTS.value(project))
        if NAME_FINDS.value(project) and np.count_nonzero(in_sight & self.is_find) <= MOST_FINDS_NAMED:
            singled_out |= self.is_find
        return in_sight & singled_out

    def _most_apart(self, wanted: Bools, places: Floats) -> Ints:
        """The wanted points or, if they are too many, those whose third nearest neighbour is farthest."""
        from scipy.spatial import KDTree

        points = np.flatnonzero(wanted)
        if len(points) <= MOST_LABELLED:
            return points
        gaps, _ = KDTree(places[points]).query(places[points], k=[4])
        return points[np.argsort(-gaps[:, 0], kind="stable")[:MOST_LABELLED_IN_A_CROWD]]

    def _name(self, placer: Placer, places: Floats, points: Ints, reaches: Floats) -> Iterator[Layer]:
        project = self.results.project
        column = LABEL_COLUMN.column(project) or project.table.columns[0]
        are_objects = (self.keys >= 0).all()  # as in an element plot, even while the variables are clustered
        if are_objects:
            names = [column.text(row) for row in project.table.rows_of(self.keys[points])]
        else:
            names = self.results.names[points].tolist()
        for (x, y), name in zip(places[points], shortened_apart(names, WIDEST_LABEL * self.style.em, self.style)):
            yield from placer.place_among(Spots.around(x, y, reaches=reaches), name)
