"""The folder that all three installers carry: a Python with the program in it, start.py and the licences."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

from . import conda
from .launch import PINS, ROOT, say
from .licences import write_licences
from .pruning import is_unused_package, prune
from .targets import FILES, OLDEST_MACOS, PYTHON_VERSION, Target
from .tools import run

PYTHON = f"python={PYTHON_VERSION}"
X11_HELPERS = ["xcb-util-cursor", "xcb-util-keysyms", "xcb-util-wm"]  # which Qt needs and many desktops lack
UV = (sys.executable, "-m", "uv", "--quiet")


def assemble(target: Target, bundle: Path, scratch: Path) -> None:
    """Build the whole bundle for a target in the folder `bundle`, with downloads and drafts in `scratch`."""
    python = bundle / "python"
    site_packages = target.site_packages(python)
    say("Fetching Python")
    packages = _add_python(target, python, scratch)
    say("Fetching the libraries")
    wheel = _add_program(target, site_packages, scratch)
    write_licences(bundle / "licences", packages, site_packages)
    prune(python, site_packages)
    _place_libraries(target, python)
    shutil.copy(FILES / "bundle_cache.py", site_packages)
    say("Compiling")
    _compile_to_bytecode(site_packages.parent, scratch)
    shutil.copy(FILES / "start.py", bundle)
    build_id = hashlib.sha256(wheel.read_bytes() + PINS.read_bytes()).hexdigest()[:12]  # names the user's cache
    (bundle / "build.txt").write_text(build_id, encoding="ascii")
    if target.runs_here:
        run(target.interpreter(python), "-I", "-B", FILES / "precompile.py", bundle)
    else:
        say("This bundle cannot run here, so it brings no compiled code, and its first analysis will be slow")


def _add_python(target: Target, python: Path, scratch: Path) -> list[conda.Package]:
    wanted = [PYTHON]
    if target.system == "linux":
        wanted += X11_HELPERS
    options = ["--platform", target.conda_platform]
    if target.system != "windows":
        # Paths that are compiled in, such as that of the mouse pointers, must not lead to the build folder.
        options += ["--relocate-prefix", "/usr"]
    fetched = conda.fetch(scratch / "target", wanted, *options)
    packages = [package for package in fetched if not is_unused_package(package.name)]
    for package in packages:
        package.copy_to(python)
    return packages


def _add_program(target: Target, site_packages: Path, scratch: Path) -> Path:
    """Build the program's wheel, install it with its pinned libraries, and give the wheel's path."""
    run(*UV, "build", "--python", sys.executable, "--out-dir", scratch, ROOT)
    (wheel,) = scratch.glob("*.whl")
    platform = ("--python-platform", target.wheel_platform, "--python-version", PYTHON_VERSION)
    # uv splits the name of a constraints file at spaces.
    pinned = ("--directory", PINS.parent, "--constraint", PINS.name, "--only-binary", ":all:")
    place = ("--python", sys.executable, "--target", site_packages, "--link-mode", "copy")
    run(*UV, "pip", "install", *platform, *pinned, *place, wheel, MACOSX_DEPLOYMENT_TARGET=OLDEST_MACOS)
    return wheel


def _place_libraries(target: Target, python: Path) -> None:
    """Put conda's libraries where they are found without an activated environment."""
    if target.system == "windows":
        for library in python.glob("Library/bin/*.dll"):
            shutil.copy(library, python)
        shutil.rmtree(python / "Library")
    if target.system == "linux":
        for library in list(python.glob("lib/libxcb-*")):
            library.rename(target.site_packages(python) / "PySide6" / "Qt" / "lib" / library.name)


def _compile_to_bytecode(library: Path, scratch: Path) -> None:
    """An installed folder may be read-only, and installing changes the files' dates."""
    conda.fetch(scratch / "host", [PYTHON])
    python = scratch / "host" / ("python.exe" if os.name == "nt" else "bin/python")
    run(python, "-I", "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "-s", library, library)
