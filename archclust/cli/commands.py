"""What each command does and prints."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ..analysis import findings, provenance
from ..analysis.compare import COMPARISON
from ..analysis.pipeline import Cache
from ..analysis.results import STABILITY, Results, analyse, analyse_fully, suggested_k
from ..analysis.sensitivity import SENSITIVITY
from ..analysis.settings import configured, steps
from ..analysis.tables import TABLES, data
from ..engine.progress import ProgressMonitor
from ..io.opening import is_project_file, open_file
from ..io.plain_text import delimited, table_text
from ..io.project_file import SUFFIX, save_project
from ..model.cells import Status
from ..model.messages import ArchClustError, Note
from ..model.project import Project
from ..model.table import Role
from ..model.view import COLUMN
from ..publish.exports import EXPORTS, export
from .arguments import OUTPUTS

Options = dict[str, Any]


def read(options: Options) -> None:
    project, _ = _open(options)
    columns = project.table.having(Role.MEASUREMENT)
    if not options.get("json"):
        return _print_text(table_text(data.variables(project), "\t"))
    status, words = np.array([column.status for column in columns]).T, np.array([each.name.lower() for each in Status])
    values = np.where(status == Status.MEASURED, np.array([column.values for column in columns]).T, np.nan)
    variables = [{"name": column.name, "header": column.header, "unit": column.unit} for column in columns]
    return _print_json({"ids": project.table.ids, "variables": variables, "values": values, "status": words[status]})


def run(options: Options) -> None:
    source, as_json, compare, sensitivity = (
        options["file"],
        *(options.pop(name, False) for name in ("json", "compare", "sensitivity")),
    )
    outputs = {kind: options.pop(name) for name, kind in (OUTPUTS | {"save": "project"}).items() if name in options}
    _check_outputs(source, outputs)
    project, cache = _open(options)
    if "known" in options:
        project = project.with_view(known_column=COLUMN + _description(project, options.pop("known")))
    if options.pop("greyscale", False):
        project = replace(project, page=replace(project.page, greyscale=True))
    if "stability" in options:
        options["replicates"] = options.pop("stability")
    baseline, monitor = not options.pop("no_cloud", False), _monitor()
    project = configured(project, options)
    tested = "replicates" in options or project.recipe.k is None
    results = analyse_fully(project, cache, monitor, tested, baseline)
    if compare:
        results.pipeline.get(COMPARISON)
    if sensitivity:
        results.pipeline.get(SENSITIVITY)
    results = analyse(project, cache, monitor)

    sentences = [findings.stability_sentence(results)] * bool(results.stability_at_k)
    sentences += [findings.comparison_sentence(results), findings.sensitivity_sentence(results)]
    notes = [
        note for note in findings.all_notes(results) if note.text != findings.NO_STRUCTURE or not results.stability_at_k
    ]
    _tell([*notes, *map(Note, filter(None, sentences))])
    for kind, path in outputs.items():
        save_project(project, cache, path) if kind == "project" else export(kind, results, path, monitor)
    return _print_json(_summary(results)) if as_json else _print_text(table_text(TABLES["memberships"](results), "\t"))  # type: ignore[arg-type]


def membership(options: Options) -> None:
    as_json, (project, _) = options.pop("json", False), _open(options)
    tested = replace(project.membership, components=options.pop("components", project.membership.components))
    tested = replace(tested, transform=steps(options.pop("transform", tested.transform)))
    if "groups" not in options and not project.groups:
        raise ArchClustError("Name the column that holds the groups, with --groups COLUMN.")
    project = replace(configured(project, options), membership=tested)
    found = provenance.membership(project, _monitor())
    _tell([*found.notes, Note(findings.membership_sentence(found))])
    ids, chances, verdicts = found.in_table_order(project.table)
    if as_json:
        return _print_json({"ids": ids, "groups": found.groups, "probabilities": chances, "verdicts": verdicts})
    rows = ([name, *own, verdict] for name, own, verdict in zip(ids, chances, verdicts))
    return _print_text(delimited([["ID", *found.groups, "Verdict"], *rows], "\t"))


def _summary(results: Results) -> dict[str, Any]:
    sums, stability, comparison = results.scatter, results.find(STABILITY), results.find(COMPARISON)
    summary: dict[str, Any] = {
        "ids": results.names,
        "variables": results.prepared.measured.names,
        "k": results.k,
        "labels": results.labels,
    }
    summary |= {
        "heights": results.tree.heights if results.cuts_the_tree else [],
        "wss": sums.wss,
        "bss": sums.bss,
        "tss": sums.tss,
    }
    summary |= {"notes": [note.text for note in findings.all_notes(results)], "stability": {}}
    if results.partition.posteriors is not None:
        summary |= {"posteriors": results.partition.posteriors, "bic": dict(results.partition.bics)}
    if stability:
        names = ("ari", "ari_sd", "jaccard", "total", "reliability", "labels")
        summary["stability"] = {str(at_k.k): {name: getattr(at_k, name) for name in names} for at_k in stability.levels}
        summary |= {
            "suggested_k": suggested_k(stability, results.recipe),
            "supported_k": findings.supported_ks(results),
        }
    if comparison and results.k in comparison.ks:
        at = comparison.ks.index(results.k)
        summary["recipes"] = [
            {
                "transform": e.transform,
                "method": e.method,
                "labels": e.labels[at],
                "ari": e.aris[at],
                "total": e.totals[at],
            }
            for e in comparison.entries
        ]
        summary["consensus"] = comparison.tree and comparison.tree.cut(results.k)
    if trials := results.find(SENSITIVITY):
        summary["sensitivity"] = [
            {"change": t.title, "ari": t.ari, "movers": results.names[t.movers], "noise": t.is_noise} for t in trials
        ]
    return summary


def _open(options: Options) -> tuple[Project, Cache]:
    project, cache = open_file(options.pop("file"), *(options.pop(name, None) for name in ("sheet", "nd", "decimal")))
    _tell(project.import_report)
    return project, cache


def _description(project: Project, name: str) -> str:
    if project.table.column(name).role is not Role.DESCRIPTION:
        raise ArchClustError(f"“{name}” is not a descriptive column. Name one that holds sites, wares or the like.")
    return name


def _check_outputs(source: Path, outputs: dict[str, Path]) -> None:
    """Before any work is done."""
    for kind, path in outputs.items():
        suffix = SUFFIX if kind == "project" else EXPORTS[kind].suffix
        if kind in ("project", "workbook", "report") and path.suffix.lower() != suffix:
            raise ArchClustError(f"The name of the {kind} must end in {suffix}, and “{path.name}” does not.")
        if (
            path.exists()
            and source.exists()
            and path.samefile(source)
            and not (kind == "project" and is_project_file(source))
        ):
            raise ArchClustError(
                f"The {kind} would overwrite {source.name}, which is being read. Give it another name."
            )


def _monitor() -> ProgressMonitor:
    def show(doing: str, share: float | None) -> None:
        print(f"{doing} {'' if share is None else f'{share:.0%}'}\x1b[K", end="\r", file=sys.stderr)

    return ProgressMonitor(show if sys.stderr.isatty() else None)


def _tell(notes: Iterable[Note]) -> None:
    for note in notes:
        print("\x1b[K" * sys.stderr.isatty() + note.text, file=sys.stderr)


def _print_text(text: str) -> None:
    print(text.replace("\r\n", "\n"), end="")


def _print_json(content: dict[str, Any]) -> None:
    """NaN is written as null."""
    print(msgspec.json.encode(content, enc_hook=lambda value: value.tolist()).decode())


COMMANDS = {"read": read, "run": run, "membership": membership}
