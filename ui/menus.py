"""Builds the menu bar and the tool buttons from the table of actions, and keeps them enabled as fits."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from .actions import EXPORT, MENUS, OPEN, REDO, SAVE, UNDO, Item, Submenu
from .theme import icon
from .widgets import row, tip, unmnemonic

if TYPE_CHECKING:
    from .window import Window


class Menus:
    def __init__(self, window: "Window") -> None:
        self.window = window
        self.actions: list[tuple[Item | Submenu, QAction]] = []
        for title, items in MENUS.items():
            self._fill(window.menuBar().addMenu(title), items)
        self.tools = self._tool_buttons()
        window.menuBar().setCornerWidget(self.tools)

    def action(self, item: Item | Submenu) -> QAction:
        return next(action for own, action in self.actions if own is item)

    def update(self) -> None:
        presenter = self.window.presenter
        self._exporting.setEnabled(bool(presenter))
        for item, action in self.actions:
            action.setEnabled(not item.when or bool(presenter and item.when(presenter)))
        for item, steps in (
            (UNDO, presenter.controller.undoable if presenter else []),
            (REDO, presenter.controller.redoable if presenter else []),
        ):
            what = f": {steps[-1].label}" if steps else ""
            self.action(item).setText(item.text + unmnemonic(what))
            self.action(item).setToolTip(tip(item.text.replace("&", "") + what))

    def _tool_buttons(self) -> QWidget:
        buttons = [QToolButton(autoRaise=True) for _ in range(5)]
        for button in buttons:  # or the menu bar would take what is typed next
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for button, item in zip(buttons, (OPEN, SAVE, UNDO, REDO)):
            button.setDefaultAction(self.action(item))
        exporting = self._exporting = buttons[-1]
        exporting.setText("Export")
        exporting.setIcon(icon("export"))
        exporting.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        exporting.clicked.connect(lambda: self._export_menu.popup(exporting.mapToGlobal(exporting.rect().bottomLeft())))
        return row(*buttons, gap=0)

    def _fill(self, menu: QMenu, items: Sequence[Item | Submenu | None]) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                inner = menu.addMenu(item.text)
                self._fill(inner, item.items)
                if item.fill:
                    inner.aboutToShow.connect(partial(item.fill, inner, self.window))
                if item is EXPORT:
                    self._export_menu = inner
                self.actions.append((item, inner.menuAction()))
            else:
                action = menu.addAction(item.text, partial(self._run, item))
                action.setShortcuts(QKeySequence.listFromString(item.keys))
                if item.icon:
                    action.setIcon(icon(item.icon))
                self.actions.append((item, action))

    def _run(self, item: Item) -> None:
        self.window.finish_typing()
        if not item.when:
            self.window.run(item.command)
        elif self.window.presenter:
            self.window.presenter.run(item.command)
