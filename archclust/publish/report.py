"""The PDF report: the finding, the figures, the tables, what was left out or replaced, and the methods."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..analysis import findings
from ..analysis.methods_text import methods_paragraph, references
from ..analysis.provenance import MEMBERSHIP
from ..analysis.results import Results
from ..analysis.tables import TABLES
from ..engine.progress import ProgressMonitor
from ..engine.stability import RELIABLE
from ..figures.catalogue import FIGURES
from ..io.safe_write import replacing
from ..model.messages import count, listing
from .figures import drawable
from .printer import POINTS_IN_MM, Paper, print_style, write_pages
from .typeset import Document

TABLED = (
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
HEIGHTS = {"dendrogram": 130, "heatmap": 135, "biplot": 95, "pairs": 140, "variation": 120, "agreement": 120}  # mm
SMALL = {
    "stability": 70,
    "flow": 70,
    "wss": 48,
    "silhouette-by-k": 48,
    "bic": 55,
    "scree": 55,
    "profiles": 70,
    "silhouettes": 70,
}
MOST_NAMED = 150


def write_report(results: Results, path: Path, monitor: ProgressMonitor) -> None:
    project = results.project
    style = print_style(replace(project.page, font_size=8.0))
    document = Document(style, f"{project.title} · {findings.recipe_title(project)}")
    document.heading(project.title)
    size = count(len(results.keys), results.recipe.subject[:-1])
    document.paragraph(
        f"{project.analysis.name}: {size} · {findings.recipe_title(project)}. {project.credit}", soft=True
    )
    _finding(document, results)

    for number, name in enumerate(drawable(results), 1):
        monitor.report("Laying out the report")
        figure, height = FIGURES[name], (HEIGHTS | SMALL).get(name, 100) * POINTS_IN_MM
        document.figure(figure.build(results, style), height, f"Figure {number}. {figure.title}. {figure.caption}")
    document.heading("Tables", kept_with=20 * document.leading)
    for number, table in enumerate(filter(None, (TABLES[name](results) for name in TABLED)), 1):
        document.table(table, f"Table {number}. {table.title}.")
    _members(document, results)

    document.heading("What was left out, replaced or assumed")
    for text in [note.text for note in (*findings.all_notes(results), *project.import_report)] or ["Nothing."]:
        document.paragraph(text)
    document.heading("Methods")
    paragraph = methods_paragraph(results)
    for text in (paragraph, *references(paragraph)):
        document.paragraph(text)

    def pages() -> Iterator[Paper]:
        for done, page in enumerate(document.pages):
            monitor.report("Writing the report", done / len(document.pages))
            yield page

    with replacing(path) as stream:
        write_pages(pages(), stream)


def _finding(document: Document, results: Results) -> None:
    document.heading("Finding")
    membership = results.find(MEMBERSHIP)
    sentences = [
        findings.stability_sentence(results),
        findings.comparison_sentence(results),
        findings.sensitivity_sentence(results),
    ]
    for sentence in filter(None, [*sentences, findings.membership_sentence(membership) if membership else ""]):
        document.paragraph(sentence)
    document.y += document.leading


def _members(document: Document, results: Results) -> None:
    document.heading("Members")
    names = results.names.copy()
    if results.stability_at_k:
        names[findings.doubtful(results.stability_at_k)] += "*"
        document.paragraph(f"An asterisk marks a reliability under {RELIABLE:.0%}.", soft=True)
    for label in range(1, min(results.k, MOST_NAMED) + 1):
        document.paragraph(f"Cluster {label}: {listing(list(names[results.labels == label]), MOST_NAMED)}.")
