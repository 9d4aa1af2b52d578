"""The launchers and desktop files around a bundle, whose Python is stood in for by a script that repeats its words."""

import os
import plistlib
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from installer import linux, macos
from installer.targets import FILES, PROJECT, VERSION

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the launchers are shell scripts")

REPEATS_ITS_WORDS = """#include <stdio.h>
int Py_BytesMain(int count, char **words) { for (int i = 0; i < count; i++) puts(words[i]); return 0; }
"""


def make_bundle(folder: Path) -> Path:
    programs = folder / "python" / "bin"
    programs.mkdir(parents=True)
    (programs / "python3").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (programs / "python3").chmod(0o755)
    return folder


def output(*command, **variables) -> list[str]:
    return subprocess.check_output(command, env=os.environ | variables, encoding="utf-8").splitlines()


@pytest.fixture
def bundle(tmp_path):
    folder = make_bundle(tmp_path / "José's root" / "opt" / "archclust")
    linux.add_launchers(folder)
    return folder


@pytest.mark.parametrize("program", linux.PROGRAMS)
def test_a_launcher_finds_its_bundle_through_a_link(bundle, tmp_path, program):
    (tmp_path / "link").symlink_to(bundle / program)
    assert output(tmp_path / "link", "my table.xlsx") == ["-I", str(bundle / "start.py"), program, "my table.xlsx"]


def test_the_menu_entry_is_added_and_removed(bundle, tmp_path):
    data = tmp_path / "data"
    output(bundle / "add-to-menu", XDG_DATA_HOME=str(data))
    assert f'Exec="{bundle}/archclust" %f' in (data / "applications/archclust.desktop").read_text("utf-8").splitlines()
    assert (data / "mime/packages/archclust.xml").exists()
    output(bundle / "add-to-menu", "--remove", XDG_DATA_HOME=str(data))
    assert not list(data.rglob("*archclust*"))


def test_the_package_has_its_commands_desktop_files_and_dependencies(bundle):
    root = bundle.parents[1]
    linux.lay_out_package(root, bundle)
    assert (root / "usr/bin/archclust-cli").readlink() == Path("/opt/archclust/archclust-cli")
    assert {path.suffix for path in (root / "usr/share").rglob("archclust.*")} == {".desktop", ".svg", ".xml"}
    control = dict(line.split(": ", 1) for line in (root / "DEBIAN/control").read_text().splitlines())
    assert control["Version"] == VERSION
    assert "libegl1" in control["Depends"] and "python" not in control["Depends"]


@pytest.mark.skipif(not shutil.which("cc"), reason="its executable needs a C compiler")
def test_the_mac_application_starts_and_owns_the_file_type(tmp_path):
    contents = make_bundle(tmp_path / "My Apps" / "Contents" / "Resources").parent
    macos.make_application(contents)
    stand_in = tmp_path / "python.c"
    stand_in.write_text(REPEATS_ITS_WORDS)
    (contents / "Resources" / macos.LIBRARY).parent.mkdir()
    output("cc", "-shared", "-fPIC", "-o", contents / "Resources" / macos.LIBRARY, stand_in)
    macos.compile_executable(contents)
    properties = plistlib.loads((contents / "Info.plist").read_bytes())
    executable = contents / "MacOS" / properties["CFBundleExecutable"]
    assert not executable.read_bytes().startswith(b"#!")
    python, _, start, *words = output(executable, "--self-test")
    assert Path(python).exists()
    assert Path(start).resolve() == contents / "Resources" / "start.py" and words == ["archclust", "--self-test"]
    assert (contents / "Resources" / properties["CFBundleIconFile"]).exists()
    (declared,) = properties["UTExportedTypeDeclarations"]
    assert declared["UTTypeTagSpecification"] == {"public.filename-extension": ["archclust"]}
    assert properties["CFBundleDocumentTypes"][0]["LSItemContentTypes"] == [declared["UTTypeIdentifier"]]


def test_a_bundle_starts_the_same_programs_as_an_installed_copy():
    modules = runpy.run_path(str(FILES / "start.py"))["MODULES"]
    assert {name: f"{module}:main" for name, module in modules.items()} == PROJECT["scripts"] | PROJECT["gui-scripts"]


SMALL_PROGRAM = """import sys
from numba import njit
@njit(cache=True)
def double(x): return 2 * x
def main(): print(double(21), len(double.stats.cache_hits), double.stats.cache_path, *sys.argv, sep="\\n")
"""


def test_the_code_that_a_bundle_brings_is_used_wherever_it_is_installed(tmp_path):
    built = tmp_path / "built"
    (built / "archclust").mkdir(parents=True)
    (built / "archclust" / "__init__.py").touch()
    (built / "archclust" / "cli.py").write_text(SMALL_PROGRAM)
    (built / "build.txt").write_text("abc123")
    for name in ("start.py", "bundle_cache.py"):
        shutil.copy(FILES / name, built)
    compiling = "import start; start.set_up_numba(start.SHIPPED_CODE); import archclust.cli as cli; cli.main()"
    subprocess.run([sys.executable, "-c", compiling], cwd=built, check=True)

    installed = built.rename(tmp_path / "installed")
    os.utime(installed / "archclust" / "cli.py", (0, 0))
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    answer, hits, cache, *words = output(sys.executable, installed / "start.py", "archclust-cli", "read", **home)
    assert answer == "42" and hits == "1"
    assert Path(cache).parts[-2:] == ("ArchClust", "abc123") and words == ["archclust-cli", "read"]
