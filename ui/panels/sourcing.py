"""The references and the test, which take the place of the clustering's choices while the user is sourcing."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox

from archclust.engine.catalogue import PRESETS
from archclust.model.messages import count, listing
from archclust.model.sourcing import MembershipTest

from ..commands import data, groups, sourcing
from ..pane import named
from ..presenter import ProjectPresenter
from ..widgets import Chooser, Number, column, label, row, tip
from .section import Section

TESTS = {MembershipTest.CALIBRATED: "Calibrated", MembershipTest.CLASSICAL: "Hotelling's T²"}
ABOUT_TESTS = {
    MembershipTest.CALIBRATED: "On every variable, for groups of any size, and tuned on your own references.",
    MembershipTest.CLASSICAL: "As in many labs' reports. A group needs more objects than variables or components.",
}
TESTED_ON = [("log10",), ("log1p",), ("clr",), ()]
MOST_COMPONENTS = 200


class MembershipTestPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Test")
        self.test = Chooser(lambda test: self._set(test=test), 13)
        self.test.setAccessibleName("Test")
        self.test.explain = lambda test: (ABOUT_TESTS[test], True)
        self.dilution = QCheckBox("Allow for dilution by temper")
        self.dilution.setToolTip(tip("An object may match when all its concentrations are off by one factor."))
        self.dilution.clicked.connect(lambda ticked: self._set(allows_dilution=ticked))
        self.transform = Chooser(lambda steps: self._set(transform=steps), 14)
        self.transform.setToolTip(tip("The test assumes normal groups, which logarithms usually give."))
        self.components = Number(0, MOST_COMPONENTS, 0)
        self.components.setSpecialValueText("All variables")
        self.components.setToolTip(tip("Every group is tested on this many leading principal components."))
        self.components.valueChanged.connect(lambda _: self._set(components=self.components.number))
        classical = column(named("Test on", self.transform), named("Components", self.components), gap=0.3)
        self.build(
            self.shown_if(self.dilution, lambda: not presenter.project.membership.is_classical),
            self.shown_if(classical, lambda: presenter.project.membership.is_classical),
            beside=self.test,
        )

    def refresh(self) -> None:
        super().refresh()
        recipe = self.presenter.project.membership
        self.test.offer(TESTS, recipe.test)
        self.dilution.setChecked(recipe.allows_dilution)
        titles = {steps: title for title, steps in PRESETS.items()}
        offered = {steps: titles.get(steps, ", ".join(steps)) for steps in (*TESTED_ON, recipe.transform)}
        self.transform.offer(offered, recipe.transform)
        self.components.show_quietly(recipe.components)

    def _set(self, **changes: Any) -> None:
        recipe = replace(self.presenter.project.membership, replaces_old_test=False, **changes)
        self.presenter.edit("Change the test", replace, membership=recipe)


class ReferencesPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "References")
        self.summary = label(soft=True, wrap=True)
        choose = self.command(
            "Choose…", sourcing.choose_references, "Tick the groups to test against", groups.has_groups
        )
        about = "Copy in the reference groups of another project or table"
        library = self.command("Add a library…", sourcing.use_library, about, data.has_measurements)
        self.build(self.summary, row(choose, library, None))

    def refresh(self) -> None:
        super().refresh()
        project = self.presenter.project
        used = [group for group in project.groups if group.is_reference]
        text = f"{count(sum(len(group.keys) for group in used), 'object')} in {count(len(used), 'group')}"
        if len(used) < len(project.groups):
            text += f" of {len(project.groups)}"
        if project.libraries:
            text += f", from {listing([library.title for library in project.libraries], 2)}"
        self.summary.setText(text)
