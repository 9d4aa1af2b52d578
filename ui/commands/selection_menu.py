"""The items that every view and table offers for the selected objects."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QPushButton

from archclust.model.groups import UNASSIGNED

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..widgets import unmnemonic
from . import groups, selection


def add_selection_items(menu: QMenu, presenter: ProjectPresenter) -> None:
    if not selection.has_objects(presenter):
        return
    fill_move_menu(menu.addMenu("Move selection to group"), presenter)
    chosen = presenter.controller.selection
    left_out = not presenter.project.table.included[presenter.project.table.rows_of(chosen)].any()
    unknown = presenter.project.unknowns.issuperset(chosen.tolist())
    for text, command in (
        ("Take selection back in", selection.take_in) if left_out else ("Leave selection out", selection.leave_out),
        ("Mark as known", selection.unmark_unknown) if unknown else ("Mark as unknown", selection.mark_unknown),
        ("Analyse selection alone", selection.analyse_alone),
    ):
        menu.addAction(text, partial(presenter.run, command))
    menu.addSeparator()


def fill_move_menu(menu: QMenu, presenter: ProjectPresenter) -> None:
    menu.clear()
    for group in presenter.project.groups:
        menu.addAction(unmnemonic(group.name), partial(presenter.run, groups.move_selection, group.name))
    menu.addSeparator()
    menu.addAction("New group…", partial(presenter.run, groups.from_selection))
    menu.addAction(UNASSIGNED, partial(presenter.run, groups.move_selection, None)).setEnabled(
        bool(presenter.project.groups)
    )


def move_button(pane: Pane) -> QPushButton:
    def offer(presenter: ProjectPresenter) -> None:
        fill_move_menu(menu := QMenu(made), presenter)
        pop_up(menu, made.mapToGlobal(made.rect().bottomLeft()))

    made = pane.command("Move selection to…", offer, "Put the selected objects into a group", selection.has_objects)
    pane.presenter.selected.connect(pane.touch)
    return made


def pop_up(menu: QMenu, at: QPoint) -> None:

    menu.exec(at)
    menu.deleteLater()
