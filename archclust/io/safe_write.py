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
    """A stream to a new file beside `path`, which takes its place only when it is complete and on the disk."""
    target = path.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.archclust-part")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise OSError(errno.EINVAL, "It is not an ordinary file")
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


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise refusal(path, error) from error


def refusal(path: Path, error: OSError) -> ArchClustError:
    remedy = REMEDIES.get(error.errno or 0, f"{error.strerror or error}. Choose another place.")
    return ArchClustError(f"{path.name or path} could not be written. {remedy}")
