import errno
import os
import subprocess
import sys

import pytest

import archclust
from archclust.io import safe_write
from archclust.io.project_file import open_project, save_project
from archclust.model.messages import ArchClustError
from tests.files.full_project import FIXTURES

KILLED_SAVES = """
import os, signal, sys
from dataclasses import replace
from pathlib import Path
from archclust.io.project_file import open_project, save_project

path = Path(sys.argv[1])
project, cache = open_project(path)

def save(title, last_call):
    calls = 0
    def die_at_last_call(frame, event, argument):
        nonlocal calls
        if event == "c_call" and argument.__name__ in ("write", "flush", "fsync", "close", "replace", "unlink"):
            calls += 1
            if calls == last_call:
                os.kill(os.getpid(), signal.SIGKILL)
    sys.setprofile(die_at_last_call)
    save_project(replace(project, title=title), cache, path)
    sys.setprofile(None)
    return calls

calls = save("old", 0)
for last_call in sorted({*range(1, calls, calls // 40), *range(calls - 8, calls + 1)}):
    if not (child := os.fork()):
        save("new", last_call)
        os._exit(0)
    print(os.waitpid(child, 0)[1], open_project(path)[0].title)
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "study.archclust").write_bytes((FIXTURES / "version-1.archclust").read_bytes())
    return tmp_path / "study.archclust"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_killed_at_any_point_of_a_save_leaves_a_whole_project(path):
    lines = subprocess.run(
        [sys.executable, "-c", KILLED_SAVES, path], capture_output=True, text=True, check=True
    ).stdout.splitlines()
    assert len(lines) > 40 and set(lines) == {"9 old", "9 new"} and lines == sorted(lines, reverse=True)


class SmallDisk:
    def __init__(self, stream, room):
        self.stream, self.room = stream, room

    def write(self, content):
        if self.stream.tell() + len(content) > self.room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return self.stream.write(content)

    def __getattr__(self, name):
        return getattr(self.stream, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stream.close()


def fill_disk(monkeypatch, room):
    real = safe_write.Path.open
    monkeypatch.setattr(
        safe_write.Path,
        "open",
        lambda self, mode="r", **k: SmallDisk(real(self, mode), room) if mode == "xb" else real(self, mode, **k),
    )


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9, 0.99])
def test_a_full_disk_leaves_the_earlier_project(path, monkeypatch, share):
    before, opened = path.read_bytes(), open_project(path)
    fill_disk(monkeypatch, share * len(before))
    with pytest.raises(ArchClustError, match="disk is full"):
        save_project(*opened, path)
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", ["out.xlsx", "out.pdf", "out.nwk", "out.txt"])
def test_a_full_disk_leaves_the_earlier_export(path, monkeypatch, name):
    study, target = archclust.analyse(path), path.with_name(name)
    target.write_bytes(b"earlier")
    fill_disk(monkeypatch, 200)
    with pytest.raises(ArchClustError, match="disk is full"):
        study.export(target)
    assert target.read_bytes() == b"earlier"


def test_a_file_that_is_open_in_excel_is_named_as_the_cause(path, monkeypatch):
    def locked(*_):
        raise PermissionError(errno.EACCES, "used by another process")

    monkeypatch.setattr(safe_write.Path, "replace", locked)
    with pytest.raises(ArchClustError, match="open in another program"):
        safe_write.write_bytes(path, b"new")
    assert open_project(path) and list(path.parent.iterdir()) == [path]
