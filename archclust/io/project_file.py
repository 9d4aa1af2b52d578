"""The .archclust file: a zip archive of one JSON text and plain NumPy arrays.

The fields of the saved dataclasses are the format, and any change to them needs a new VERSION.
docs/project-format.md describes the file, and the steps of such a change.
"""

import json
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from ..analysis.pipeline import Cache
from ..analysis.saved import SAVED_STAGES, SavedResult, collect, restore
from ..model.damage import Damage, require
from ..model.messages import ArchClustError
from ..model.project import Project
from . import format_1, format_2
from .project_arrays import ArrayReader, ArrayWriter
from .project_checks import check_project
from .safe_write import replacing

Json = dict[str, Any]
Migration = Callable[[Json, Callable[[str], np.ndarray]], Json]  # also gets a reader of the file's arrays

SUFFIX = ".archclust"
FORMAT = "archclust"
VERSION = 3
MIGRATIONS: Mapping[int, Migration] = {1: format_1.upgrade, 2: format_2.upgrade}  # from each version to the next
JSON_MEMBER = "project.json"
MOST_BYTES = 4_000_000_000

# What the libraries, and the migrations, raise when the bytes or the JSON are not as they were written.
SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    OSError,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    ArithmeticError,
    RuntimeError,
    MemoryError,
)


@dataclass(frozen=True)
class FileContents:
    """What the JSON member holds."""

    format: str
    version: int
    project: Project
    results: tuple[tuple[SavedResult, ...], ...]  # for each analysis


def save_project(project: Project, cache: Cache, path: Path) -> None:
    """Writes the project, with whatever the cache holds of its results. The file is replaced whole or not at all."""
    contents = FileContents(FORMAT, VERSION, project, collect(project, cache))
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        builtins = msgspec.to_builtins(contents, enc_hook=ArrayWriter(archive).encode)
        archive.writestr(JSON_MEMBER, json.dumps(builtins))


def open_project(path: Path) -> tuple[Project, Cache]:
    """Reads a project, and a cache that holds its saved results. A damaged or newer file is refused."""
    try:
        with zipfile.ZipFile(path) as archive:
            contents = _read(archive, path)
        check_project(contents.project)
        return contents.project, restore(contents.project, contents.results)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ArchClustError(f"{path.name} could not be opened: {error.strerror}. Check its name and place.") from error
    except Damage as damage:
        raise ArchClustError(f"{path.name} is damaged: {damage}. Open a backup of it.") from damage
    except SIGNS_OF_DAMAGE as error:
        raise ArchClustError(f"{path.name} is damaged, or is not an ArchClust project. Open a backup of it.") from error


def _read(archive: zipfile.ZipFile, path: Path) -> FileContents:
    unpacked = sum(member.file_size for member in archive.infolist())
    require(unpacked <= MOST_BYTES, "it unpacks to more than any project does")
    arrays = ArrayReader(archive)
    content = _migrated(json.loads(archive.read(JSON_MEMBER), parse_int=_whole_number), arrays, path)
    contents = msgspec.convert(content, FileContents, dec_hook=arrays.decode)
    results = [tuple(_with_typed_outcome(result, arrays, path) for result in own) for own in contents.results]
    contents = replace(contents, results=tuple(results))

    known = msgspec.to_builtins(contents, enc_hook=lambda array: None)
    unknown = list(_unknown_fields(content, known))
    if unknown:
        raise _not_understood(path, f"the field “{unknown[0]}”")
    return contents


def _whole_number(digits: str) -> int:
    number = int(digits)
    require(number.bit_length() < 64, "it holds an impossibly large number")
    return number


def _migrated(content: Json, arrays: ArrayReader, path: Path) -> Json:
    if content["format"] != FORMAT:
        raise ValueError("another format")
    if content["version"] > VERSION:
        raise ArchClustError(f"{path.name} was saved by a newer ArchClust. Update the program to open it.")
    for version in range(content["version"], VERSION):
        content = MIGRATIONS[version](content, arrays.member)
    return content


def _with_typed_outcome(result: SavedResult, arrays: ArrayReader, path: Path) -> SavedResult:
    """An outcome is first read as plain JSON, because its type depends on its stage."""
    if result.stage not in SAVED_STAGES:
        raise _not_understood(path, f"the result “{result.stage}”")
    outcome_type = SAVED_STAGES[result.stage].outcome_type
    return replace(result, outcome=msgspec.convert(result.outcome, outcome_type, dec_hook=arrays.decode))


def _unknown_fields(given: Any, known: Any) -> Iterator[str]:
    """Yields the path of each field that is in the file's JSON, and would be lost from it on saving."""
    if isinstance(given, dict):
        for name, value in given.items():
            if name not in known:
                yield name
            else:
                yield from (f"{name}.{inner}" for inner in _unknown_fields(value, known[name]))
    elif isinstance(given, list | tuple):
        for value, known_value in zip(given, known):
            yield from _unknown_fields(value, known_value)


def _not_understood(path: Path, what: str) -> ArchClustError:
    return ArchClustError(
        f"{path.name} holds {what}, which this ArchClust does not know and would lose on saving. "
        "Update the program to open it."
    )
