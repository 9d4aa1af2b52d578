"""What each command does and prints."""

import sys
from collections.abc import Iterable
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ..analysis import findings, provenance
from ..analysis.automatic import second_thoughts
from ..analysis.categories import KNOWN_CLASSES
from ..analysis.compare import COMPARISON
from ..analysis.pipeline import Cache, Stage
from ..analysis.portraits import PORTRAITS
from ..analysis.quality.words import headline, quality_notes
from ..analysis.results import Results, analyse_fully
from ..analysis.sensitivity import SENSITIVITY
from ..analysis.settings import configured
from ..analysis.sourcing.listing import listed_rows
from ..analysis.sourcing.settings import set_up
from ..analysis.sourcing.words import membership_sentence, sourcing_notes
from ..analysis.tables import data
from ..analysis.tables.clusters import MEMBERS_TABLE
from ..analysis.tables.sourcing import SOURCES_BY
from ..engine.progress import ProgressMonitor
from ..io.importing import ReadOptions
from ..io.opening import is_project_file, open_file
from ..io.other_tables import file_and_sheet
from ..io.plain_text import delimited, table_text
from ..io.project_file import SUFFIX, save_project
from ..io.quality_options import QualityOptions, with_quality_options
from ..model.cells import Status
from ..model.messages import ArchClustError, Note, listing
from ..model.project import Project
from ..model.steps import AppendBatch, JoinMeasurements
from ..model.table import Role
from ..model.view import COLUMN
from ..publish.exports import EXPORTS, export
from ..publish.quality import quality_methods, quality_tables, write_quality_figures, write_quality_workbook
from ..publish.report_sections import check_report_name, check_sections, with_only_sections
from ..publish.sourcing import write_sourcing_report, write_sourcing_workbook
from .arguments import OUTPUTS
from .summary import summary

Options = dict[str, Any]

STUDIES: dict[str, Stage[Any]] = {"compare": COMPARISON, "sensitivity": SENSITIVITY}  # by the option that asks for it
PROJECT = "project"  # a kind of output, beside the exports
CLEAR_LINE = "\x1b[K"


def read(options: Options) -> None:
    """Print how a file is read: its variables as text, or every cell as JSON."""
    project, _ = _open(options.pop("file"), ReadOptions.taken_from(options))
    if not options.get("json"):
        _print_text(table_text(data.variables(project), "\t"))
        return
    columns = project.table.having(Role.MEASUREMENT)
    status = np.array([column.status for column in columns]).T
    status_words = np.array([each.name.lower() for each in Status])
    content = {
        "ids": project.table.ids,
        "kinds": project.quality.kinds_of(project.table.keys),
        "variables": [{"name": column.name, "header": column.header, "unit": column.unit} for column in columns],
        "values": np.array([column.measured_values for column in columns]).T,
        "status": status_words[status],
    }
    _print_json(content)


def run(options: Options) -> None:
    """Cluster, write the files that were asked for, and print the clusters.

    Each step takes the options that it knows, and those left at the end are the recipe's.
    """
    as_json = options.pop("json", False)
    outputs = _take_outputs(options)
    sections = _take_sections(options, outputs)
    studies = [stage for name, stage in STUDIES.items() if options.pop(name, False)]
    with_clouds = not options.pop("no_cloud", False)
    project, cache = _open(options.pop("file"), ReadOptions.taken_from(options))
    project = _with_view(_checked(project, options), options)
    if "stability" in options:
        options["replicates"] = options.pop("stability")
    project = configured(project, options)

    monitor = _monitor()
    with_stability = "replicates" in options or project.recipe.k is None
    results = analyse_fully(project, cache, monitor, stability=with_stability, baseline=with_clouds)
    if results.is_own_partition:
        studies.append(PORTRAITS)
    for stage in studies:
        results.pipeline.get(stage)
    _tell_findings(results)

    for kind, path in outputs.items():
        if kind == PROJECT:
            save_project(project, cache, path)
        else:
            export(kind, with_only_sections(results, sections), path, monitor)
    if as_json:
        _print_json(summary(results))
    else:
        members = MEMBERS_TABLE.build(results)
        assert members is not None
        _print_text(table_text(members, "\t"))


def membership(options: Options) -> None:
    """Test each object's membership in each group, and print the probabilities, verdicts and reasons."""
    as_json = options.pop("json", False)
    outputs = _take_outputs(options)
    sections = _take_sections(options, outputs)
    count_by = options.pop("count_by", None)
    library_path = options.pop("references", None)
    library_sheet = options.pop("references_sheet", None)
    if library_path and any(_is_same_file(path, library_path) for path in outputs.values()):
        raise ArchClustError(f"{library_path.name} holds the references, and is never written to. Choose another name.")
    reading = ReadOptions.taken_from(options)
    project, cache = _open(options.pop("file"), reading)
    library = _open(library_path, reading.for_another_file(library_sheet))[0] if library_path else None
    project = set_up(_checked(project, options), library, options)
    if count_by:
        project = SOURCES_BY.choose(project, COLUMN + project.table.column(count_by).name)

    monitor = _monitor()
    found = provenance.saved_membership(project, cache, monitor)
    notes = sourcing_notes(project, found)
    _tell([*notes, Note(membership_sentence(project, found))])
    for kind, path in outputs.items():
        if kind == PROJECT:
            save_project(project, cache, path)
        elif kind == "report":
            write_sourcing_report(project, cache, sections, path, monitor)
        else:
            write_sourcing_workbook(project, found, f"ArchClust {version('archclust')}", path, monitor)

    rows = listed_rows(project, found, only_finds=library is not None)
    if as_json:
        _print_json({**asdict(rows), "groups": found.groups, "notes": [note.text for note in notes]})
    else:
        lines = zip(rows.ids, rows.probabilities, rows.verdicts, rows.reasons)
        cells = [[name, *probabilities, verdict, reason] for name, probabilities, verdict, reason in lines]
        _print_text(delimited([["ID", *found.groups, "Verdict", "Reason"], *cells], "\t"))


