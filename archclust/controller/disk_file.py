"""A project's file as it was last seen, so that a save by someone else is noticed."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class FileStamp:
    modified_ns: int
    size: int


@dataclass(frozen=True)
class DiskFile:
    path: Path
    stamp: FileStamp | None  # None if the file was not there

    @classmethod
    def as_it_is(cls, path: Path) -> "DiskFile":
        """Notes the file's present state."""
        return cls(path.absolute(), _stamp_of(path))

    @property
    def has_changed(self) -> bool:
        """Tells whether the path now holds something else. A file that has gone holds nobody's work."""
        present = _stamp_of(self.path)
        return present is not None and present != self.stamp


def _stamp_of(path: Path) -> FileStamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return FileStamp(status.st_mtime_ns, status.st_size)
