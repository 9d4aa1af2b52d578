"""The command line's options, most of them made from the catalogue."""

import argparse
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from ..engine.catalogue import DISTANCES, METHODS, TRANSFORMS, Choice
from ..engine.options import OPTIONS
from ..model.messages import ArchClustError
from ..model.recipe import Recipe

OUTPUTS = {
    "out": "workbook",
    "figures": "figures",
    "report": "report",
    "methods": "methods",
    "script": "script",
    "newick": "newick",
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ArchClustError(f"{message[0].upper()}{message[1:]}. See “{self.prog} --help”.")


def parser() -> Parser:
    top = Parser(prog="archclust-cli", description="Find groups in a table of analyses, and test their stability.")
    top.add_argument("--version", action="version", version=f"ArchClust {version('archclust')}")
    commands = top.add_subparsers(dest="command", required=True)

    def command(name: str, about: str) -> Any:
        own = commands.add_parser(name, help=about, description=about, argument_default=argparse.SUPPRESS)
        own.add_argument("file", type=Path, help="a table, a distance matrix or a project")
        own.add_argument("--sheet", help="the sheet of a workbook")
        own.add_argument("--nd", choices=["below", "missing"], help="what n.d. means in the file")
        own.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
        own.add_argument("--json", action="store_true", help="print JSON")
        if name != "read":
            own.add_argument("--variables", metavar="A,B", help="use only these")
            own.add_argument("--transform", metavar="STEP,STEP", help=f"none, or steps from: {', '.join(TRANSFORMS)}")
            own.add_argument("--groups", metavar="COLUMN", help="the column of groups; a blank is an unknown")
        return own.add_argument

    command("read", "Show how a file is read.")
    _run_options(command("run", "Cluster, and test stability if --stability is given or there is no K."))
    add = command("membership", "Test each object's membership in each group.")
    add("--components", type=int, metavar="N", help="test on this many leading principal components")
    return top


def _run_options(add: Any) -> None:
    add("--distance", type=str.lower, metavar="NAME", help=_listed(DISTANCES))
    add("--method", type=str.lower, metavar="NAME", help=_listed(METHODS))
    add("--k", type=int, help="the number of clusters; by default the suggested one")
    add("--stability", type=int, metavar="B", help="test stability with B replicates")
    add("--no-cloud", action="store_true", help="do not test stability against unstructured clouds")
    for name, option in OPTIONS.items():
        if name != "replicates":
            about = f"{option.help} {_listed(option.choices)} Default: {getattr(Recipe, name)}."
            add(
                f"--{name.replace('_', '-')}",
                type=type(getattr(Recipe, name)),
                metavar="NAME" if option.choices else "N",
                help=about,
            )
    add("--divisor", metavar="VARIABLE", help="of alr; by default the last variable")
    add("--weights", type=_weights, metavar="A=2,B=0.5", help="your own weights; 1 where none is given")
    add("--start-from", metavar="ID,ID", help="the objects that k-means starts from")
    add("--compare", action="store_true", help="compare a grid of recipes")
    add("--grid-transforms", nargs="+", metavar="STEP,STEP", help="the grid's transforms")
    add("--grid-methods", nargs="+", metavar="NAME", help="the grid's methods")
    add("--sensitivity", action="store_true", help="leave out each variable in turn")
    add("--known", metavar="COLUMN", help="the column to compare the clusters with")
    add("--out", type=Path, metavar="FILE.xlsx", help="write the workbook")
    add("--figures", type=Path, metavar="FOLDER", help="write each figure as PDF and SVG")
    add("--report", type=Path, metavar="FILE.pdf", help="write the report")
    add("--methods", type=Path, metavar="FILE.txt", help="write the methods paragraph")
    add("--script", type=Path, metavar="FILE.py", help="write a script that repeats the analysis")
    add("--newick", type=Path, metavar="FILE.nwk", help="write the tree")
    add("--greyscale", action="store_true", help="print in grey, with symbols")
    add("--save", type=Path, metavar="FILE.archclust", help="save the project")


def _listed(choices: Mapping[str, Choice]) -> str:
    return " ".join(f"{name}: {choice.help}" for name, choice in choices.items()).replace("%", "%%")


def _weights(text: str) -> dict[str, float]:
    try:
        return {name.strip(): float(weight) for name, weight in (pair.rsplit("=", 1) for pair in text.split(","))}
    except ValueError:
        raise argparse.ArgumentTypeError("write the weights as A=2,B=0.5") from None
