"""The editor's menus for cells, rows and columns."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from archclust.model import edits, table_edits
from archclust.model.groups import unused_name
from archclust.model.messages import count
from archclust.model.table import Column, Role

from ..commands.selection_menu import add_selection_items, pop_up
from ..dialogs.form import ask_form, ask_name
from ..presenter import ProjectPresenter
from ..widgets import Chooser
from .data_model import BY_CLASS, ROLES
from .editor import Editor

UNITS = ("", "wt%", "ppm", "ppb", "at%", "mol%", "‰", "cps")


def install_menus(editor: Editor) -> None:
    for part, show in ((editor, _cell_menu), (editor.side, _side_menu), (editor.top, _header_menu)):
        part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        part.customContextMenuRequested.connect(partial(show, editor))


def unit_chooser(unit: str = "") -> Chooser:
    chooser = Chooser().offer({each: each for each in (*UNITS, unit)}, unit)
    chooser.setEditable(True)
    chooser.setInsertPolicy(Chooser.InsertPolicy.NoInsert)
    return chooser


def _cell_menu(editor: Editor, at: QPoint) -> None:
    menu, presenter, (rows, columns) = QMenu(editor), editor.presenter, editor.chosen()
    if not columns:
        return
    for text, act in (("Cut", editor.cut), ("Copy", editor.copy), ("Paste", editor.paste)):
        menu.addAction(text, act)
    menu.addAction("Clear", editor.clear)
    menu.addAction("Fill down", editor.fill_down).setEnabled(len(rows) > 1)
    menu.addSeparator()
    size, keys = count(len(rows), "row"), editor.source.table.keys[rows]
    menu.addAction(f"Insert {size} above", lambda: _insert_rows(editor, int(rows[0]), len(rows)))
    menu.addAction(f"Insert {size} below", lambda: _insert_rows(editor, int(rows[-1]) + 1, len(rows)))
    menu.addAction(f"Delete {size}", lambda: presenter.edit("Delete rows", table_edits.delete_rows, keys))
    _column_items(menu.addMenu("Column"), editor, columns)
    menu.addSeparator()
    add_selection_items(menu, presenter)
    pop_up(menu, editor.viewport().mapToGlobal(at))


def _side_menu(editor: Editor, at: QPoint) -> None:
    if editor.rowAt(at.y()) not in editor.selected()[0]:
        editor.selectRow(editor.rowAt(at.y()))
    _cell_menu(editor, QPoint(0, at.y()))


def _header_menu(editor: Editor, at: QPoint) -> None:
    clicked, (rows, columns) = editor.column_at(at.x()), editor.selected()
    if clicked >= 0:
        several = clicked in columns and len(rows) == len(editor.source.rows)
        menu = QMenu(editor)
        _column_items(
            menu, editor, [editor.source.table.columns[place] for place in (columns if several else [clicked])]
        )
        pop_up(menu, editor.top.mapToGlobal(at))


def _column_items(menu: QMenu, editor: Editor, columns: list[Column]) -> None:
    presenter, first, names = editor.presenter, columns[0], [column.name for column in columns]
    menu.addAction("Sort rising", lambda: editor.sort((first.name, False)))
    menu.addAction("Sort falling", lambda: editor.sort((first.name, True)))
    menu.addAction("Sort by cluster or group", lambda: editor.sort((BY_CLASS, False)))
    menu.addAction("Back to the file's order", lambda: editor.sort(None)).setEnabled(bool(editor.source.sorted_by))
    menu.addSeparator()
    used = first in presenter.project.recipe.variables(presenter.project.table)
    ticking = menu.addAction(
        "Use for clustering", lambda: presenter.edit("Tick variables", edits.tick_variables, names, not used)
    )
    ticking.setCheckable(True)
    ticking.setChecked(used)
    ticking.setEnabled(
        all(column.role is Role.MEASUREMENT for column in columns) and not presenter.project.table.holds_distances
    )
    roles = menu.addMenu("Role")
    for role, title in ROLES.items():
        item = roles.addAction(title, partial(presenter.edit, "Change the role", table_edits.set_role, names, role))
        item.setCheckable(True)
        item.setChecked(all(column.role is role for column in columns))
    menu.addAction("Unit…", lambda: presenter.run(_state_unit, columns)).setEnabled(first.role.is_numeric)
    menu.addAction("Rename…", lambda: presenter.run(_rename, first)).setEnabled(len(columns) == 1)
    menu.addSeparator()
    menu.addAction("Insert a column after…", lambda: presenter.run(_insert_column, columns[-1]))
    menu.addAction(
        f"Delete {count(len(names), 'column')}",
        lambda: presenter.edit("Delete columns", table_edits.delete_columns, names),
    )


def _insert_rows(editor: Editor, at: int, number: int) -> None:
    editor.source.sorted_by, editor.source.filters = None, False  # or the blank rows would be out of sight
    editor.presenter.edit("Insert rows", table_edits.insert_rows, at, number)


def _state_unit(presenter: ProjectPresenter, columns: list[Column]) -> None:
    unit = unit_chooser(columns[0].unit)
    about = "The unit that these numbers are in. They stay as they are; to convert them, use Data ▸ Convert units."
    ask_form(presenter.window, "Unit", about, {"Unit": unit})
    presenter.edit("State the unit", table_edits.set_unit, [column.name for column in columns], unit.currentText())


def _rename(presenter: ProjectPresenter, column: Column) -> None:
    presenter.edit(
        "Rename the column", table_edits.rename_column, column.name, ask_name(presenter.window, "Rename", column.name)
    )


def _insert_column(presenter: ProjectPresenter, after: Column) -> None:
    table = presenter.project.table
    name = QLineEdit(unused_name("New column", table.names))
    name.selectAll()
    role = Chooser().offer({role: ROLES[role] for role in (Role.DESCRIPTION, Role.MEASUREMENT, Role.AUXILIARY)})
    ask_form(presenter.window, "Insert a column", "", {"Name": name, "Role": role}, "Insert")
    presenter.edit("Insert a column", table_edits.insert_column, table.names[after.name] + 1, name.text(), role.value)
