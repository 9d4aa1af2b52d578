"""The controls of a figure or a table, made from the settings that it declares."""

from collections.abc import Iterable
from functools import singledispatch
from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from archclust.analysis.elements import Formula, QuantitiesSetting, plottable_columns
from archclust.analysis.view_settings import ComponentsSetting, ListSetting, NumberSetting, SwitchSetting, ViewSetting
from archclust.model.chemistry import pretty

from ..pane import Pane, named
from ..presenter import ProjectPresenter
from ..widgets import Chooser, Number, label, row, tip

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
            widgets.append(widget)
    return widgets


def shown_with(pane: Pane, widget: QWidget, switch: SwitchSetting) -> QWidget:
    """Show the widget only while the switch is on."""
    return pane.shown_if(widget, lambda: switch.value(pane.presenter.project))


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
