"""Commands about the window itself: where the keyboard is, which tab is in sight, and the menus that vary."""

from functools import partial
from importlib.metadata import version

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from archclust.figures.catalogue import FIGURES
from archclust.io.examples import EXAMPLES

from ..dialogs.manual import TUTORIAL
from ..dialogs.messages import tell
from ..project_window import ProjectWindow
from ..tabs.tab_set import Tab
from ..theme import THEMES
from ..views.plot import Plot
from ..widgets import tip, unmnemonic
from . import exports, files
from .selection_menu import fill_move_menu

HINT_TIME = 4000  # ms


def send_to_focus(window: ProjectWindow, method: str) -> None:
    """Calls that method of the table or figure which has the keyboard."""
    widget = _focused_with(window, method)
    if widget:
        getattr(widget, method)()
    else:
        window.statusBar().showMessage("Click in a table or a figure first.", HINT_TIME)


def paste(window: ProjectWindow) -> None:
    """Pastes into the table that has the keyboard, or else opens the clipboard as a new table."""
    if _focused_with(window, "paste"):
        send_to_focus(window, "paste")
    else:
        files.open_clipboard(window)


def _focused_with(window: ProjectWindow, method: str) -> QWidget | None:
    widget: QWidget | None = QApplication.focusWidget() or window.focusWidget()
    while widget and not hasattr(widget, method):
        widget = widget.parentWidget()
    return widget


def find(window: ProjectWindow) -> None:
    if window.workspace:
        search = window.workspace.editor_page().search
        search.setFocus()
        search.selectAll()


def turn_to(window: ProjectWindow, tab: Tab) -> None:
    if window.workspace:
        window.workspace.turn_to(tab)


def focus_settings(window: ProjectWindow) -> None:
    if window.workspace:
        window.workspace.focus_settings()


def export_figure(window: ProjectWindow) -> None:
    """Exports the figure that has the keyboard, or else one that is in sight, or else the dendrogram."""
    dendrogram = FIGURES["dendrogram"]
    in_sight = [plot for plot in window.findChildren(Plot) if plot.isVisible() and plot.canvas.scene]
    focused = [plot for plot in in_sight if plot.canvas.hasFocus()]
    dendrograms = [plot for plot in in_sight if plot.figure is dendrogram]
    candidates = focused or dendrograms or in_sight
    if candidates:
        candidates[0].export()
    elif window.presenter:
        exports.export_figure(window.presenter, dendrogram, None)


def show_tutorial(window: ProjectWindow) -> None:
    window.show_manual(TUTORIAL)


def show_about(window: ProjectWindow) -> None:
    credits = "\n".join(f"{example.title}: {example.credit}" for example in EXAMPLES.values())
    tell(
        window,
        f"ArchClust {version('archclust')}\n\nFree software under the MIT licence. It uses no network. "
        f"It is built on Qt and PySide6 (LGPL 3), NumPy, SciPy, Numba, Matplotlib and others.\n\n{credits}",
    )


def fill_recent_menu(menu: QMenu, window: ProjectWindow) -> None:
    menu.clear()
    menu.setToolTipsVisible(True)
    for path in window.preferences.recent:
        action = menu.addAction(unmnemonic(path.name), partial(window.run, files.open_path, path))
        action.setToolTip(tip(str(path)))
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)


def fill_groups_menu(menu: QMenu, window: ProjectWindow) -> None:
    if window.presenter:
        fill_move_menu(menu, window.presenter)


def fill_themes_menu(menu: QMenu, window: ProjectWindow) -> None:
    menu.clear()
    for name, title in THEMES.items():
        action = menu.addAction(title, partial(window.set_theme, name))
        action.setCheckable(True)
        action.setChecked(name == window.preferences.theme)
