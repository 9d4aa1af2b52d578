"""The tables that come with the program."""

from dataclasses import dataclass, replace
from importlib.resources import as_file, files

from ..model.accepted import add_accepted
from ..model.library import grouped_by
from ..model.project import Project
from .accepted_values import read_accepted
from .opening import open_file


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    credit: str
    source_column: str = ""  # in an example of sourcing, whose finds have no entry there
    has_accepted_values: bool = False  # of its standards, in a second file


EXAMPLES = {
    "pottery": Example(
        "Romano-British pottery",
        "45 sherds from five kilns in three regions; 9 oxides",
        "Tubb, Parker & Nickless (1980), Archaeometry 22, 153–171, as tabulated in Hothorn & Everitt's HSAUR3.",
    ),
    "protein": Example(
        "Protein sources in Europe",
        "25 countries and 9 foods: north and south differ, but shade into each other",
        "Protein sources in 25 European countries, as tabulated by J. Graffelman (SISG 2021).",
    ),
    "glass": Example(
        "Glass (simulated)",
        "Two groups of 40, and one object that log-ratios make an outlier",
        "Simulated data, made for teaching. These are not measurements of real glass.",
    ),
    "obsidian": Example(
        "Obsidian (simulated)",
        "60 finds from three levels, to source against five outcrops",
        "Simulated data, made for teaching. These are not measurements of real obsidian.",
        source_column="Source",
    ),
    "run": Example(
        "A raw pXRF run (simulated)",
        "48 sherds read on two drifting instruments, with standards to calibrate by",
        "Simulated data, made for teaching. The sherds, the instruments and the standards are all invented.",
        has_accepted_values=True,
    ),
}


def open_example(name: str) -> Project:
    """Open one of `EXAMPLES`, under its title and with its credit."""
    with as_file(files("archclust_resources") / "examples" / f"{name}.csv") as path:
        project, _ = open_file(path)
    example = EXAMPLES[name]
    if example.source_column:
        project = grouped_by(project, example.source_column)
    if example.has_accepted_values:
        with as_file(files("archclust_resources") / "examples" / f"{name}-accepted.csv") as path:
            project = add_accepted(project, read_accepted(path))
    return replace(project, title=example.title, credit=example.credit)
