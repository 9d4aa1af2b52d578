"""Choosing the report's sections, and writing it."""

from dataclasses import replace

from archclust.analysis.results import Results
from archclust.engine.progress import ProgressMonitor
from archclust.publish.exports import EXPORTS, completed, export
from archclust.publish.report_sections import SECTIONS, is_ticked, with_sections

from ..dialogs.form import Checklist, ask_form
from ..dialogs.paths import file_to_write
from ..dialogs.waiting import wait_for
from ..presenter import ProjectPresenter
from ..theme import em
from .exports import proposed_stem, settled_results


def export_report(presenter: ProjectPresenter, kind: str) -> None:
    """Ask which sections the report is to have and where to put it, and write it. The project keeps the ticks."""
    results = settled_results(presenter)
    offered = wait_for(presenter.window, "Completing the results", lambda monitor: _on_offer(results, monitor))
    ticked = [name for name in offered if is_ticked(name, results)]
    checklist = Checklist({name: SECTIONS[name].title for name in offered}, ticked)
    checklist.list.setMinimumHeight(em(28))
    entry = EXPORTS[kind]
    about = "Tick what the report is to hold. Each figure and table is printed as it is set up in its tab."
    ask_form(presenter.window, entry.title, about, {"": checklist}, "Export…")

    project = with_sections(results, checklist.ticked, among=offered)
    presenter.controller.show(settings=project.view.settings)
    stem = proposed_stem(presenter, "report")
    path = file_to_write(presenter.window, presenter.preferences, entry.title, stem, {entry.suffix: entry.title})
    chosen = replace(results, project=project)
    wait_for(presenter.window, "Exporting", lambda monitor: export(kind, chosen, path, monitor))
    presenter.said.emit(f"Exported to {path}")


def _on_offer(results: Results, monitor: ProgressMonitor) -> list[str]:
    from archclust.publish.report import sections_on_offer  # Matplotlib is slow to load

    return sections_on_offer(completed(results, monitor), monitor)
