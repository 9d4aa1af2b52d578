"""What a bundle leaves out because the program never loads it. The self-test of a bundle is the check."""

import re
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

UNUSED_PACKAGES = (
    *("ca-certificates", "openssl", "pip"),  # the program uses no network
    *("libsqlite", "ncurses", "python_abi", "readline", "tk", "tzdata", "zstd", "icu"),
    *("_openmp_mutex", "ld_impl_*", "libgomp", "vc", "vcomp14"),
    *("libgcc*", "libstdcxx*", "libxcb", "pthread-stubs", "ucrt", "xorg-*"),  # every system has its own
)
UNUSED_IN_PYTHON = (
    *("include", "libs", "share", "man", "etc", "Scripts", "Tools", "compiler_compat", "*-conda*-linux-gnu"),
    *("lib/pkgconfig", "lib/cmake", "lib/libpython*.so*", "lib/python*/config-*", "Library/lib", "Library/include"),
    *("**/*.a", "**/*.lib", "**/*.pdb", "**/*.pyi", "**/_test*.so", "**/_test*.pyd", "**/__pycache__"),
)
UNUSED_IN_STANDARD_LIBRARY = ("ensurepip", "idlelib", "pydoc_data", "sqlite3", "test", "tkinter", "turtledemo", "venv")
UNUSED_EXTENSIONS = ("_curses*", "_hashlib.*", "_sqlite3.*", "_ssl.*", "_tkinter.*", "readline.*")
UNUSED_IN_SITE_PACKAGES = (
    *("bin", "share", ".lock", "*/**/tests", "pyqtgraph/examples", "matplotlib/*/sample_data", "*/lib/cmake"),
    *("reportlab/fonts", "docx/templates/default-docx-template"),  # one of those fonts is under the GPL
    *("conda-site.pth", "*/direct_url.json"),  # these name folders of the computer that built the bundle
)

QT_MODULES = {"Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets", "Test"}  # pyqtgraph imports the last three
QT_LINUX_MODULES = {"DBus", "XcbQpa", "WaylandClient", "WlShellIntegration"}
QT_PLUGINS = re.compile("cocoa|windows|xcb|wayland|offscreen|xdg|bradient|adwaita|gtk3|compose|ibus|svg|jpeg|style")
QT_FOLDERS = {"Qt", "lib", "plugins", "support"}
QT_SUPPORT = re.compile(r"\.py$|pyside6\.abi3|^libicu|^msvcp|^vcruntime")


def is_unused_package(name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in UNUSED_PACKAGES)


def prune(python: Path, site_packages: Path) -> None:
    """Delete the unused parts of a bundle's Python and its libraries."""
    _remove_matching(python, UNUSED_IN_PYTHON)
    _remove_matching(site_packages.parent, UNUSED_IN_STANDARD_LIBRARY)
    _remove_matching(site_packages, UNUSED_IN_SITE_PACKAGES)
    for extensions in (python / "DLLs", site_packages.parent / "lib-dynload"):
        _remove_matching(extensions, UNUSED_EXTENSIONS)
    for program in list(python.glob("bin/*")):
        if not re.fullmatch(r"python[\d.]*", program.name):
            _remove(program)
    _prune_qt(site_packages / "PySide6")


def _prune_qt(qt: Path) -> None:
    for path in [*qt.glob("*"), *qt.glob("Qt/*"), *qt.glob("Qt/lib/*")]:
        if not _is_used_part_of_qt(path.name):
            _remove(path)
    for plugin in list(qt.glob("**/plugins/*/*")):
        if not QT_PLUGINS.search(plugin.name) or plugin.parent.name.endswith("-server"):
            _remove(plugin)


def _is_used_part_of_qt(name: str) -> bool:
    if module := re.match(r"(?:lib)?Qt6?([A-Z]\w+)", name):
        return module[1] in QT_MODULES | QT_LINUX_MODULES
    return name in QT_FOLDERS or bool(QT_SUPPORT.search(name))


def _remove_matching(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            _remove(path)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
