"""The menus, as one table."""

from functools import partial

from archclust.io.examples import EXAMPLES

from .commands import (
    adjusting,
    analyses,
    data,
    exports,
    figures,
    files,
    groups,
    other_files,
    report,
    selection,
    source_finds,
    sourcing,
    window,
)
from .menu_items import SEPARATOR, Item, MenuEntry, Submenu, WindowItem, is_open
from .presenter import ProjectPresenter
from .project_window import ProjectWindow
from .workspace import TABS


def _can_undo(presenter: ProjectPresenter) -> bool:
    return bool(presenter.controller.undoable)


def _can_redo(presenter: ProjectPresenter) -> bool:
    return bool(presenter.controller.redoable)


def _has_several_groups(presenter: ProjectPresenter) -> bool:
    return len(presenter.project.groups) > 1


def _export_item(text: str, kind: str, keys: str = "") -> Item:
    return Item(text, partial(exports.export_as, kind=kind), keys, when=exports.has_results)


def _focus_item(text: str, method: str, keys: str) -> WindowItem:
    return WindowItem(text, partial(window.send_to_focus, method=method), keys, when=is_open)


def _example_items() -> list[MenuEntry]:
    return [WindowItem(example.title, partial(files.show_example, name=name)) for name, example in EXAMPLES.items()]


def _tab_items() -> list[MenuEntry]:
    return [
        WindowItem(tab.title, partial(window.turn_to, tab=tab), f"Ctrl+{digit}", when=is_open)
        for tab, digit in zip(TABS, "1234567890", strict=True)
    ]


OPEN = WindowItem("&Open…", files.choose_and_open, "Ctrl+O", icon="open")
SAVE = Item("&Save", files.save, "Ctrl+S", icon="save")
UNDO = Item("&Undo", lambda presenter: presenter.controller.undo(), "Ctrl+Z", when=_can_undo, icon="undo")
REDO = Item("&Redo", lambda presenter: presenter.controller.redo(), "Ctrl+Y; Ctrl+Shift+Z", when=_can_redo, icon="redo")

EXPORT = Submenu(
    "&Export",
    [
        _export_item("Excel &workbook…", "workbook", "Ctrl+E"),
        Item("Wor&d report…", partial(report.export_report, kind="word"), when=exports.has_results),
        Item("PDF &report…", partial(report.export_report, kind="report"), when=exports.has_results),
        WindowItem("One &figure…", window.export_figure, "Ctrl+P", when=exports.has_results),
        Item("&Kept figures and plates…", figures.export_kept, when=exports.has_results),
        _export_item("&All figures…", "figures"),
        Item("&Methods paragraph…", exports.show_methods, when=exports.has_results),
        _export_item("Python &script…", "script"),
        _export_item("&Tree, as Newick…", "newick"),
        SEPARATOR,
        _export_item("&Everything, in one folder…", "everything"),
    ],
    when=is_open,
)

FILE_MENU = Submenu(
    "&File",
    [
        OPEN,
        Submenu("Open &recent", fill=window.fill_recent_menu),
        Submenu("Open e&xample", _example_items()),
        WindowItem("Source &finds…", source_finds.source_finds),
        WindowItem("Open the clip&board…", files.open_clipboard, "Ctrl+Shift+V"),
        SEPARATOR,
        SAVE,
        Item("Save &as…", files.save_as, "Ctrl+Shift+S"),
        EXPORT,
        SEPARATOR,
        WindowItem("&Close", files.close, "Ctrl+W", when=is_open),
        WindowItem("&Quit", ProjectWindow.close, "Ctrl+Q"),
    ],
)

EDIT_MENU = Submenu(
    "&Edit",
    [
        UNDO,
        REDO,
        SEPARATOR,
        _focus_item("Cu&t", "cut", "Ctrl+X"),
        _focus_item("&Copy", "copy", "Ctrl+C"),
        WindowItem("&Paste", window.paste, "Ctrl+V"),
        _focus_item("Fill &down", "fill_down", "Ctrl+D"),
        WindowItem("&Find…", window.find, "Ctrl+F", when=is_open),
        SEPARATOR,
        Item("Select &all objects", selection.select_all, "Ctrl+Shift+A", when=exports.has_results),
        Item("Select &none", selection.select_none, "Esc", when=selection.has_any),
        Item("&Invert the selection", selection.invert, "Ctrl+I", when=exports.has_results),
        Item("Select the &stable cores", selection.select_cores, when=selection.has_stability),
        Item("Select the d&oubtful objects", selection.select_doubtful, when=selection.has_stability),
    ],
)

