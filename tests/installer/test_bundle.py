import re
import struct
from pathlib import Path

import pytest
from PIL import Image

from installer.conda import Package
from installer.icons import write_icon
from installer.launch import ROOT, SetUpError
from installer.licences import write_licences
from installer.mach_o import THIN, UNIVERSAL, check_oldest_system
from installer.pruning import QT_MODULES, is_unused_package, prune
from installer.targets import TARGETS

KEPT = {
    "linux": "Qt/lib/libQt6XcbQpa.so.6 Qt/lib/libicuuc.so.73 Qt/plugins/platforms/libqxcb.so libpyside6.abi3.so.6.12",
    "windows": "Qt6Core.dll QtSvg.pyd msvcp140_2.dll plugins/platforms/qwindows.dll plugins/iconengines/qsvgicon.dll",
    "macos": "Qt/lib/QtDBus.framework/Versions/A/QtDBus Qt/plugins/platforms/libqcocoa.dylib __init__.py",
}
REMOVED = {
    "linux": "Qt/lib/libQt6Quick.so.6 Qt/qml/a/b Qt/plugins/platforms/libqvnc.so libpyside6qml.abi3.so.6.12",
    "windows": "Qt6Network.dll QtSvgWidgets.pyd designer.exe QtCore.pyi plugins/sqldrivers/qsqlite.dll",
    "macos": "Qt/lib/QtQml.framework/Versions/A/QtQml Designer.app/Contents/Info.plist",
}


def make(folder: Path, names: str) -> set[Path]:
    paths = {folder / name for name in names.split()}
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(path.name)
    return paths


@pytest.mark.parametrize("system", KEPT)
def test_pruning_leaves_exactly_what_the_program_loads(tmp_path, system):
    site_packages = TARGETS[system].site_packages(tmp_path)
    kept = make(site_packages / "PySide6", KEPT[system]) | make(tmp_path, "bin/python3 python.exe vcruntime140.dll")
    kept |= make(site_packages, "numpy/testing/__init__.py archclust_docs/tutorial.md ../unittest/case.py")
    make(site_packages / "PySide6", REMOVED[system])
    make(site_packages, "numpy/tests/a.py scipy/linalg/tests/a.py conda-site.pth ../tkinter/ttk.py")
    make(tmp_path, "bin/idle3 include/Python.h python.pdb")
    prune(tmp_path, site_packages)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {path.resolve() for path in kept}


def test_every_qt_module_that_the_window_imports_is_kept():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "ui").rglob("*.py"))
    assert {"Widgets"} <= set(re.findall(r"PySide6(?:\.| import )Qt(\w+)", source)) <= QT_MODULES


def test_gpl_packages_are_left_out_and_the_visual_c_runtime_is_not():
    assert all(map(is_unused_package, ["readline", "ld_impl_linux-64"]))
    assert not any(map(is_unused_package, ["python", "libffi", "vc14_runtime", "xcb-util-cursor"]))


def install_wheel(site_packages: Path, name: str, files: str, version: str = "1.0") -> None:
    info = site_packages / f"{name}-{version}.dist-info"
    make(info, f"METADATA {files}")
    (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\nLicense-Expression: MIT\n")
    (info / "RECORD").write_text("".join(f"{info.name}/{file},,\n" for file in files.split()))


def test_every_component_brings_its_licence(tmp_path):
    make(tmp_path / "conda", "LICENSE")
    install_wheel(tmp_path / "site", "numpy", "licenses/LICENSE.txt licenses/fft/LICENSE.txt WHEEL")
    install_wheel(tmp_path / "site", "shiboken6", "licenses/LicenseRef-Qt-Commercial.txt", version="6.12.1.1")
    folder = tmp_path / "licences"
    write_licences(folder, [Package("python", "3.13", "PSF", tmp_path / "conda", tmp_path, [])], tmp_path / "site")
    assert {path.relative_to(folder).as_posix() for path in folder.glob("*/*")} == {
        *("python/LICENSE", "numpy/LICENSE.txt", "numpy/fft-LICENSE.txt"),
        *("shiboken6/LGPL-3.0.txt", "shiboken6/GPL-3.0.txt"),
    }
    index = (folder / "README.txt").read_text()
    assert "numpy 1.0: MIT\npython 3.13: PSF\n" in index
    assert "https://download.qt.io/archive/qt/6.12/6.12.1/" in index and "Qt-third-party.txt" in index
    assert "FreeType" in (folder / "Qt-third-party.txt").read_text(encoding="utf-8")


def test_a_component_with_no_licence_stops_the_build(tmp_path):
    install_wheel(tmp_path / "site", "nameless", "WHEEL")
    with pytest.raises(SetUpError, match="nameless comes with no licence"):
        write_licences(tmp_path / "licences", [], tmp_path / "site")


@pytest.mark.parametrize("name", ["icon.ico", "icon.icns"])
def test_the_icon_is_drawn_with_its_colours_and_clear_corners(tmp_path, name):
    write_icon(tmp_path / name)
    with Image.open(tmp_path / name) as image:
        pixels = image.convert("RGBA").resize((64, 64), Image.Resampling.NEAREST)
        assert image.width >= 256
    assert pixels.getpixel((0, 0))[3] == 0
    assert pixels.getpixel((15, 47)) == (0x56, 0xB4, 0xE9, 255)


def mach_o(major, minor):
    """A header and two load commands, of which the second gives the oldest system."""
    header = THIN + struct.pack("<7I", 0, 0, 6, 2, 48, 0, 0)
    return header + struct.pack("<2I16x", 0x1B, 24) + struct.pack("<6I", 0x32, 24, 1, major << 16 | minor << 8, 0, 0)


def test_a_library_for_a_newer_macos_than_is_promised_stops_the_build(tmp_path):
    make(tmp_path, "start.py shiboken6/__init__.py")
    (tmp_path / "shiboken6" / "Shiboken.abi3.so").write_bytes(mach_o(26, 0))
    (tmp_path / "python").write_bytes(mach_o(11, 0))
    index = UNIVERSAL + struct.pack(">11I", 2, 0, 0, 48, 80, 0, 0, 0, 128, 80, 0)
    (tmp_path / "QtCore").write_bytes(index + mach_o(13, 0) + mach_o(14, 4))
    check_oldest_system(tmp_path, "14.4")
    with pytest.raises(SetUpError, match=r"QtCore needs macOS 14\.4"):
        check_oldest_system(tmp_path, "14.0")