def quality(options: Options) -> None:
    """Print one table of quality control, or all of them as JSON."""
    outputs = _take_outputs(options)
    project, cache = _open(options.pop("file"), ReadOptions.taken_from(options))
    project = _checked(project, options)
    tables = quality_tables(project)
    name = options.get("table", "elements")
    if name not in tables:
        raise ArchClustError(f"This run has no table “{name}”. Choose from {listing(list(tables), 10) or 'none'}.")
    notes = [Note(headline(project)), *quality_notes(project)]
    _tell(notes)
    for kind, path in outputs.items():
        if kind == PROJECT:
            save_project(project, cache, path)
        elif kind == "figures":
            write_quality_figures(project, path)
        else:
            write_quality_workbook(project, path, _monitor())
    if options.get("json"):
        columns = {
            name: {field.header.replace("\n", " "): field.values for field in table.fields}
            for name, table in tables.items()
        }
        _print_json({"tables": columns, "notes": [note.text for note in notes], "methods": quality_methods(project)})
    else:
        _print_text(table_text(tables[name], "\t"))


def _checked(project: Project, options: Options) -> Project:
    """Apply the options of quality control, and tell of the steps that they add."""
    checked = with_quality_options(project, QualityOptions.taken_from(options))
    _tell(Note(sentence) for sentence in checked.history if sentence not in project.history)
    return checked


def _open(path: Path, reading: ReadOptions) -> tuple[Project, Cache]:
    project, cache = open_file(path, reading)
    _tell(project.import_report)
    if reading.to_append or reading.to_join:
        parts = [step for step in project.steps if isinstance(step, AppendBatch | JoinMeasurements)]
        _tell(Note(step.describe(project.table)) for step in parts)
    return project, cache


def _with_view(project: Project, options: Options) -> Project:
    if "known" in options:
        name = options.pop("known")
        if project.table.column(name).role is not Role.DESCRIPTION:
            raise ArchClustError(f"“{name}” is not a descriptive column. Name one that holds sites, wares or the like.")
        project = KNOWN_CLASSES.choose(project, COLUMN + name)
    if options.pop("greyscale", False):
        project = replace(project, page=replace(project.page, greyscale=True))
    return project


def _take_outputs(options: Options) -> dict[str, Path]:
    """The path of each kind of file to be written, checked before any work is done."""
    outputs = {}
    for name, kind in (OUTPUTS | {"save": PROJECT}).items():
        if name in options:
            outputs[kind] = options.pop(name)
            _check_output(kind, outputs[kind], source=options["file"])
            if "accepted" in options:
                _check_output(kind, outputs[kind], source=options["accepted"])
            for other in (*options.get("append", ()), *options.get("join", ())):
                _check_output(kind, outputs[kind], source=file_and_sheet(other)[0])
    return outputs


def _take_sections(options: Options, outputs: dict[str, Path]) -> list[str] | None:
    if "sections" not in options:
        return None
    if "report" not in outputs:
        raise ArchClustError("--sections chooses what the report holds. Add --report and the name of a file.")
    names = options.pop("sections").replace(",", " ").split()
    check_sections(names)
    return list(names)


def _check_output(kind: str, path: Path, source: Path) -> None:
    suffix = SUFFIX if kind == PROJECT else EXPORTS[kind].suffix
    if kind == "report":
        check_report_name(path)
    if kind in (PROJECT, "workbook") and path.suffix.lower() != suffix:
        raise ArchClustError(f"The name of the {kind} must end in {suffix}, and “{path.name}” does not.")
    is_source = _is_same_file(path, source)
    saves_again = kind == PROJECT and is_source and is_project_file(source)
    if is_source and not saves_again:
        raise ArchClustError(f"The {kind} would overwrite {source.name}, which is being read. Give it another name.")


def _is_same_file(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


def _monitor() -> ProgressMonitor:
    """Progress is shown on a terminal only, each line over the last."""
    if not sys.stderr.isatty():
        return ProgressMonitor()

    def show(doing: str, share: float | None) -> None:
        line = doing if share is None else f"{doing} {share:.0%}"
        print(line + CLEAR_LINE, end="\r", file=sys.stderr)

    return ProgressMonitor(show)


def _tell_findings(results: Results) -> None:
    sentences = [
        second_thoughts(results),
        findings.comparison_sentence(results),
        findings.sensitivity_sentence(results),
    ]
    if results.stability_at_k or results.is_own_partition:
        _tell(findings.notes_on_data(results))  # a lack of structure is told by the sentence
        sentences.insert(0, findings.stability_sentence(results))
    else:
        _tell(findings.all_notes(results))
    _tell(Note(sentence) for sentence in sentences if sentence)


def _tell(notes: Iterable[Note]) -> None:
    clear = CLEAR_LINE if sys.stderr.isatty() else ""
    for note in notes:
        print(clear + note.text, file=sys.stderr)


def _print_text(text: str) -> None:
    print(text.replace("\r\n", "\n"), end="")


def _print_json(content: dict[str, Any]) -> None:
    """NaN is written as null."""
    print(msgspec.json.encode(content, enc_hook=lambda value: value.tolist()).decode())


COMMANDS = {"read": read, "run": run, "membership": membership, "quality": quality}
