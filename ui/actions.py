"""The menus, as one table."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from archclust.analysis.baseline import BASELINE
from archclust.analysis.results import STABILITY
from archclust.figures.catalogue import FIGURES
from archclust.io.examples import EXAMPLES

from .commands import data, exports, files, groups, selection
from .commands.selection_menu import fill_move_menu
from .dialogs.messages import tell
from .presenter import ProjectPresenter
from .theme import THEMES
from .views.plot import Plot
from .widgets import tip, unmnemonic
from .workspace import TABS

if TYPE_CHECKING:
    from .window import Window


@dataclass(frozen=True)
class Item:
    """One with `when` needs an open project, and its command gets the link. Any other's gets the window."""

    text: str
    command: Callable[[Any], object]
    keys: str = ""
    when: Callable[[ProjectPresenter], object] | None = None
    icon: str = ""


@dataclass(frozen=True)
class Submenu:
    text: str
    items: Sequence["Item | None"] = ()
    fill: Callable[[QMenu, "Window"], None] | None = None  # each time that it opens
    when: Callable[[ProjectPresenter], object] | None = None


def is_open(presenter: ProjectPresenter) -> bool:
    return True


def _to_focus(name: str, otherwise: Callable[["Window"], None] | None = None) -> Callable[["Window"], None]:
    """Passes the command to the table or figure that has the keyboard."""

    def send(window: "Window") -> None:
        widget: QWidget | None = QApplication.focusWidget() or window.focusWidget()
        while widget and not hasattr(widget, name):
            widget = widget.parentWidget()
        if widget:
            getattr(widget, name)()
        elif otherwise:
            otherwise(window)
        else:
            window.statusBar().showMessage("Click in a table or a figure first.", 4000)

    return send


def _find(window: "Window") -> None:
    if window.workspace:
        search = window.workspace.editor_page().search
        search.setFocus()
        search.selectAll()


def _turn_to(title: str, window: "Window") -> None:
    if window.workspace:
        window.workspace.turn_to(title)


def _to_settings(window: "Window") -> None:
    if window.workspace:
        window.workspace.focus_settings()


def _fill_recent(menu: QMenu, window: "Window") -> None:
    menu.clear()
    menu.setToolTipsVisible(True)
    for path in window.preferences.recent:
        menu.addAction(unmnemonic(path.name), partial(window.run, files.open_path, path)).setToolTip(tip(str(path)))
    if menu.isEmpty():
        menu.addAction("None yet").setEnabled(False)


def _fill_groups(menu: QMenu, window: "Window") -> None:
    if window.presenter:
        fill_move_menu(menu, window.presenter)


def _fill_themes(menu: QMenu, window: "Window") -> None:
    menu.clear()
    for name, title in THEMES.items():
        item = menu.addAction(title, partial(window.set_theme, name))
        item.setCheckable(True)
        item.setChecked(name == window.preferences.value("theme", "system"))


def _about(window: "Window") -> None:
    credits = "\n".join(f"{example.title}: {example.credit}" for example in EXAMPLES.values())
    tell(
        window,
        f"ArchClust {version('archclust')}\n\nFree software under the MIT licence. It uses no network. "
        f"It is built on Qt and PySide6 (LGPL 3), NumPy, SciPy, Numba, Matplotlib and others.\n\n{credits}",
    )


def _lacks_stability(presenter: ProjectPresenter) -> bool:
    return bool(
        presenter.results and (presenter.results.find(STABILITY) is None or presenter.computing.why_stopped(BASELINE))
    )


def _export_figure(window: "Window") -> None:
    """The one that has the keyboard, or else the first in sight."""
    plots = [plot for plot in window.findChildren(Plot) if plot.isVisible() and plot.canvas.scene]
    if plots:
        max(plots, key=lambda plot: (plot.canvas.hasFocus(), plot.figure.title == "Dendrogram")).export()
    elif window.presenter:
        exports.export_figure(window.presenter, FIGURES["dendrogram"], None)


def _export(text: str, kind: str, keys: str = "") -> Item:
    return Item(text, partial(exports.export_as, kind=kind), keys, exports.has_results)


def _on_window(command: Callable[["Window"], object]) -> Callable[[ProjectPresenter], object]:
    return lambda presenter: command(presenter.window)  # type: ignore[arg-type]


OPEN = Item("&Open…", files.choose_and_open, "Ctrl+O", icon="open")
SAVE = Item("&Save", files.save, "Ctrl+S", is_open, "save")
UNDO = Item(
    "&Undo",
    lambda presenter: presenter.controller.undo(),
    "Ctrl+Z",
    lambda presenter: presenter.controller.undoable,
    "undo",
)
REDO = Item(
    "&Redo",
    lambda presenter: presenter.controller.redo(),
    "Ctrl+Y; Ctrl+Shift+Z",
    lambda presenter: presenter.controller.redoable,
    "redo",
)
EXPORT = Submenu(
    "&Export",
    [
        _export("Excel &workbook…", "workbook", "Ctrl+E"),
        _export("PDF &report…", "report"),
        Item("One &figure…", _on_window(_export_figure), "Ctrl+P", exports.has_results),
        _export("&All figures…", "figures"),
        Item("&Methods paragraph…", exports.show_methods, "", exports.has_results),
        _export("Python &script…", "script"),
        _export("&Tree, as Newick…", "newick"),
        None,
        _export("&Everything, in one folder…", "everything"),
    ],
    when=is_open,
)

