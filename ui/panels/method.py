"""The method, its distance and settings, and the number of clusters."""

from PySide6.QtWidgets import QCheckBox, QFormLayout, QScrollArea, QWidget

from archclust.analysis.findings import distance_title, method_title
from archclust.analysis.results import STABILITY
from archclust.engine.catalogue import DISTANCES, METHODS
from archclust.engine.options import OPTIONS
from archclust.model.chemistry import pretty

from ..dialogs.form import ask_form
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import Number, label, quiet_button, row, tip
from .section import Section

BY_GAP = "Until stability has been tested, K is where the tree has its widest gap."


class MethodPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Method")
        self.method = self.recipe_choice("method", "Method", METHODS)
        self.distance = self.recipe_choice("distance", "Distance", DISTANCES)
        self.about, self.k, self.automatic = label(soft=True, wrap=True), Number(1, 999, 2), QCheckBox("Suggested")
        self.k.setAccessibleName("Number of clusters")
        self.k.valueChanged.connect(lambda _: presenter.choose_k(self.k.number))
        self.automatic.clicked.connect(
            lambda: presenter.choose_k(None if self.automatic.isChecked() else self.k.number)
        )
        self.more = quiet_button("More", "Cluster the variables instead of the objects", checkable=True)
        self.more.toggled.connect(self.touch)

        self.form = QFormLayout(settings := QWidget())
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(em(0.3))
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.options: dict[str, QWidget] = {}
        for name in dict.fromkeys(option for method in METHODS.values() for option in method.options):
            self._add_option(name)
        self.form.addRow("Distance", self.distance)
        for name in dict.fromkeys(
            [*(option for distance in DISTANCES.values() for option in distance.options), "subject"]
        ):
            self._add_option(name)
        self.form.addRow("Clusters", row(self.k, self.automatic, grows=self.k))
        self.build(self.method, self.about, settings, beside=self.more)

    def refresh(self) -> None:
        super().refresh()
        project, results, recipe = self.presenter.project, self.presenter.results, self.presenter.project.recipe
        self.method.setItemText(list(METHODS).index("ward"), method_title(project.with_recipe(method="ward")))
        self.distance.setItemText(
            list(DISTANCES).index("euclidean"), distance_title(project.with_recipe(distance="euclidean"))
        )
        self.about.setText(METHODS[recipe.method].help)
        self.distance.setEnabled(not project.table.holds_distances and recipe.method != "consensus")
        shown = {*METHODS[recipe.method].options, *DISTANCES[recipe.distance].options}
        shown |= {"subject"} if self.more.isChecked() or recipe.subject != "objects" else set()
        for name, needed in (
            ("starts", recipe.start == "random"),
            ("seeds", recipe.start == "seeds"),
            ("weights", recipe.weighting == "own"),
        ):
            shown -= set() if needed else {name}
        for name, control in self.options.items():
            self.form.setRowVisible(control, name in shown)

        self.k.blockSignals(True)
        self.k.setMaximum(min(max(len(results.keys), recipe.k or 0), 999) if results else 999)
        self.k.show_quietly(recipe.k or (results.k if results else self.k.number))
        self.k.blockSignals(False)
        self.automatic.setChecked(recipe.k is None)
        tested = not results or results.stability_at_k or self.presenter.computing.is_running(STABILITY)
        self.automatic.setText("Suggested" if tested else "Widest gap")
        self.automatic.setToolTip(tip("Follow the K that the test of stability suggests." if tested else BY_GAP))

    def _add_option(self, name: str) -> None:
        if name == "seeds":
            control: QWidget = self.command(
                "Use the selection", self._take_seeds, "Start from the objects that are selected now"
            )
        elif name == "weights":
            control = self.command("Edit weights…", self._edit_weights)
        else:
            control = self.option(name)
        self.options[name] = control
        self.form.addRow(OPTIONS[name].title if name in OPTIONS else "", control)

    def _take_seeds(self, presenter: ProjectPresenter) -> None:
        self.change_recipe("Start from", seeds=tuple(self.controller.selection.tolist()), k=None)

    def _edit_weights(self, presenter: ProjectPresenter) -> None:
        recipe, results = presenter.project.recipe, presenter.results
        names = (
            results.prepared.transformed.names
            if results
            else [c.name for c in recipe.variables(presenter.project.table)]
        )
        numbers = {name: Number(0, 1e9, float(dict(recipe.weights).get(name, 1)), decimals=6) for name in names}
        form, area = QFormLayout(inner := QWidget()), QScrollArea(widgetResizable=True)
        for name, number in numbers.items():
            form.addRow(label(pretty(name)), number)
        area.setWidget(inner)
        ask_form(self, "Weights", "Each squared difference is multiplied by its variable's weight.", {"": area})
        self.change_recipe("Weights", weights=tuple((name, number.number) for name, number in numbers.items()))
