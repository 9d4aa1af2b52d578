"""Rows and cells that come after a step go through it too, or are refused."""

from contextlib import suppress

import numpy as np
import pytest
from pytest import approx

from archclust import api
from archclust.analysis.pipeline import Cache
from archclust.io.project_checks import check_project
from archclust.io.project_file import open_project, save_project
from archclust.model import combining, derived, edits, groups, joining, preparation, repeats, restoring, table_edits
from archclust.model.messages import ArchClustError
from archclust.model.performing import perform
from archclust.model.steps import conversions
from archclust.model.steps.calibration import Calibrate, Correction, Line, Outcome, VariableCalibration
from archclust.model.table import Role
from tests.editing.helpers import assert_same_numbers, grouped, members, ticked, typed, values

HEADER = "Sample,SiO2 (wt%),Na2O (wt%),K2O (wt%),CaO (wt%),Rb (ppm),Rb error,Sr (ppm)"


def simulated_csv(rng, prefix):
    lines = [HEADER]
    for sample in range(4):
        for _ in range(2 if sample == 0 else rng.integers(1, 4)):
            numbers = rng.uniform([40, 1, 1, 1, 50, 1, 100], [70, 15, 5, 25, 200, 5, 400])
            cells = [f"{number:.2f}" for number in numbers]
            if sample > 0:
                cells[rng.choice([1, 2, 3, 4, 6])] = rng.choice(["", "<0.5", "0.75"])
            lines.append(",".join([f"{prefix}{sample}", *cells]))
    return "\n".join(lines) + "\n"


def name_of(project, element):
    """Whatever the column of this element has come to be called."""
    return next(column.name for column in project.table.columns if column.header.startswith(element))


def calibrate_soda(project):
    column = project.table.column(name_of(project, "Na2O"))
    line = Correction("", points=(), line=Line(1.2, 0.3, is_ratio=False), outcome=Outcome.USED)
    return perform(
        project, Calibrate((), ("",), (VariableCalibration(column.name, column.name, column.unit, (line,)),))
    )


STEPS = [
    calibrate_soda,
    preparation.correct_carbonate,
    preparation.add_totals,
    lambda p: preparation.convert_units(p, [name_of(p, "CaO"), name_of(p, "K2O")], "ppm"),
    lambda p: preparation.convert_forms(p, conversions.as_elements(p.table)),
    lambda p: preparation.add_ratio(p, name_of(p, "Rb"), "Sr"),
    lambda p: preparation.add_formula(p, f"{name_of(p, 'Na2O')} + {name_of(p, 'K2O')}", "Alkalis"),
    lambda p: repeats.average_repeats(p, "Sample"),
    lambda p: table_edits.rename_column(p, "Rb", "Trace one"),
]


def prepared(project, order):
    for place in order:
        project = STEPS[place](project)
    return project


@pytest.mark.parametrize("seed", range(40))
def test_appending_before_or_after_any_steps_gives_the_same_table(project_of, seed, tmp_path):
    rng = np.random.default_rng(seed)
    first = project_of(simulated_csv(rng, "a"))
    later = project_of(simulated_csv(rng, "b")).table
    order = rng.permutation(len(STEPS))[: rng.integers(1, len(STEPS) + 1)]

    save_project(prepared(first, order), Cache(), tmp_path / "saved.archclust")
    reopened, _ = open_project(tmp_path / "saved.archclust")
    appended_last = combining.append(reopened, "later", later)
    assert_same_numbers(prepared(combining.append(first, "later", later), order), appended_last)

    restored = restoring.restore_imported(appended_last)
    assert_same_numbers(first, restored)
    assert not restored.history and len(restored.batches) == 1


@pytest.mark.parametrize("seed", range(15))
def test_typing_before_or_after_the_correction_gives_the_same_table(project_of, seed):
    rng = np.random.default_rng(seed)
    raw = preparation.add_ratio(project_of(simulated_csv(rng, "a")), "Rb", "Sr")
    corrected = preparation.correct_carbonate(raw)
    raw = table_edits.insert_rows(raw, 0, 1)
    corrected = table_edits.insert_rows(corrected, 0, 1)
    for _ in range(12):
        row = rng.integers(3)
        cell = {rng.choice(["CaO", "CaO", "Rb", "Rb error", "Sr"]): rng.choice(["", "<2", f"{rng.uniform(1, 30):.2f}"])}
        raw = typed(raw, row, **cell)
        corrected = typed(corrected, row, **cell)
    assert_same_numbers(preparation.correct_carbonate(raw), corrected)


