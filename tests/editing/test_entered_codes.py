"""Numbers that are entered, or given a unit or a role, mean what they would in a file."""

import pandas as pd
import pytest

import archclust
from archclust.model import combining, preparation, table_edits
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError
from archclust.model.table import Role, absolute_errors
from tests.editing.helpers import texts, typed, values

TABLE = "Sample,Fe (wt%),Rb\na,1.2,100\nb,1.1,101\nc,1.3,99\n"


def statuses(project, name):
    return [Status(status) for status in project.table.column(name).status]


@pytest.mark.parametrize(("text", "words"), [("9500", "more than the whole"), ("<500", "whole"), ("n.d.", "Give <LOD")])
def test_what_is_impossible_or_ambiguous_cannot_be_typed_or_pasted(project_of, text, words):
    with pytest.raises(ArchClustError, match=words):
        typed(project_of(TABLE), 0, Fe=text)
    with pytest.raises(ArchClustError, match=words):
        table_edits.paste_rows(project_of(TABLE), {"Fe": ["1.5", text]})


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("9500 ppm", Status.MEASURED),
        ("0", Status.BELOW_DETECTION),
        ("-999", Status.MISSING),
        (">9", Status.ABOVE_RANGE),
    ],
)
def test_a_typed_code(project_of, text, status):
    project = typed(project_of(TABLE), 0, Fe=text)
    assert (statuses(project, "Fe")[0], texts(project, "Fe")[0]) == (status, text)


def test_a_unit_sets_aside_what_is_impossible_in_it_and_another_brings_that_back(project_of):
    project = table_edits.set_unit(project_of("Sample,Fe,Rb\na,1.2,200\nb,9500,201\nc,1.3,199\n"), ["Fe"], "wt%")
    assert (statuses(project, "Fe")[1], texts(project, "Fe")[1]) == (Status.UNREADABLE, "9500")
    assert values(table_edits.set_unit(project, ["Fe"], "ppm"), "Fe").tolist() == [1.2, 9500, 1.3]
    with pytest.raises(ArchClustError, match="Rb cannot be in wt%"):
        table_edits.set_unit(project, ["Rb"], "wt%")


def test_an_assumed_unit_sets_aside_what_is_impossible_in_it(project_of):
    batch = project_of("Sample,Fe,Rb\nx,1.2,200\ny,9500,201\nz,1.3,199\n")
    assert statuses(combining.append(project_of(TABLE), "batch", batch.table), "Fe")[4] == Status.UNREADABLE


def test_a_description_that_becomes_a_measurement_is_read_like_one(project_of):
    project = table_edits.set_role(project_of(TABLE), ["Fe"], Role.DESCRIPTION)
    for row, text in enumerate(["9500", "-999", "n.d."]):
        project = typed(project, row, Fe=text)
    project = table_edits.set_role(project, ["Fe"], Role.MEASUREMENT)
    assert statuses(project, "Fe") == [Status.UNREADABLE, Status.MISSING, Status.MISSING]
    assert project.table.column("Fe").undefined_nd


def test_an_impossible_value_in_a_data_frame_is_not_used():
    frame = pd.DataFrame({"Fe (wt%)": [1.2, 1.1, 1.3, 9500], "Rb": [100.5, 101, 99, 98], "Sr": [5.5, 6, 7, 9]})
    assert archclust.analyse(frame, k=2).table("prepared")["Fe (wt%)"].max() == 1.3


def test_errors_that_are_given_their_role_later_are_halved_if_headed_so(project_of):
    project = typed(table_edits.insert_column(project_of(TABLE), 3, "Rb 2σ", Role.AUXILIARY), 0, **{"Rb 2σ": "8"})
    table = table_edits.set_role(project, ["Rb 2σ"], Role.ERROR).table
    assert absolute_errors(table.errors_of("Rb"), table.column("Rb"))[0] == 4


def test_calcium_above_range_corrects_its_row_by_at_least_that_much(project_of):
    project = preparation.correct_carbonate(project_of("Sample,Ca (wt%),Rb\na,>20,100\nb,20,100\nc,<1,100\n"))
    assert values(project, "Rb") == pytest.approx([100 / (1 - 0.4994), 100 / (1 - 0.4994), 100])
