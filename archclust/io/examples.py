"""The tables that come with the program."""

from dataclasses import dataclass, replace
from importlib.resources import as_file, files

from ..model.project import Project
from .opening import open_file


@dataclass(frozen=True)
class Example:
    title: str
    about: str
    credit: str


EXAMPLES = {
    "pottery": Example(
        "Romano-British pottery",
        "45 sherds from five kilns in three regions; 9 oxides",
        "Tubb, Parker & Nickless (1980), Archaeometry 22, 153–171, as tabulated in Hothorn & Everitt's HSAUR3.",
    ),
    "protein": Example(
        "Protein sources in Europe",
        "25 countries and 9 foods: a classic of log-ratio analysis",
        "Protein sources in 25 European countries, as tabulated by J. Graffelman (SISG 2021).",
    ),
    "glass": Example(
        "Glass (simulated)",
        "Two groups of 40, and one object that log-ratios make an outlier",
        "Simulated data, made for teaching. These are not measurements of real glass.",
    ),
}


def open_example(name: str) -> Project:
    """Open one of `EXAMPLES`, under its title and with its credit."""
    with as_file(files("archclust_resources") / "examples" / f"{name}.csv") as path:
        project, _ = open_file(path)
    return replace(project, title=EXAMPLES[name].title, credit=EXAMPLES[name].credit)
