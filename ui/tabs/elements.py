"""The Elements tab: the measurements themselves, against each other."""

from archclust.analysis.elements import best_elements, chosen_elements, parts_of
from archclust.model.chemistry import pretty
from archclust.model.table import Role

from ..commands.selection_menu import move_button
from ..dialogs.waiting import wait_for
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..views.plot import Plot
from ..widgets import Chooser, flow, label, row
from .pages import Pages

OUTLINES = {"ellipse": "90% ellipses", "hull": "Hulls", "none": "No outlines"}


class ElementsTab(Pages):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(
            {
                "One pair": lambda: ElementsPage(presenter, "elements", ("Across", "Up")),
                "Grid of pairs": lambda: ElementsPage(presenter, "pairs", ("1", "2", "3", "4")),
                "Ternary": lambda: ElementsPage(presenter, "ternary", ("Top", "Left", "Right")),
            }
        )


class ElementsPage(Pane):
    def __init__(self, presenter: ProjectPresenter, figure: str, axes: tuple[str, ...]) -> None:
        super().__init__(presenter)
        self.choices = [(Chooser(self._choose, 7), Chooser(self._choose, 5)) for _ in axes]
        controls = []
        for title, (above, below) in zip(axes, self.choices):
            below.setAccessibleName(f"{title}: divided by")
            controls.append(row(named(title, above), label("÷"), below, gap=0.2))
        if figure != "ternary":
            controls.append(self.view_check("Log axes", "log_axes"))
        if figure != "pairs":
            controls.append(
                self.view_check("Labels", "point_labels", "Name the objects, once 150 or fewer are in sight")
            )
        outlines = OUTLINES if figure != "ternary" else {"hull": OUTLINES["hull"], "none": OUTLINES["none"]}
        about = "The variables on which the classes in colour overlap least"
        best = self.command(
            "Find the best pair" if len(axes) == 2 else "Find the best", self._find_best, about, self._has_variables
        )
        plot = Plot(presenter, figure, hint="Drag round objects to select them, then move them to a group")
        self.stack(flow(*controls, self.view_choice("outline", lambda: outlines, 10), best, move_button(self)), plot)

    def refresh(self) -> None:
        super().refresh()
        results = self.presenter.results
        names = chosen_elements(results, len(self.choices)) if results and results.has_variables else []
        numeric = results.project.table.having(Role.MEASUREMENT, Role.AUXILIARY) if results and names else []
        options = {column.name: pretty(column.name) for column in numeric}
        for place, (above, below) in enumerate(self.choices):
            parts = (
                [column.name for column in parts_of(results.project, names[place])]
                if results and place < len(names)
                else []
            )
            above.offer(options, next(iter(parts), "")).setEnabled(bool(parts))
            below.offer({"": "1"} | options, parts[1] if len(parts) > 1 else "").setEnabled(bool(parts))

    def _choose(self, _: str) -> None:
        names = [
            f"{above.value}/{below.value}" if below.value else above.value
            for above, below in self.choices
            if above.isEnabled()
        ]
        self.controller.show(elements=(*names, *self.presenter.project.view.elements[len(names) :]))

    def _has_variables(self, presenter: ProjectPresenter) -> bool:
        return bool(presenter.results and presenter.results.has_variables)

    def _find_best(self, presenter: ProjectPresenter) -> None:
        results, wanted = presenter.current_results(), len(self.choices)
        self.controller.show(elements=wait_for(self, "Trying every pair", lambda _: best_elements(results, wanted)))
