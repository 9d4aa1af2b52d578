"""The PDF report: the finding, the figures, the tables, what was left out or replaced, and the methods."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..analysis import findings
from ..analysis.methods_text import methods_paragraph, references
from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..analysis.tables import TABLES
from ..engine.labels import UNGROUPED, cluster_members
from ..engine.progress import ProgressMonitor
from ..engine.stability import RELIABLE
from ..figures.catalogue import FIGURES
from ..figures.objects import count_clustered
from ..io.safe_write import replacing
from ..model.messages import listing
from .figures import drawable
from .printer import POINTS_IN_MM, Paper, print_style, write_pages
from .typeset import Typesetter

PRINTED_TABLES = (
    "clusters",
    "ari",
    "jaccard",
    "cross",
    "cluster_means",
    "recipes",
    "sensitivity",
    "group_means",
    "unknowns",
    "confusion",
)
FONT_SIZE = 8.0
MOST_NAMED = 150  # clusters, and members of each


def write_report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    """Lay out the report of these results on A4 pages, and write it as a PDF."""
    project = results.project
    style = print_style(replace(project.page, font_size=FONT_SIZE))
    report = Typesetter(style, footer=f"{project.title} · {findings.recipe_title(project)}")
    _add_title(report, results)
    _add_finding(report, results)
    _add_figures(report, results, monitor)
    _add_tables(report, results)
    _add_members(report, results)
    _add_notes(report, results)
    _add_methods(report, results)
    with replacing(path) as stream:
        write_pages(_with_progress(report.pages, monitor), stream)


def _with_progress(pages: list[Paper], monitor: ProgressMonitor) -> Iterator[Paper]:
    for done, page in enumerate(pages):
        monitor.report("Writing the report", done / len(pages))
        yield page


def _add_title(report: Typesetter, results: Results) -> None:
    project = results.project
    size = count_clustered(results, len(results.keys))
    report.heading(project.title)
    report.paragraph(f"{project.analysis.name}: {size} · {findings.recipe_title(project)}. {project.credit}", soft=True)


def _add_finding(report: Typesetter, results: Results) -> None:
    sentences = [
        findings.stability_sentence(results),
        findings.comparison_sentence(results),
        findings.sensitivity_sentence(results),
    ]
    membership = results.find(MEMBERSHIP)
    if membership:
        sentences.append(findings.membership_sentence(membership))
    report.heading("Finding")
    for sentence in sentences:
        if sentence:
            report.paragraph(sentence)
    report.blank_line()


def _add_figures(report: Typesetter, results: Results, monitor: ProgressMonitor) -> None:
    for number, name in enumerate(drawable(results), 1):
        monitor.report("Laying out the report")
        figure = FIGURES[name]
        height = figure.report_height * POINTS_IN_MM
        report.figure(figure.build(results, report.style), height, f"Figure {number}. {figure.title}. {figure.caption}")


def _add_tables(report: Typesetter, results: Results) -> None:
    built = [TABLES[name].build(results) for name in PRINTED_TABLES]
    tables = [table for table in built if table]
    report.heading("Tables", lines_kept_with=20)
    for number, table in enumerate(tables, 1):
        report.table(table, f"Table {number}. {table.title}.")


def _add_members(report: Typesetter, results: Results) -> None:
    report.heading("Members")
    names = results.names.copy()
    if results.stability_at_k:
        names[findings.doubtful(results.stability_at_k)] += "*"
        report.paragraph(f"An asterisk marks a reliability under {RELIABLE:.0%}.", soft=True)
    for label, members in enumerate(cluster_members(results.labels)[:MOST_NAMED], 1):
        report.paragraph(f"Cluster {label}: {listing(list(names[members]), MOST_NAMED)}.")
    ungrouped = list(names[results.labels == UNGROUPED])
    if ungrouped:
        report.paragraph(f"In no group: {listing(ungrouped, MOST_NAMED)}.")


def _add_notes(report: Typesetter, results: Results) -> None:
    report.heading("What was left out, replaced or assumed")
    notes = [*findings.all_notes(results), *results.project.import_report]
    for note in notes:
        report.paragraph(note.text)
    if not notes:
        report.paragraph("Nothing.")


def _add_methods(report: Typesetter, results: Results) -> None:
    report.heading("Methods")
    methods = methods_paragraph(results)
    report.paragraph(methods)
    for reference in references(methods):
        report.paragraph(reference)
