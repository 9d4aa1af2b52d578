"""The format-1 fixture shows what ArchClust 0.1.0 showed. The values here were printed by that release."""

from dataclasses import replace

import openpyxl
import pypdf
import pytest

from archclust.analysis import saved
from archclust.analysis.baseline import BASELINE
from archclust.analysis.compare import COMPARISON
from archclust.analysis.results import STABILITY, analyse
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.engine.progress import ProgressMonitor
from archclust.io.project_file import open_project, save_project
from archclust.model.messages import ArchClustError
from archclust.publish.exports import EXPORTS, export
from tests.files.full_project import FIXTURES
from tests.files.tampering import pack, unpacked

FIXTURE = FIXTURES / "version-1.archclust"
VARIABLES = ("RedMeat", "WhiteMeat", "Milk", "Fish", "Cereals", "StarchyFoods", "PulsesNutsOilseeds", "FruitVegetables")
CLUSTERS = "12212333241242324143222"


@pytest.fixture(params=["as it is", "saved again"])
def opened(request, tmp_path):
    if request.param == "as it is":
        return open_project(FIXTURE)
    save_project(*open_project(FIXTURE), tmp_path / "again.archclust")
    return open_project(tmp_path / "again.archclust")


def digits(labels):
    return "".join(str(label) for label in labels)


def test_its_variables_and_clusters(opened):
    results = analyse(*opened)
    assert results.prepared.measured.names == VARIABLES
    assert results.prepared.measured.values[:2, 3] == pytest.approx([0.325, 2.5])  # below detection, and estimated
    assert results.keys.tolist() == list(range(23))
    assert results.k == 4
    assert digits(results.labels) == CLUSTERS
    assert results.tree.heights[-3:] == pytest.approx([3.32161095, 4.79996249, 6.06068208])
    assert results.projection.shares[:2] == pytest.approx([0.50148226, 0.26417299])


def test_its_stability(opened):
    results = analyse(*opened)
    stability = results.find(STABILITY)
    assert stability.ks == (2, 3, 4)
    assert stability.replicates == 20
    assert [at_k.ari for at_k in stability.by_k] == pytest.approx([0.79512276, 0.78957336, 0.82811228])
    assert results.stability_at_k.jaccard == pytest.approx([0.825, 0.90069444, 0.88444444, 0.8])
    assert results.stability_at_k.reliability[[0, 12, 22]] == pytest.approx([0.944, 0.706, 0.667], abs=5e-4)
    assert results.find(BASELINE).high == pytest.approx([0.88235652, 0.80395188, 0.84794803])


def test_its_comparison_and_sensitivity(opened):
    results = analyse(*opened)
    aris = [entry.aris[-1] for entry in results.find(COMPARISON).entries]
    assert aris == pytest.approx([0.5414, 0.7853, 0.7786, 0.4626, 0.7284, 0.8281], abs=5e-5)
    trials = results.find(SENSITIVITY)
    assert [trial.variable for trial in trials[:4]] == ["Fish", "", "PulsesNutsOilseeds", "RedMeat"]
    assert [trial.ari for trial in trials[:4]] == pytest.approx([0.3443, 0.5606, 0.7336, 0.7467], abs=5e-5)


def test_its_second_analysis(opened):
    project, cache = opened
    results = analyse(replace(project, current=1), cache)
    assert results.prepared.measured.names == VARIABLES
    assert digits(results.labels) == "12212111211212121111"
    assert results.tree.heights[-3:] == pytest.approx([3.08738846, 4.79996249, 6.33947431])


def test_its_results_are_credited_to_that_release(opened, monkeypatch, tmp_path):
    monkeypatch.setattr(saved, "version", lambda _: "9.0")
    results = analyse(*opened)
    credit = "ArchClust 0.1.0 for the tree, the clusters, the stability,"
    for kind in ("methods", "workbook", "report"):
        export(kind, results, tmp_path / f"out{EXPORTS[kind].suffix}", ProgressMonitor())
    assert credit in (tmp_path / "out.txt").read_text(encoding="utf-8")
    settings = dict(openpyxl.load_workbook(tmp_path / "out.xlsx")["Settings"].iter_rows(max_col=2, values_only=True))
    assert settings["Computed with"].startswith(credit)
    assert settings["Computed with"].endswith("and ArchClust 9.0 for the rest")
    report = " ".join(page.extract_text() for page in pypdf.PdfReader(tmp_path / "out.pdf").pages)
    assert credit in " ".join(report.split())


def test_an_unknown_result_in_it_is_refused(tmp_path):
    document, members = unpacked(FIXTURE)
    document["results"][0]["divination"] = {"omen": 1}
    pack(tmp_path / "odd.archclust", document, members)
    with pytest.raises(ArchClustError, match="divination"):
        open_project(tmp_path / "odd.archclust")
