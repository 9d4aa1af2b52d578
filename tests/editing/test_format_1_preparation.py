"""Projects that the released program prepared from the tables in faults/, and saved in format 1."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from archclust.analysis.pipeline import Cache
from archclust.io.project_file import open_project, save_project
from archclust.model import combining, preparation, table_edits
from archclust.model.messages import ArchClustError
from archclust.model.restoring import restore_imported
from tests.editing.helpers import assert_same_numbers, members, ticked, typed, values

FOLDER = Path(__file__).with_name("format_1")


def old(name):
    return open_project(FOLDER / f"{name}.archclust")[0]


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.archclust")), ids=lambda path: path.stem)
def test_it_shows_the_values_and_sentences_that_it_had_even_after_saving(path, tmp_path):
    save_project(old(path.stem), Cache(), tmp_path / "new.archclust")
    project, _ = open_project(tmp_path / "new.archclust")
    with zipfile.ZipFile(path) as archive:
        saved = json.loads(archive.read("project.json"))["project"]
        for column in saved["table"]["columns"]:
            np.testing.assert_array_equal(
                values(project, column["name"]), np.load(io.BytesIO(archive.read(column["values"])))
            )
    assert list(project.history) == saved["history"]
    assert project.steps


def test_a_corrected_project_corrects_new_rows_and_never_its_own_again(opened):
    project = old("corrected")
    with pytest.raises(ArchClustError, match="already been corrected"):
        preparation.correct_carbonate(project)
    longer = combining.append(project, "finds", opened("carbonate_finds").table)
    assert values(longer, "Rb")[40:43] == approx(values(project, "Rb")[:3])
    assert {"Ca", "Sr"} <= set(ticked(restore_imported(project)))


def test_rows_that_missed_the_correction_are_named_and_can_be_corrected(opened):
    project = old("corrected-then-appended")
    assert "did not correct for carbonate the 6 objects" in project.import_report[0].text
    assert project.batch_of_rows().tolist() == [0] * 40 + [1] * 6 and project.batch_column == "Batch"
    assert values(typed(project, 40, Ca="1000"), "Rb")[40] == 474

    mended = preparation.correct_carbonate(project)
    assert_same_numbers(mended, combining.append(old("corrected"), "finds", opened("carbonate_finds").table))
    assert not any("did not correct" in note.text for note in mended.import_report)
    with pytest.raises(ArchClustError, match="already been corrected"):
        preparation.correct_carbonate(mended)


def test_a_ratio_follows_inputs_that_were_converted_or_renamed():
    project = old("ratio-renamed")
    assert not any("out of date" in note.text for note in project.import_report)
    assert values(typed(project, 0, **{"Rubidium by XRF": "746"}), "Rb/Sr")[0] == approx(20)


def test_a_stale_ratio_is_named_and_mended_by_the_next_change():
    project = old("ratio-stale")
    assert len(project.import_report[0].keys) == 13
    edited = typed(project, 1, Fe="60")
    assert values(edited, "Rb/Sr") == approx(values(project, "Rb") / values(project, "Sr"))


def test_an_averaged_project_averages_new_readings_and_restores_its_groups(opened):
    project = old("averaged")
    assert values(combining.append(project, "finds", opened("avg_finds").table), "Readings").tolist() == [2] * 5
    assert members(restore_imported(project)) == {"A": [0, 1, 2, 3], "B": [4, 5, 6, 7]}


def test_new_rows_are_refused_where_an_old_step_cannot_be_repeated(opened):
    with pytest.raises(ArchClustError, match="no longer has its calcium"):
        combining.append(old("corrected-without-calcium"), "finds", opened("carbonate_finds").table)
    project = old("ratio-without-inputs")
    with pytest.raises(ArchClustError, match="cannot be computed for new rows"):
        combining.append(project, "later", opened("ratio_batch").table)
    longer = combining.append(table_edits.delete_columns(project, ["Rb/Sr"]), "later", opened("ratio_batch").table)
    assert len(longer.table) == 36


def test_an_old_correction_names_the_new_rows_that_it_cannot_correct():
    assert "New 41 stayed uncorrected" in table_edits.insert_rows(old("corrected"), 0, 1).history[0]
