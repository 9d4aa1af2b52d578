"""Objects on two principal components, with the variables as arrows."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..analysis.automatic import metric_title
from ..analysis.compare import transform_title
from ..analysis.findings import doubtful, space_sentence
from ..analysis.provenance import PROJECTED, unknown_rows
from ..analysis.results import Results
from ..analysis.spaces import GROUPING
from ..analysis.view_settings import ComponentsSetting, NumberSetting, SwitchSetting, VariablesSetting
from ..engine.density import density_contours
from ..engine.stability import RELIABLE
from ..model.arrays import Floats, Ints
from ..model.chemistry import pretty
from ..model.messages import count
from ..model.project import Project
from ..model.view import CLUSTERS
from .figure import Figure
from .labels import Placer, Spots
from .layers import Layer, Segments, quads
from .objects import SHOW_TRUST
from .outlines import NO_OUTLINE, Outline, outline_setting
from .scatter import POINT_SETTINGS, ScatterPlot
from .scene import Viewport
from .style import Style, translucent

EMS_SQUARED_FOR_AN_ARROW = 42
EMS_BETWEEN_TIPS = 3
FEWEST_ARROWS = 6
FEWEST_CLASSES_IN_A_CROWD = 8
MOST_OBSTACLES_ON_AN_ARROW = 100

COMPONENTS = ComponentsSetting(key="biplot.components", title="Components", default=(1, 2))
ARROWS = SwitchSetting(
    key="biplot.arrows", title="Arrows", default=True, help="The variables that weigh most on these axes"
)
CHOSEN_ARROWS = VariablesSetting(
    key="biplot.chosen_arrows",
    title="Which…",
    help="Tick the variables that get an arrow. With none ticked, those that weigh most on these axes do.",
    shown_with=ARROWS,
)


def _not_of_clusters(project: Project) -> str:
    if project.view.colour_by == CLUSTERS:
        return ""
    return "Reliability is that of the clusters, so it is shown only while the colours are theirs."


TRUST = replace(SHOW_TRUST, title="Trust", help="Draw objects under 80% reliability hollow", objection=_not_of_clusters)
OUTLINE = outline_setting("biplot.outline", default=NO_OUTLINE)
CONTOURS = SwitchSetting(
    key="biplot.contours", title="Density", default=False, help="Contours that hold 25, 50, 75 and 90% of the density"
)
BANDWIDTH = NumberSetting(
    key="biplot.bandwidth", title="Bandwidth", default=1.0, least=0.2, most=5, step=0.1, shown_with=CONTOURS
)


class Biplot(ScatterPlot):
    equal_scales = True

    def __init__(self, results: Results, style: Style) -> None:
        project = results.project
        projection = results.projection
        components = COMPONENTS.among(project, len(projection.variances))
        keys, scores = _keys_and_scores(results)
        super().__init__(results, style, keys, _two_columns(scores, components))
        clustered = self.points[: len(results.keys)]
        left_out = len(results.keys) + len(unknown_rows(project)) - len(keys)
        if left_out and projection.loadings is not None and results.find(PROJECTED) is not None:
            self.remarks.append(f"Not drawn, for lacking over half of the variables: {count(left_out, 'find')}.")

        if TRUST.value(project) and results.stability_at_k and self.colouring.source == CLUSTERS:
            self.hollow[: len(clustered)] = doubtful(results.stability_at_k)
            self.explain_hollow("Doubtful")
        if CONTOURS.value(project):
            for line in density_contours(clustered, BANDWIDTH.value(project)):
                self.outlines.append(Outline(line, style.soft, filled=False))
        self.outline_classes(OUTLINE)

        self.arrows = np.empty((0, 2))
        self.arrow_names: list[str] = []
        self.arrows_are_chosen = False
        if projection.loadings is not None and ARROWS.value(project):
            self._make_arrows(_two_columns(_directions(results, projection.loadings), components))
        across, up = components
        self.fit_axes(_axis_title(results, across), _axis_title(results, up), also=1.15 * self.arrows)
        self.x = replace(self.x, subject=("component", str(across)))
        self.y = replace(self.y, subject=("component", str(up)))
        self.caption = self._caption(components)
        if style.on_screen:
            self.remarks += self._advice_on_a_distant_class()

    def _advice_on_a_distant_class(self) -> list[str]:
        """Name the class, if there is one among many, without which the points would span under half as much."""
        if len(self.outlined_labels) < FEWEST_CLASSES_IN_A_CROWD:
            return []
        points = self.points[self.shown]
        labels = self.colouring.labels[self.shown]
        farthest = int(labels[np.hypot(*(points - np.median(points, axis=0)).T).argmax()])
        others = points[labels != farthest]
        if np.ptp(others, axis=0).max() > np.ptp(points, axis=0).max() / 2:
            return []
        return [f"To spread the rest, hide “{self.colouring.classes.full_name(farthest)}” in Biplot ▸ Groups…"]

    def _caption(self, components: tuple[int, int]) -> str:
        results = self.results
        kind = "coordinates" if _has_coordinates(results) else "components"
        subject = count(len(results.keys), "object" if results.of_objects else "variable")
        across, up = components
        share = sum(_share(results, number) for number in {across, up})
        sentences = [f"The {subject} on principal {kind} {across} and {up}, which hold {share:.1%} of the variance."]
        if results.method.chooses_k:
            sentences.append(space_sentence(results))
        elif not results.project.table.holds_distances:
            sentences.append(f"Transform: {transform_title(results.recipe.transform)}.")
        if len(self.arrows):
            sentences.append("Each arrow points towards higher values of its variable.")
        if (self.hollow & self.shown).any():
            sentences.append(f"Hollow points have a reliability under {RELIABLE:.0%}.")
        if CONTOURS.value(results.project):
            sentences.append("The contours hold 25, 50, 75 and 90% of the density.")
        return " ".join(sentences)

    def _make_arrows(self, directions: Floats) -> None:
        """Those that the user chose, or else all, the longest first."""
        names = self.results.prepared.transformed.names
        variables = np.argsort(-np.hypot(*directions.T), kind="stable").tolist()
        wanted = set(CHOSEN_ARROWS.names(self.results.project))
        chosen = [variable for variable in variables if names[variable] in wanted]
        self.arrows_are_chosen = bool(chosen)
        variables = chosen or variables
        self.arrows = _scaled_to_points(directions[variables], self.points[self.shown])
        self.arrow_names = [pretty(names[variable]) for variable in variables]

    def draw_outlines(self, view: Viewport) -> Iterator[Layer]:
        across = quads(view.left, view.y(0), view.right, view.y(0))
        up = quads(view.x(0), view.top, view.x(0), view.bottom)
        yield Segments(np.vstack([across, up]), self.style.faint, self.style.line)
        yield from super().draw_outlines(view)

    def draw_names(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """What is placed first gets the best spots, but is drawn over the arrows."""
        assert self.names
        places = np.column_stack(self.on_page(view))
        first = [*self.names.of_classes(placer, places, self.outlines), *self.names.of_singled_out(placer, places)]
        yield from self._draw_arrows(view, placer)
        yield from first
        yield from self.names.of_the_rest(placer, places)

    def placer(self, view: Viewport) -> Placer:
        """Labels keep off the arrows as they do off points. The last bit of each is left for its own name to touch."""
        origin = np.array([view.x(0), view.y(0)])
        obstacles = [super().placer(view).points]
        for tip in self._tips(view):
            length = np.hypot(*(tip - origin))
            along = np.arange(length - 0.5 * self.style.em, 0, -0.8 * self.style.em)[:MOST_OBSTACLES_ON_AN_ARROW]
            obstacles.append(origin + np.outer(along / (length or 1), tip - origin))
        points = np.vstack(obstacles)
        return Placer(view, self.style, points[view.holds(*points.T)])

    def _tips(self, view: Viewport) -> Floats:
        """The places of the chosen arrows' tips, or of as many of the longest as there is room to name."""
        tips = np.column_stack([view.x(self.arrows[:, 0]), view.y(self.arrows[:, 1])])
        if self.arrows_are_chosen or len(tips) == 0:
            return tips
        longest = np.hypot(*(tips[0] - [view.x(0), view.y(0)]))
        room_round_them = 2 * np.pi * longest / self.style.em / EMS_BETWEEN_TIPS
        room_in_plot = view.width * view.height / self.style.em**2 / EMS_SQUARED_FOR_AN_ARROW
        return tips[: max(FEWEST_ARROWS, int(min(room_round_them, room_in_plot)))]

    def _draw_arrows(self, view: Viewport, placer: Placer) -> Iterator[Layer]:
        """Unless it was chosen, an arrow is drawn only if its name can stand clear of every point."""
        style = self.style
        names = []
        for (x, y), text in zip(self._tips(view), self.arrow_names):
            heading = np.arctan2(y - view.y(0), x - view.x(0))
            spots = Spots.beyond(x, y, heading)
            if self.arrows_are_chosen:
                name = placer.place_clear_if_possible(spots, text)
            else:
                name = placer.place_among(spots, text, must_hide_none=True)
            if name or self.arrows_are_chosen:
                angles = heading + np.array([0.4, -0.4])
                barbs = quads(x - 0.5 * style.em * np.cos(angles), y - 0.5 * style.em * np.sin(angles), x, y)
                shaft = quads(view.x(0), view.y(0), x, y)
                yield Segments(np.vstack([barbs, shaft]), translucent(style.ink, 0.6), 0.9 * style.line)
                names.extend(name)
        yield from names


