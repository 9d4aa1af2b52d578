"""Pairing repeats, the figures of merit against pandas, the advice, and clusters that follow a batch."""

import json

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from pytest import approx

from archclust import api
from archclust.analysis.quality.coincidences import Coincidence, coincidences
from archclust.analysis.scope import scope_of
from archclust.cli import main
from archclust.io.examples import open_example
from archclust.model import combining, repeats
from archclust.model.element_sets import ElementSet, variables_in
from archclust.model.repeat_pairing import families_of, pair_repeats
from archclust.model.runs import reading_times
from docs.scripts.simulate_run import simulate
from tests.quality.simulated import ACCEPTED, named

OTHERS = "KT001,10,20,30\nKT050,400,900,700\nKT090,30,50,900\n"


@pytest.mark.parametrize(
    ("names", "stem", "is_likely"),
    [
        (["S12_01", "S12_02", "S12_03"], "S12", True),
        (["S12-a", "S12-b"], "S12", True),
        (["S12", "S12 dup"], "S12", True),
        (["S-12", "S-12 (2)"], "S-12", True),
        (["S12a 8/24/2016 1:28:10 PM", "S12b 8/24/2016 1:30:26 PM"], "S12", True),
        (["A1", "A2"], "A", False),
        (["Kiln_01", "Kiln_02"], "Kiln", False),
    ],
)
def test_repeats_are_proposed_and_paired_only_when_asked(read, names, stem, is_likely):
    project = read(named(names) + OTHERS)
    assert [(family.stem, family.is_likely) for family in families_of(project)] == [(stem, is_likely)]
    assert project.sample_names is project.table.ids and scope_of(pair_repeats(project, [])).samples is None
    paired = pair_repeats(project, {stem})
    assert paired.sample_names.tolist() == [stem] * len(names) + ["KT001", "KT050", "KT090"]
    assert scope_of(paired).samples.tolist() == [0] * len(names) + [1, 2, 3]
    assert repeats.average_repeats(paired, paired.quality.sample_column).table.ids[0] == stem
    assert pair_repeats(paired, set()).sample_names.tolist() == project.table.ids.tolist()


def test_serial_numbers_are_no_repeats(read):
    assert not families_of(read(named([f"kn-{number:03}" for number in range(1, 30)] + ["T4-7", "T4-19"])))


def test_later_rows_are_paired_by_the_endings_that_were_confirmed(read):
    project = pair_repeats(read(named(["S1_01", "S1_02", "A1", "A2"])), {"S1"})
    longer = combining.append(project, "later", read(named(["S7_01", "S7_02", "B1", "B2"]), "later").table)
    assert longer.sample_names.tolist()[4:] == ["S7", "S7", "B1", "B2"]


def test_a_reading_that_disagrees_is_flagged_before_and_after_averaging(read):
    sodium = {"P1": [4071, 3745, 3990], "P2": [4100, 4020, 3900], "P3": [3800, 4300, 4150], "P4": [4000, 4200, 49000]}
    lines = [f"{name},{value},{100 + row}" for name in sodium for row, value in enumerate(sodium[name])]
    project = read("\n".join(["Sample,Na (ppm),Rb (ppm)", *lines]))
    for each in (project, repeats.average_repeats(project, "Sample")):
        assert api.quality(each).notes == ["The readings of P4 disagree: Na is 19,067 ± 25,923."]
    assert api.quality(project).table("disagreements")["Odd reading"].tolist() == [49000]
    assert api.quality(project).table("elements").loc["Na", "Advice"] == "Use with care"


def test_the_figures_of_merit_are_those_of_pandas():
    run, _ = simulate()
    checked = api.quality(run, accepted=ACCEPTED, pair_repeats="likely")
    precision = checked.table("precision").loc["Ti (ppm)"]
    elements = checked.table("elements").loc["Ti"]

    def readings(kind, names):
        return run[run["Type"] == kind].groupby([names, "Instrument"])["Ti (ppm)"]

    def pooled(spreads):
        return np.sqrt((spreads**2).mean())

    standards = readings("Standard", "Sample")
    samples = readings("Sample", run["Sample"].str[:3])
    assert precision["Standards' RSD (%)"] == approx(100 * pooled(standards.std() / standards.mean()))
    assert precision["Repeats' RSD (%)"] == approx(100 * pooled(samples.std() / samples.mean()))
    assert precision["Recovery (%)"] == approx(100 * standards.mean().div(ACCEPTED["Ti (ppm)"], level=0).median())
    assert precision["Detection limit"] == approx(3 * pooled(readings("Blank", "Sample").std()), rel=0.005)
    assert elements["Signal to noise"] == approx(samples.mean().std() / pooled(samples.std()))

    logs = np.log(run.loc[run["Type"] == "Sample", ["K (ppm)", "Ti (ppm)", "Rb (ppm)"]])
    taus = {name[:-6]: logs.sub(logs[name], axis=0).var().sum() for name in logs}
    table = api.analyse(checked.project, variables=list(taus), k=2).table("elements")
    assert table["τ.i"].dropna().to_dict() == approx(taus)
    assert table.loc["Ti", "vt/τ.i"] == approx(sum(taus.values()) / 6 / taus["Ti"])


