import numpy as np
import pytest

from archclust.figures.elements import AXES
from archclust.model import edits, groups, restoring, table_edits
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError
from archclust.model.search import column_ordering, matches
from archclust.model.table import Role

TABLE = "Sample,Site,Rb (ppm),Rb error,Sr (ppm)\na,X,10,1,<5\nb,X,20,2,50\nc,Y,30,3,\nd,Y,40,4,70\n"


@pytest.fixture
def project(project_of):
    return project_of(TABLE)


def test_an_edit_leaves_the_earlier_table_alone(project):
    edited = table_edits.set_cells(project, np.array([0, 2]), {"Sr": ["0.1 wt%", "<2"]})
    assert edited.table.column("Sr").values[[0, 2]].tolist() == [1000, 2]
    assert project.table.column("Sr").status.tolist() == [1, 0, 2, 0]
    assert table_edits.set_cells(project, np.array([0]), {"Sr": ["<5"]}) is project


def test_a_new_row_never_inherits_a_deleted_objects_group(project):
    project = edits.mark_unknown(edits.set_groups(project, groups.from_members({"G": [0, 3]})), [2], True)
    project = table_edits.insert_rows(table_edits.delete_rows(project, [2, 3]), 1, 2)
    assert project.table.keys.tolist() == [0, 4, 5, 1]
    assert project.groups[0].keys == {0} and not project.unknowns
    assert restoring.restore_imported(project).table is project.batches[0].table


def test_a_renamed_column_keeps_its_errors_ticks_weights_and_plots(project):
    project = edits.tick_variables(project, ["Rb"], False).with_recipe(divisor="Rb", weights=(("Rb", 2.0),))
    project = AXES.choose(project, AXES.value_for([("Rb",), ("Sr", "Rb")]))
    project = table_edits.rename_column(project, "Rb", "Zr")
    assert project.table.column("Zr error").error_of == "Zr" and AXES.chosen(project) == [("Zr",), ("Sr", "Zr")]
    assert (project.recipe.ticks, project.recipe.divisor, project.recipe.weights) == (
        (("Zr", False),),
        "Zr",
        (("Zr", 2),),
    )
    project = table_edits.delete_columns(project, ["Zr"])
    assert list(project.table.names) == ["Sample", "Site", "Sr"] and not project.recipe.divisor


def test_a_role_can_be_changed_and_changed_back_without_loss(project):
    described = table_edits.set_role(project, ["Sr"], Role.DESCRIPTION)
    assert described.table.column("Sr").texts.tolist() == ["<5", "50", "", "70"]
    back, before = (
        table_edits.set_role(described, ["Sr"], Role.MEASUREMENT).table.column("Sr"),
        project.table.column("Sr"),
    )
    assert np.array_equal(back.values, before.values, equal_nan=True) and np.array_equal(back.status, before.status)
    assert back.unit == "ppm"


def test_another_column_takes_over_the_ids(project):
    table = table_edits.set_role(project, ["Site"], Role.ID).table
    assert table.ids.tolist() == list("XXYY") and table.column("Sample").role is Role.DESCRIPTION


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda p: table_edits.delete_rows(p, range(4)), "at least one row"),
        (lambda p: table_edits.delete_columns(p, ["Sample"]), "ids cannot be deleted"),
        (lambda p: table_edits.rename_column(p, "Rb", "Sr"), "taken"),
        (lambda p: table_edits.insert_column(p, 1, " ", Role.DESCRIPTION), "empty"),
        (lambda p: table_edits.insert_rows(p, 0, 100_000), "at most 100,000"),
        (lambda p: table_edits.set_role(p, ["Site"], Role.ERROR), "no measurement before it"),
        (lambda p: table_edits.set_cells(p, np.array([1]), {"Rb": ["1,234"]}), "Rb of object b"),
    ],
)
def test_refusals(project, edit, words):
    with pytest.raises(ArchClustError, match=words):
        edit(project)


def test_sorting_puts_limits_lowest_and_blanks_last(project):
    column = project.table.column("Sr")
    assert column_ordering(column, False).tolist() == [0, 1, 3, 2]
    assert column_ordering(column, True).tolist() == [3, 1, 0, 2]


@pytest.mark.parametrize(("query", "rows"), [(">50", [3]), ("50", [1]), ("<5", [0]), ("<=50,0", [1]), ("=", [2])])
def test_finding(project, query, rows):
    assert np.flatnonzero(matches(project.table.column("Sr"), query)).tolist() == rows
    assert project.table.column("Sr").status[0] == Status.BELOW_DETECTION


def test_groups_never_share_an_object():
    found = groups.move(groups.from_members({"A": [1, 2, 3], "B": [4]}), [3, 5], "B")
    assert [sorted(group.keys) for group in found] == [[1, 2], [3, 4, 5]]
    parts = groups.split(found, "B", [[3], [4, 5, 9]])
    assert [(group.name, sorted(group.keys)) for group in parts] == [("A", [1, 2]), ("B.1", [3]), ("B.2", [4, 5])]
    assert [sorted(group.keys) for group in groups.merge(parts, ["B.2", "A"])] == [[3], [1, 2, 4, 5]]