def _keys_and_scores(results: Results) -> tuple[Ints, Floats]:
    """Of what was clustered, and then of any unknowns that were projected among it."""
    keys = results.keys
    scores = results.projection.scores
    if projected := results.find(PROJECTED):
        unknown_keys, unknown_scores = projected
        if len(unknown_keys):
            keys = np.concatenate([keys, unknown_keys])
            scores = np.vstack([scores, unknown_scores])
    return keys, scores


def _directions(results: Results, loadings: Floats) -> Floats:
    """The (p, components) directions in which the variables rise, which in a learned metric are not the loadings.

    There, each is the slope of a variable on the components, in its standard deviations within a typical group.
    """
    if not results.method.chooses_k:
        return loadings
    metric = results.pipeline.get(GROUPING).metric
    to_variables = np.linalg.inv(metric.whitening)
    deviations = np.linalg.norm(to_variables, axis=0)
    directions = np.zeros_like(loadings)
    directions[metric.variables] = (to_variables / deviations).T @ loadings[metric.variables]
    return directions


def _two_columns(values: Floats, components: tuple[int, int]) -> Floats:
    """With a single component, the second is flat."""
    if values.shape[1] == 1:
        return np.pad(values, ((0, 0), (0, 1)))
    return values[:, [number - 1 for number in components]]


