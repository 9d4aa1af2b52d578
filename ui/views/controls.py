"""The controls of a figure or a table, made from the settings that it declares."""

from collections.abc import Iterable
from functools import partial, singledispatch
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from archclust.analysis.elements import Formula, QuantitiesSetting, plottable_columns
from archclust.analysis.view_settings import (
    ComponentsSetting,
    ListSetting,
    NumberSetting,
    ObjectsSetting,
    SwitchSetting,
    TextSetting,
    VariablesSetting,
    ViewSetting,
)
from archclust.figures.class_choices import GroupControl
from archclust.figures.dividing_lines import DividingLinesSetting
from archclust.model.chemistry import pretty

from ..dialogs.classes import ClassesDialog, ClassesPane
from ..dialogs.form import Checklist, ask_form
from ..dialogs.messages import run_dialog
from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..widgets import Chooser, Number, button, label, row, tip

MOST_COMPONENTS = 30


def controls(pane: Pane, settings: Iterable[ViewSetting[Any]]) -> list[QWidget]:
    """Make the controls of the settings, in their order. They follow the project while the pane is in sight."""
    widgets = []
    for setting in settings:
        for widget in _widgets(setting, pane):
            if setting.help:
                widget.setToolTip(tip(setting.help))
            if setting.shown_with:
                shown_with(pane, widget, setting.shown_with)
            if setting.objection:
                pane.follow(partial(_follow_objection, pane, widget, setting))
            widgets.append(widget)
    return widgets


def shown_with(pane: Pane, widget: QWidget, switch: SwitchSetting) -> QWidget:
    """Show the widget only while the switch is on."""
    return pane.shown_if(widget, lambda: switch.value(pane.presenter.project))


def _follow_objection(pane: Pane, widget: QWidget, setting: ViewSetting[Any]) -> None:
    reason = setting.objection(pane.presenter.project) if setting.objection else ""
    widget.setEnabled(not reason)
    widget.setToolTip(tip(reason or setting.help))


def change_setting(presenter: ProjectPresenter, setting: ViewSetting[Any], value: Any) -> None:
    presenter.controller.show(settings=setting.choose(presenter.project, value).view.settings)


@singledispatch
def _widgets(setting: ViewSetting[Any], pane: Pane) -> list[QWidget]:
    raise TypeError(f"No control is registered for a {type(setting).__name__}.")


@_widgets.register
def _check_box(setting: SwitchSetting, pane: Pane) -> list[QWidget]:
    box = QCheckBox(setting.title)
    box.clicked.connect(lambda: change_setting(pane.presenter, setting, box.isChecked()))
    pane.follow(lambda: box.setChecked(setting.value(pane.presenter.project)))
    return [box]


@_widgets.register
def _number(setting: NumberSetting, pane: Pane) -> list[QWidget]:
    number = Number(setting.least, setting.most, setting.default, setting.step)
    number.valueChanged.connect(lambda: change_setting(pane.presenter, setting, number.number))
    pane.follow(lambda: number.show_quietly(setting.value(pane.presenter.project)))
    return [named(setting.title, number)]


@_widgets.register
def _list(setting: ListSetting, pane: Pane) -> list[QWidget]:
    presenter = pane.presenter
    chooser = Chooser(lambda value: change_setting(presenter, setting, value), setting.letters)
    chooser.setAccessibleName(setting.title)

    def follow() -> None:
        offer = setting.offer(presenter.project, presenter.results)
        chooser.offer(offer.titles, offer.chosen)
        chooser.setEnabled(len(offer.titles) > 1)

    pane.follow(follow)
    return [named(setting.title, chooser) if setting.shows_title else chooser]


@_widgets.register
def _no_control(setting: TextSetting | DividingLinesSetting, pane: Pane) -> list[QWidget]:
    """The button for dividing lines needs its figure, so the page makes it."""
    return []


@_widgets.register
def _groups(setting: GroupControl, pane: Pane) -> list[QWidget]:
    def open_dialog(presenter: ProjectPresenter) -> None:
        classes = ClassesPane(presenter, setting)
        switches = [companion for companion in setting.companions if isinstance(companion, SwitchSetting)]
        classes.build(controls(classes, switches))
        run_dialog(ClassesDialog(classes))

    return [pane.command(setting.title, open_dialog, when=lambda presenter: presenter.results)]


