"""The sections that a report can have, and which of them are ticked for each job."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..analysis.methods_text import methods_paragraph
from ..analysis.purpose import Purpose, purpose_of, reports_clusters
from ..analysis.results import Results
from ..analysis.view_settings import SwitchSetting
from ..figures.catalogue import FIGURES
from ..figures.figure import Figure
from ..figures.quality import QUALITY_FIGURES
from ..model.messages import ArchClustError, listing
from ..model.project import Project
from . import report_contents as contents
from .document import Paragraph
from .report_contents import Content

EVERY_JOB = frozenset(Purpose)
FIGURES_HEADING = "Figures"
USUAL_FIGURES = {
    Purpose.CLUSTERING: ("biplot", "elements", "dendrogram"),
    Purpose.GROUPS: ("biplot", "elements", "discriminant"),
    Purpose.SOURCING: ("sources", "elements", "discriminant"),
}


@dataclass(frozen=True)
class Section:
    title: str  # beside its tick
    contents: Callable[[Results], Iterable[Content]]  # nothing where the section does not apply
    usual_for: Collection[Purpose] = ()  # the jobs for which it is ticked at first
    heading: str = ""  # in the report, if not the title
    goes_with_clusters: bool = False  # whether it is also ticked where the groups rest on the clusters


def _methods(results: Results) -> list[Content]:
    """The clustering is described if the report shows it."""
    with_clusters = (
        reports_clusters(results) or is_ticked("clusters", results) or is_ticked("stability-tables", results)
    )
    return [Paragraph(methods_paragraph(results, with_clusters))]


def _alone(figure: Figure, results: Results) -> list[Content]:
    return [figure]


def _figure_section(name: str) -> Section:
    figure = FIGURES[name]
    usual_for = [purpose for purpose, names in USUAL_FIGURES.items() if name in names]
    return Section(f"Figure: {figure.title}", partial(_alone, figure), usual_for, FIGURES_HEADING)


FINDING_GROUPS = (Purpose.CLUSTERING, Purpose.GROUPS)
SECTIONS = {
    "answer": Section("The answer", contents.answer, EVERY_JOB),
    "verdicts": Section("The verdict on each find", contents.verdicts, [Purpose.SOURCING]),
    "members": Section("The members of each group", contents.members, FINDING_GROUPS),
    "cross": Section("The cross-table", contents.cross_table, FINDING_GROUPS),
    "means": Section("The table of means", contents.means, FINDING_GROUPS),
    "kept": Section("Your kept figures", contents.kept, EVERY_JOB, FIGURES_HEADING),
    **{name: _figure_section(name) for name in FIGURES if name not in QUALITY_FIGURES},
    "self-test": Section("The self-test", contents.self_test, [Purpose.GROUPS, Purpose.SOURCING]),
    "confusion": Section("Which groups are confused", contents.confusion),
    "clusters": Section("The clusters", contents.clusters, goes_with_clusters=True),
    "stability-tables": Section("Stability at each K", contents.stability),
    "comparison": Section("Other recipes, and sensitivity", contents.comparison, goes_with_clusters=True),
    "quality": Section("Quality control", contents.quality, EVERY_JOB),
    "notes": Section("What was left out, replaced or assumed", contents.notes, EVERY_JOB),
    "methods": Section("Methods", _methods, EVERY_JOB),
}


def _tick(name: str, results: Results) -> SwitchSetting:
    """Each job has its own ticks, so that a project that turns to sourcing does not keep those for its groups."""
    section = SECTIONS[name]
    purpose = purpose_of(results)
    is_usual = purpose in section.usual_for or (section.goes_with_clusters and reports_clusters(results))
    return SwitchSetting(key=f"report.{purpose}.{name}", title=section.title, default=is_usual)


def is_ticked(name: str, results: Results) -> bool:
    return _tick(name, results).value(results.project)


def with_sections(results: Results, ticked: Collection[str], among: Iterable[str]) -> Project:
    """Give the project with these sections ticked, and the others `among` those on offer unticked."""
    check_sections(ticked)
    project = results.project
    for name in among:
        tick = _tick(name, results)
        if tick.value(project) != (name in ticked):
            project = tick.choose(project, name in ticked)
    return project


def with_only_sections(results: Results, names: Collection[str] | None) -> Results:
    """Give the results with just these sections ticked, or with the project's own ticks if none are named."""
    if names is None:
        return results
    return replace(results, project=with_sections(results, names, among=SECTIONS))


def check_sections(names: Collection[str]) -> None:
    if not names:
        raise ArchClustError("A report needs at least one section. Choose one.")
    unknown = [f"“{name}”" for name in names if name not in SECTIONS]
    if unknown:
        raise ArchClustError(f"A report has no section {listing(unknown)}. Choose from {listing(list(SECTIONS), 60)}.")


def check_report_name(path: Path) -> None:
    if path.suffix.lower() not in (".pdf", ".docx"):
        raise ArchClustError(f"The name of the report must end in .pdf or .docx, and “{path.name}” does not.")
