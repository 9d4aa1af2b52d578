"""The user's groups on their first two linear discriminant axes."""

from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..engine.membership import ellipse
from ..model.view import GROUPS
from .figure import Figure
from .scatter import CLASS_NAMES, POINT_LABEL_COLUMN, POINT_LABELS, SYMBOL_COLUMN, Outline, ScatterPlot
from .scene import NothingToDraw
from .style import Style

FEWEST_OUTLINED = 4  # members


class DiscriminantPlot(ScatterPlot):
    equal_scales = True
    names_classes = True

    def __init__(self, results: Results, style: Style) -> None:
        membership = results.find(MEMBERSHIP)
        if not membership or not membership.discriminant:
            raise NothingToDraw(
                "A discriminant plot needs two groups, with six objects and two variables between them."
            )
        super().__init__(results, style, membership.keys, membership.discriminant.scores, GROUPS)
        first, second = membership.discriminant.shares
        self.fit_axes(f"Discriminant 1 ({first:.1%})", f"Discriminant 2 ({second:.1%})")
        for members in self.classes():
            vertices = ellipse(members.points) if len(members.points) >= FEWEST_OUTLINED else None
            if vertices is not None:
                self.outlines.append(Outline(vertices, members.look.colour))
        self.hollow = membership.misfits
        self.explain_hollow("Misfit")


DISCRIMINANT_PLOT = Figure(
    title="Discriminant plot",
    build=DiscriminantPlot,
    caption="The groups on their first two linear discriminant axes, with 90% ellipses.",
    needs=(MEMBERSHIP,),
    settings=(CLASS_NAMES, POINT_LABELS, POINT_LABEL_COLUMN, SYMBOL_COLUMN),
)
