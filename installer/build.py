"""`launch.py build TARGET`: assemble the bundle in build/, and wrap it as an installer in dist/."""

import argparse
import os
import shutil
import sys

from . import linux, macos, windows
from .launch import ROOT, SetUpError
from .targets import TARGETS
from .tools import require

BUILDERS = {"linux": linux.build, "windows": windows.build, "macos": macos.build}


def main() -> None:
    parser = argparse.ArgumentParser(prog="launch.py build", description="Build an installer into dist/.")
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--quick", action="store_true", help="compress lightly: a larger file, sooner")
    options = parser.parse_args()
    require("micromamba", "It is a single program, from the mamba project; put it on the PATH.")
    os.umask(0o022)  # the files are for every user of the computer they are installed on
    target = TARGETS[options.target]
    scratch = ROOT / "build" / options.target
    output = ROOT / "dist"
    if scratch.exists():
        shutil.rmtree(scratch)
    scratch.mkdir(parents=True)
    output.mkdir(exist_ok=True)
    build = BUILDERS[target.system]
    for installer in build(target, scratch, output, options.quick):
        print(f"{installer} ({installer.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    try:
        main()
    except SetUpError as error:
        sys.exit(str(error))
