"""The user's groups on their first two linear discriminant axes."""

from dataclasses import replace

from ..analysis.categories import categories, clusters_of
from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..model.view import GROUPS
from .class_choices import GROUP_CONTROL
from .figure import Figure
from .outlines import ELLIPSE, outline_setting
from .scatter import POINT_SETTINGS, ScatterPlot
from .scene import NothingToDraw
from .style import Style

OUTLINE = outline_setting("discriminant.outline", default=ELLIPSE)
# Its colours are the groups', whatever the window's are.
OWN_GROUP_CONTROL = replace(GROUP_CONTROL, classes=lambda results: categories(results, GROUPS) or clusters_of(results))


class DiscriminantPlot(ScatterPlot):
    equal_scales = True

    def __init__(self, results: Results, style: Style) -> None:
        membership = results.find(MEMBERSHIP)
        if not membership or not membership.discriminant:
            raise NothingToDraw(
                "A discriminant plot needs two groups, with six objects and two variables between them."
            )
        super().__init__(results, style, membership.keys, membership.discriminant.scores, GROUPS)
        first, second = membership.discriminant.shares
        self.fit_axes(f"Discriminant 1 ({first:.1%})", f"Discriminant 2 ({second:.1%})")
        self.outline_classes(OUTLINE)
        self.hollow = membership.misfits
        self.explain_hollow("Misfit")


DISCRIMINANT_PLOT = Figure(
    title="Discriminant plot",
    build=DiscriminantPlot,
    caption="The groups on their first two linear discriminant axes.",
    needs=(MEMBERSHIP,),
    settings=(OUTLINE, OWN_GROUP_CONTROL, *(setting for setting in POINT_SETTINGS if setting is not GROUP_CONTROL)),
)
