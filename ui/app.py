"""The program's entry point."""

import argparse
import gc
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

CORE_MODULES = ("archclust.controller.controller", "archclust.controller.warm_up", "archclust.publish.exports")


def main() -> int:
    """Reads the command line, runs the window or the self-test, and returns the exit status."""
    parser = argparse.ArgumentParser(prog="archclust", description="Find groups in archaeometric data.")
    parser.add_argument("file", nargs="?", type=Path, help="a table or a project to open")
    parser.add_argument("--self-test", action="store_true", help="run the main job in the window, and exit with 0 or 1")
    parser.add_argument("--version", action="version", version=f"ArchClust {version('archclust')}")
    options = parser.parse_args()
    load_core()
    if options.self_test:
        from .self_test import self_test

        return self_test()
    from .application import run

    return run(options.file)


def load_core() -> None:
    """Imports the core in the quickest way.

    That is before PySide6, which reads the source of every module imported after it, and with no pauses to collect
    garbage.
    """
    gc.disable()
    for module in CORE_MODULES:
        import_module(module)
