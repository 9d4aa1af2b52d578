"""The items that every view and table offers for the selected objects."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu, QPushButton

from archclust.model.groups import UNASSIGNED
from archclust.model.messages import listing

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..widgets import unmnemonic
from . import adjusting, analyses, groups, selection


def add_selection_items(menu: QMenu, presenter: ProjectPresenter) -> None:
    """Adds what can be done with the selected objects, if there are any."""
    if not selection.has_objects(presenter):
        return
    project = presenter.project
    keys = presenter.controller.selection
    fill_move_menu(menu.addMenu("Move selection to group"), presenter)
    if project.table.included[project.table.rows_of(keys)].any():
        menu.addAction("Leave selection out", partial(presenter.run, selection.leave_out))
    else:
        menu.addAction("Take selection back in", partial(presenter.run, selection.take_in))
    if project.unknowns.issuperset(keys.tolist()):
        menu.addAction("Mark as known", partial(presenter.run, selection.unmark_unknown))
    else:
        menu.addAction("Mark as unknown", partial(presenter.run, selection.mark_unknown))
    menu.addAction("Analyse selection alone", partial(presenter.run, analyses.analyse_selection))
    labels = adjusting.selected_clusters(presenter)
    if adjusting.can_split_selected(presenter):
        menu.addAction(f"Split cluster {labels[0]}", partial(presenter.run, adjusting.split_selected))
    if adjusting.can_join_selected(presenter):
        menu.addAction(f"Join clusters {listing(labels)}", partial(presenter.run, adjusting.join_selected))
    menu.addSeparator()


def fill_move_menu(menu: QMenu, presenter: ProjectPresenter) -> None:
    """Lists the groups that the selected objects can be moved to."""
    menu.clear()
    for group in presenter.project.groups:
        menu.addAction(unmnemonic(group.name), partial(presenter.run, groups.move_selection, group.name))
    menu.addSeparator()
    menu.addAction("New group…", partial(presenter.run, groups.from_selection))
    unassign = menu.addAction(UNASSIGNED, partial(presenter.run, groups.move_selection, None))
    unassign.setEnabled(bool(presenter.project.groups))


def move_button(pane: Pane) -> QPushButton:
    """Makes a button that opens the list of groups to move the selection to."""

    def offer(presenter: ProjectPresenter) -> None:
        menu = QMenu(button)
        fill_move_menu(menu, presenter)
        pop_up(menu, button.mapToGlobal(button.rect().bottomLeft()))

    button = pane.command("Move selection to…", offer, "Put the selected objects into a group", selection.has_objects)
    pane.presenter.selected.connect(pane.touch)
    return button


def pop_up(menu: QMenu, at: QPoint) -> None:
    """Shows the menu once, and then deletes it."""
    menu.exec(at)
    menu.deleteLater()
