"""The systems that an installer is built for, and what every installer says about the program."""

import platform
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

from .launch import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION: str = PROJECT["version"]
FILES = ROOT / "installer" / "files"
PYTHON_VERSION = "3.13"
OLDEST_GLIBC = "2.34"  # both are Qt's limits
OLDEST_MACOS = "14.4"
MANYLINUX = "manylinux_" + OLDEST_GLIBC.replace(".", "_")


@dataclass(frozen=True)
class Target:
    system: str
    processor: str
    conda_platform: str
    wheel_platform: str

    @property
    def title(self) -> str:
        return f"ArchClust-{VERSION}-{self.system}-{self.processor}"

    @property
    def runs_here(self) -> bool:
        system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
        processor = platform.machine().replace("AMD64", "x86_64")
        return system == self.system and processor == self.processor

    def interpreter(self, python: Path) -> Path:
        if self.system == "windows":
            return python / "python.exe"
        return python / "bin" / "python3"

    def site_packages(self, python: Path) -> Path:
        if self.system == "windows":
            return python / "Lib" / "site-packages"
        return python / "lib" / f"python{PYTHON_VERSION}" / "site-packages"


TARGETS = {
    "linux": Target("linux", "x86_64", conda_platform="linux-64", wheel_platform=f"x86_64-{MANYLINUX}"),
    "windows": Target("windows", "x86_64", conda_platform="win-64", wheel_platform="x86_64-pc-windows-msvc"),
    "macos": Target("macos", "arm64", conda_platform="osx-arm64", wheel_platform="aarch64-apple-darwin"),
    "macos-intel": Target("macos", "x86_64", conda_platform="osx-64", wheel_platform="x86_64-apple-darwin"),
}
