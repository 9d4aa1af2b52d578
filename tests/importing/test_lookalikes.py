"""Headers, rows and flags that look like something else. All numbers are simulated."""

import numpy as np
import pandas as pd
import pytest

import archclust
from archclust.model.cells import Status, read_cell
from archclust.model.chemistry import recognise
from archclust.model.table import Role
from tests.importing.sherds import CLEAN, DATA, HEADER, IDS, NAMES, VALUES, body, line

OTHER = np.array([91.5, 97.2, 88.1, 99.4, 93.3, 95.8, 90.6, 98.7])
FINDS = np.array([[0, 4, 0, 11], [3, 0, 8, 0], [12, 0, 5, 3], [0, 9, 0, 6], [7, 2, 31, 0]])


def with_column(header, values=OTHER):
    return line("Sample", NAMES, header) + body(np.column_stack([VALUES, values]))


@pytest.mark.parametrize(
    ("header", "formula", "unit"),
    [
        ("w(Rb)/10-6", "Rb", "ppm"),
        ("Au (×10⁻⁹)", "Au", "ppb"),
        ("ω(CaO)/10^-2", "CaO", "wt%"),
        ("Zn (coups/s)", "Zn", "cps"),
        ("Zn, имп/с", "Zn", "cps"),
        ("AI2O3", "Al2O3", ""),
        ("全铁TFe2O3", "Fe2O3t", ""),
        ("Fer total (Fe2O3)", "Fe2O3t", ""),
        ("Total iron as FeO", "FeOt", ""),
        ("Gesamteisen Fe2O3", "Fe2O3t", ""),
        ("eNd", "eNd", ""),
        ("EPSILON_ND", "EPSILON_ND", ""),
    ],
)
def test_analytes_and_units_in_other_dress(header, formula, unit):
    analyte = recognise(header)
    assert (analyte.formula, analyte.unit) == (formula, unit)


@pytest.mark.parametrize("header", ["End", "End depth", "Epsom"])
def test_words_that_are_no_epsilon(header):
    assert recognise(header) is None


def test_a_spectrometers_standard_mode_is_no_error(read):
    result = read(line("Label,85Rb (STD),88Sr (KED),90Zr (SQ-STD),137Ba (STD),66Zn (KED)") + body())
    assert [result.data[name] for name in result.used] == list(DATA.values())


@pytest.mark.parametrize(
    "header", ["Rh 103 (IS)", "In-115 IS", "Rh Compton", "Ag Rayleigh", "Mo inc", "Rh-KAC", "Cu (coups/s)"]
)
def test_what_is_no_concentration_is_not_clustered(read, header):
    result = read(with_column(header))
    assert result.data == DATA
    assert header in result.report


@pytest.mark.parametrize("header", ["écart-type", "Desv. est.", "dev. st.", "Standardabweichung"])
def test_a_bare_error_belongs_to_the_column_before(read, header):
    assert read(with_column(header, OTHER / 50)).table.column("Zn error").error_of == "Zn"


def test_of_two_lines_that_agree_the_one_above_its_limit_is_ticked(read):
    weak = [f"{value * 1.002 + row / 20:.2f}" if row < 2 else "<90" for row, value in enumerate(DATA["Zn"])]
    rows = [[first, *row] for first, row in zip(weak, VALUES.tolist())]
    result = read("Sample,Zn 206.200,Rb,Sr,Zr,Ba,Zn 213.857\n" + body(rows))
    assert result.used == ["Rb", "Sr", "Zr", "Ba", "Zn 213.857"]


@pytest.mark.parametrize(
    ("header", "detected", "undetected"),
    [("DETECT_FLAG", "Y", "N"), ("Detected", "TRUE", "FALSE"), ("Non-detect", "no", "yes")],
)
def test_a_column_that_says_whether_a_value_was_detected(read, header, detected, undetected):
    rows = [f"{name},{element},{DATA[element][row]},{detected}\n" for row, name in enumerate(IDS) for element in NAMES]
    rows[1] = f"{IDS[0]},Sr,0.5,{undetected}\n"
    column = read(f"Sample,Element,Result,{header}\n" + "".join(rows)).table.column("Sr")
    assert column.status.tolist() == [Status.BELOW_DETECTION] + [Status.MEASURED] * 7
    assert column.values[0] == 0.5


@pytest.mark.parametrize("text", ["I.S.", "NSS", "L.N.R.", "insufficient sample"])
def test_an_assay_labs_gaps(text):
    assert read_cell(text).status is Status.MISSING