DATA_MENU = Submenu(
    "&Data",
    [
        Item("&Leave selection out", selection.leave_out, "Ctrl+L", when=selection.has_objects),
        Item("Take all objects back &in", selection.take_in_all, when=selection.any_left_out),
        SEPARATOR,
        Item("Convert &units…", data.convert_units, when=data.has_measurements),
        Item("Oxides to &elements…", data.to_elements, when=data.has_measurements),
        Item("Elements to &oxides…", data.to_oxides, when=data.has_measurements),
        Item("Check &totals…", data.check_totals, when=data.has_measurements),
        Item("Add a &ratio…", data.add_ratio, when=data.has_measurements),
        Item("Add a sum or for&mula…", data.add_formula, when=data.has_measurements),
        Item("A&verage repeat readings…", data.average_repeats, when=data.has_measurements),
        Item("&Carbonate correction…", data.correct_carbonate, when=data.has_measurements),
        SEPARATOR,
        Item("&Append a batch…", other_files.append, when=data.has_measurements),
        Item("&Join a find catalogue…", other_files.join_catalogue),
        Item("Join measurements b&y id…", other_files.join, when=data.has_measurements),
        Item("Say what n.&d. means…", data.define_not_detected, when=data.holds_undefined_nd),
        SEPARATOR,
        Item("&What was read and done…", data.show_import_report),
        Item("Re&store the imported table…", data.restore_imported, when=data.is_edited),
    ],
)

ANALYSIS_MENU = Submenu(
    "&Analysis",
    [
        Item("&Test stability", analyses.compute_stability, "Ctrl+T", when=analyses.lacks_stability),
        Item("&Cancel computing", analyses.cancel_computing, "Ctrl+.", when=analyses.is_computing),
        SEPARATOR,
        Item("&Split the selected cluster", adjusting.split_selected, when=adjusting.can_split_selected),
        Item("&Join the selected clusters", adjusting.join_selected, when=adjusting.can_join_selected),
        Item("C&lear splits and joins", adjusting.clear, when=adjusting.has_adjustments),
        SEPARATOR,
        Item("Analyse selection &alone", analyses.analyse_selection, when=selection.has_objects),
        Item("&New analysis…", analyses.copy),
        Item("&Rename this analysis…", analyses.rename),
        Item("&Delete this analysis", analyses.remove, when=analyses.has_several),
    ],
)

GROUPS_MENU = Submenu(
    "&Groups",
    [
        Item("Make from the &clusters", groups.from_clusters, when=exports.has_results),
        Item("Make from their &stable cores", groups.from_cores, when=selection.has_stability),
        Item("Make from a co&lumn…", groups.from_column),
        Item("&New group from the selection…", groups.from_selection, "Ctrl+G", when=selection.has_objects),
        Submenu("&Move selection to", fill=window.fill_groups_menu, when=selection.has_objects),
        SEPARATOR,
        Item("&Rename…", groups.rename, when=groups.has_groups),
        Item("C&olour…", groups.recolour, when=groups.has_groups),
        Item("Mer&ge…", groups.merge, when=_has_several_groups),
        Item("S&plit by the clusters…", groups.split, when=groups.has_groups),
        Item("&Delete…", groups.delete, when=groups.has_groups),
        SEPARATOR,
        Item("Use a reference li&brary…", sourcing.use_library, when=data.has_measurements),
        Item("Use as re&ferences…", sourcing.choose_references, when=groups.has_groups),
        Item("&Add unknowns from a file…", other_files.add_unknowns, when=data.has_measurements),
        Item("Mark selection as &unknown", selection.mark_unknown, when=selection.has_objects),
        Item("Mark selection as &known", selection.unmark_unknown, when=selection.has_unknowns),
        Item("Acc&ept verdicts", sourcing.accept, when=sourcing.has_finds),
        Item("O&verrule the verdict…", sourcing.overrule, when=sourcing.has_selected_finds),
        Item("E&xport the sources…", sourcing.export_sources, when=sourcing.has_finds),
    ],
)

VIEW_MENU = Submenu(
    "&View",
    [
        *_tab_items(),
        SEPARATOR,
        WindowItem("Go to the &settings", window.focus_settings, "F6", when=is_open),
        Submenu("&Theme", fill=window.fill_themes_menu),
    ],
)

HELP_MENU = Submenu(
    "&Help",
    [
        WindowItem("&Manual", ProjectWindow.show_manual, "F1"),
        WindowItem("&Tutorial", window.show_tutorial),
        WindowItem("&About ArchClust", window.show_about),
    ],
)

MENUS = (FILE_MENU, EDIT_MENU, DATA_MENU, ANALYSIS_MENU, GROUPS_MENU, VIEW_MENU, HELP_MENU)
