import numpy as np
import pytest
from numpy.testing import assert_allclose

from archclust.analysis.prepare import Replaced
from archclust.model.messages import ArchClustError


def table(**columns):
    columns = {"Rb": range(101, 107), "Sr": range(51, 57), "Zr": range(201, 207), **columns}
    lines = [["Sample", *columns], *([f"S{row}", *cells] for row, cells in enumerate(zip(*columns.values()), 1))]
    return "\n".join(",".join(map(str, line)) for line in lines)


def first_cell(results, name):
    column = results.prepared.measured.names.index(name)
    return results.prepared.measured.values[0, column], results.prepared.replaced[0, column]


@pytest.mark.parametrize(
    ("cell", "transform", "value", "mark"),
    [
        ("<2", "ranks", 1.3, Replaced.BELOW_LIMIT),
        ("<LOD", "ranks", 2.6, Replaced.BELOW_UNKNOWN_LIMIT),
        ("0", "ranks", 2.6, Replaced.BELOW_UNKNOWN_LIMIT),
        (">50", "log10", 50, Replaced.ABOVE_LIMIT),
        ("over range", "log10", 8, Replaced.ABOVE_UNKNOWN_LIMIT),
        ("-1.37", "zscore", -1.37, Replaced.NO),
        ("-1.37", "log1p", 2.6, Replaced.TOO_LOW),
        ("-1.37", "log10", 2.6, Replaced.TOO_LOW),
        ("-1.37", "closure,clr", 2.6, Replaced.TOO_LOW),
        ("", "ranks", 6, Replaced.ESTIMATED),
        ("#VALUE!", "log10", 6, Replaced.ESTIMATED),
    ],
)
def test_a_cell_is_replaced_marked_and_listed(run, cell, transform, value, mark):
    results = run(table(Nb=[cell, 4, 5, 6, 7, 8]), transform=transform)
    assert first_cell(results, "Nb") == (pytest.approx(value), mark)
    assert [(note.variable, note.keys) for note in results.notes] == [("Nb", (0,))] * bool(mark)


def test_the_share_of_the_limit_can_be_set_and_the_table_keeps_the_report(run):
    results = run(table(Nb=["<2", 4, 5, 6, 7, 8]), limit_share=0.5)
    assert first_cell(results, "Nb")[0] == 1
    assert results.project.table.column("Nb").values[0] == 2


def test_a_gap_is_filled_from_the_objects_own_group(run, groups):
    values = groups()
    true, values[[0, 15, 30], [1, 2, 3]] = values.copy(), np.nan
    assert_allclose(run(values).prepared.measured.values, true, rtol=0.3)


@pytest.mark.parametrize(("cells", "reason"), [([3] * 6, "the same"), ([1, 2, "", "", "", ""], "under half")])
def test_a_useless_variable_is_left_out_and_listed(run, cells, reason):
    results = run(table(Nb=cells), variables="Rb,Sr,Zr,Nb")
    assert results.prepared.measured.names == ("Rb", "Sr", "Zr")
    assert [note.variable for note in results.notes if reason in note.text] == ["Nb"]


def test_an_object_is_left_out_only_with_over_half_missing(run):
    results = run(table(Sr=["", "", 3, 4, 5, 6], Zr=["", "", 3, 4, 5, 7], Nb=["", 2, 3, 4, 5, 8]))
    assert results.names.tolist() == ["S2", "S3", "S4", "S5", "S6"]
    assert "S1" in results.notes[0].text


def test_totals_loi_and_coordinates_are_kept_but_not_clustered(run):
    results = run(table(LOI=range(6), Total=range(95, 101), Latitude=range(40, 46)))
    assert results.prepared.measured.names == ("Rb", "Sr", "Zr")
    assert {"LOI", "Total", "Latitude"} <= set(results.project.table.names)


def test_closure_converts_to_one_unit(run):
    results = run("id,SiO2 (wt%),Sr (ppm)\na,9,10000\nb,8,30000\nc,7,25000", transform="closure")
    assert_allclose(results.prepared.transformed.values[0], [0.9, 0.1])


def test_closure_refuses_units_that_cannot_be_added(run):
    with pytest.raises(ArchClustError, match="Rb cannot be converted"):
        run("id,SiO2 (wt%),Sr (ppm),Rb (mg/L)\na,9,10,1\nb,8,30,2\nc,7,25,4", transform="closure")
