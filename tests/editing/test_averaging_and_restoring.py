import pytest
from pytest import approx

from archclust.analysis.methods_text import methods_paragraph
from archclust.analysis.results import analyse
from archclust.model import combining, edits, groups, preparation, repeats, table_edits
from archclust.model.messages import ArchClustError, Note
from archclust.model.restoring import restore_imported
from tests.editing.helpers import grouped, members, texts, ticked, values


@pytest.mark.parametrize("answer", [None, False, True])
def test_a_find_is_never_averaged_with_a_reference(opened, answer):
    project = combining.append(grouped(opened("avg_refs")), "finds", opened("avg_finds").table, as_unknowns=True)
    averaged = repeats.average_repeats(project, "Sample", answer, answer)
    assert averaged.table.ids.tolist() == list("12341")
    assert values(averaged, "Rb")[[0, 4]] == approx([(468.4 + 403) / 2, (283.1 + 320.5) / 2])
    assert averaged.unknowns == {averaged.table.keys[4]}
    assert averaged.history[-1].endswith("Readings of references and of finds were kept apart.")


def test_a_group_of_finds_is_never_averaged_with_a_reference_group(opened):
    project = grouped(opened("repeats_groups"))
    project = edits.set_groups(project, groups.use_as_references(project.groups, ["A"]))
    assert repeats.average_repeats(project, "Sample", True, True).table.ids.tolist().count("s2") == 2


def test_crossing_groups_needs_an_answer(opened):
    project = grouped(opened("repeats_groups"))
    with pytest.raises(ArchClustError, match="s2 are in different groups"):
        repeats.average_repeats(project, "Sample")
    assert members(repeats.average_repeats(project, "Sample", across_groups=False)) == {"A": [0, 2], "B": [3, 4, 6]}
    together = repeats.average_repeats(project, "Sample", across_groups=True)
    assert members(together) == {"A": [0], "B": [4, 6]}
    assert members(restore_imported(together)) == members(project)


def test_a_sample_takes_the_only_group_of_its_readings(opened):
    project = edits.set_groups(opened("repeats_groups"), groups.from_members({"G": [1]}))
    assert members(repeats.average_repeats(project, "Sample", across_groups=True)) == {"G": [0]}


def test_crossing_batches_needs_an_answer(opened):
    project = combining.append(opened("avg_refs"), "later", opened("avg_finds").table)
    with pytest.raises(ArchClustError, match="of 1 are in different batches"):
        repeats.average_repeats(project, "Sample")
    assert values(repeats.average_repeats(project, "Sample", False), "Readings").tolist() == [2, 2, 2, 2, 2]
    together = repeats.average_repeats(project, "Sample", True)
    assert values(together, "Readings")[0] == 4 and texts(together, "Batch")[0] == "avg_refs / later"


def test_later_readings_are_averaged_among_themselves_and_within_groups(opened):
    project = repeats.average_repeats(grouped(opened("avg_refs")), "Sample")
    longer = combining.append(project, "later", opened("repeats_groups").table)
    assert longer.table.ids.tolist()[4:] == ["s1", "s2", "s2", "s3", "s4"]
    assert [group.name for group in longer.groups] == ["A", "B"]
    pasted = table_edits.paste_rows(project, {"Sample": ["1", "1"], "Rb": ["10", "20"]})
    assert values(pasted, "Rb")[[0, 4]] == approx([435.7, 15])


def test_a_reading_above_range_makes_the_mean_a_limit(project_of):
    project = project_of("Sample,Rb,Sr\na,900,1\na,>1000,2\nb,5,3\n")
    assert texts(repeats.average_repeats(project, "Sample"), "Rb") == [">950", "5"]


def test_deleted_rows_are_recorded_and_come_back_as_they_were(opened):
    project = edits.mark_unknown(grouped(opened("ratio_first")), [1], True)
    project = edits.add_analysis(project, "Part", frozenset(range(10)))
    shorter = table_edits.delete_rows(table_edits.delete_rows(project, [0]), [1])
    assert "2 rows were deleted from the table (A01 and A02)." in methods_paragraph(analyse(shorter))
    shorter = edits.set_groups(edits.rename_analysis(shorter, "North"), groups.rename(shorter.groups, "A", "Lipari"))
    restored = restore_imported(shorter)
    assert members(restored)["Lipari"] == members(project)["A"]
    assert (restored.unknowns, restored.analysis.subset) == ({1}, project.analysis.subset)


def test_a_deleted_row_does_not_come_back_into_groups_that_were_made_since(opened):
    shorter = table_edits.delete_rows(grouped(opened("ratio_first")), [0])
    regrouped = edits.set_groups(shorter, groups.from_members({"A": [20, 21]}), afresh=True)
    assert members(restore_imported(regrouped)) == {"A": [20, 21]}


def test_restored_readings_have_the_standing_of_their_sample(opened):
    averaged = edits.mark_unknown(grouped(repeats.average_repeats(opened("avg_refs"), "Sample")), [6], True)
    restored = restore_imported(averaged)
    assert members(restored) == {"A": [0, 1, 2, 3], "B": [4, 5]} and restored.unknowns == {6, 7}


def test_restore_ticks_calcium_and_strontium_again(opened):
    project = edits.tick_variables(edits.tick_variables(opened("carbonate_refs"), ["Ca", "Sr"], True), ["Y"], False)
    corrected = preparation.correct_carbonate(edits.add_analysis(project, "Second", None))
    assert ticked(corrected) == ticked(edits.turn_to_analysis(corrected, "All objects")) == ["Fe", "Rb", "Zr", "Nb"]
    assert ticked(restore_imported(corrected)) == ticked(project)


def test_restore_takes_settings_back_to_the_imported_names(opened):
    project = edits.tick_variables(opened("carbonate_refs"), ["Fe"], False).with_recipe(divisor="Zr")
    changed = preparation.convert_forms(table_edits.rename_column(project, "Zr", "Hf"), {"Fe": "Fe2O3"})
    changed = edits.tick_variables(preparation.add_ratio(changed, "Rb", "Y"), ["Rb/Y"], False)
    changed = combining.append(changed, "finds", opened("carbonate_finds").table, [Note("A remark.")], True)
    restored = restore_imported(changed)
    assert (restored.recipe, restored.import_report) == (project.recipe, project.import_report)
    assert not restored.unknowns
