"""The controls that change the recipe, each made from its declaration."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QFormLayout, QScrollArea, QWidget

from archclust.analysis.choices import in_effect
from archclust.engine.catalogue import all_parameters
from archclust.engine.parameters import (
    Choice,
    ChoiceParameter,
    NumberParameter,
    ObjectsParameter,
    Parameter,
    VariableParameter,
    WeightsParameter,
)
from archclust.model.chemistry import pretty

from .dialogs.form import ask_form
from .pane import Pane
from .presenter import ProjectPresenter
from .widgets import Chooser, Number, label, tip

LARGEST_WEIGHT = 1e9
NOT_KNOWN = "–"


def parameter_control(pane: Pane, parameter: Parameter) -> QWidget:
    """Make the control for a parameter. It follows the project whenever the pane refreshes."""
    match parameter:
        case NumberParameter():
            return _number(pane, parameter)
        case ChoiceParameter():
            return recipe_chooser(pane, parameter.name, parameter.title, parameter.choices, parameter.default)
        case VariableParameter():
            return _variable_chooser(pane, parameter)
        case WeightsParameter():
            return pane.command("Edit weights…", partial(_edit_weights, pane, parameter))
        case ObjectsParameter():
            take_selection = partial(_take_selection, pane, parameter)
            return pane.command("Use the selection", take_selection, "Start from the objects that are selected now")
    raise TypeError(f"no control for {parameter.name}")


def recipe_chooser(
    pane: Pane,
    name: str,
    title: str,
    choices: Mapping[str, Choice],
    default: str = "",
    title_of: Callable[[Choice], str] = lambda choice: choice.title,
) -> Chooser:
    """Make the list for the recipe's setting `name`. A choice that the rules forbid is disabled, and says why."""

    def change(value: str) -> None:
        pane.change_recipe(title, **_changes(pane, name, value))

    def explain(value: str) -> tuple[str, bool]:
        if value not in choices:
            return "", False
        return pane.explained(choices[value].help, **_changes(pane, name, value))

    def show_current() -> None:
        value = in_effect(pane.presenter.project).recipe.setting(name, default)
        titles = {key: title_of(choice) for key, choice in choices.items()}
        titles.setdefault(value, value)  # an unknown name is shown as it stands, beside its refusal
        chooser.offer(titles, value)
        chooser.setToolTip(tip(choices[value].help if value in choices else ""))

    chooser = Chooser(change, 16)
    chooser.explain = explain
    chooser.setAccessibleName(title)
    pane.follow(show_current)
    return chooser


def show_if_known(number: Number, value: float | None) -> None:
    """Show a value without signalling a change, or a dash while the program has yet to choose one."""
    number.setSpecialValueText(NOT_KNOWN if value is None else "")  # which Qt shows for the least value
    number.show_quietly(number.minimum() if value is None else value)


def _changes(pane: Pane, name: str, value: str) -> dict[str, Any]:
    """A choice that calls for objects takes those that are selected."""
    changes: dict[str, Any] = {name: value}
    for parameter in all_parameters().values():
        if isinstance(parameter, ObjectsParameter) and parameter.only_if:
            switch, wanted = parameter.only_if
            if switch.name == name and wanted == value:
                changes |= _selected(pane, parameter)
    return changes


def _selected(pane: Pane, parameter: ObjectsParameter) -> dict[str, Any]:
    return {parameter.name: tuple(pane.controller.selection.tolist()), "k": None}


def _take_selection(pane: Pane, parameter: ObjectsParameter, presenter: ProjectPresenter) -> None:
    pane.change_recipe(parameter.title, **_selected(pane, parameter))


def _number(pane: Pane, parameter: NumberParameter) -> Number:
    least, most = parameter.bounds
    number = Number(least, most, parameter.default, parameter.step)
    number.setToolTip(tip(parameter.help))
    number.setAccessibleName(parameter.title)
    number.valueChanged.connect(lambda _: pane.change_recipe(parameter.title, **{parameter.name: number.number}))
    pane.follow(lambda: number.show_quietly(parameter.value(pane.presenter.project.recipe)))
    return number


def _variable_chooser(pane: Pane, parameter: VariableParameter) -> Chooser:
    def show_current() -> None:
        if not chooser.isVisible():  # a table may have very many variables
            return
        project = pane.presenter.project
        chosen = parameter.value(project.recipe)
        titles = {"": "The last variable"}
        titles |= {column.name: pretty(column.name) for column in project.recipe.variables(project.table)}
        titles.setdefault(chosen, pretty(chosen))
        chooser.offer(titles, chosen)

    chooser = Chooser(lambda name: pane.change_recipe(parameter.title, **{parameter.name: name}), 18)
    chooser.setAccessibleName(parameter.title)
    pane.follow(show_current)
    return chooser


def _edit_weights(pane: Pane, parameter: WeightsParameter, presenter: ProjectPresenter) -> None:
    project = presenter.project
    if presenter.results:
        names = list(presenter.results.prepared.transformed.names)
    else:
        names = [column.name for column in project.recipe.variables(project.table)]
    weights = dict(parameter.value(project.recipe))

    rows = QWidget()
    form = QFormLayout(rows)
    numbers = {}
    for name in names:
        numbers[name] = Number(0, LARGEST_WEIGHT, float(weights.get(name, 1)), decimals=6)
        form.addRow(label(pretty(name)), numbers[name])
    area = QScrollArea(widgetResizable=True)
    area.setWidget(rows)
    ask_form(pane, parameter.title, parameter.help, {"": area})
    edited = tuple((name, number.number) for name, number in numbers.items())
    pane.change_recipe(parameter.title, **{parameter.name: edited})
