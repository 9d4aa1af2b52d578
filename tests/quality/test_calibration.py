"""Calibration against NumPy's and SciPy's fits, and against the truth of a simulated run."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from archclust import api
from archclust.analysis.pipeline import Cache
from archclust.analysis.quality.review import calibrated, review_of
from archclust.engine.calibration import Readings, fit_drift, left_out_estimates
from archclust.io.accepted_values import accepted_from_text
from archclust.io.examples import open_example
from archclust.io.project_file import open_project, save_project
from archclust.model import calibrating, combining, library, preparation, repeats, table_edits
from archclust.model.accepted import add_accepted
from archclust.model.messages import ArchClustError
from archclust.model.steps.calibration import Outcome
from docs.scripts.simulate_run import simulate
from tests.quality.simulated import ACCEPTED, GOOD_ELEMENTS, values

# The instrument reads Rb as 2 × truth + 10, and Sr rightly but for noise.
SMALL = """Sample,Rb (ppm),Rb error,Sr (ppm),Fe2O3 (wt%),CaO (wt%)
BHVO-2,30,2,401,24.1,11
AGV-2,150,2,655,13.5,5
RGM-2,310,4,111,4.1,1
KT001,210,6,300,10,3
KT002,<50,,310,12,3
KT003,2010,20,320,14,3
"""
SMALL_ACCEPTED = "Standard,Rb (ppm),Sr (ppm),Fe2O3 (wt%)\nBHVO-2,10,400,12\nAGV-2,70,660,6.7\nRGM-2,150,110,2\n"


@pytest.fixture
def small(read):
    return add_accepted(read(SMALL), accepted_from_text(SMALL_ACCEPTED))


def corrections(project, name):
    return next(each for each in review_of(project).calibration.variables if each.column == name).corrections


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_drifting_run_on_two_instruments_is_brought_back_to_its_true_values_and_groups(seed):
    run, truth = simulate(seed)
    checked = api.quality(run, accepted=ACCEPTED, pair_repeats="likely", calibrate=True, recommended=True).project
    is_sample = (truth["Type"] == "Sample").to_numpy()
    for element in GOOD_ELEMENTS:
        true = truth[f"{element} (ppm)"].to_numpy()[is_sample]
        assert np.sqrt(np.mean((run[f"{element} (ppm)"][is_sample] / true - 1) ** 2)) > 0.11
        assert np.sqrt(np.mean((values(checked, element)[is_sample] / true - 1) ** 2)) < 0.025

    labels = api.analyse(checked, stability=False).labels.to_numpy()
    crossed = pd.crosstab(labels, truth["Simulated clay"][is_sample].to_numpy()).drop(index=0, errors="ignore")
    assert crossed.shape == (3, 3) and np.count_nonzero(crossed) == 3 and crossed.sum().sum() >= 141


def test_a_line_after_drift_is_that_of_r():
    """From lm(log(K) ~ Sample + time) on the standards of pXRF A, and lm(accepted ~ mean) on what that leaves."""
    line = corrections(open_example("run"), "K")[0].line
    assert (line.slope, line.intercept) == approx((1.137340855, -661.217839323))


def test_the_lines_and_drifts_are_those_of_numpy():
    project = open_example("run")
    run, _ = simulate()
    run["hours"] = (pd.to_datetime(run["Time"]) - pd.Timestamp("2024-05-06")).dt.total_seconds() / 3600
    for element in GOOD_ELEMENTS:
        header = f"{element} (ppm)"
        for correction in corrections(project, element):
            own = run[(run["Instrument"] == correction.batch) & (run["Type"] == "Standard")]
            steady = own[header]
            if correction.drift:
                design = np.column_stack([pd.get_dummies(own["Sample"]), own["hours"]]).astype(float)
                rate = np.linalg.lstsq(design, np.log(own[header]))[0][-1]
                assert correction.drift.rate / 24 == approx(rate, rel=1e-5)
                steady = steady / np.exp(rate * (own["hours"] - own["hours"].mean()))
            means = steady.groupby(own["Sample"]).mean()
            slope, intercept = np.polyfit(means, ACCEPTED[header], 1)
            assert (correction.line.slope, correction.line.intercept) == approx((slope, intercept), rel=1e-5, abs=1e-4)


@pytest.mark.parametrize("seed", range(30))
def test_drift_is_found_when_scipy_finds_the_slope_significant(seed):
    times = np.arange(8.0)
    readings = np.exp(0.012 * times + np.random.default_rng(seed).normal(0, 0.02, 8))
    drift = fit_drift(Readings(readings, np.zeros(8, int)), times)
    assert (drift is not None) == (stats.linregress(times, np.log(readings)).pvalue < 0.01)


def test_leaving_out_gives_what_refitting_does():
    rng = np.random.default_rng(0)
    targets = rng.uniform(10, 200, 6)
    materials = np.repeat(np.arange(6), 2)
    readings = Readings(1.2 * targets[materials] + rng.normal(5, 3, 12), materials)
    for row, estimate in enumerate(left_out_estimates(readings, targets, is_ratio=False)):
        others = np.arange(6) != materials[row]
        assert estimate == approx(
            np.polyval(np.polyfit(readings.means[others], targets[others], 1), readings.values[row])
        )


def test_limits_and_errors_go_through_the_line_and_a_worse_line_is_not_used(small):
    done = calibrated(small)
    assert values(done, "Rb")[3:] == approx([100, 20, 1000])
    assert done.table.column("Rb").texts[4] == "<20"
    assert done.table.errors_of("Rb").values[3] == approx(3)
    assert corrections(done, "Sr")[0].outcome is Outcome.NO_BETTER
    assert values(done, "Sr") == approx(values(small, "Sr"))
    outside = api.quality(done).table("outside_range")
    assert outside.loc["KT003"].tolist() == ["Rb (ppm)", approx(1000)]
    assert api.quality(done).table("precision").loc["Rb (ppm)", "Highest (%)"] == approx(300)


def test_two_standards_give_a_ratio_and_one_reading_gives_nothing(read):
    two = add_accepted(read(SMALL), accepted_from_text("Standard,Rb (ppm)\nAGV-2,70\nRGM-2,150\n"))
    assert values(calibrated(two), "Rb")[3] == approx(210 * (70 / 150 + 150 / 310) / 2)
    one = add_accepted(read(SMALL), accepted_from_text("Standard,Rb (ppm)\nAGV-2,70\n"))
    with pytest.raises(ArchClustError, match="needs a second reading or standard"):
        calibrated(one)


def test_later_rows_and_cells_go_through_it_whatever_has_been_converted(small, read, tmp_path):
    done = preparation.convert_forms(preparation.convert_units(calibrated(small), ["Fe2O3"], "ppm"), {"Fe2O3": "Fe"})
    save_project(done, Cache(), tmp_path / "saved.archclust")
    done, _ = open_project(tmp_path / "saved.archclust")
    longer = combining.append(done, "later", read("Sample,Rb (ppm),Fe2O3 (wt%)\nLT001,210,10\n", "later").table)
    for name in ("Rb", "Fe"):
        assert values(longer, name)[-1] == approx(values(done, name)[3])
    assert values(table_edits.set_cells(done, np.array([3]), {"Rb": ["110"]}), "Rb")[3] == approx(50)
    assert values(table_edits.set_cells(done, np.array([3]), {"Rb": ["110"]}, as_reported=False), "Rb")[3] == 110
    assert values(calibrating.take_back_calibration(longer), "Rb") == approx([*values(small, "Rb"), 210])
    with pytest.raises(ArchClustError, match="calibrated in its present form and unit"):
        table_edits.set_unit(done, ["Rb"], "ppb")


def test_rows_that_no_line_covers_are_refused_with_the_remedy(read):
    raw = open_example("run")
    done = calibrated(raw)
    for instrument, reason in [("pXRF C", "has no calibration"), ("pXRF A", "not part of that run"), ("", "none of")]:
        later = read(f"Sample,Instrument,Rb (ppm),Sr (ppm)\nLT001,{instrument},100,200\n").table
        with pytest.raises(ArchClustError, match=f"{reason}.*take the calibration back"):
            combining.append(done, "later", later)
    with pytest.raises(ArchClustError, match="calibrated by their Instrument"):
        table_edits.set_cells(done, np.array([7]), {"Instrument": ["pXRF B"]})
    with pytest.raises(ArchClustError, match="so it must stay"):
        table_edits.delete_columns(done, ["Instrument"])
    back = calibrating.take_back_calibration(done)
    assert values(back, "K") == approx(values(raw, "K")) and not back.history


def test_calibration_comes_before_the_carbonate_correction_which_leaves_recovery_alone(small):
    corrected = preparation.correct_carbonate(small)
    with pytest.raises(ArchClustError, match="comes before the carbonate correction"):
        calibrated(corrected)
    both = preparation.correct_carbonate(calibrated(small))
    recoveries = [api.quality(each).table("standards")["Recovery (%)"].tolist() for each in (small, corrected, both)]
    assert recoveries[1] == approx(recoveries[0], nan_ok=True) and recoveries[2] == approx(recoveries[0], nan_ok=True)


def two_labs(read, are_the_same):
    """Both labs have rows P0 to P7. The second reads 1.3 × truth + 5."""
    rng = np.random.default_rng(0)
    headers = ["Rb (ppm)", "Sr (ppm)", "Zr (ppm)"]
    first = pd.DataFrame(rng.uniform(50, 300, (20, 3)), [f"P{n}" for n in range(20)], headers)
    second = pd.DataFrame(rng.uniform(50, 300, (20, 3)), [f"{'P' if n < 8 else 'Q'}{n}" for n in range(20)], headers)
    if are_the_same:
        second.iloc[:8] = first.iloc[:8]
    reported = (1.3 * second + 5) * rng.normal(1, 0.003, second.shape)
    later = read(reported.round(2).to_csv(index_label="Sample"), "second").table
    return combining.append(read(first.round(2).to_csv(index_label="Sample"), "first"), "second", later), first, second


def test_two_labs_are_brought_together_by_the_samples_that_both_measured(read):
    project, first, second = two_labs(read, are_the_same=True)
    done = calibrated(project)
    assert values(done, "Sr") == approx([*first["Sr (ppm)"], *second["Sr (ppm)"]], rel=0.015)
    assert [each.outcome for each in corrections(done, "Sr")] == [Outcome.REFERENCE, Outcome.USED]
    assert api.quality(project).table("elements")["Batch effect (%)"].min() > 5
    assert api.quality(done).table("elements")["Batch effect (%)"].max() < 0.1
    assert len(repeats.average_repeats(done, "Sample", across_batches=True).table) == 32


def test_different_objects_with_one_name_tie_nothing_together(read):
    with pytest.raises(ArchClustError, match="samples that two batches both measured"):
        calibrated(two_labs(read, are_the_same=False)[0])


def test_no_batch_is_calibrated_while_another_cannot_be(small, read):
    later = read("Sample,Rb (ppm),Fe2O3 (wt%)\nLT001,210,10\nLT002,220,11\n", "later")
    longer = combining.append(small, "later", later.table)
    assert [each.outcome for each in corrections(longer, "Rb")] == [Outcome.WITHHELD, Outcome.NO_TARGETS]
    with pytest.raises(ArchClustError, match="A batch has no standards or shared samples"):
        calibrated(longer)
    assert values(calibrated(calibrating.choose_batches(longer, ())), "Rb")[-2:] == approx([100, 105])


def test_a_ratio_stands_in_where_the_intercept_would_swamp_the_lowest_standard(read):
    run = read(
        "Sample,Cu (ppm)\noreas 22d,9\noreas 25a,31\noreas 45e,700\noreas 903,5600\noreas 504b,10400\nKT001,45\n"
    )
    accepted = "CRM,Cu (ppm)\nOREAS 22d,10\nOREAS 25a,34\nOREAS 45e,780\nOREAS 903,6500\nOREAS 504b,11100\n"
    done = calibrated(add_accepted(run, accepted_from_text(accepted)))
    assert values(done, "Cu")[-1] == approx(45 * np.mean([10 / 9, 34 / 31, 780 / 700, 65 / 56, 111 / 104]))


def test_references_from_elsewhere_never_go_through_the_finds_calibration(small, read):
    lines = [f"R{row},{'AB'[row % 2]},{100 + row},300" for row in range(10)]
    references = library.grouped_by(read("\n".join(["Sample,Source,Rb (ppm),Sr (ppm)", *lines]), "sources"), "Source")
    joined = library.add_library(calibrated(small), references)
    assert values(joined, "Rb")[3:] == approx([100, 20, 1000, *range(100, 110)])
    assert values(calibrating.take_back_calibration(joined), "Rb")[3:] == approx([210, 50, 2010, *range(100, 110)])
