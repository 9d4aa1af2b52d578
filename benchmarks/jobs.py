"""A lab's whole jobs on simulated files, from the file to the answer, in Python, on the command line and in the window.
The window's time lasts until nothing is left to compute or to draw, and is followed by the longest hold of its thread.
With --tables, each real table is also grouped, reported and sourced, with a tenth of its rows as the finds."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import archclust

from . import window_jobs
from .lab_files import LabFiles
from .measuring import command_seconds, duration, header, in_fresh_process, row, seconds
from .tables import with_known_groups

DIAGRAMS = ("spider", "rare-earths", "alkali-silica", "potash-silica")


@dataclass(frozen=True)
class Job:
    """Each way is a function of the lab's files. None is a way that does not offer the job."""

    title: str
    in_python: Callable | None
    arguments: Callable | None  # of the command line
    in_window: Callable


def _source(files):
    archclust.membership(files.finds, "Source", references=files.rocks, report=files.folder / "sources.docx")


def _calibrate(files):
    checked = archclust.quality(files.run, accepted=files.accepted, pair_repeats="likely", calibrate=True)
    checked.export(files.folder / "quality.xlsx")


def _draw_diagrams(files):
    study = archclust.analyse(files.rocks, stability=False)
    for name in DIAGRAMS:
        study.figure(name, files.folder / f"{name}.pdf")


GROUPS = Job(
    "Groups with their trust",
    lambda files: archclust.analyse(files.rocks),
    lambda files: ["run", files.rocks],
    window_jobs.find_groups,
)
REPORT = Job(
    "The same, and a Word report",
    lambda files: archclust.analyse(files.rocks).export(files.folder / "report.docx"),
    lambda files: ["run", files.rocks, "--report", files.folder / "report.docx"],
    window_jobs.write_report,
)
SOURCING = Job(
    "Source a tenth as many finds, and report them",
    _source,
    lambda files: [
        *("membership", files.finds, "--references", files.rocks, "--groups", "Source"),
        *("--report", files.folder / "sources.docx"),
    ],
    window_jobs.source_finds,
)
JOBS = (
    GROUPS,
    REPORT,
    SOURCING,
    Job(
        "Pair repeats, calibrate, and export the checks",
        _calibrate,
        lambda files: [
            *("quality", files.run, "--accepted", files.accepted, "--pair-repeats", "likely", "--calibrate"),
            *("--out", files.folder / "quality.xlsx"),
        ],
        window_jobs.calibrate,
    ),
    Job(
        "Append a batch, and join a table",
        lambda files: archclust.read(files.majors, append=files.more_majors, join=files.rare_earths),
        lambda files: ["read", files.majors, "--append", files.more_majors, "--join", files.rare_earths],
        window_jobs.append_and_join,
    ),
    Job("Four geochemical diagrams", _draw_diagrams, None, window_jobs.draw_diagrams),
    Job("A plate of those four", None, None, window_jobs.print_plate),
    Job("A ratio, totals, new units, and carbonate", None, None, window_jobs.prepare),
    Job("Join two clusters, and look at every page", None, None, window_jobs.look_at_everything),
)


def run(options):
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy has its bytecode
    header("Job", "Table", "Python", "Command line", "Window", "Longest hold")
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        small = LabFiles.write(folder, 200)
        for job in JOBS:
            if job.in_python:
                job.in_python(small)  # compiles, if need be
        for size in (200,) if options.quick else (300, 3000, 30_000):
            files = LabFiles.write(folder, size)
            for job in JOBS:
                _report(job, files, f"{size:,} objects")
        if options.tables:
            for name, project, known in with_known_groups(options):
                files = _real_files(folder, project, known)
                for job in (GROUPS, REPORT, SOURCING):
                    _report(job, files, f"{name} ({len(known):,})")


def _real_files(folder, project, known):
    """Put a real table in place of the rocks and the finds."""
    files = LabFiles.write(folder, 200)
    table = project.table
    cells = {column.name: map(column.text, range(len(table))) for column in project.recipe.variables(table)}
    frame = pd.DataFrame({"Source": known} | {name: list(texts) for name, texts in cells.items()}, table.ids)
    frame[[row % 10 > 0 for row in range(len(frame))]].to_csv(files.rocks, index_label="Sample")
    frame[::10].drop(columns="Source").to_csv(files.finds, index_label="Sample")
    return files


def _report(job, files, table):
    in_python = ""
    if job.in_python:
        in_python = duration(seconds(partial(job.in_python, files)))
    on_command_line = ""
    if job.arguments:
        on_command_line = duration(command_seconds(sys.executable, "-m", "archclust.cli", *job.arguments(files)))
    (in_window, hold), _ = in_fresh_process(window_jobs.timed, job.in_window, files)
    row(job.title, table, in_python, on_command_line, duration(in_window), f"{hold:.0f} ms")