MENUS: Mapping[str, Sequence[Item | Submenu | None]] = {
    "&File": [
        OPEN,
        Submenu("Open &recent", fill=_fill_recent),
        Submenu(
            "Open e&xample", [Item(e.title, partial(files.show_example, name=name)) for name, e in EXAMPLES.items()]
        ),
        Item("Open the clip&board…", files.open_clipboard, "Ctrl+Shift+V"),
        None,
        SAVE,
        Item("Save &as…", files.save_as, "Ctrl+Shift+S", is_open),
        EXPORT,
        None,
        Item("&Close", _on_window(files.close), "Ctrl+W", is_open),
        Item("&Quit", lambda window: window.close(), "Ctrl+Q"),
    ],
    "&Edit": [
        UNDO,
        REDO,
        None,
        Item("Cu&t", _on_window(_to_focus("cut")), "Ctrl+X", is_open),
        Item("&Copy", _on_window(_to_focus("copy")), "Ctrl+C", is_open),
        Item("&Paste", _to_focus("paste", files.open_clipboard), "Ctrl+V"),
        Item("Fill &down", _on_window(_to_focus("fill_down")), "Ctrl+D", is_open),
        Item("&Find…", _on_window(_find), "Ctrl+F", is_open),
        None,
        Item("Select &all objects", selection.select_all, "Ctrl+Shift+A", exports.has_results),
        Item("Select &none", selection.select_none, "Esc", lambda presenter: len(presenter.controller.selection)),
        Item("&Invert the selection", selection.invert, "Ctrl+I", exports.has_results),
        Item("Select the &stable cores", selection.select_cores, "", selection.has_stability),
        Item("Select the d&oubtful objects", selection.select_doubtful, "", selection.has_stability),
    ],
    "&Data": [
        Item("&Leave selection out", selection.leave_out, "Ctrl+L", selection.has_objects),
        Item(
            "Take all objects back &in",
            selection.take_in_all,
            "",
            lambda presenter: not presenter.project.table.included.all(),
        ),
        None,
        Item("Convert &units…", data.convert_units, "", data.has_measurements),
        Item("Oxides to &elements…", data.to_elements, "", data.has_measurements),
        Item("Elements to &oxides…", data.to_oxides, "", data.has_measurements),
        Item("Check &totals…", data.check_totals, "", data.has_measurements),
        Item("Add a &ratio…", data.add_ratio, "", data.has_measurements),
        Item("A&verage repeat readings…", data.average_repeats, "", data.has_measurements),
        Item("&Carbonate correction…", data.correct_carbonate, "", data.has_measurements),
        None,
        Item("&Append a batch…", data.append, "", data.has_measurements),
        Item("&Join a find catalogue…", data.join, "", is_open),
        None,
        Item("&What was read and done…", data.show_import_report, "", is_open),
        Item("Re&store the imported table…", data.restore_imported, "", data.is_edited),
    ],
    "&Analysis": [
        Item(
            "&Test stability",
            lambda presenter: presenter.computing.ask(STABILITY),
            "Ctrl+T",
            _lacks_stability,
        ),
        Item(
            "&Cancel computing",
            lambda presenter: presenter.computing.cancel(),
            "Ctrl+.",
            lambda presenter: presenter.computing.job,
        ),
        None,
        Item("Analyse selection &alone", selection.analyse_alone, "", selection.has_objects),
        Item("&New analysis…", selection.copy_analysis, "", is_open),
        Item("&Rename this analysis…", selection.rename_analysis, "", is_open),
        Item(
            "&Delete this analysis",
            selection.remove_analysis,
            "",
            lambda presenter: len(presenter.project.analyses) > 1,
        ),
    ],
    "&Groups": [
        Item("Make from the &clusters", groups.from_clusters, "", exports.has_results),
        Item("Make from their &stable cores", groups.from_cores, "", selection.has_stability),
        Item("Make from a co&lumn…", groups.from_column, "", is_open),
        Item("&New group from the selection…", groups.from_selection, "Ctrl+G", selection.has_objects),
        Submenu(
            "&Move selection to",
            fill=_fill_groups,
            when=selection.has_objects,
        ),
        None,
        Item("&Rename…", groups.rename, "", groups.has_groups),
        Item("C&olour…", groups.recolour, "", groups.has_groups),
        Item("Mer&ge…", groups.merge, "", lambda presenter: len(presenter.project.groups) > 1),
        Item("S&plit by the clusters…", groups.split, "", groups.has_groups),
        Item("&Delete…", groups.delete, "", groups.has_groups),
        None,
        Item("&Add unknowns from a file…", data.add_unknowns, "", data.has_measurements),
        Item("Mark selection as &unknown", selection.mark_unknown, "", selection.has_objects),
        Item(
            "Mark selection as &known",
            selection.unmark_unknown,
            "",
            lambda presenter: presenter.project.unknowns and selection.has_objects(presenter),
        ),
    ],
    "&View": [
        *(
            Item(title, _on_window(partial(_turn_to, title)), f"Ctrl+{number % 10}", is_open)
            for number, title in enumerate(TABS, 1)
        ),
        None,
        Item("Go to the &settings", _on_window(_to_settings), "F6", is_open),
        Submenu("&Theme", fill=_fill_themes),
    ],
    "&Help": [
        Item("&Manual", lambda window: window.show_manual(), "F1"),
        Item("&Tutorial", lambda window: window.show_manual("tutorial.md")),
        Item("&About ArchClust", _about),
    ],
}
