"""Packages from conda-forge, whose Python runs from any folder and can be fetched for any system."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from .targets import OLDEST_GLIBC, OLDEST_MACOS
from .tools import run

OLDEST_SYSTEMS = {"CONDA_OVERRIDE_GLIBC": OLDEST_GLIBC, "CONDA_OVERRIDE_OSX": OLDEST_MACOS, "CONDA_OVERRIDE_WIN": "10"}


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    licence_folder: Path
    prefix: Path
    files: list[str]

    def copy_to(self, folder: Path) -> None:
        for name in self.files:
            if os.path.lexists(self.prefix / name):  # compiled Python files are listed but not made
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.prefix / name, folder / name, follow_symlinks=False)


def fetch(prefix: Path, wanted: list[str], *options: str) -> list[Package]:
    """Install the wanted packages, and all that they need, in `prefix`. The options go to micromamba."""
    channel = ("--override-channels", "--channel", "conda-forge")
    create = ("micromamba", "create", "--yes", "--quiet", "--no-pyc")
    run(*create, "--prefix", prefix, *channel, *options, *wanted, **OLDEST_SYSTEMS)
    return [_read_record(path, prefix) for path in sorted(prefix.glob("conda-meta/*.json"))]


def _read_record(path: Path, prefix: Path) -> Package:
    record = json.loads(path.read_bytes())
    return Package(
        name=record["name"],
        version=record["version"],
        licence=record["license"],
        licence_folder=Path(record["extracted_package_dir"], "info", "licenses"),
        prefix=prefix,
        files=record["files"],
    )
