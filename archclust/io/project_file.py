"""The .archclust file: a zip archive of one JSON document and plain NumPy arrays. docs/project-format.md describes it.

The fields of the saved dataclasses are the format. Give a new field a default; any other change needs a new
VERSION, a migration and a fixture.
"""

import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np

from ..analysis.pipeline import Cache
from ..analysis.saved import Saved, collect, restore
from ..model.cells import Status
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.table import Role, Table
from . import format_1
from .safe_write import replacing

SUFFIX = ".archclust"
FORMAT = "archclust"
VERSION = 2
MIGRATIONS: Mapping[int, Callable[..., dict[str, Any]]] = {1: format_1.upgrade}  # to the next
DOCUMENT = "project.json"
MOST_BYTES = 4_000_000_000


@dataclass(frozen=True)
class Document:
    format: str
    version: int
    project: Project
    results: tuple[Saved, ...]  # one for each analysis


def save_project(project: Project, results: Cache, path: Path) -> None:
    document = Document(FORMAT, VERSION, project, collect(project, results))
    names: dict[int, str] = {}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:

        def encode(value: Any) -> Any:
            if isinstance(value, np.generic):
                return value.item()
            if id(value) not in names:  # most arrays of the table are also those of the table as imported
                names[id(value)] = _write_array(archive, value)
            return names[id(value)]

        archive.writestr(DOCUMENT, json.dumps(msgspec.to_builtins(document, enc_hook=encode)))


def _write_array(archive: zipfile.ZipFile, array: np.ndarray) -> str:
    name = f"arrays/{len(archive.filelist)}.{'json' if array.dtype == object else 'npy'}"
    with archive.open(name, "w", force_zip64=True) as member:
        if array.dtype == object:
            member.write(json.dumps(array.tolist()).encode())
        else:
            np.lib.format.write_array(member, array, allow_pickle=False)
    return name


def open_project(path: Path) -> tuple[Project, Cache]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise ValueError("it unpacks to more than any project does")
            content = _migrated(json.loads(archive.read(DOCUMENT)), path, partial(_read_member, archive))
            shared_array: Any = cache(partial(_read_array, archive))
            document = msgspec.convert(content, Document, dec_hook=shared_array)
        _check(document.project)
        return document.project, restore(document.project, document.results)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise ArchClustError(f"{path.name} could not be opened: {error.strerror}. Check its name and place.") from error
    except (
        zipfile.BadZipFile, zlib.error, OSError, EOFError, LookupError, ValueError, TypeError, RuntimeError, MemoryError
    ) as error:  # fmt: skip
        raise ArchClustError(f"{path.name} is damaged, or is not an ArchClust project. Open a backup of it.") from error


def _migrated(content: dict[str, Any], path: Path, read_member: Callable[[str], np.ndarray]) -> dict[str, Any]:
    if content["format"] != FORMAT:
        raise ValueError("another format")
    if content["version"] > VERSION:
        raise ArchClustError(f"{path.name} was saved by a newer ArchClust. Update the program to open it.")
    for version in range(content["version"], VERSION):
        content = MIGRATIONS[version](content, read_member)
    return content


def _read_member(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    if name.endswith(".json"):
        return np.array(msgspec.convert(json.loads(archive.read(name)), list[str]), object)
    with archive.open(name) as member:
        return np.lib.format.read_array(member, allow_pickle=False)


def _read_array(archive: zipfile.ZipFile, kind: Any, name: str) -> np.ndarray:
    (scalar,) = get_args(get_args(kind)[1])
    if scalar is np.object_:
        return np.array(msgspec.convert(json.loads(archive.read(name)), list[str]), object)
    with archive.open(name) as member:
        array = np.lib.format.read_array(member, allow_pickle=False)
        member.read()  # to the end, where the checksum is tested
    return array.astype(scalar, casting="same_kind", copy=False)


def _check(project: Project) -> None:
    tables = [project.table, *(batch.table for batch in project.batches)]
    if not all(map(_is_sound, tables)) or not 0 <= project.current < len(project.analyses):
        raise ValueError("its parts do not fit together")


def _is_sound(table: Table) -> bool:
    arrays = [table.included, *(array for c in table.columns for array in (c.values, c.status, c.texts))]
    return (
        all(array.shape == table.keys.shape == (len(table),) for array in arrays)
        and 0 < len(np.unique(table.keys)) == len(table)
        and len(table.names) == len(table.columns)
        and table.columns[0].role is Role.ID
        and all((column.status < len(Status)).all() for column in table.columns)
        and (not table.holds_distances or len(table.having(Role.MEASUREMENT)) == len(table))
    )
