"""Objects on two principal components, with the variables as arrows."""

from collections.abc import Iterator

import numpy as np

from ..analysis.findings import doubtful
from ..analysis.provenance import PROJECTED
from ..analysis.results import Results
from ..engine.density import density_contours
from ..model.arrays import Floats
from ..model.chemistry import pretty
from .layers import Layer, Segments, quads
from .scatter import ScatterPlot, hull
from .scene import LegendEntry, Viewport
from .style import Style, translucent

EMS_SQUARED_FOR_AN_ARROW = 42


class Biplot(ScatterPlot):
    equal_scales = True

    def __init__(self, results: Results, style: Style) -> None:
        found, view = results.projection, results.project.view
        keys, scores = results.keys, found.scores
        if (projected := results.find(PROJECTED)) and len(projected[0]):
            keys, scores = np.concatenate([keys, projected[0]]), np.vstack([scores, projected[1]])
        count = len(found.variances)
        chosen = [number - 1 for number in (view.components if max(view.components) <= count else (1, 2))]
        super().__init__(results, style, keys, _two(scores, chosen))
        clustered = self.points[: len(results.keys)]

        if results.stability_at_k and view.show_trust:
            self.hollow[: len(results.keys)] = doubtful(results.stability_at_k)
            if self.hollow.any():
                self.legend = [*self.legend, LegendEntry("Doubtful", style.soft, 0, hollow=True)]
        if view.contours:
            self.outlines += [(line, style.soft, False) for line in density_contours(clustered, view.bandwidth)]
        if view.hulls:
            self.outlines += [(h, look.colour, True) for look, own in self.classes() if (h := hull(own)) is not None]

        self.arrows, self.names = np.empty((0, 2)), results.prepared.transformed.names
        if found.loadings is not None and view.arrows:
            self.arrows = _two(found.loadings, chosen)
            self.arrows *= 0.8 * np.quantile(np.hypot(*clustered.T), 0.95) / (np.hypot(*self.arrows.T).max() or 1)
        axis = "PCo" if found.loadings is None and results.of_objects else "PC"
        shares = np.append(found.shares, 0)
        across, up = (f"{axis}{j + 1} ({shares[j]:.1%})" for j in chosen)
        self.fit_axes(across, up, also=1.15 * self.arrows)

    def draw(self, view: Viewport) -> Iterator[Layer]:
        style, placer, (x0, y0) = self.style, self.placer(view), (view.x(0), view.y(0))
        yield Segments(
            quads([view.left, x0], [y0, view.top], [view.right, x0], [y0, view.bottom]), style.faint, style.line
        )
        yield from self.draw_outlines(view)
        yield from self.draw_points(view, ~self.unknown)

        # Only the longest arrows that there is room to name are drawn.
        most = max(6, int(view.width * view.height / style.em**2 / EMS_SQUARED_FOR_AN_ARROW))
        names = list(self.draw_names(view, placer)) if not self.results.project.view.point_labels else []
        for j in np.argsort(-np.hypot(*self.arrows.T), kind="stable")[:most]:
            x, y = view.x(self.arrows[j, 0]), view.y(self.arrows[j, 1])
            heading = np.arctan2(y - y0, x - x0)
            name = placer.place(x, y, pretty(self.names[j]), style.ink, heading)
            if name:
                barbs = heading + np.array([0.4, -0.4])
                tails = (
                    np.append(x - 0.5 * style.em * np.cos(barbs), x0),
                    np.append(y - 0.5 * style.em * np.sin(barbs), y0),
                )
                yield Segments(quads(*tails, x, y), translucent(style.ink, 0.5), 0.9 * style.line)
                names += name
        yield from names
        if self.results.project.view.point_labels:  # many, so after the arrows; a few unknowns come before them
            yield from self.draw_names(view, placer)
        yield from self.draw_points(view, self.unknown)


def _two(columns: Floats, chosen: list[int]) -> Floats:
    """With a single component, the second is flat."""
    return columns[:, chosen] if columns.shape[1] > 1 else np.pad(columns, ((0, 0), (0, 1)))
