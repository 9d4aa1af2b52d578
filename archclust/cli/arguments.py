"""The command line's options, most of them made from the catalogue."""

import argparse
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from ..engine.catalogue import DISTANCES, METHODS, TRANSFORMS, all_parameters
from ..engine.options import REPLICATES
from ..engine.parameters import (
    Choice,
    ChoiceParameter,
    NumberParameter,
    ObjectsParameter,
    Parameter,
    VariableParameter,
    WeightsParameter,
)
from ..model.messages import ArchClustError
from ..model.sourcing import MembershipTest

# The export that each option writes.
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
    """Build the parser. An option that is not given is absent from its result, so a project's own setting holds."""
    top = Parser(prog="archclust-cli", description="Find groups in a table of analyses, and test their stability.")
    top.add_argument("--version", action="version", version=f"ArchClust {version('archclust')}")
    commands = top.add_subparsers(dest="command", required=True)

    def add_command(name: str, about: str) -> Parser:
        command = commands.add_parser(name, help=about, description=about, argument_default=argparse.SUPPRESS)
        _add_file_options(command)
        return command

    add_command("read", "Show how a file is read.")

    run = add_command("run", "Cluster, and test stability if --stability is given or there is no K.")
    _add_data_options(run)
    _add_quality_options(run)
    _add_recipe_options(run)
    _add_study_options(run)
    _add_output_options(run)

    membership = add_command("membership", "Test each object's membership in each group.")
    _add_data_options(membership)
    _add_quality_options(membership)
    _add_sourcing_options(membership)

    quality = add_command("quality", "Check a run by its standards, blanks and repeats.")
    _add_quality_options(quality)
    add = quality.add_argument
    add("--table", metavar="NAME", help="the table to print; by default, elements")
    add("--out", type=Path, metavar="FILE.xlsx", help="write every table")
    add("--figures", type=Path, metavar="FOLDER", help="write the drift and the calibration as PDF and SVG")
    add("--save", type=Path, metavar="FILE.archclust", help="save the project")
    return top


def _add_file_options(command: Parser) -> None:
    add = command.add_argument
    add("file", type=Path, help="a table, a distance matrix or a project")
    add("--sheet", help="the sheet of a workbook")
    add("--nd", dest="not_detected", choices=["below", "missing"], help="what n.d. means in the file")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--encoding", metavar="NAME", help="of a text file, such as utf-8, cp1250 or mac-roman")
    add("--separator", metavar="MARK", help="of a text file: one character, or tab or space")
    add("--fill-down", action="append", metavar="COLUMN", help="a column whose blanks repeat the cell above")
    other = "another sheet of FILE, or another file, or OTHER.xlsx#SHEET"
    add("--append", action="extend", nargs="+", metavar="TABLE", help=f"add the objects of {other}")
    add("--join", action="extend", nargs="+", metavar="TABLE", help=f"add by id the measurements of {other}")
    add("--json", action="store_true", help="print JSON")


def _add_data_options(command: Parser) -> None:
    add = command.add_argument
    add("--variables", metavar="A,B", help="use only these")
    add("--transform", metavar="STEP,STEP", help=f"none, or steps from: {', '.join(TRANSFORMS)}")
    add("--groups", metavar="COLUMN", help="the column of groups; a blank is an unknown")


def _add_quality_options(command: Parser) -> None:
    add = command.add_argument
    add("--all-samples", action="store_true", help="take no row for a standard or a blank")
    add("--standards", metavar="NAME,NAME", help="rows with these names are standards")
    add("--blanks", metavar="NAME,NAME", help="rows with these names are blanks")
    add("--samples", metavar="NAME,NAME", help="rows with these names are samples")
    add("--accepted", type=Path, metavar="FILE", help="the accepted values of the standards")
    add("--batches", metavar="COLUMN,COLUMN", help="what tells the batches apart, or none")
    add("--pair-repeats", choices=["likely", "all", "none"], help="take S12_01 and S12_02 for one sample, or not")
    add("--sample-column", metavar="COLUMN", help="the column that names each reading's sample")
    add("--calibrate", action="store_true", help="correct each variable and batch where that improves it")
    add("--recommended", action="store_true", help="untick the variables that are best left out")


