"""A checkout runs whatever pyproject.toml says, but an installed copy has only what is listed there."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installer.launch import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
SETUPTOOLS = SETTINGS["tool"]["setuptools"]
SOURCES = [*(ROOT / "archclust").rglob("*.py"), *(ROOT / "ui").rglob("*.py")]


def imported_libraries():
    modules = set()
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level == 0:
                modules.add(node.module)
    return {module.partition(".")[0] for module in modules} - sys.stdlib_module_names - set(SETUPTOOLS["package-dir"])


def test_every_folder_of_code_is_a_listed_package():
    listed = set()
    for package in SETUPTOOLS["packages"]:
        top, *inner = package.split(".")
        listed.add(ROOT.joinpath(SETUPTOOLS["package-dir"][top], *inner))
    assert {path.parent for path in SOURCES} <= listed


def test_every_library_that_is_imported_is_required():
    required = {canonicalize_name(Requirement(line).name) for line in SETTINGS["project"]["dependencies"]}
    providers = packages_distributions()
    lacking = [name for name in imported_libraries() if required.isdisjoint(map(canonicalize_name, providers[name]))]
    assert lacking == []
