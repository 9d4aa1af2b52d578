"""The editor's menus for cells, rows and columns."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from archclust.model import edits, table_edits
from archclust.model.chemistry import pretty
from archclust.model.derived import dependants
from archclust.model.groups import unused_name
from archclust.model.messages import count, listing
from archclust.model.table import Column, Role

from ..commands.selection_menu import add_selection_items, pop_up
from ..dialogs.form import ask_form, ask_name
from ..dialogs.messages import ask
from ..presenter import ProjectPresenter
from ..widgets import Chooser
from .data_model import BY_CLASS, ROLES
from .editor import Editor

UNITS = ("", "wt%", "ppm", "ppb", "at%", "mol%", "‰", "cps")


def install_menus(editor: Editor) -> None:
    """Give the cells, the rows' headings and the columns' headers each their menu."""
    for part, show in ((editor, _cell_menu), (editor.side, _side_menu), (editor.top, _header_menu)):
        part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        part.customContextMenuRequested.connect(partial(show, editor))


def unit_chooser(unit: str = "") -> Chooser:
    """Offer the usual units, and let any other be typed."""
    chooser = Chooser().offer({each: each for each in (*UNITS, unit)}, unit)
    chooser.setEditable(True)
    chooser.setInsertPolicy(Chooser.InsertPolicy.NoInsert)
    return chooser


def _cell_menu(editor: Editor, at: QPoint) -> None:
    rows, columns = editor.chosen()
    if not columns:
        return
    menu = QMenu(editor)
    menu.addAction("Cut", editor.cut)
    menu.addAction("Copy", editor.copy)
    menu.addAction("Paste", editor.paste)
    menu.addAction("Clear", editor.clear)
    menu.addAction("Fill down", editor.fill_down).setEnabled(len(rows) > 1)
    menu.addSeparator()

    so_many = count(len(rows), "row")
    keys = editor.source.table.keys[rows]
    menu.addAction(f"Insert {so_many} above", lambda: _insert_rows(editor, int(rows[0]), len(rows)))
    menu.addAction(f"Insert {so_many} below", lambda: _insert_rows(editor, int(rows[-1]) + 1, len(rows)))
    menu.addAction(f"Delete {so_many}", lambda: editor.presenter.edit("Delete rows", table_edits.delete_rows, keys))
    _add_column_items(menu.addMenu("Column"), editor, columns)
    menu.addSeparator()
    add_selection_items(menu, editor.presenter)
    pop_up(menu, editor.viewport().mapToGlobal(at))


def _side_menu(editor: Editor, at: QPoint) -> None:
    clicked = editor.rowAt(at.y())
    selected_rows, _ = editor.selected()
    if clicked not in selected_rows:
        editor.selectRow(clicked)
    _cell_menu(editor, QPoint(0, at.y()))


def _header_menu(editor: Editor, at: QPoint) -> None:
    """For the clicked column, or for all the selected columns if it is one of them."""
    clicked = editor.column_at(at.x())
    if clicked < 0:
        return
    rows, places = editor.selected()
    is_among_selected = clicked in places and len(rows) == len(editor.source.rows)
    chosen = places.tolist() if is_among_selected else [clicked]
    menu = QMenu(editor)
    _add_column_items(menu, editor, [editor.source.table.columns[place] for place in chosen])
    pop_up(menu, editor.top.mapToGlobal(at))


def _add_column_items(menu: QMenu, editor: Editor, columns: list[Column]) -> None:
    presenter = editor.presenter
    first = columns[0]
    menu.addAction("Sort rising", lambda: editor.sort((first.name, False)))
    menu.addAction("Sort falling", lambda: editor.sort((first.name, True)))
    menu.addAction("Sort by cluster or group", lambda: editor.sort((BY_CLASS, False)))
    menu.addAction("Back to the file's order", lambda: editor.sort(None)).setEnabled(bool(editor.source.sorted_by))
    menu.addSeparator()

    _add_tick_item(menu, presenter, columns)
    _add_role_items(menu.addMenu("Role"), presenter, columns)
    has_own_unit = first.role.is_numeric and not first.formula
    menu.addAction("Unit…", lambda: presenter.run(_state_unit, columns)).setEnabled(has_own_unit)
    menu.addAction("Rename…", lambda: presenter.run(_rename, first)).setEnabled(len(columns) == 1)
    menu.addSeparator()

    menu.addAction("Insert a column after…", lambda: presenter.run(_insert_column, columns[-1]))
    menu.addAction(f"Delete {count(len(columns), 'column')}", lambda: presenter.run(_delete_columns, columns))


def _add_tick_item(menu: QMenu, presenter: ProjectPresenter, columns: list[Column]) -> None:
    table = presenter.project.table
    is_ticked = columns[0] in presenter.project.recipe.variables(table)
    toggle = partial(presenter.edit, "Tick variables", edits.tick_variables, _names(columns), not is_ticked)
    item = menu.addAction("Use for clustering", toggle)
    item.setCheckable(True)
    item.setChecked(is_ticked)
    item.setEnabled(all(column.role is Role.MEASUREMENT for column in columns) and not table.holds_distances)


def _add_role_items(menu: QMenu, presenter: ProjectPresenter, columns: list[Column]) -> None:
    for role, title in ROLES.items():
        change = partial(presenter.edit, "Change the role", table_edits.set_role, _names(columns), role)
        item = menu.addAction(title, change)
        item.setCheckable(True)
        item.setChecked(all(column.role is role for column in columns))


def _insert_rows(editor: Editor, at: int, number: int) -> None:
    # Sorted or filtered, the blank rows would be out of sight.
    editor.source.sorted_by = None
    editor.source.hides_other_rows = False
    editor.presenter.edit("Insert rows", table_edits.insert_rows, at, number)


def _state_unit(presenter: ProjectPresenter, columns: list[Column]) -> None:
    unit = unit_chooser(columns[0].unit)
    about = "The unit that these numbers are in. They stay as they are; to convert them, use Data ▸ Convert units."
    ask_form(presenter.window, "Unit", about, {"Unit": unit})
    presenter.edit("State the unit", table_edits.set_unit, _names(columns), unit.currentText())


def _rename(presenter: ProjectPresenter, column: Column) -> None:
    name = ask_name(presenter.window, "Rename", column.name)
    presenter.edit("Rename the column", table_edits.rename_column, column.name, name)


def _insert_column(presenter: ProjectPresenter, after: Column) -> None:
    table = presenter.project.table
    name = QLineEdit(unused_name("New column", table.names))
    name.selectAll()
    role = Chooser().offer({role: ROLES[role] for role in (Role.DESCRIPTION, Role.MEASUREMENT, Role.AUXILIARY)})
    ask_form(presenter.window, "Insert a column", "", {"Name": name, "Role": role}, "Insert")
    presenter.edit("Insert a column", table_edits.insert_column, table.names[after.name] + 1, name.text(), role.value)


def _delete_columns(presenter: ProjectPresenter, columns: list[Column]) -> None:
    names = _names(columns)
    derived = [column for column in dependants(presenter.project.table, set(names)) if column not in columns]
    if derived:
        ask(
            presenter.window,
            f"{listing([pretty(column.name) for column in derived])} would be deleted too, having no inputs to be "
            "computed from. To leave a variable out and keep what is derived from it, untick it instead.",
            "Delete",
        )
    presenter.edit("Delete columns", table_edits.delete_columns, names)


def _names(columns: list[Column]) -> list[str]:
    return [column.name for column in columns]
