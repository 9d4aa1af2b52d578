import dataclasses
import io
import pickle
from importlib.metadata import version

import numpy as np
import pytest

from archclust.analysis import procedures, saved
from archclust.analysis.clustering import PARTITION
from archclust.analysis.compare import COMPARISON
from archclust.analysis.pipeline import Cache, Pipeline
from archclust.analysis.provenance import known_membership
from archclust.analysis.results import analyse, analyse_fully
from archclust.analysis.saved import collect
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.catalogue import METHODS
from archclust.engine.progress import ProgressMonitor
from archclust.figures.biplot import OUTLINE
from archclust.io.examples import open_example
from archclust.io.project_file import VERSION, open_project, save_project
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError
from tests.files.full_project import FIXTURES, full_project
from tests.files.tampering import at, decoded, encoded, outcome_of, pack, places, rewritten, unpacked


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


def test_everything_comes_back(original, path):
    project, cache = open_project(path)
    assert_same(original[0], project)
    assert_same(collect(*original), collect(project, cache))
    assert project.table.column("Milk").values is project.batches[0].table.column("Milk").values


def test_saved_results_are_not_computed_again(original, path, monkeypatch):
    monkeypatch.setattr(procedures, "Resampler", None)
    reopened = analyse_fully(*open_project(path), ProgressMonitor(), stability=True)
    assert np.array_equal(reopened.stability_at_k.reliability, analyse(*original).stability_at_k.reliability)


def test_the_saved_grouping_wins_over_what_would_be_computed_now(path):
    def other_labels(document, members):
        name = outcome_of(document, "partition", 4)["labels"]
        np.save(stream := io.BytesIO(), np.arange(23) % 4 + 1)
        members[name] = stream.getvalue()

    assert analyse(*open_project(rewritten(path, other_labels))).labels.tolist() == (np.arange(23) % 4 + 1).tolist()


@pytest.mark.parametrize("number", range(1, VERSION + 1))
def test_every_released_version_opens_whole(number):
    project, cache = open_project(FIXTURES / f"version-{number}.archclust")
    results, fish = analyse(project, cache), project.table.column("Fish")
    assert project.table.ids[:2].tolist() == ["Shqipëria", "=Ω"] and project.batches[0].table.ids[0] == "Albania"
    assert (fish.values[0], *fish.status[:2]) == (0.5, Status.BELOW_DETECTION, Status.MISSING)
    assert [(group.name, len(group.keys), group.colour) for group in project.groups] == [
        ("A", 10, "#123456"),
        ("B", 10, ""),
    ]
    assert (project.unknowns, project.pin.title, project.page.width, OUTLINE.value(project)) == (
        {24},
        "Earlier",
        85,
        "hull",
    )
    assert (project.recipe.transform, project.recipe.seed, project.analyses[1].recipe.method) == (
        ("closure", "clr"),
        7,
        "gaussian",
    )
    assert "".join(
        map(str, results.labels)
    ) == "12212333241242324143222" and results.stability_at_k.ari == pytest.approx(0.8281123)
    assert len(results.find(COMPARISON).entries) == 6 and len(results.find(SENSITIVITY)) == 11


@pytest.mark.parametrize("number", range(2, VERSION + 1))
def test_a_released_calibration_and_its_automatic_groups_open_whole(number, monkeypatch):
    monkeypatch.setattr("archclust.engine.auto._learned_from", None)
    project, cache = open_project(FIXTURES / f"version-{number}-grouped-run.archclust")
    results = analyse(project, cache)
    assert [type(step).__name__ for step in project.steps] == ["NameSamples", "Calibrate", "DeriveVariable"]
    assert project.table.column("Rb").values[8] == pytest.approx(108.437582)
    assert np.bincount(results.labels).tolist() == [2, 48, 94]
    assert results.stability_at_k.jaccard.tolist() == [1, 1]


@pytest.mark.parametrize("number", range(2, VERSION + 1))
def test_a_released_library_and_its_verdicts_open_whole(number):
    project, cache = open_project(FIXTURES / f"version-{number}-sourced-finds.archclust")
    verdicts = known_membership(project, cache).verdicts.tolist()
    assert (len(project.libraries), len(project.unknowns), project.decisions[0].source) == (1, 60, "Black Ridge")
    assert (verdicts.count("Black Ridge"), verdicts.count("matches none")) == (42, 4)


