"""The Membership tab: where the finds come from, who fits their group, and how far the test can be trusted."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from archclust.analysis.sourcing.outcome import Membership
from archclust.analysis.sourcing.roster import is_sourcing
from archclust.analysis.tables import sourcing as tables
from archclust.analysis.tables.shape import ResultTable
from archclust.figures.discriminant import DISCRIMINANT_PLOT
from archclust.figures.find_profile import FIND_PROFILE, FindProfile, profile_of
from archclust.figures.sources import SOURCES_CHART, SourceBars
from archclust.model.project import Project

from ..commands import data, groups, other_files, selection, sourcing
from ..commands.exports import has_results
from ..commands.selection_menu import move_button
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em
from ..views.controls import controls
from ..views.plot import Plot
from ..views.verdicts import VerdictCard, VerdictFinding, VerdictPlot
from ..widgets import column, flow, label, row, split
from .tab_set import Tab, TabSet

INTRODUCTION = (
    "This tab tests which group each find comes from, and whether each member fits its own. It needs reference groups: "
    "from another table or project, from a column of this one, or from the clusters."
)
NOTHING_SELECTED = "Select an object."


class MembershipTab(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.pages = TabSet(presenter, [UNKNOWNS_PAGE, SOURCES_PAGE, MEMBERS_PAGE, SELF_TEST_PAGE, SEPARATION_PAGE])
        self._had_finds: bool | None = None
        about = "The finds for each source, each find with its chemistry and reason, the self-test and the methods"
        export = self.command("Export the sources…", sourcing.export_sources, about, sourcing.has_finds)
        finding = VerdictFinding(presenter)
        tested = column(row(finding, export, grows=finding), self.pages, grows=self.pages)
        self.stack(
            self.shown_if(self._introduction(), lambda: not presenter.project.groups),
            self.shown_if(tested, lambda: presenter.project.groups),
        )

    def refresh(self) -> None:
        """The first page is that of the job in hand, and finds that arrive are shown."""
        has_finds = is_sourcing(self.presenter.project)
        if self.presenter.project.groups and has_finds != self._had_finds:
            if has_finds or self._had_finds is None:
                self.pages.turn_to(UNKNOWNS_PAGE if has_finds else MEMBERS_PAGE)
            self._had_finds = has_finds
        super().refresh()

    def _introduction(self) -> QWidget:
        text = label(INTRODUCTION, wrap=True)
        text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        text.setFixedWidth(em(40))
        about_library = "The objects of this table are the finds, and the sources are in another file"
        about_finds = "This table holds the references, and the finds are in another file"
        of_sources = (
            self.command("Use a reference library…", sourcing.use_library, about_library, data.has_measurements),
            self.command("Add finds from a file…", sourcing.add_finds, about_finds, data.has_measurements),
            self.command("From a column…", groups.from_column, "Objects with no entry there are the finds"),
        )
        about_cores = "Doubtful objects stay unassigned"
        of_clusters = (
            self.command("Groups from the clusters", groups.from_clusters, when=has_results),
            self.command("From their stable cores", groups.from_cores, about_cores, selection.has_stability),
        )
        buttons = column(row(None, *of_sources, None), row(None, *of_clusters, None))
        return column(None, row(None, text, None), buttons, None, gap=1.2)


class Evidence(Pane):
    """The selected object's reason, its place among its likeliest sources, and its nearest references."""

    def __init__(self, presenter: ProjectPresenter, of_finds: bool) -> None:
        super().__init__(presenter)
        self.of_finds = of_finds
        self.key: int | None = None
        self.reason = label(wrap=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.profile = VerdictPlot(presenter, FIND_PROFILE, FindProfile)
        self.nearest = VerdictCard(presenter, self._nearest, NOTHING_SELECTED)
        presenter.selected.connect(self.touch)
        self.stack(self.reason, split(self.profile, self.nearest, shares=(7, 3)), gap=0.2)

    def refresh(self) -> None:
        found = sourcing.membership_of(self.presenter)
        if not found:
            self.reason.setText("")
            return
        selected = self.controller.selected_objects
        key = self.key
        if len(selected) == 1 and not self.nearest.grid.hasFocus():  # a click on a neighbour keeps the list as it is
            key = selected[0]
        place = None if key is None else found.place_of(key)
        if place is None:
            place = int(np.argmax(found.is_find if self.of_finds else found.misfits))
        key = int(found.keys[place])
        table = self.presenter.project.table
        name = table.ids[table.rows_of(found.keys[place : place + 1])[0]]
        self.reason.setText(f"{name}, {found.verdicts[place]}. {found.assessment.reasons[place]}")
        if key != self.key:
            self.key = key
            self.profile.figure = replace(FIND_PROFILE, build=partial(profile_of, key=key), variant_of=FIND_PROFILE)
            self.profile.draw = partial(FindProfile, key=key)
            self.profile.rebuild()
            self.nearest.rebuild()

    def _nearest(self, project: Project, found: Membership) -> ResultTable | None:
        return None if self.key is None else tables.nearest(project, found, self.key)


class UnknownsPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        presenter.selected.connect(self.touch)
        about_accepting = "Record the verdicts on the selected finds or, with none selected, every match"
        buttons = flow(
            self.command("Add unknowns from a file…", other_files.add_unknowns, when=data.has_measurements),
            self.command("Mark selection as unknown", selection.mark_unknown, when=selection.has_objects),
            self.command("Accept", sourcing.accept, about_accepting, sourcing.has_finds),
            self.command(
                "Overrule…", sourcing.overrule, "Select finds, and say where they are from", sourcing.has_selected_finds
            ),
            self.command(
                "Withdraw",
                sourcing.withdraw,
                "Take back the decisions on the selected finds",
                sourcing.has_selected_decisions,
            ),
        )
        evidence = self.shown_if(Evidence(presenter, of_finds=True), lambda: is_sourcing(presenter.project))
        self.stack(buttons, split(VerdictCard(presenter, tables.unknowns, tables.NO_FINDS), evidence, down=True))


class SourcesPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        counts = VerdictCard(presenter, tables.sources, tables.NO_FINDS)
        views = split(counts, VerdictPlot(presenter, SOURCES_CHART, SourceBars))
        self.stack(flow(*controls(self, SOURCES_CHART.settings)), views)


class MembersPage(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        about_moving = "Each goes to the group that its verdict names, or to none. You see the changes first."
        buttons = flow(
            self.command("Select misfits", sourcing.select_misfits, when=sourcing.has_misfits),
            self.command("Move misfits", sourcing.move_misfits, about_moving, sourcing.has_misfits),
            self.command("Unassign misfits", sourcing.unassign_misfits, when=sourcing.has_misfits),
            move_button(self),
        )
        views = split(VerdictCard(presenter, self._members), Evidence(presenter, of_finds=False), down=True)
        self.stack(buttons, views)

    def _members(self, project: Project, found: Membership) -> ResultTable | None:
        results = self.presenter.results
        if results and self.presenter.computing.is_current:
            return tables.MEMBERSHIP_TABLE.build(results)  # with the stability of each member
        return tables.members(project, found)


def _separation(presenter: ProjectPresenter) -> QWidget:
    confusion = VerdictCard(presenter, tables.confusion, "It takes two groups.")
    return split(Plot(presenter, DISCRIMINANT_PLOT), confusion, shares=(3, 2))


UNKNOWNS_PAGE = Tab("Unknowns", UnknownsPage)
SOURCES_PAGE = Tab("Sources", SourcesPage)
MEMBERS_PAGE = Tab("Members", MembersPage)
SELF_TEST_PAGE = Tab("Self-test", partial(VerdictCard, build=tables.self_tested, if_empty="No group could be tested."))
SEPARATION_PAGE = Tab("Telling the groups apart", _separation)
