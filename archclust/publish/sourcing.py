"""The result of sourcing as one file: a workbook, which needs no clustering, or a report."""

from collections.abc import Collection
from pathlib import Path

from ..analysis.pipeline import Cache
from ..analysis.references import references
from ..analysis.results import analyse
from ..analysis.sourcing.methods_text import sourcing_methods
from ..analysis.sourcing.outcome import Membership
from ..analysis.sourcing.words import membership_sentence, sourcing_notes
from ..analysis.tables import sourcing
from ..analysis.tables.shape import Field, ResultTable
from ..engine.progress import ProgressMonitor
from ..figures.style import cell_colour
from ..io.workbook import write_workbook
from ..model.project import Project
from .exports import export
from .report_sections import check_report_name, with_only_sections


def write_sourcing_workbook(
    project: Project, found: Membership, credit: str, path: Path, monitor: ProgressMonitor
) -> None:
    """Write the sources, the finds, the self-test, the notes and the methods. `credit` names the program's version."""
    builders = (sourcing.sources, sourcing.sourced_finds, sourcing.unknowns, sourcing.self_tested, sourcing.members)
    tables = [build(project, found) for build in builders]
    notes = [membership_sentence(project, found), *(note.text for note in sourcing_notes(project, found))]
    notes += [note.text for note in project.import_report]
    methods = sourcing_methods(project, found, credit)
    tables.append(ResultTable("Notes", [Field("Note", notes)]))
    tables.append(ResultTable("Methods", [Field("Methods", [methods, *references(methods)])]))
    write_workbook([table for table in tables if table], cell_colour, path, monitor)


def write_sourcing_report(
    project: Project, cache: Cache, sections: Collection[str] | None, path: Path, monitor: ProgressMonitor
) -> None:
    """Write the report of a project that has not been clustered. Its figures need the clusters, but not their trust."""
    check_report_name(path)
    export("report", with_only_sections(analyse(project, cache, monitor), sections), path, monitor)
