"""What instruments and databases write beside the concentrations. All numbers are simulated."""

import numpy as np
import pytest

from archclust.model.messages import ArchClustError
from archclust.model.table import Role
from tests.importing.sherds import CLEAN, DATA, HEADER, IDS, NAMES, VALUES, body, line

OTHERS = np.random.default_rng(5).uniform(10, 40, (8, 6)).round(2)


def with_columns(*headers):
    return line("Sample", NAMES, headers) + body(np.column_stack([VALUES, OTHERS[:, : len(headers)]]))


def only(*headers):
    return line("Sample", headers) + body(OTHERS[:, : len(headers)])


@pytest.mark.parametrize(
    "header",
    [
        *("Y position", "Y_coordinate", "Y (m)", "W (g)", "Th_mm", "Wall Th", "H max", "N spots", "P (kbar)", "I (nA)"),
        *("He flow", "Al filter", "In situ", "Eu anomaly", "Au Karat", "Fe_log", "Nd TDM", "Na(L-value)", "O=F"),
        *("Fe_Mn", "Ti.Nb", "Na2O_K2O", "C_N", "FeO*/MgO", "FeOtot/SiO2", "Fe2O3(T)/MnO", "206Pb*/238U"),
    ],
)
def test_a_symbol_that_stands_for_something_else(read, header):
    assert read(with_columns(header)).data == DATA


@pytest.mark.parametrize(
    "header",
    ["Y", "Y (ppm)", "Y XRF", "Fe K", "Cu He", "C org", "Fósforo (P)", "W max (ppm)", "Nb*", "FeO*", "Pb (mg)", "Rh"],
)
def test_an_element_with_other_words_is_still_ticked(read, header):
    assert len(read(with_columns(header)).used) == len(NAMES) + 1


def test_a_word_that_all_elements_share_is_the_labs_habit(read):
    assert read(line("Sample", [f"{name}_log" for name in NAMES]) + body()).used == NAMES
    assert read(only("K (mg)", "P (mg)", "Ca (mg)", "Fe (mg)")).used == ["K", "P", "Ca", "Fe"]


@pytest.mark.parametrize("headers", [("Y", "X"), ("L*", "a*", "b*", "C*", "h*"), ("L", "a", "b")])
def test_coordinates_and_colours(read, headers):
    assert read(with_columns(*headers)).data == DATA


def test_peaks_of_the_air_and_the_tube_are_not_ticked(read):
    result = read(only("Ar K12", "Fe K12", "Pd K12", "Rb K12", "Rh K12", "Rh L1"))
    assert result.used == ["Fe", "Rb"]
    assert "the instrument's tube" in result.report


def test_an_isotope_ratio_is_ticked_once(read):
    ratios = ("206Pb/204Pb", "207Pb/206Pb", "204Pb/206Pb", "206Pb/207Pb", "SR87_SR86_INI", "SR87_SR86")
    assert read(only(*ratios)).used == ["206Pb/204Pb", "207Pb/206Pb", "SR87_SR86"]


def test_one_ratio_in_two_tissues_is_two_variables(read):
    assert len(read(only("87Sr/86Sr bone", "87Sr/86Sr enamel", "d13C bone", "d13C enamel")).used) == 4


def test_standard_errors_written_with_points(read):
    table = read(only("207Pb/206Pb", "2S.E.", "208Pb/206Pb", "2 s.d.")).table
    assert [(column.error_of, column.sigmas) for column in table.having(Role.ERROR)] == [
        ("207Pb/206Pb", 2),
        ("208Pb/206Pb", 2),
    ]


@pytest.mark.parametrize(
    ("headers", "used"),
    [
        (("Depth (m)", "Sand", "Silt", "Clay"), ["Sand", "Silt", "Clay"]),
        (("Notch depth", "Mass", "Scars"), ["Notch depth", "Mass", "Scars"]),
        (("Depth", "L", "W"), ["Depth", "L", "W"]),
        (("Depth", "Length", "Mass"), ["Depth", "Length", "Mass"]),
        (("Depth", "Mouth (cm)", "Foot (cm)"), ["Depth", "Mouth", "Foot"]),
    ],
)
def test_a_depth_is_a_measurement_only_among_dimensions(read, headers, used):
    assert read(only(*headers)).used == used


def test_names_come_before_a_catalogues_running_numbers(read):
    rows = "".join(line(str(number), name, row) for number, (name, row) in enumerate(zip(IDS, VALUES), 1))
    assert read(line("Cat", "Sample", NAMES) + rows).ids == IDS
    assert read(line("ID", "Sample", NAMES) + rows).ids == list("12345678")


def test_a_row_of_lower_limits_of_detection(read):
    assert read(HEADER + line("LLOD", [61.3, 22.7, 128.1, 210.9, 31.4]) + body()).data == DATA


def test_a_long_table_gives_the_samples_concentration_in_its_own_unit(read):
    header = "Sample ID,Wt Units,Analyte Name,Conc (Calib),Conc (Samp),Calib Units,Samp Units\n"
    rows = [
        f"{name},g,{element},{DATA[element][row] / 250},{DATA[element][row]},mg/L,mg/kg\n"
        for row, name in enumerate(IDS)
        for element in NAMES
    ]
    result = read(header + "".join(rows))
    assert result.data == read(CLEAN).data
    assert set(result.units.values()) == {"ppm"}


@pytest.mark.parametrize("header", ["Element,Weight%,Atomic%", "Formula,Concentration,Net int."])
def test_the_report_of_a_single_analysis_is_refused(read, header):
    with pytest.raises(ArchClustError, match=r"single analysis.*column B"):
        read(header + "\nAl,9.5,7.5\nSi,30.5,23.5\nCa,8.5,4.5\nFe,7.5,2.5\n")


@pytest.mark.parametrize("other", ["% error", "SD"])
def test_a_column_that_says_which_statistic_each_row_is(read, other):
    certified = line("Slip", "certified value", VALUES[0] + 3)
    means = "".join(line("Slip", "average", row) for row in VALUES)
    others = "".join(line("Slip", other, row) for row in OTHERS[:, :5])
    assert read(line("Part", "Statistic", NAMES) + certified + means + others).data == DATA


def test_centigrams_per_gram_are_per_cent(read):
    assert read(with_columns("SiO2 (cg/g)")).units["SiO2"] == "wt%"


def test_codes_that_only_spell_statistics_lose_no_row(read):
    rows = "".join(line(name, code, row) for name, code, row in zip(IDS, ["X"] * 4 + ["S"] * 4, VALUES))
    assert read(line("Sample", "Trench", NAMES) + rows).data == DATA
