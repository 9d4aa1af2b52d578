"""Run ArchClust from this folder, first setting up whatever is missing.

launch.py [FILE]             start the program
launch.py cli ...            run archclust-cli
launch.py test [ARGUMENTS]   run the tests; the arguments go to pytest
launch.py lint               check style, types and the direction of imports
launch.py build TARGET       build an installer into dist/; `build --help` lists the targets
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
PINS = ROOT / "installer" / "pins.txt"
STAMP = ".venv/set-up.txt"  # written last, so a set-up that was cut off leaves none
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])

# What Qt's Linux wheels take from the system, and the Debian or Ubuntu package that has each.
FONT_PACKAGE = "fonts-dejavu-core"
DRAWING_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libzstd.so.1": "libzstd1",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


class SetUpError(Exception):
    """Its text says what stopped the set-up, and what to do about it."""


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    rest = arguments[1:]
    if command in ("-h", "--help"):
        print(__doc__)
        return 0
    if sys.version_info < OLDEST_PYTHON:
        raise SetUpError(f"ArchClust needs Python 3.11 or newer, and this is Python {sys.version.split()[0]}.")
    if sys.platform == "linux":
        missing = missing_system_packages(command)
        if missing:
            install_system_packages(missing)
    programs = provide_environment(ROOT)
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ.get('PATH', '')}"
    if command == "lint":
        statuses = [subprocess.call([str(programs / name), *options], cwd=ROOT) for name, *options in LINTERS]
        return 1 if any(statuses) else 0
    python = str(programs / "python")
    if command == "test":
        os.chdir(ROOT)
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        return hand_over([python, "-m", "pytest", *rest])
    if command == "build":
        os.chdir(ROOT)
        pip_install(python, ["uv"], ROOT)
        return hand_over([python, "-m", "installer.build", *rest])
    if command == "cli":
        return hand_over([python, "-P", "-m", "archclust.cli", *rest])
    return hand_over([python, str(ROOT / "main.py"), *arguments])


def provide_environment(root: Path) -> Path:
    """Make the checkout's .venv, or bring it up to date, if need be. Give its folder of programs."""
    environment = root / ".venv"
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    python = programs / ("python.exe" if os.name == "nt" else "python")
    requirements = (root / "pyproject.toml").read_bytes() + (root / "installer" / "pins.txt").read_bytes()
    digest = hashlib.sha256(requirements).hexdigest()
    stamp = root / STAMP
    stamp_lines = []  # the folder and the requirements of the last finished set-up
    if stamp.exists() and python.exists():
        stamp_lines = stamp.read_text(encoding="utf-8").splitlines()
    if stamp_lines == [str(root), digest]:
        return programs

    say(f"Setting up ArchClust in {environment}. This needs the internet, and takes a few minutes, once.")
    stamp.unlink(missing_ok=True)
    if str(root) not in stamp_lines:  # new, unfinished or moved
        run_step([sys.executable, "-m", "venv", "--clear", str(environment)], root, f"{environment} could not be made.")
    pip_install(str(python), ["--editable", ".[dev]"], root)
    stamp.write_text(f"{root}\n{digest}", encoding="utf-8")
    return programs


def pip_install(python: str, requirements: list[str], root: Path) -> None:
    options = ["--quiet", "--disable-pip-version-check", "--only-binary", ":all:", "--constraint", "installer/pins.txt"]
    run_step(
        [python, "-m", "pip", "install", *options, *requirements],
        root,
        "The libraries could not be installed. Check the internet connection and the free disk space, and try again.\n"
        "If no version was found for this computer, see the supported systems in docs/installing.md.",
    )


def missing_system_packages(command: str) -> list[str]:
    """List the Debian packages that this command needs and the system lacks."""
    missing = []
    if command not in ("cli", "lint"):
        opens_a_window = command not in ("test", "build")
        libraries = dict(DRAWING_LIBRARIES)
        if opens_a_window and uses_x11():
            libraries.update(X11_LIBRARIES)
        missing += [package for library, package in libraries.items() if not can_load(library)]
        if shutil.which("apt-get") and not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
            missing.append(FONT_PACKAGE)
    if not (ROOT / STAMP).exists() and not importlib.util.find_spec("ensurepip"):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def uses_x11() -> bool:
    default = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return os.environ.get("QT_QPA_PLATFORM", default).startswith("xcb")


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_system_packages(packages: list[str]) -> None:
    """Install Debian packages, or else raise a SetUpError that says how to."""
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        raise SetUpError(f"Install your system's equivalents of these Debian packages, and try again:\n\n    {names}")
    remedy = (
        "Some system packages are missing. Run this line, or ask an administrator to, and try again:\n\n"
        f"    sudo apt-get update && sudo apt-get install {names}"
    )
    as_root = []
    if os.geteuid() != 0:
        if not shutil.which("sudo"):
            raise SetUpError(remedy)
        as_root = ["sudo"] if os.isatty(0) else ["sudo", "--non-interactive"]
    say(f"Installing system packages: {names}")
    # An update fails if any one source does, so only the install decides.
    script = f"apt-get -qq update; DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends {names}"
    run_step([*as_root, "sh", "-c", script], ROOT, remedy)


def run_step(command: list[str], folder: Path, remedy: str) -> None:
    """Run a command in silence. If it fails, raise a SetUpError with its last lines and the remedy."""
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode:
        raise SetUpError("\n".join([*done.stdout.splitlines()[-5:], "", remedy]).strip())


def hand_over(command: list[str]) -> int:
    """Become the command or, on Windows, run it and give its status."""
    if os.name == "posix":
        os.execv(command[0], command)
    return subprocess.call(command)


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)  # standard output is for the command line's results


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except SetUpError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"ArchClust could not be set up: {error}")
    except KeyboardInterrupt:
        say("Stopped. Run the same command to try again.")
        sys.exit(130)