def _add_sourcing_options(command: Parser) -> None:
    add = command.add_argument
    add("--references", type=Path, metavar="FILE", help="a table or project with the groups; FILE is then the finds")
    add("--references-sheet", metavar="SHEET", help="the sheet of the references' workbook")
    add("--test", choices=list(map(str, MembershipTest)), help="calibrated by default; classical is Hotelling's")
    add("--dilution", action="store_true", help="allow for dilution by temper, in the calibrated test")
    add("--components", type=int, metavar="N", help="use the classical test, on this many principal components")
    add("--count-by", metavar="COLUMN", help="in the workbook, count the sources for each entry of this column")
    add("--out", type=Path, metavar="FILE.xlsx", help="write the sources, the finds and the self-test")
    _add_report_options(command)
    add("--save", type=Path, metavar="FILE.archclust", help="save the project")


def _add_report_options(command: Parser) -> None:
    add = command.add_argument
    add("--report", type=Path, metavar="FILE", help="write the report, as FILE.pdf or for Word as FILE.docx")
    add("--sections", metavar="A,B", help="the report's sections and figures, such as answer,members,biplot,methods")


def _add_recipe_options(command: Parser) -> None:
    add = command.add_argument
    add("--distance", type=str.lower, metavar="NAME", help=_escaped(_listed(DISTANCES)))
    add("--method", type=str.lower, metavar="NAME", help=_escaped(_listed(METHODS)))
    add("--k", type=int, help="the number of clusters; by default the suggested one")
    for parameter in all_parameters().values():
        if parameter is not REPLICATES:  # which --stability gives
            _add_parameter(command, parameter)


def _add_parameter(command: Parser, parameter: Parameter) -> None:
    flag = "--" + parameter.name.replace("_", "-")
    about = parameter.help
    form: dict[str, Any] = {}
    match parameter:
        case NumberParameter():
            form = {"type": type(parameter.default), "metavar": "N"}
            about += f" Default: {parameter.default}."
        case ChoiceParameter():
            form = {"metavar": "NAME"}
            about += f" {_listed(parameter.choices)} Default: {parameter.default}."
        case VariableParameter():
            form = {"metavar": "VARIABLE"}
        case WeightsParameter():
            form = {"type": _weights, "metavar": "A=2,B=0.5"}
            about += " It is 1 where none is given."
        case ObjectsParameter():
            flag = "--start-from"  # users know objects by id, and the recipe knows them by key
            form = {"metavar": "ID,ID"}
    command.add_argument(flag, help=_escaped(about), **form)


def _add_study_options(command: Parser) -> None:
    add = command.add_argument
    add("--stability", type=int, metavar="B", help="test stability with B replicates")
    add("--no-cloud", action="store_true", help="do not test stability against unstructured clouds")
    add("--compare", action="store_true", help="compare a grid of recipes")
    add("--grid-transforms", nargs="+", metavar="STEP,STEP", help="the grid's transforms")
    add("--grid-methods", nargs="+", metavar="NAME", help="the grid's methods")
    add("--sensitivity", action="store_true", help="leave out each variable in turn")
    add("--known", metavar="COLUMN", help="the column to compare the clusters with")


def _add_output_options(command: Parser) -> None:
    add = command.add_argument
    add("--out", type=Path, metavar="FILE.xlsx", help="write the workbook")
    add("--figures", type=Path, metavar="FOLDER", help="write each figure as PDF and SVG")
    _add_report_options(command)
    add("--methods", type=Path, metavar="FILE.txt", help="write the methods paragraph")
    add("--script", type=Path, metavar="FILE.py", help="write a script that repeats the analysis")
    add("--newick", type=Path, metavar="FILE.nwk", help="write the tree")
    add("--greyscale", action="store_true", help="print in grey, with symbols")
    add("--save", type=Path, metavar="FILE.archclust", help="save the project")


def _listed(choices: Mapping[str, Choice]) -> str:
    return " ".join(f"{name}: {choice.help}" for name, choice in choices.items())


def _escaped(about: str) -> str:
    """argparse takes a percent sign in help for a placeholder."""
    return about.replace("%", "%%")


def _weights(text: str) -> dict[str, float]:
    weights = {}
    for pair in text.split(","):
        try:
            name, weight = pair.rsplit("=", 1)
            weights[name.strip()] = float(weight)
        except ValueError:
            raise argparse.ArgumentTypeError("write the weights as A=2,B=0.5") from None
    return weights
