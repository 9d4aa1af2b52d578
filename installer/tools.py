"""Finding and running the programs that a build uses."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from .launch import SetUpError, install_system_packages


def require(program: str, remedy: str, debian_package: str = "") -> None:
    if shutil.which(program):
        return
    if not (debian_package and sys.platform == "linux"):
        raise SetUpError(f"This build needs {program}. {remedy}")
    install_system_packages([debian_package])


def run(*command: str | Path, **variables: str) -> None:
    if subprocess.call([str(part) for part in command], env=os.environ | variables):
        raise SetUpError(f"The build stopped because {Path(command[0]).name} failed; its message is above.")


def copy_program(source: Path, destination: Path) -> None:
    shutil.copyfile(source, destination)
    destination.chmod(0o755)