@_widgets.register
def _objects(setting: ObjectsSetting, pane: Pane) -> list[QWidget]:
    """One button, which takes the selected objects, or else lets go of those that it took."""
    presenter = pane.presenter

    def would_clear() -> bool:
        chosen = set(setting.value(presenter.project))
        return bool(chosen) and chosen.issuperset(presenter.controller.selection.tolist())

    def choose() -> None:
        chosen = set(setting.value(presenter.project))
        selected = set(presenter.controller.selection.tolist())
        if not would_clear():
            chosen |= selected
        elif selected:
            chosen -= selected
        else:
            chosen.clear()
        change_setting(presenter, setting, tuple(sorted(chosen)))
        presenter.controller.select([])  # or the selection's veil would hide the change

    def follow() -> None:
        made.setText(setting.title_of_clearing if would_clear() else setting.title)
        made.setEnabled(would_clear() or len(presenter.controller.selection) > 0)

    made = button(setting.title, choose)
    pane.follow(follow)
    presenter.selected.connect(pane.touch)
    return [made]


@_widgets.register
def _variables(setting: VariablesSetting, pane: Pane) -> list[QWidget]:
    def ask(presenter: ProjectPresenter) -> None:
        names = presenter.current_results().prepared.transformed.names
        checklist = Checklist({name: pretty(name) for name in names}, setting.names(presenter.project))
        ask_form(presenter.window, setting.title.rstrip("…"), setting.help, {"": checklist})
        change_setting(presenter, setting, setting.value_for(checklist.ticked))

    return [
        pane.command(setting.title, ask, when=lambda presenter: presenter.results and presenter.results.has_variables)
    ]


@_widgets.register
def _components(setting: ComponentsSetting, pane: Pane) -> list[QWidget]:
    presenter = pane.presenter

    def choose(_: int) -> None:
        pair = (across.value, up.value)
        if across.value == up.value:  # choosing the other axis's component swaps the two
            pair = setting.among(presenter.project, len(across.options))[::-1]
        change_setting(presenter, setting, pair)
        pane.touch()

    def follow() -> None:
        shares = presenter.results.projection.shares[:MOST_COMPONENTS].tolist() if presenter.results else []
        titles = {number: f"{number} ({share:.1%})" for number, share in enumerate(shares, 1)}
        for chooser, number in zip((across, up), setting.among(presenter.project, len(titles))):
            chooser.offer(titles, number)
            chooser.setEnabled(len(titles) > 1)

    across = Chooser(choose, 10)
    up = Chooser(choose, 10)
    pane.follow(follow)
    return [named("Across", across), named("Up", up)]


@_widgets.register
def _quantities(setting: QuantitiesSetting, pane: Pane) -> list[QWidget]:
    presenter = pane.presenter

    def choose(_: str) -> None:
        # Every axis is written down, or those that were filled in automatically would shift.
        shown = [axis.formula for axis in axes if axis.numerator.isEnabled()]
        of_further_axes = setting.chosen(presenter.project)[len(shown) :]
        change_setting(presenter, setting, setting.value_for([*shown, *of_further_axes]))

    def follow() -> None:
        results = presenter.results
        formulas = setting.formulas(results) if results else []
        columns = plottable_columns(results.project.table) if results and formulas else []
        titles = {column.name: pretty(column.name) for column in columns}
        for place, axis in enumerate(axes):
            axis.show(titles, formulas[place] if place < len(formulas) else ())

    axes = [FormulaChoosers(title, Chooser(choose, 7), Chooser(choose, 5)) for title in setting.axes]
    pane.follow(follow)
    return [axis.widget for axis in axes]


class FormulaChoosers:
    """The two lists of one axis of an element plot: a variable, and what it is divided by."""

    def __init__(self, title: str, numerator: Chooser, denominator: Chooser) -> None:
        self.numerator = numerator
        self.denominator = denominator
        denominator.setAccessibleName(f"{title}: divided by")
        self.widget = row(named(title, numerator), label("÷"), denominator, gap=0.2)

    @property
    def formula(self) -> Formula:
        if self.denominator.value:
            return (self.numerator.value, self.denominator.value)
        return (self.numerator.value,)

    def show(self, titles: dict[str, str], formula: Formula) -> None:
        """Offer the variables. An axis with no formula is disabled."""
        self.numerator.offer(titles, formula[0] if formula else "")
        self.denominator.offer({"": "1", **titles}, formula[1] if len(formula) == 2 else "")
        self.numerator.setEnabled(bool(formula))
        self.denominator.setEnabled(bool(formula))