@pytest.mark.parametrize("labels", [("Q1", "Q3"), ("25%", "75%"), ("1st quartile", "3rd quartile")])
def test_quartiles_under_a_median(read, labels):
    median, lower, upper = np.quantile(VALUES, (0.5, 0.25, 0.75), axis=0).round(2)
    assert read(CLEAN + line("Median", median) + line(labels[0], lower) + line(labels[1], upper)).data == DATA


def test_a_geometric_mean_and_its_interval(read):
    mean = np.exp(np.log(VALUES).mean(axis=0)).round(1)
    assert read(CLEAN + line("Geometric mean", mean) + line("95% CI", (mean / 4).round(1))).data == DATA


def test_peak_areas_go_before_the_statistics_of_their_fit(read):
    header = line("Spectrum", [f"{name}_{what}" for what in ("Area", "DArea", "Chi2") for name in NAMES])
    result = read(header + body(np.hstack([VALUES, (VALUES / 20).round(1), (VALUES / 99).round(2)])))
    assert list(result.data.values()) == list(DATA.values())


def test_a_bones_smallest_diameter_is_no_error(read):
    bones = np.column_stack([VALUES[:, 3], VALUES[:, 0], (VALUES[:, 0] * OTHER / 170).round(1)])
    assert read("Specimen,GL,Bp,SD\n" + body(bones)).used == ["GL", "Bp", "SD"]
    bones[:, 2] /= 20
    assert read("Specimen,GL,Bp,SD\n" + body(bones)).used == ["GL", "Bp"]


def test_a_sample_called_q1_under_a_median(read):
    assert read(CLEAN + line("Median", np.median(VALUES, axis=0)) + line("Q1", VALUES[0] + 3)).ids == [*IDS, "Q1"]


def test_a_site_called_mean_whose_numbers_are_no_mean(read):
    sites = ["Ur", "Uruk", "Kish", "Mean", "Susa", "Mari", "Ebla", "Nuzi"]
    values = VALUES.copy()
    values[3] = [40, 700, 90, 900, 130]
    assert read(HEADER + body(values, sites)).ids == sites


@pytest.mark.parametrize("header", ["Level", "Layer", "Stratum", "Phase", "Context", "Spit", "SU", "Trench"])
def test_numbered_parts_of_an_excavation_are_descriptions(read, header):
    assert read(with_column(header, [1, 1, 2, 2, 3, 3, 10, 10])).roles[header] is Role.DESCRIPTION


def test_names_go_before_reading_numbers(read):
    labels = [f"#{number},{name}" for number, name in enumerate(IDS, 1)]
    assert read(line("Reading,Field 1", NAMES) + body(ids=labels)).ids == IDS


def test_counts_of_finds_keep_their_zeros(read):
    result = read("Grave,Gold,Silver,Iron,Beads\n" + body(FINDS))
    assert result.data == dict(zip(["Gold", "Silver", "Iron", "Beads"], FINDS.T.tolist()))


@pytest.mark.parametrize("names", [["H", "W", "Rim", "Th", "V"], ["H (mm)", "W (mm)", "Rim (mm)", "Th (mm)", "N"]])
def test_dimensions_are_no_elements(read, names):
    result = read(line("Vessel", names) + body())
    assert list(result.data.values()) == list(DATA.values())


@pytest.mark.parametrize("after", [[], ["ppm"]])
def test_samples_in_columns_with_the_elements_last(read, after):
    rows = "".join(line(DATA[name], [name, *after]) for name in NAMES)
    result = read(line(IDS, ["Element", *["Unit"] * len(after)]) + rows)
    assert result.ids == IDS
    assert result.data == DATA


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_a_column_of_metals_describes_the_objects(read, order):
    metals = ["Cu", "Fe", "Pb", "Cu", "Ag", "Fe", "Cu", "Au"]
    columns = [["Length", *DATA["Rb"]], ["Weight", *DATA["Sr"]], ["Metal", *metals]]
    header, *rows = zip(*(columns[place] for place in order))
    result = read(line("Find", header) + body(rows))
    assert result.ids == IDS
    assert result.roles["Metal"] is Role.DESCRIPTION


def test_chinese_windows_text(read):
    names = [f"陶片{number}" for number in range(8)]
    assert read((line("样品编号", NAMES) + body(ids=names)).encode("gbk")).ids == names


def test_a_data_frame_reports_what_was_set_aside():
    frame = pd.DataFrame({"Sample": IDS, **DATA, "Porosity": OTHER})
    frame.loc[2, "Rb"] = -999
    notes = "\n".join(archclust.analyse(frame, k=2).notes)
    assert "not as measurements (not an element, oxide or isotope): “Porosity”" in notes
    assert "−999 in Rb of object KX-03" in notes
