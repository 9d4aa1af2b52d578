"""The PDF report: the finding, the figures, the tables, what was left out or replaced, and the methods."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..analysis import findings
from ..analysis.methods_text import methods_paragraph
from ..analysis.provenance import MEMBERSHIP
from ..analysis.references import references
from ..analysis.results import Results
from ..analysis.saved import credit
from ..analysis.sourcing.roster import is_sourcing
from ..analysis.sourcing.words import membership_sentence, self_test_sentences, sourcing_methods
from ..analysis.tables import TABLES
from ..engine.labels import UNGROUPED, cluster_members
from ..engine.progress import ProgressMonitor
from ..engine.stability import RELIABLE
from ..figures.catalogue import FIGURES
from ..figures.objects import count_clustered
from ..io.safe_write import replacing
from ..model.messages import Note, listing
from .figures import drawable
from .printer import POINTS_IN_MM, Paper, print_style, write_pages
from .typeset import Typesetter

CLUSTERING_TABLES = ("clusters", "ari", "jaccard", "cross", "cluster_means", "recipes", "sensitivity")
SOURCING_TABLES = ("sources", "unknowns", "self_test", "confusion", "group_means")
SOURCING_FIGURES = ("sources", "elements", "discriminant")
FONT_SIZE = 8.0
MOST_NAMED = 150  # clusters, and members of each


def write_report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    """Lay out the report of these results on A4 pages, and write it as a PDF."""
    project = results.project
    style = print_style(replace(project.page, font_size=FONT_SIZE))
    report = Typesetter(style, footer=f"{project.title} · {findings.recipe_title(project)}")
    _add_title(report, results)
    _add_finding(report, results)
    figures = drawable(results)
    tables = [*CLUSTERING_TABLES, *SOURCING_TABLES]
    if is_sourcing(project):  # the job in hand comes first
        figures = sorted(figures, key=lambda name: name not in SOURCING_FIGURES)
        tables = [*SOURCING_TABLES, *CLUSTERING_TABLES]
    _add_figures(report, results, figures, monitor)
    _add_tables(report, results, tables)
    _add_members(report, results)
    _add_notes(report, [*findings.all_notes(results), *project.import_report])
    _add_methods(report, methods_paragraph(results))
    with replacing(path) as stream:
        write_pages(_with_progress(report.pages, monitor), stream)


def write_sourcing_report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    """Write a report of the sourcing alone, with nothing of the clusters."""
    project = results.project
    found = results.pipeline.get(MEMBERSHIP)
    report = Typesetter(print_style(replace(project.page, font_size=FONT_SIZE)), footer=f"{project.title} · Sources")
    report.heading(project.title)
    if project.credit:
        report.paragraph(project.credit, soft=True)
    report.heading("Finding")
    report.paragraph(" ".join([membership_sentence(project, found), *self_test_sentences(found)]))
    report.blank_line()
    _add_figures(report, results, [name for name in drawable(results) if name in SOURCING_FIGURES], monitor)
    _add_tables(report, results, SOURCING_TABLES)
    _add_notes(report, [*found.assessment.warnings, *found.assessment.notes, *project.import_report])
    _add_methods(report, sourcing_methods(project, found, credit(results.pipeline)))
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
        sourced = " ".join([membership_sentence(results.project, membership), *self_test_sentences(membership)])
        sentences.insert(0 if is_sourcing(results.project) else len(sentences), sourced)
    report.heading("Finding")
    for sentence in sentences:
        if sentence:
            report.paragraph(sentence)
    report.blank_line()


def _add_figures(report: Typesetter, results: Results, names: Sequence[str], monitor: ProgressMonitor) -> None:
    for number, name in enumerate(names, 1):
        monitor.report("Laying out the report")
        figure = FIGURES[name]
        height = figure.report_height * POINTS_IN_MM
        report.figure(figure.build(results, report.style), height, f"Figure {number}. {figure.title}. {figure.caption}")


def _add_tables(report: Typesetter, results: Results, names: Sequence[str]) -> None:
    built = [TABLES[name].build(results) for name in names]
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


def _add_notes(report: Typesetter, notes: Sequence[Note]) -> None:
    report.heading("What was left out, replaced or assumed")
    for note in notes:
        report.paragraph(note.text)
    if not notes:
        report.paragraph("Nothing.")


def _add_methods(report: Typesetter, methods: str) -> None:
    report.heading("Methods")
    report.paragraph(methods)
    for reference in references(methods):
        report.paragraph(reference)
