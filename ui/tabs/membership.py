"""The Membership tab: who fits their group, and where the unknowns belong."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from archclust.analysis.provenance import MEMBERSHIP
from archclust.analysis.results import Results
from archclust.analysis.sourcing.words import membership_sentence
from archclust.analysis.tables import TABLES
from archclust.engine.catalogue import PRESETS
from archclust.figures.discriminant import DISCRIMINANT_PLOT

from ..commands import data, groups, selection, sourcing
from ..commands.exports import has_results
from ..commands.selection_menu import move_button
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..theme import em
from ..views.finding import Finding
from ..views.plot import Plot
from ..widgets import Chooser, Number, column, flow, label, row, split, tip
from .tab_set import Tab, TabSet

INTRODUCTION = (
    "Clusters are trial groups. Make groups of your own from them, and this tab tests whether each object fits its "
    "group, and which group a find of unknown origin matches. Groups stay when the recipe changes."
)
TESTED_ON = [("log10",), ("log1p",), ("clr",), ()]


class MembershipTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.transform = Chooser(lambda steps: self._set(transform=steps), 18)
        self.transform.setToolTip(tip("The test assumes normal groups, which logarithms usually give."))
        self.components = Number(0, 200, 0)
        self.components.setSpecialValueText("As needed")
        self.components.setToolTip(tip("Small groups can be tested only on the leading principal components."))
        self.components.valueChanged.connect(lambda _: self._set(components=self.components.number))
        tabs = [
            Tab("Members", MembersPage),
            Tab("Unknowns", UnknownsPage),
            Tab("Telling the groups apart", _separation),
        ]
        self.pages = TabSet(presenter, tabs)
        settings = flow(named("Test on", self.transform), named("Components", self.components))
        tested = column(Finding(presenter, MEMBERSHIP, _sentence, "Test membership"), self.pages, settings)
        self.stack(
            self.shown_if(self._introduction(), lambda: not presenter.project.groups),
            self.shown_if(tested, lambda: presenter.project.groups),
        )

    def refresh(self) -> None:
        super().refresh()
        tested, titles = self.presenter.project.membership, {steps: title for title, steps in PRESETS.items()}
        self.transform.offer(
            {steps: titles.get(steps, ", ".join(steps)) for steps in (*TESTED_ON, tested.transform)}, tested.transform
        )
        self.components.show_quietly(tested.components)

    def _introduction(self) -> QWidget:
        text = label(INTRODUCTION, wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        text.setFixedWidth(em(40))
        buttons = (
            self.command("Groups from the clusters", groups.from_clusters, when=has_results),
            self.command(
                "From their stable cores",
                groups.from_cores,
                "Doubtful objects stay unassigned",
                selection.has_stability,
            ),
            self.command("From a column…", groups.from_column),
        )
        return column(None, row(None, text, None), row(None, *buttons, None), None, gap=1.2)

    def _set(self, **changes: Any) -> None:
        self.presenter.edit(
            "Change the test", replace, membership=replace(self.presenter.project.membership, **changes)
        )


def _separation(presenter: ProjectPresenter) -> QWidget:
    return split(Plot(presenter, DISCRIMINANT_PLOT), ResultCard(presenter, TABLES["confusion"]), shares=(3, 2))


class MembersPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        buttons = flow(
            self.command("Select misfits", sourcing.select_misfits, when=sourcing.has_misfits),
            self.command(
                "Move misfits",
                sourcing.move_misfits,
                "Each goes to the group that it fits best, or to none",
                sourcing.has_misfits,
            ),
            self.command("Unassign misfits", sourcing.unassign_misfits, when=sourcing.has_misfits),
            move_button(self),
        )
        self.stack(buttons, ResultCard(presenter, TABLES["membership"]))


class UnknownsPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        presenter.selected.connect(self.touch)
        buttons = flow(
            self.command("Add unknowns from a file…", data.add_unknowns, when=data.has_measurements),
            self.command("Mark selection as unknown", selection.mark_unknown, when=selection.has_objects),
            self.command("Accept", sourcing.accept, when=sourcing.has_finds),
        )
        self.stack(buttons, ResultCard(presenter, TABLES["unknowns"]))


def _sentence(results: Results) -> str:
    found = results.find(MEMBERSHIP)
    return membership_sentence(results.project, found) if found else ""
