"""For macOS: an application in a disk image. Only a Mac can compile its executable, sign it and make the image."""

import plistlib
from pathlib import Path

from .bundle import assemble
from .icons import write_icon
from .launch import SetUpError, say
from .mach_o import check_oldest_system
from .targets import FILES, OLDEST_MACOS, PYTHON_VERSION, VERSION, Target
from .tools import copy_program, require, run

IDENTIFIER = "archclust.ArchClust"
EXECUTABLE = "archclust"
LIBRARY = f"python/lib/libpython{PYTHON_VERSION}.dylib"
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
    check_oldest_system(application, OLDEST_MACOS)
    make_application(application / "Contents")
    (volume / "Applications").symlink_to("/Applications")
    require("hdiutil", f"Only a Mac has it. The application, without its executable, is {application}")
    require("cc", "Install Apple's command line tools, with: xcode-select --install")
    compile_executable(application / "Contents", "-arch", target.processor, f"-mmacosx-version-min={OLDEST_MACOS}")
    say("Compressing")
    run("codesign", "--force", "--sign", "-", application)
    compression = "UDZO" if quick else "ULMO"
    run("hdiutil", "create", "-ov", "-volname", "ArchClust", "-format", compression, "-srcfolder", volume, image)
    return [image]


def make_application(contents: Path) -> None:
    """Add the command line, icon and Info.plist to an application's Contents, whose Resources are the bundle."""
    resources = contents / "Resources"
    copy_program(FILES / "start.sh", resources / "archclust-cli")
    write_icon(resources / "archclust.icns")
    properties = {
        "CFBundleName": "ArchClust",
        "CFBundleIdentifier": IDENTIFIER,
        "CFBundleExecutable": EXECUTABLE,
        "CFBundleIconFile": "archclust.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleVersion": VERSION,
        "CFBundleShortVersionString": VERSION,
        "LSMinimumSystemVersion": OLDEST_MACOS,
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


def compile_executable(contents: Path, *options: str) -> None:
    """Compile the program that macOS starts. The options go to the C compiler."""
    if not (contents / "Resources" / LIBRARY).exists():
        raise SetUpError(f"This Python came without {LIBRARY}, which the application's executable loads.")
    (contents / "MacOS").mkdir()
    paths = ('-DPYTHON="python/bin/python3"', f'-DLIBRARY="{LIBRARY}"')
    run("cc", *options, *paths, "-o", contents / "MacOS" / EXECUTABLE, FILES / "start-macos.c")


def _document_type(name: str, types: list[str], role: str, rank: str) -> dict[str, object]:
    return {"CFBundleTypeName": name, "LSItemContentTypes": types, "CFBundleTypeRole": role, "LSHandlerRank": rank}
