"""Columns of databases, soil labs and probes that only their neighbours explain. All numbers are simulated."""

import numpy as np
import pytest

from archclust.model.table import Role

TRACES = {"Rb": [140, 162, 121, 133], "Sr": [44, 61, 38, 75], "Zr": [210, 188, 240, 171]}
WHOLE = [12, 31, 7, 18]
FRACTIONAL = [41.5, 63.2, 55.8, 38.1]
OXIDES = {
    "SiO2": [61.2, 58.4, 66.9, 55.3],
    "Al2O3": [17.1, 19.3, 14.2, 16.8],
    "Fe2O3": [7.4, 8.8, 5.1, 9.6],
    "CaO": [9.3, 7.7, 10.4, 12.2],
    "LOI": [4.6, 5.3, 3.1, 5.9],
}
FERROUS = [2.1, 3.4, 1.2, 4.4]
LEAD_SHARES = {
    "206Pb": [25.31, 25.02, 24.77, 25.48],
    "207Pb": [21.12, 21.33, 21.49, 21.05],
    "208Pb": [52.22, 52.29, 52.36, 52.13],
}
LEAD_RATIOS = {"206Pb/204Pb": [18.75, 18.41, 17.95, 19.01], "207Pb/204Pb": [15.64, 15.68, 15.57, 15.71]}


def table(columns):
    rows = zip(["K-1", "K-2", "K-3", "K-4"], *columns.values())
    return "\n".join(",".join(map(str, row)) for row in [["Sample", *columns], *rows])


def errors(result):
    return {column.error_of: column.unit for column in result.table.having(Role.ERROR)}


@pytest.mark.parametrize(
    "extra",
    [
        {"N sherds": WHOLE},
        {"n_obs": WHOLE},
        {"P value": FRACTIONAL},
        {"F statistic": FRACTIONAL},
        {"V (ml)": FRACTIONAL},
        {"Ti sat T": FRACTIONAL},
        {"CEC": WHOLE, "V%": FRACTIONAL, "SB (cmolc/kg)": [3.1, 4.2, 2.6, 5.5]},
        {"µ": [9.7, 9.8, 9.9, 9.6], "κ": [3.9, 3.8, 4.0, 4.1], "W": FRACTIONAL},
    ],
    ids=str,
)
def test_a_symbol_that_is_no_element_is_not_ticked(read, extra):
    assert read(table(TRACES | extra)).used == list(TRACES)


@pytest.mark.parametrize(
    ("extra", "element"),
    [
        ({"N total": WHOLE}, "N"),
        ({"N roots": FRACTIONAL}, "N"),
        ({"W": FRACTIONAL}, "W"),
        ({"SB": FRACTIONAL}, "Sb"),
        ({"CEC": WHOLE, "V%": [0.011, 0.008, 0.014, 0.009]}, "V"),
    ],
    ids=str,
)
def test_the_element_itself_stays_ticked(read, extra, element):
    assert read(table(TRACES | extra)).used == [*TRACES, element]


@pytest.mark.parametrize(
    "places", [("EASTING_MGA94", "NORTHING_MGA94"), ("Site latitude", "Site longitude"), ("lat", "long")]
)
def test_coordinates_are_no_dimensions(read, places):
    dimensions = {"Length": WHOLE, "Mass": FRACTIONAL}
    assert read(table(dict(zip(places, TRACES.values())) | dimensions)).used == list(dimensions)


def test_long_without_a_latitude_is_a_length(read):
    assert read(table({"long": WHOLE, "larg": FRACTIONAL})).used == ["long", "larg"]


@pytest.mark.parametrize("code", ["Gruppe", "Couche", "Año", "Reference"])
def test_numeric_codes_in_other_words(read, code):
    assert read(table({code: [1, 1, 2, 2], "Length": WHOLE, "Mass": FRACTIONAL})).used == ["Length", "Mass"]


def test_normalised_oxides_are_oxides(read):
    result = read(table({"SiO2n": OXIDES["SiO2"], "CaOn": OXIDES["CaO"], "MnOn": FERROUS, "COn": WHOLE}))
    assert result.used == ["SiO2", "CaO", "MnO"]


def test_the_area_of_the_tubes_peak_is_not_ticked(read):
    areas = {f"{name}_Area": values for name, values in (TRACES | {"Rh": WHOLE}).items()}
    assert read(table(areas)).used == list(TRACES)


def test_totals_tell_that_ferric_iron_is_all_the_iron(read):
    totals = np.sum(list(OXIDES.values()), axis=0).round(2)
    result = read(table(OXIDES | {"FeO": FERROUS, "Total": totals}))
    assert result.used == ["SiO2", "Al2O3", "Fe2O3t", "CaO"]
    assert result.data["Fe2O3t"] == OXIDES["Fe2O3"]
    assert "add up only without the FeO" in result.report


def test_totals_that_include_ferrous_iron_leave_it_a_part(read):
    totals = np.sum([*OXIDES.values(), FERROUS], axis=0).round(2)
    result = read(table(OXIDES | {"FeO": FERROUS, "Total": totals}))
    assert result.data["Fe2O3t"] == pytest.approx(np.array(OXIDES["Fe2O3"]) + 1.1113 * np.array(FERROUS))


@pytest.mark.parametrize(
    ("value", "error", "unit"),
    [
        ("SiO2_wt%", "SiO2_SD%", "%"),
        ("SiO2 (wt%)", "SiO2 %Error", "%"),
        ("SiO2(Mass%)", "Si(Error%)", "%"),
        ("SiO2 (wt%)", "Si RSD", "%"),
        ("SiO2 (wt%)", "SiO2 SD (%)", "wt%"),
        ("SiO2%", "SiO2 SD%", "wt%"),
        ("SiO2 (wt%)", "SiO2 SD wt%", "wt%"),
        ("SiO2 (wt%)", "Si SD", None),
    ],
)
def test_errors_in_per_cent(read, value, error, unit):
    result = read(table({value: OXIDES["SiO2"], error: [0.4, 0.5, 0.3, 0.6]} | TRACES))
    assert errors(result).get("SiO2") == unit


def test_shares_of_isotopes_are_not_ticked_beside_their_ratios(read):
    assert read(table(LEAD_RATIOS | LEAD_SHARES)).used == list(LEAD_RATIOS)


def test_shares_of_isotopes_alone_are_all_ticked(read):
    assert read(table(LEAD_SHARES)).used == list(LEAD_SHARES)


def test_concentrations_by_several_isotopes_are_ticked_once(read):
    assert read(table(LEAD_RATIOS | dict.fromkeys(LEAD_SHARES, WHOLE))).used == [*LEAD_RATIOS, "206Pb"]


def test_a_long_table_of_a_core_keeps_each_value_at_its_depth(read):
    result = read(
        "Core,Depth,Param,Value\n"
        "C1,5,Rb,140\nC1,10,Rb,162\nC1,15,Rb,121\nC2,5,Rb,133\n"
        "C1,5,Sr,44\nC1,15,Sr,38\nC2,5,Sr,75\n"
        "C1,10,Zr,188\nC1,15,Zr,240\nC2,5,Zr,171\n"
    )
    assert result.data == {"Rb": [140, 162, 121, 133], "Sr": [44, None, 38, 75], "Zr": [None, 188, 240, 171]}