def test_finds_added_after_the_correction_are_given_their_sources(opened, tmp_path):
    references = preparation.correct_carbonate(grouped(opened("carbonate_refs")))
    project = combining.append(references, "finds", opened("carbonate_finds").table, as_unknowns=True)
    assert values(project, "Rb")[40] == approx(474.0 * 1e6 / (1e6 - 2.497 * 156_327))
    assert project.history[-1].endswith("their values were corrected in the same way.")
    save_project(project, Cache(), tmp_path / "finds.archclust")
    assert api.membership(tmp_path / "finds.archclust", "Source")["verdict"].tolist()[-6:] == list("AAABBB")


def test_pasted_rows_are_corrected_unless_they_already_are(opened):
    project = preparation.correct_carbonate(opened("carbonate_refs"))
    cells = {"Sample": ["new"], "Rb": ["474"], "Ca": ["156327"]}
    assert values(table_edits.paste_rows(project, cells), "Rb")[-1] == approx(values(project, "Rb")[0])
    assert values(table_edits.paste_rows(project, cells, as_reported=False), "Rb")[-1] == 474
    assert table_edits.paste_rows(project, cells).history[-1] == "1 object was entered by hand (new)."


def test_a_ratio_of_strontium_is_left_out_with_it(opened):
    project = preparation.add_ratio(preparation.add_ratio(opened("carbonate_refs"), "Rb", "Sr"), "Rb", "Zr")
    corrected = preparation.correct_carbonate(project)
    assert ticked(corrected) == ["Fe", "Rb", "Zr", "Y", "Nb", "Rb/Zr"]
    assert values(corrected, "Rb/Zr") == approx(values(project, "Rb/Zr"))


def test_rows_without_calcium_are_refused_or_named(opened, project_of):
    project = preparation.correct_carbonate(opened("carbonate_refs"))
    with pytest.raises(ArchClustError, match="have no Ca to correct them by"):
        combining.append(project, "later", project_of("Sample,Rb (ppm),Zr (ppm)\nx,400,300\n").table)
    with pytest.raises(ArchClustError, match="have no Ca to correct them by"):
        table_edits.paste_rows(project, {"Sample": ["x"], "Rb": ["400"]})
    partly = project_of("Sample,Rb (ppm),Ca (wt%),Zn (ppm)\nx,400,,50\ny,400,10,50\n").table
    longer = combining.append(project, "later", partly)
    assert "x stayed uncorrected" in longer.history[0]
    assert values(longer, "Zn")[-2:] == approx([50, 50 / 0.7503])


@pytest.mark.parametrize(
    "change",
    [
        lambda p: table_edits.delete_columns(p, ["Ca"]),
        lambda p: table_edits.rename_column(p, "Ca", "CaO"),
        lambda p: table_edits.rename_column(p, "Ca", "Temper"),
        lambda p: table_edits.set_role(p, ["Ca"], Role.DESCRIPTION),
        lambda p: table_edits.set_unit(p, ["Ca"], "ppb"),
        lambda p: table_edits.set_unit(p, ["Ca"], "ppb"),
        lambda p: table_edits.set_unit(p, ["Ca"], ""),
    ],
)
def test_the_calcium_of_a_correction_cannot_be_taken_away(opened, change):
    with pytest.raises(ArchClustError, match="correction rests on Ca"):
        change(preparation.correct_carbonate(opened("carbonate_refs")))


def test_a_batch_without_units_is_converted_as_the_table_was(project_of):
    project = project_of("Sample,SiO2 (wt%),Rb (ppm)\na,60,100\nb,62,120\n")
    project = preparation.convert_forms(preparation.convert_units(project, ["SiO2"], "ppm"), {"SiO2": "Si"})
    longer = combining.append(project, "later", project_of("Sample,SiO2,Rb\nc,60,100\n").table)
    assert values(longer, "Si")[2] == approx(values(project, "Si")[0])


def test_swapped_headers_that_were_mended_do_not_swap_a_later_batch(project_of):
    project = project_of("Sample,Rb,Sr\na,10,200\n")
    for old, new in [("Rb", "spare"), ("Sr", "Rb"), ("spare", "Sr")]:
        project = table_edits.rename_column(project, old, new)
    longer = combining.append(project, "later", project_of("Sample,Rb,Sr\nb,210,11\n").table)
    assert values(longer, "Rb").tolist() == [200, 210]


