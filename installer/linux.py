"""For Linux: the bundle as an archive that runs where it is unpacked, and as a .deb."""

import shutil
from pathlib import Path

from .bundle import assemble
from .icons import ICON
from .launch import DRAWING_LIBRARIES, FONT_PACKAGE, X11_LIBRARIES, say
from .targets import FILES, OLDEST_GLIBC, PROJECT, VERSION, Target
from .tools import copy_program, require, run

PROGRAMS = ("archclust", "archclust-cli")
DESKTOP_FILES = {
    FILES / "archclust.desktop": "applications",
    FILES / "archclust.xml": "mime/packages",
    ICON: "icons/hicolor/scalable/apps",
}


def build(target: Target, scratch: Path, output: Path, quick: bool) -> list[Path]:
    """Build the archive and the .deb in `output`, and give their paths."""
    require("dpkg-deb", "Build on Debian or Ubuntu.")
    require("xz", "Build on Debian or Ubuntu.", "xz-utils")
    root = scratch / "root"
    bundle = root / "opt" / "archclust"
    assemble(target, bundle, scratch)
    add_launchers(bundle)
    say("Compressing")
    level = 0 if quick else 6
    archive = output / f"{target.title}.tar.xz"
    deb = output / f"archclust_{VERSION}_amd64.deb"
    run("tar", "-cJf", archive, "--owner=0", "--group=0", "-C", bundle.parent, bundle.name, XZ_OPT=f"-{level} -T0")
    lay_out_package(root, bundle)
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{level}", "--build", root, deb)
    return [archive, deb]


def add_launchers(bundle: Path) -> None:
    """Add the scripts that start the programs, and the files that put them in a desktop's menu."""
    for name in PROGRAMS:
        copy_program(FILES / "start.sh", bundle / name)
    copy_program(FILES / "add-to-menu", bundle / "add-to-menu")
    for file, folder in DESKTOP_FILES.items():
        (bundle / "share" / folder).mkdir(parents=True)
        shutil.copy(file, bundle / "share" / folder)


def lay_out_package(root: Path, bundle: Path) -> None:
    """Turn `root`, which holds the bundle, into the tree of a Debian package.

    No scripts are needed: the desktop's own packages notice new menu entries, icons and file types.
    """
    (bundle / "add-to-menu").unlink()
    for folder in ("DEBIAN", "usr/bin"):
        (root / folder).mkdir(parents=True)
    (bundle / "share").rename(root / "usr" / "share")
    for name in PROGRAMS:
        (root / "usr" / "bin" / name).symlink_to("/" / bundle.relative_to(root) / name)
    libraries = [*DRAWING_LIBRARIES.values(), *X11_LIBRARIES.values()]
    control = {
        "Package": "archclust",
        "Version": VERSION,
        "Architecture": "amd64",
        "Section": "science",
        "Priority": "optional",
        "Maintainer": "The ArchClust authors",
        "Installed-Size": sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
        "Depends": ", ".join([f"libc6 (>= {OLDEST_GLIBC})", "libstdc++6", *libraries, FONT_PACKAGE]),
        "Description": PROJECT["description"],
    }
    control_text = "".join(f"{key}: {value}\n" for key, value in control.items())
    (root / "DEBIAN" / "control").write_text(control_text, encoding="utf-8")
