import dataclasses
import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from archclust.analysis import results as results_module
from archclust.analysis.compare import COMPARISON
from archclust.analysis.results import analyse, analyse_fully
from archclust.analysis.saved import collect
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.progress import ProgressMonitor
from archclust.io.project_file import DOCUMENT, VERSION, open_project, save_project
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError
from tests.files.full_project import FIXTURES, full_project


@pytest.fixture(scope="module")
def original():
    return full_project()


@pytest.fixture
def path(original, tmp_path):
    save_project(*original, tmp_path / "study.archclust")
    return tmp_path / "study.archclust"


def assert_same(one, other):
    if dataclasses.is_dataclass(one):
        for field in dataclasses.fields(one):
            assert_same(getattr(one, field.name), getattr(other, field.name))
    elif isinstance(one, tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        np.testing.assert_equal(one, other)


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    document = json.loads(members[DOCUMENT])
    change(document, members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {DOCUMENT: json.dumps(document)}).items():
            archive.writestr(name, content)
    return path


def test_everything_comes_back(original, path):
    project, cache = open_project(path)
    assert_same(original[0], project)
    assert_same(collect(*original), collect(project, cache))
    assert project.table.column("Milk").values is project.sources[0].table.column("Milk").values


def test_saved_results_are_not_computed_again(original, path, monkeypatch):
    monkeypatch.setattr(results_module, "Resampler", None)
    reopened = analyse_fully(*open_project(path), ProgressMonitor(), stability=True)
    assert np.array_equal(reopened.stability_at_k.reliability, analyse(*original).stability_at_k.reliability)


def test_the_saved_grouping_wins_over_what_would_be_computed_now(path):
    def other_labels(document, members):
        name = document["results"][0]["by_k"][-1]["partition"]["labels"]
        np.save(stream := io.BytesIO(), np.arange(23) % 4 + 1)
        members[name] = stream.getvalue()

    assert analyse(*open_project(rewritten(path, other_labels))).labels.tolist() == (np.arange(23) % 4 + 1).tolist()


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_released_version_opens_whole(version):
    project, cache = open_project(FIXTURES / f"version-{version}.archclust")
    results, fish = analyse(project, cache), project.table.column("Fish")
    assert project.table.ids[:2].tolist() == ["Shqipëria", "=Ω"] and project.sources[0].table.ids[0] == "Albania"
    assert (fish.values[0], *fish.status[:2]) == (0.5, Status.BELOW_DETECTION, Status.MISSING)
    assert [(group.name, len(group.keys), group.colour) for group in project.groups] == [
        ("A", 10, "#123456"),
        ("B", 10, ""),
    ]
    assert (project.unknowns, project.pin.title, project.page.width, project.view.hulls) == ({24}, "Earlier", 85, True)
    assert (project.recipe.transform, project.recipe.seed, project.analyses[1].recipe.method) == (
        ("closure", "clr"),
        7,
        "gaussian",
    )
    assert "".join(
        map(str, results.labels)
    ) == "12212333241242324143222" and results.stability_at_k.ari == pytest.approx(0.8281123)
    assert len(results.find(COMPARISON).entries) == 6 and len(results.find(SENSITIVITY)) == 11


def test_a_newer_file_is_refused(path):
    with pytest.raises(ArchClustError, match="newer ArchClust"):
        open_project(rewritten(path, lambda document, _: document.update(version=VERSION + 1)))


def test_a_pickle_inside_is_never_loaded(path, tmp_path):
    class Marker:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    def with_pickle(document, members):
        np.lib.format.write_array_header_1_0(
            stream := io.BytesIO(), {"descr": "|O", "fortran_order": False, "shape": (1,)}
        )
        members[document["project"]["table"]["keys"]] = stream.getvalue() + pickle.dumps(Marker())

    with pytest.raises(ArchClustError, match="damaged"):
        open_project(rewritten(path, with_pickle))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("spoil", ["pairs", "labels", "found"])
def test_saved_results_that_do_not_fit_the_table_are_refused(path, spoil):
    def with_wild_numbers(document, members):
        saved = document["results"][0]
        name = {
            "pairs": saved["tree"],
            "labels": saved["by_k"][0]["partition"],
            "found": saved["stability"]["levels"][0],
        }[spoil][spoil]
        np.save(stream := io.BytesIO(), np.load(io.BytesIO(members[name])) + 100)
        members[name] = stream.getvalue()

    with pytest.raises(ArchClustError, match="damaged"):
        open_project(rewritten(path, with_wild_numbers))


def test_a_damaged_file_is_refused_or_opens_unchanged(original, path):
    content, rng, refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in rng.integers(len(content), size=120):
        path.write_bytes(
            content[:place]
            if place % 4 == 0
            else content[:place] + bytes([content[place] ^ 0x5A]) + content[place + 1 :]
        )
        try:
            project, cache = open_project(path)
        except ArchClustError:
            refused += 1
        else:
            assert_same(original[0], project)
            assert_same(collect(*original), collect(project, cache))
    assert refused > 60
