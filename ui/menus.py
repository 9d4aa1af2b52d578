"""Builds the menu bar and the tool buttons from the table of actions, and keeps them enabled as fits."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from archclust.controller.controller import UndoEntry

from .actions import EXPORT, MENUS, OPEN, REDO, SAVE, UNDO
from .menu_items import Condition, Item, Separator, Submenu, WindowItem
from .project_window import ProjectWindow
from .theme import icon
from .widgets import row, tip, unmnemonic


class Menus:
    def __init__(self, window: ProjectWindow) -> None:
        self.window = window
        self.actions: dict[Item | WindowItem, QAction] = {}
        self._submenus: dict[Submenu, QMenu] = {}
        for submenu in MENUS:
            self._fill(window.menuBar().addMenu(submenu.text), submenu)
        self._export_button = self._make_export_button()
        self.tools = self._make_tools()
        self._place_tools()

    def update(self) -> None:
        """Enables the entries that apply now, and names what Undo and Redo would do."""
        for item, action in self.actions.items():
            action.setEnabled(self._holds(item.when))
        for submenu, menu in self._submenus.items():
            menu.menuAction().setEnabled(self._holds(submenu.when))
        self._export_button.setEnabled(self._holds(EXPORT.when))
        presenter = self.window.presenter
        self._name_last_edit(UNDO, presenter.controller.undoable if presenter else [])
        self._name_last_edit(REDO, presenter.controller.redoable if presenter else [])

    def _holds(self, condition: Condition | None) -> bool:
        if condition is None:
            return True
        return self.window.presenter is not None and bool(condition(self.window.presenter))

    def _name_last_edit(self, item: Item, entries: Sequence[UndoEntry]) -> None:
        edit = f": {entries[-1].label}" if entries else ""
        self.actions[item].setText(item.text + unmnemonic(edit))
        self.actions[item].setToolTip(tip(item.text.replace("&", "") + edit))

    def _fill(self, menu: QMenu, submenu: Submenu) -> None:
        self._submenus[submenu] = menu
        if submenu.fill:
            menu.aboutToShow.connect(partial(submenu.fill, menu, self.window))
        for entry in submenu.entries:
            if isinstance(entry, Separator):
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                self._fill(menu.addMenu(entry.text), entry)
            else:
                self._add_action(menu, entry)

    def _add_action(self, menu: QMenu, item: Item | WindowItem) -> None:
        action = menu.addAction(item.text, partial(self._run, item))
        action.setShortcuts(QKeySequence.listFromString(item.keys))
        if item.icon:
            action.setIcon(icon(item.icon))
        self.actions[item] = action

    def _run(self, item: Item | WindowItem) -> None:
        self.window.finish_typing()
        if isinstance(item, WindowItem):
            self.window.run(item.command)
        elif self.window.presenter:
            self.window.presenter.run(item.command)

    def _make_tools(self) -> QWidget:
        buttons = []
        for item in (OPEN, SAVE, UNDO, REDO):
            button = _tool_button()
            button.setDefaultAction(self.actions[item])
            buttons.append(button)
        return row(*buttons, self._export_button, gap=0)

    def _make_export_button(self) -> QToolButton:
        button = _tool_button()
        button.setText("Export")
        button.setIcon(icon("export"))
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.clicked.connect(lambda: self._submenus[EXPORT].popup(button.mapToGlobal(button.rect().bottomLeft())))
        return button

    def _place_tools(self) -> None:
        """They take no room in the corner of the menu bar, but a bar at the top of the screen has no such corner."""
        if self.window.menuBar().isNativeMenuBar():
            bar = self.window.addToolBar("Tools")
            bar.setMovable(False)
            bar.toggleViewAction().setVisible(False)
            bar.addWidget(self.tools)
        else:
            self.window.menuBar().setCornerWidget(self.tools)


def _tool_button() -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or the menu bar would take what is typed next
    return button