def _scaled_to_points(arrows: Floats, points: Floats) -> Floats:
    """So that the longest arrow reaches most of the way to the edge of the cloud."""
    reach = 0.8 * np.quantile(np.hypot(*points.T), 0.95)
    longest = np.hypot(*arrows.T).max() or 1
    return arrows * (reach / longest)


def _has_coordinates(results: Results) -> bool:
    """Whether the axes are principal coordinates of the distances, and not components of the values."""
    return results.projection.loadings is None and results.of_objects


def _share(results: Results, number: int) -> float:
    shares = results.projection.shares
    return float(shares[number - 1]) if number <= len(shares) else 0.0


def _axis_title(results: Results, number: int) -> str:
    kind = "PCo" if _has_coordinates(results) else "PC"
    share = _share(results, number)
    if results.method.chooses_k:
        return f"{kind}{number}, {metric_title(results)} ({share:.1%})"
    return f"{kind}{number} ({share:.1%})"


BIPLOT = Figure(
    title="Biplot",
    build=Biplot,
    caption="The objects on two principal axes, with any variables as arrows that point to their higher values.",
    needs=(PROJECTED,),
    settings=(COMPONENTS, ARROWS, CHOSEN_ARROWS, OUTLINE, TRUST, CONTOURS, BANDWIDTH, *POINT_SETTINGS),
    report_height=95,
)
