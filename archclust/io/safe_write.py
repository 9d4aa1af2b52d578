"""Writing a file so that a failure, or a crash, leaves any earlier one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..model.messages import ArchClustError

REMEDIES = {
    errno.ENOSPC: "The disk is full. Free some space, or choose another disk.",
    errno.EACCES: "It is open in another program, or you may not write there. Close it, or choose another place.",
    errno.ENOENT: "Its folder does not exist. Choose another folder.",
    errno.EISDIR: "That is a folder. Give the name of a file.",
}


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a stream to a new file beside `path`, which takes its place only when complete and on the disk."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.archclust-part")
    try:
        _check_replaceable(target)
        with draft.open("xb") as stream:
            if target.is_file():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        raise refusal(path, error) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path) -> None:
    """Renaming would replace even a read-only file or a device, so those are refused here."""
    if not target.exists():
        return
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "read-only")
    if not (target.is_file() or target.is_dir()):
        raise OSError(errno.EINVAL, "It is not an ordinary file")


def write_bytes(path: Path, content: bytes) -> None:
    """Write a whole file, leaving any earlier one as it was if that fails."""
    with replacing(path) as stream:
        stream.write(content)


def make_folder(path: Path) -> None:
    """Make the folder, and its parents, unless it is there."""
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise refusal(path, error) from error


def refusal(path: Path, error: OSError) -> ArchClustError:
    """Put a failure to write into words that name the file and the remedy."""
    general_remedy = f"{error.strerror or error}. Choose another place."
    remedy = REMEDIES.get(error.errno or 0, general_remedy)
    return ArchClustError(f"{path.name or path} could not be written. {remedy}")