def test_relative_errors_stay_relative(project_of):
    project = project_of("Sample,Rb (ppm),Rb error,Ca (wt%)\na,100,2,10\nb,120,3,10\n")
    project = table_edits.set_unit(project, ["Rb error"], "%")
    project = preparation.correct_carbonate(preparation.convert_units(project, ["Rb"], "ppb"))
    longer = combining.append(project, "later", project_of("Sample,Rb (ppm),Rb error,Ca (wt%)\nc,200,10,5\n").table)
    assert values(longer, "Rb error") == approx([2, 3, 5])


def test_a_batch_keeps_its_objects_whatever_becomes_of_its_column(opened):
    project = combining.append(grouped(opened("ratio_first")), "second", opened("ratio_batch").table)
    assert len(members(project)["C"]) == 12
    renamed = combining.append(table_edits.rename_column(project, "Batch", "Run"), "third", opened("ratio_batch").table)
    assert "Batch" not in renamed.table.names and renamed.table.column("Run").texts[-1] == "third"
    deleted = combining.append(table_edits.delete_columns(project, ["Batch"]), "third", opened("ratio_batch").table)
    assert deleted.table.column("Batch").texts.tolist() == ["ratio_first"] * 24 + ["second"] * 12 + ["third"] * 12
    assert "Batch" not in ticked(deleted)


def random_change(project, rng, batch):
    def pick(options):
        options = list(options)
        return options[rng.integers(len(options))]

    table = project.table
    name = pick(table.names)
    other = pick(preparation.formula_variables(table) or table.names)
    some_keys = rng.choice(table.keys, 2).tolist()
    changes = [
        lambda: preparation.correct_carbonate(project),
        lambda: preparation.add_totals(project),
        lambda: joining.join(project, "catalogue", [["No", "Ware"], ["a1", "red"]]),
        lambda: preparation.convert_units(project, [other], pick(["ppm", "wt%"])),
        lambda: preparation.convert_forms(project, pick([conversions.as_elements, conversions.as_oxides])(table)),
        lambda: preparation.add_formula(project, f'"{other}" {pick("+-*/")} "{name}"'),
        lambda: repeats.average_repeats(project, pick(table.having(Role.ID, Role.DESCRIPTION)).name, True, True),
        lambda: combining.append(project, "later", batch, as_unknowns=pick([False, True])),
        lambda: typed(project, rng.integers(len(table)), **{name: pick(["", "3", "<1", ">20", "0"])}),
        lambda: table_edits.paste_rows(project, {name: ["2", "2"], other: ["<4", "5"]}),
        lambda: table_edits.insert_rows(project, 0, 1),
        lambda: table_edits.delete_rows(project, some_keys),
        lambda: table_edits.insert_column(
            project, 2, pick(["Zn", "Ca", "Site"]), pick([Role.MEASUREMENT, Role.DESCRIPTION])
        ),
        lambda: table_edits.delete_columns(project, [name]),
        lambda: table_edits.rename_column(project, name, pick(["Zn", "Rb", "CaO", "Readings", "Batch", "Other"])),
        lambda: table_edits.set_role(project, [name], pick(Role)),
        lambda: table_edits.set_unit(project, [name], pick(["", "ppm", "cps", "%"])),
        lambda: edits.set_groups(project, groups.move(project.groups, some_keys, pick("AB"))),
        lambda: edits.mark_unknown(project, some_keys, True),
    ]
    return pick(changes)()


@pytest.mark.parametrize("seed", range(60))
def test_any_run_of_changes_leaves_a_sound_project_that_can_be_restored(project_of, seed, tmp_path):
    rng = np.random.default_rng(seed)
    first = project = project_of(simulated_csv(rng, "a"))
    batch = project_of(simulated_csv(rng, "a")).table
    for _ in range(25):
        with suppress(ArchClustError):
            project = random_change(project, rng, batch)
        check_project(project)
        assert all(project.history)
        for column in derived.recomputed(project.table).columns:
            np.testing.assert_array_equal(column.values, values(project, column.name))
    save_project(project, Cache(), tmp_path / "saved.archclust")
    reopened, _ = open_project(tmp_path / "saved.archclust")
    assert reopened.history == project.history
    restored = restoring.restore_imported(reopened)
    assert_same_numbers(first, restored)
    standing = [*restored.unknowns, *(key for group in restored.groups for key in group.keys)]
    assert len(standing) == len(set(standing)) and set(standing) <= set(first.table.keys.tolist())