def test_the_advice_unticks_nothing_until_it_is_followed():
    raw = api.quality(open_example("run"), pair_repeats="likely")
    assert raw.table("elements").loc["Zr", "Advice"] == "Calibrate"
    assert (raw.table("elements")["Ticked"] == "yes").all()
    followed = api.quality(raw.project, calibrate=True, recommended=True).table("elements")
    assert set(followed.index[followed["Ticked"] == ""]) == {"Ni", "Pb"}


def test_a_plain_table_is_told_what_it_needs_and_gains_nothing(tmp_path):
    project = open_example("glass")
    assert "has no standards, blanks or repeat readings" in api.quality(project).summary
    assert not api.quality(project).notes and not api.quality(project).methods
    api.analyse(project, k=2).export(tmp_path / "results.xlsx")
    assert not {"Precision", "Kinds", "Elements to trust"} & set(load_workbook(tmp_path / "results.xlsx").sheetnames)


def test_clusters_that_coincide_with_batches_are_found():
    labels = np.repeat([1, 2, 3], 10)
    assert coincidences(labels, np.repeat([0, 0, 1], 10)) == [Coincidence((1, 2), (0,)), Coincidence((3,), (1,))]
    assert coincidences(labels, np.array([0] * 5 + [1] * 5 + [2, 3] * 10)) == [Coincidence((1,), (0, 1))]
    assert not coincidences(labels, np.arange(30) % 2)
    assert not coincidences(labels, np.zeros(30, int))


def test_a_split_by_instrument_is_told_until_the_run_is_calibrated():
    raw = api.analyse(open_example("run"), pair_repeats="likely", stability=False)
    assert sum("coincide with Instrument pXRF A" in note for note in raw.notes) == 1
    done = api.analyse(open_example("run"), pair_repeats="likely", calibrate=True, stability=False)
    assert not any("coincide" in note for note in done.notes)
    assert "were calibrated, separately for each Instrument" in done.methods
    assert "The pooled RSD of repeat readings of 48 samples was" in done.methods


@pytest.mark.parametrize(
    "times",
    [
        ["2024-03-31 23:00", "2024-04-01 01:30"],
        ["31.03.24 23:00", "2024-04-01 01:30"],
        ["31-Mar-2024 23:00:00", "01-Apr-2024 01:30:00"],
        ["3/31/2024 11:00 PM", "4/1/2024 1:30 AM"],
        ["01/02/2024 23:00", "02/02/2024 01:30"],
    ],
)
def test_times_are_read_as_instruments_write_them(read, times):
    assert 24 * np.diff(reading_times(read(named(["a", "b"], Time=times)).table)) == approx([2.5])


def test_the_sets_of_elements(read):
    table = read("Sample,SiO2,Fe,LOI,Rb,La,Yb\nKT001,60,4,3,100,30,2\nKT002,61,5,2,110,31,3\n").table
    assert [variables_in(table, each) for each in ElementSet] == [["SiO2", "Fe"], ["Rb", "La", "Yb"], ["La", "Yb"]]


def test_the_command_line_gives_the_kinds_the_tables_and_the_files(tmp_path, capsys):
    run, _ = simulate()
    run.to_csv(tmp_path / "run.csv", index=False)
    ACCEPTED.to_csv(tmp_path / "accepted.csv", index_label="Standard")

    def printed(command, *options):
        assert main([command, str(tmp_path / "run.csv"), "--json", *map(str, options)]) == 0
        return json.loads(capsys.readouterr().out)

    assert printed("read")["kinds"] == run["Type"].str.lower().tolist()
    options = ["--accepted", tmp_path / "accepted.csv", "--pair-repeats", "likely", "--calibrate"]
    content = printed("quality", *options, "--out", tmp_path / "quality.xlsx", "--figures", tmp_path / "figures")
    assert content["tables"]["calibration"]["Slope"][1] == approx(1 / 1.22, rel=0.02)
    assert pd.read_excel(tmp_path / "quality.xlsx", None).keys() >= {"Precision", "Standards", "Calibration", "Kinds"}
    assert {path.name for path in (tmp_path / "figures").glob("*.pdf")} == {"drift.pdf", "calibration.pdf"}
    assert len(printed("run", *options, "--k", 3, "--out", tmp_path / "results.xlsx")["labels"]) == 144
    assert {"Precision", "Calibration"} <= set(load_workbook(tmp_path / "results.xlsx").sheetnames)