def test_a_format_2_project_with_a_negative_value_keeps_its_scale():
    results = analyse(*open_project(FIXTURES / "version-2-negative.archclust"))
    assert np.bincount(results.labels).tolist() == [0, 21, 14, 10]
    assert (results.scatter.wss, results.scatter.tss) == pytest.approx((399.4840698883619, 5177.370715851588))


def test_a_format_2_project_with_no_negative_value_takes_the_present_default():
    project, _ = open_project(FIXTURES / "version-2.archclust")
    assert project.recipe.setting("ignore_lowest") is None


@pytest.mark.parametrize("number", [1, 2])
def test_an_earlier_project_pairs_no_rows_by_likeness(number):
    project, _ = open_project(FIXTURES / f"version-{number}.archclust")
    assert not project.quality.pairs_by_likeness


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


@pytest.mark.parametrize(("stage", "k", "array"), [("tree", None, "pairs"), ("partition", 2, "labels")])
def test_saved_results_that_do_not_fit_the_table_are_refused(path, stage, k, array):
    def with_wild_numbers(document, members):
        name = outcome_of(document, stage, k)[array]
        members[name] = encoded(decoded(name, members[name]) + 100)

    with pytest.raises(ArchClustError, match="damaged: its saved"):
        open_project(rewritten(path, with_wild_numbers))


def test_a_partition_may_leave_objects_in_no_group(path):
    labels = np.arange(23) % 5

    def with_strays(document, members):
        members[outcome_of(document, "partition", 4)["labels"]] = encoded(labels)

    assert Pipeline(*open_project(rewritten(path, with_strays))).find(PARTITION).labels.tolist() == labels.tolist()


@pytest.mark.parametrize(
    "settings",
    [
        *({"method": method} for method in METHODS),
        {"method": "gaussian", "k": 12},
        {"method": "ward", "subject": "variables"},
        {"scheme": "subsample", "k": 1},
    ],
    ids=str,
)
def test_whatever_is_computed_passes_the_checks_on_opening(settings, tmp_path):
    project = open_example("protein").with_recipe(replicates=3, max_k=3, grid_methods=("ward",), **settings)
    cache = Cache()
    results = analyse_fully(project, cache, ProgressMonitor(), stability=True, baseline=False)
    save_project(project, cache, tmp_path / "study.archclust")
    reopened = open_project(tmp_path / "study.archclust")
    assert_same(collect(project, cache), collect(*reopened))
    assert np.array_equal(analyse(*reopened).labels, results.labels)


def test_an_unknown_field_is_refused_at_every_depth(path):
    document, members = unpacked(path)
    records = {shape: place for place, shape, value in places(document) if isinstance(value, dict)}
    assert len(records) > 15
    for place in records.values():
        record = at(document, place)
        if place and place[-1] in ("bics", "settings"):  # mappings, whose keys are kept whatever they are
            continue
        record["novelty"] = 1
        pack(path, document, members)
        del record["novelty"]
        with pytest.raises(ArchClustError, match="novelty”, which this ArchClust does not know"):
            open_project(path)


def test_an_unknown_result_is_refused(path):
    with pytest.raises(ArchClustError, match="the result “divination”, which this ArchClust does not know"):
        open_project(rewritten(path, lambda document, _: document["results"][0][0].update(stage="divination")))


def test_an_unknown_method_is_refused_by_name(path):
    def with_other_method(document, _):
        document["project"]["analyses"][1]["recipe"]["method"] = "divination"

    with pytest.raises(ArchClustError, match="method “divination”"):
        open_project(rewritten(path, with_other_method))


def test_each_result_is_credited_to_the_version_that_computed_it(path, monkeypatch):
    first = version("archclust")
    assert saved.credit(analyse(*open_project(path)).pipeline) == f"ArchClust {first}"

    monkeypatch.setattr(saved, "version", lambda _: "9.0")
    project, cache = open_project(path)
    project = project.with_recipe(replicates=5)
    analyse_fully(project, cache, ProgressMonitor(), stability=True, baseline=False)
    save_project(project, cache, path)

    monkeypatch.setattr(saved, "version", lambda _: "10.0")
    project, cache = open_project(path)
    assert saved.credit(analyse(project, cache).pipeline) == (
        f"ArchClust {first} for the tree, the clusters and the sensitivity, ArchClust 9.0 for the stability, "
        "and ArchClust 10.0 for the rest"
    )
    assert saved.credit(analyse(project.with_recipe(transform=("log10",)), cache).pipeline) == "ArchClust 10.0"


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
