"""For macOS: an application in a disk image. Only a Mac can sign it and make the image."""

import plistlib
from pathlib import Path

from .bundle import assemble
from .icons import write_icon
from .launch import say
from .targets import FILES, OLDEST_MACOS, PYTHON_VERSION, VERSION, Target
from .tools import copy_program, require, run

IDENTIFIER = "archclust.ArchClust"
PROJECT_TYPE = "archclust.project"
TABLE_TYPES = [
    "org.openxmlformats.spreadsheetml.sheet",
    "com.microsoft.excel.xls",
    "org.oasis-open.opendocument.spreadsheet",
    "public.comma-separated-values-text",
]


def build(target: Target, scratch: Path, output: Path, quick: bool) -> list[Path]:
    """Build the disk image in `output`, and give its path."""
    volume = scratch / "volume"
    image = output / f"{target.title}.dmg"
    application = volume / "ArchClust.app"
    assemble(target, application / "Contents" / "Resources", scratch)
    make_application(application / "Contents", target)
    (volume / "Applications").symlink_to("/Applications")
    require("hdiutil", f"Only a Mac has it. The unsigned application is {application}")
    say("Compressing")
    run("codesign", "--force", "--sign", "-", application)
    compression = "UDZO" if quick else "ULMO"
    run("hdiutil", "create", "-ov", "-volname", "ArchClust", "-format", compression, "-srcfolder", volume, image)
    return [image]


def make_application(contents: Path, target: Target) -> None:
    """Add the launchers, icon and Info.plist to an application's Contents, whose Resources are the bundle."""
    programs = contents / "MacOS"
    resources = contents / "Resources"
    programs.mkdir()
    copy_program(FILES / "start-macos.sh", programs / "archclust")
    copy_program(FILES / "start.sh", resources / "archclust-cli")
    (programs / "python").symlink_to(f"../Resources/python/bin/python{PYTHON_VERSION}")
    write_icon(resources / "archclust.icns")
    properties = {
        "CFBundleName": "ArchClust",
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleExecutable": "archclust",
        "CFBundleIconFile": "archclust.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleVersion": VERSION,
        "CFBundleShortVersionString": VERSION,
        "LSMinimumSystemVersion": OLDEST_MACOS,
        "LSArchitecturePriority": [target.processor],  # or a script is taken for an Intel program
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            _document_type("ArchClust project", [PROJECT_TYPE], role="Editor", rank="Owner"),
            _document_type("Table", TABLE_TYPES, role="Viewer", rank="Alternate"),
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": PROJECT_TYPE,
                "UTTypeDescription": "ArchClust project",
                "UTTypeConformsTo": ["public.data", "public.content"],
                "UTTypeIconFile": "archclust.icns",
                "UTTypeTagSpecification": {"public.filename-extension": ["archclust"]},
            }
        ],
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(properties))


def _document_type(name: str, types: list[str], role: str, rank: str) -> dict[str, object]:
    return {"CFBundleTypeName": name, "LSItemContentTypes": types, "CFBundleTypeRole": role, "LSHandlerRank": rank}
