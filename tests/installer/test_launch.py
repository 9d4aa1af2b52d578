import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from installer import launch

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="system packages are installed on Linux only")


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "José's checkout"
    (root / "installer").mkdir(parents=True)
    (root / "pyproject.toml").write_text("project")
    (root / "installer" / "pins.txt").write_text("pins")
    return root


@pytest.fixture
def steps(monkeypatch):
    """The modules that set-up runs, in place of running them."""
    modules = []

    def pretend(command, folder, remedy):
        modules.append(command[2])
        for python in ("bin/python", "Scripts/python.exe"):
            (folder / ".venv" / python).parent.mkdir(parents=True, exist_ok=True)
            (folder / ".venv" / python).touch()

    monkeypatch.setattr(launch, "run_step", pretend)
    return modules


def test_the_second_start_sets_nothing_up(checkout, steps):
    assert launch.provide_environment(checkout) == launch.provide_environment(checkout)
    assert steps == ["venv", "pip"]


@pytest.mark.parametrize("name", ["pyproject.toml", "installer/pins.txt"])
def test_changed_requirements_are_installed_into_the_same_environment(checkout, steps, name):
    launch.provide_environment(checkout)
    (checkout / name).write_text("changed")
    launch.provide_environment(checkout)
    assert steps == ["venv", "pip", "pip"]


def test_a_set_up_that_was_cut_off_starts_afresh(checkout, steps, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    launch.provide_environment(checkout)
    (checkout / "pyproject.toml").write_text("changed")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(launch, "pip_install", interrupt)
        launch.provide_environment(checkout)
    (checkout / "pyproject.toml").write_text("project")
    launch.provide_environment(checkout)
    assert steps == ["venv", "pip"] * 2


def test_a_moved_checkout_starts_afresh(checkout, steps):
    launch.provide_environment(checkout)
    launch.provide_environment(checkout.rename(checkout.with_name("moved")))
    assert steps == ["venv", "pip"] * 2


def test_an_environment_whose_python_is_gone_starts_afresh(checkout, steps):
    for python in launch.provide_environment(checkout).glob("python*"):
        python.unlink()
    launch.provide_environment(checkout)
    assert steps == ["venv", "pip"] * 2


def test_a_failed_step_gives_its_last_words_and_the_remedy(tmp_path):
    with pytest.raises(launch.SetUpError, match=r"^No space left\n\nFree some\.$"):
        launch.run_step([sys.executable, "-c", "raise SystemExit('No space left')"], tmp_path, "Free some.")


@on_linux
def test_without_the_right_to_install_the_line_that_will_is_given(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(launch.shutil, "which", lambda program: program == "apt-get")
    monkeypatch.setattr(launch, "can_load", lambda library: library not in ("libEGL.so.1", "libxcb-cursor.so.0"))
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    with pytest.raises(launch.SetUpError, match="sudo apt-get install libegl1 libxcb-cursor0"):
        launch.install_system_packages(launch.missing_system_packages("table.xlsx"))


@pytest.mark.parametrize(("command", "qt", "x11"), [("", True, True), ("test", True, False), ("cli", False, False)])
def test_a_command_asks_only_for_the_libraries_it_needs(monkeypatch, command, qt, x11):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(launch, "can_load", lambda library: False)
    missing = launch.missing_system_packages(command)
    assert ("libegl1" in missing, "libxcb-cursor0" in missing) == (qt, x11)


def test_without_apt_the_packages_are_named(monkeypatch):
    monkeypatch.setattr(launch.shutil, "which", lambda program: None)
    with pytest.raises(launch.SetUpError, match=r"equivalents .*\s+libegl1"):
        launch.install_system_packages(["libegl1"])


def test_help_needs_only_the_standard_library():
    done = subprocess.run([sys.executable, "-I", "-S", launch.__file__, "--help"], capture_output=True, text=True)
    assert done.returncode == 0 and "launch.py test" in done.stdout


def pins() -> list[Requirement]:
    return [Requirement(line) for line in launch.PINS.read_text().splitlines() if not line.startswith("#")]


def test_the_pins_are_exact_and_name_no_host():
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in pins())
    assert "://" not in launch.PINS.read_text()


def test_the_pins_meet_every_requirement():
    project = tomllib.loads((launch.ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for wanted in map(Requirement, project["dependencies"] + project["optional-dependencies"]["dev"]):
        versions = [str(pin.specifier)[2:] for pin in pins() if pin.name == canonicalize_name(wanted.name)]
        assert versions and all(version in wanted.specifier for version in versions), (
            f"{wanted} is not pinned: run the command at the top of installer/pins.txt"
        )
