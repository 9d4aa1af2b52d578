"""The method, its distance and parameters, and the number of clusters."""

from collections.abc import Iterable

from PySide6.QtWidgets import QCheckBox, QFormLayout, QWidget

from archclust.analysis.automatic import telling_variables
from archclust.analysis.choices import has_transform_to_choose, in_effect
from archclust.analysis.findings import distance_title, method_title
from archclust.analysis.results import STABILITY
from archclust.engine.auto import AUTO
from archclust.engine.catalogue import DISTANCES, METHODS, parameters_of
from archclust.engine.distances import EUCLIDEAN
from archclust.engine.method import Method
from archclust.engine.options import SUBJECT
from archclust.engine.parameters import Choice, ObjectsParameter, Parameter, WeightsParameter
from archclust.engine.partition import Partition

from ..commands import adjusting
from ..presenter import ProjectPresenter
from ..recipe_controls import parameter_control, recipe_chooser, show_if_known
from ..theme import em
from ..widgets import Number, label, quiet_button, row, tip
from .section import Section

LARGEST_K = 999
FIRST_K = 2  # that the user starts from, while there is no answer


class MethodPanel(Section):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, "Method")
        self.method = recipe_chooser(self, "method", "Method", METHODS, title_of=self._method_title)
        self.distance = recipe_chooser(self, "distance", "Distance", DISTANCES, title_of=self._distance_title)
        self.about = label(soft=True, wrap=True)
        self.more = quiet_button("More", "Use another distance, or cluster the variables", checkable=True)
        self.more.toggled.connect(self.touch)

        self.k = Number(1, LARGEST_K, FIRST_K)
        self.k.setAccessibleName("Number of clusters")
        self.k.valueChanged.connect(lambda _: presenter.choose_k(self.k.number))
        self.automatic = QCheckBox("Suggested")
        self.automatic.clicked.connect(self._toggle_automatic)

        settings = QWidget()
        self.form = QFormLayout(settings)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.setVerticalSpacing(em(0.3))
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.controls: dict[Parameter, QWidget] = {}
        self._add_rows(parameters_of(METHODS.values()))
        self.form.addRow("Distance", self.distance)
        self._add_rows([*parameters_of(DISTANCES.values()), SUBJECT])
        self.form.addRow("Clusters", row(self.k, self.automatic, grows=self.k))
        self._telling: tuple[Partition, str] | None = None  # the variables that counted most in that partition
        self.build(self.method, self.about, settings, *self._shortcuts(), beside=self.more)

    def _shortcuts(self) -> list[QWidget]:
        presenter = self.presenter
        clear = self.command("Clear splits and joins", adjusting.clear, "Go back to the clusters that were found")
        ward = self.command("Use Ward on ranks", adjusting.use_ward_on_ranks, "The classic recipe, with a choice of K")
        automatic = self.command("Find groups automatically", adjusting.use_automatic, AUTO.help)
        return [
            self.shown_if(clear, lambda: adjusting.has_adjustments(presenter)),
            self.shown_if(ward, lambda: not has_transform_to_choose(presenter.project.recipe)),
            self.shown_if(automatic, lambda: adjusting.could_be_automatic(presenter)),
        ]

    def refresh(self) -> None:
        project = self.presenter.project
        method = METHODS.get(project.recipe.method)
        self.about.setText(self._account(method) if method else METHODS.objection(project.recipe.method))
        self.form.setRowVisible(self.distance, has_transform_to_choose(project.recipe) or self.more.isChecked())
        self.distance.setEnabled(not project.table.holds_distances and not (method and method.combines_recipes))
        shown = self._parameters_shown()
        for parameter, control in self.controls.items():
            self.form.setRowVisible(control, parameter in shown)
        super().refresh()
        self._show_k()
        self._show_source_of_k(chosen_by_method=method is not None and method.chooses_k)

    def _account(self, method: Method) -> str:
        """What the method does and, if it learns a metric, which variables counted most."""
        results = self.presenter.results
        if not results or not method.chooses_k or not results.method.chooses_k:
            return method.help
        if self._telling is None or self._telling[0] is not results.partition:
            self._telling = (results.partition, telling_variables(results))
        _, names = self._telling
        return f"{method.help} {names} counted most." if names else method.help

    def _add_rows(self, parameters: Iterable[Parameter]) -> None:
        for parameter in parameters:
            is_button = isinstance(parameter, ObjectsParameter | WeightsParameter)
            self.controls[parameter] = parameter_control(self, parameter)
            self.form.addRow("" if is_button else parameter.title, self.controls[parameter])

    def _parameters_shown(self) -> list[Parameter]:
        recipe = in_effect(self.presenter.project).recipe
        shown = []
        for choice in (METHODS.get(recipe.method), DISTANCES.get(recipe.distance)):
            if choice is not None:
                shown += choice.parameters_in_use(recipe)
        if self.more.isChecked() or not recipe.of_objects:
            shown.append(SUBJECT)
        return shown

    def _method_title(self, method: Choice) -> str:
        return method_title(self.presenter.project.with_recipe(method=method.name))

    def _distance_title(self, distance: Choice) -> str:
        """The usual distance is named for what it amounts to on this table."""
        if distance is not EUCLIDEAN:
            return distance.title
        return distance_title(self.presenter.project.with_recipe(distance=distance.name))

    def _show_k(self) -> None:
        chosen = self.presenter.project.recipe.k
        results = self.presenter.results
        largest = LARGEST_K
        shown = chosen
        if results:
            largest = min(max(len(results.keys), chosen or 0), LARGEST_K)
            shown = chosen or results.k
        self.k.blockSignals(True)
        self.k.setMaximum(largest)
        self.k.blockSignals(False)
        show_if_known(self.k, shown)
        self.automatic.setChecked(chosen is None)

    def _show_source_of_k(self, chosen_by_method: bool) -> None:
        results = self.presenter.results
        if chosen_by_method:
            text = "Automatic"
            about = "Show the groups that the method finds. A number of your own cuts its tree."
        elif results and results.suggestion and results.suggestion.k is None:
            text = "Most stable"
            about = "No K is suggested for this table, so the most stable one is shown."
        elif not results or results.stability_at_k or self.presenter.computing.is_running(STABILITY):
            text = "Suggested"
            about = "Follow the K that the test of stability suggests."
        else:
            text = "Widest gap"
            about = "Until stability has been tested, K is where the tree has its widest gap."
        self.automatic.setText(text)
        self.automatic.setToolTip(tip(about))

    def _toggle_automatic(self) -> None:
        if self.automatic.isChecked():
            self.presenter.choose_k(None)
        else:
            self.presenter.choose_k(self.k.number if self.presenter.results else FIRST_K)
