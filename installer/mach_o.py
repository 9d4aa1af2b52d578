"""The oldest macOS that each program and library of a bundle was built for. A wheel's name may claim an older one."""

import struct
from pathlib import Path

from .launch import SetUpError

THIN = b"\xcf\xfa\xed\xfe"  # how a file for one 64-bit processor starts
UNIVERSAL = b"\xca\xfe\xba\xbe"  # and one that holds several such
HEADER_SIZE = 32
BUILD_VERSION = 0x32  # LC_BUILD_VERSION in <mach-o/loader.h>; only files for far older systems lack it
BINDINGS = ("PySide6", "shiboken6")  # which state the system that built them. Qt itself, a folder deeper, is checked

Version = tuple[int, ...]


def check_oldest_system(folder: Path, promised: str) -> None:
    """Stop the build if a file in the folder needs a newer macOS than the promised one."""
    files = [path for path in folder.rglob("*") if path.is_file() and path.parent.name not in BINDINGS]
    needs = {path: oldest_system(path.read_bytes()) for path in files}
    neediest = max(needs, key=needs.__getitem__)
    if needs[neediest] > tuple(map(int, promised.split("."))):
        needed = ".".join(map(str, needs[neediest]))
        raise SetUpError(f"{neediest.name} needs macOS {needed}. Raise OLDEST_MACOS from {promised}, and the manual's.")


def oldest_system(content: bytes) -> Version:
    """Give the major and minor version that a file needs, or () if it is no Mach-O file."""
    if content.startswith(UNIVERSAL):
        (part_count,) = struct.unpack_from(">I", content, 4)
        starts = [struct.unpack_from(">5I", content, 8 + 20 * part)[2] for part in range(part_count)]
        return max(oldest_system(content[start:]) for start in starts)
    if not content.startswith(THIN):
        return ()
    (command_count,) = struct.unpack_from("<I", content, 16)
    place = HEADER_SIZE
    for _ in range(command_count):
        command, size = struct.unpack_from("<2I", content, place)
        if command == BUILD_VERSION:
            _, minor, major = struct.unpack_from("<BBH", content, place + 12)
            return major, minor
        place += size
    return ()
