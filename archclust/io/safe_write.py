"""Writing a file, or a set of files, so that a failure leaves any earlier ones whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..model.messages import ArchClustError

EARLIER = "earlier"  # the folder for files that an export no longer writes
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


@contextmanager
def replacing_together(folder: Path, outdated: Iterable[Path] = ()) -> Iterator[Path]:
    """Give an empty folder to write in. Its files then all take their places in `folder`, or else none does.

    Each of the `outdated` files that is not written anew is moved to a folder named `earlier`, beside it.
    """
    work = folder / f".{secrets.token_hex(6)}.archclust-part"
    drafts = work / "new"
    displaced = work / "old"
    make_folder(drafts)
    make_folder(displaced)
    try:
        yield drafts
        sources = {folder / draft.relative_to(drafts): draft for draft in sorted(drafts.rglob("*")) if draft.is_file()}
        sources |= {path.parent / EARLIER / path.name: path for path in outdated if path not in sources}
        _move_all(sources, displaced)
        shutil.rmtree(displaced, ignore_errors=True)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
        for emptied in (displaced, work):  # an old file that could not be put back is kept
            with suppress(OSError):
                emptied.rmdir()


def _move_all(sources: dict[Path, Path], displaced: Path) -> None:
    """Move each target's source to it, and take every move back if one fails.

    The old files are moved away first, since that is the step that fails while another program holds one.
    """
    old_files = [target for target in sources if target.is_file()]
    moves = [(target, displaced / f"{number} {target.name}") for number, target in enumerate(old_files)]
    moves += [(source, target) for target, source in sources.items()]
    done = []
    try:
        for source, target in moves:
            _check_replaceable(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            done.append((source, target))
    except OSError as error:
        for origin, moved in reversed(done):
            with suppress(OSError):
                moved.rename(origin)
        raise ArchClustError(f"{refusal(source, error)} No file in the folder was changed.") from error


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
