"""Finding and running the programs that a build uses."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .launch import SetUpError, install_system_packages


def require(program: str, remedy: str, debian_package: str = "") -> None:
    """See that a program is at hand: install its Debian package on Linux, or else stop with the remedy."""
    if shutil.which(program):
        return
    if debian_package and sys.platform == "linux":
        install_system_packages([debian_package])
    else:
        raise SetUpError(f"This build needs {program}. {remedy}")


def run(*command: str | Path, **variables: str) -> None:
    """Run a command with these variables added to its environment, and stop the build if it fails."""
    status = subprocess.call([str(part) for part in command], env=os.environ | variables)
    if status != 0:
        raise SetUpError(f"The build stopped because {Path(command[0]).name} failed; its message is above.")


def copy_program(source: Path, destination: Path) -> None:
    shutil.copyfile(source, destination)
    destination.chmod(0o755)
