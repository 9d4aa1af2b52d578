"""What a column holds, in the dress of many instruments, and which column of an element is ticked."""

import numpy as np
import pytest

from archclust.model.cells import Status
from archclust.model.table import Role
from tests.importing.sherds import IDS, NAMES, VALUES, body, line

MASSES = [85, 88, 90, 137, 66]
COUNTS = (VALUES * 913).round()
ERRORS = (VALUES / 30).round(2)
RSDS = np.tile([2.1, 1.5, 3.2, 0.9, 4.4], (8, 1)) + np.arange(8)[:, None] / 10
LIMITS = np.full((8, 5), 0.05) + np.arange(8)[:, None] / 100


def dressed(*patterns):
    return [pattern.format(e=name, m=mass) for name, mass in zip(NAMES, MASSES) for pattern in patterns]


def interleaved(*blocks):
    return np.stack(blocks, axis=2).reshape(8, -1)


def clustered(result):
    return np.transpose([result.data[name] for name in result.used]).tolist()


EXPORTS = {
    "mass, symbol and gas": line("Sample Name,Dilution", dressed("{m}  {e}  [ No Gas ] Conc. [ ppb ]"))
    + body(np.column_stack([np.arange(8) + 10, VALUES])),
    "one name over four columns": line("", dressed("{m} {e} [ He ]", "", "", ""))
    + line("Sample Name", ["CPS", "CPS RSD", "Conc. [ ug/l ]", "Conc. RSD"] * 5)
    + body(interleaved(COUNTS, RSDS, VALUES, RSDS)),
    "units under one name": line("", dressed("{e}", ""))
    + line("Sample", ["cps", "ppm"] * 5)
    + body(interleaved(COUNTS, VALUES)),
    "categories over the names": line("", ["Raw.Average"] * 5, ["ExtCal.Average"] * 5, ["ExtCal.STD"] * 5)
    + line("Label", dressed("{m}{e} (KED)") * 3)
    + body(np.hstack([COUNTS, VALUES, ERRORS])),
    "a group of errors": line("", [""] * 5, "Uncertainty", [""] * 4)
    + line("Sample", NAMES * 2)
    + body(np.hstack([VALUES, ERRORS])),
    "laser ablation": line(
        ",Si29_CPS,Si29_CPS_Int2SE", dressed("{e}_ppm_m{m}", "{e}_ppm_m{m}_Int2SE", "{e}_ppm_m{m}_LOD")
    )
    + body(np.hstack([COUNTS[:, :1], COUNTS[:, 1:2], interleaved(VALUES, ERRORS, LIMITS)])),
    "means with their errors": line("", dressed("{e}{m}_ppm_mean", "{e}{m}_ppm_2SE(int)", "{e}{m}_ppm_LOD_Howell"))
    + body(interleaved(VALUES, ERRORS, LIMITS)),
    "emission lines": line("Label", dressed("{e} 407.771 nm Intensity", "{e} 407.771 nm ppm", "{e} 407.771 nm %RSD"))
    + body(interleaved(COUNTS, VALUES, RSDS)),
    "an internal standard": line("Sample", dressed("{e} {m} (ppb)"), "In 115 (IS) Recovery %")
    + body(np.hstack([VALUES, 100 - RSDS[:, :1]])),
    "microprobe": line(
        "Comment", dressed("{e}(Mol%)"), dressed("{e}(K-raw%)"), dressed("{e}(Mass%)"), dressed("{e}(D.L.)")
    )
    + body(np.hstack([RSDS, RSDS, VALUES / 10, COUNTS])),
    "French": line("Échantillon", ["Rubidium (Rb)", "Strontium (Sr)", "Zirconium (Zr)", "Baryum (Ba)", "Zinc (Zn)"])
    + body(),
    "Polish": line("Próbka", ["Rubid Rb", "Stront Sr", "Cyrkon Zr", "Bar Ba", "Cynk Zn"]) + body(),
    "Chinese": line("样品", ["铷Rb", "锶Sr", "锆Zr", "钡Ba", "锌Zn"]) + body(),
    "names over symbols": line("", ["Рубидий", "Стронций", "Цирконий", "Барий", "Цинк"])
    + line("Проба", NAMES)
    + body(),
    "symbols in two rows": line("Sample,Rb,Sr,Traces,,") + line(",,,Zr,Ba,Zn") + body(),
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_only_the_concentrations_are_ticked(read, kind):
    result = read(EXPORTS[kind])
    expected = VALUES / 10 if kind == "microprobe" else VALUES
    assert result.ids == IDS
    np.testing.assert_allclose(clustered(result), expected)


def test_signals_are_measurements_where_there_is_nothing_else(read):
    assert clustered(read(line("Sample", dressed("{e} cps")) + body(COUNTS))) == COUNTS.tolist()


@pytest.mark.parametrize("selenium", ["Se", "Sélénium (Se)", "78 Se [ He ]", "Selenium (Se) ppm"])
def test_selenium_is_no_standard_error(read, selenium):
    result = read(f"ID,Fe,SE,{selenium},Zn\na,50,2,3,40\nb,60,1,4,45\n")
    assert [result.data[name] for name in result.used] == [[50, 60], [3, 4], [40, 45]]
    assert result.table.column("Fe error").error_of == "Fe"


@pytest.mark.parametrize(
    ("header", "sigmas"),
    [
        ("Fe2O3 SD", 1),
        ("Fe2O3 2σ", 2),
        ("Fe2O3_2SE", 2),
        ("± 2s", 2),
        ("Fe2O3 Error1s", 1),
        ("Fe2O3 err (3 sigma)", 3),
        ("Fe2O3 unc. k=2", 2),
        ("Fe2O3 error (95%)", 2),
    ],
)
def test_errors_are_kept_as_reported_with_their_sigmas(read, header, sigmas):
    (errors,) = read(f"ID,Fe2O3,{header},CaO\na,5,0.6,2\n").table.having(Role.ERROR)
    assert (errors.values[0], errors.sigmas, errors.is_relative_error) == (0.6, sigmas, False)


@pytest.mark.parametrize(
    "text",
    [
        "ID,Sigma Value,Fe,Fe Error,Ca\na,2,5,0.6,2\nb,2,6,0.6,3\n",
        "ID,Fe,Fe Error,Ca\na,5,0.6,2\nb,6,0.6,3\nAll errors are 2σ\n",
        "ID,Fe ± 2σ,Ca\na,5 ± 0.6,2\nb,6 ± 0.6,3\n",
    ],
)
def test_sigmas_stated_elsewhere(read, text):
    result = read(text)
    assert (result.data["Fe"], result.table.having(Role.ERROR)[0].sigmas) == ([5, 6], 2)


@pytest.mark.parametrize(
    "text",
    [
        "ID,Fe,,,Ca,,\na,5,±,0.6,2,±,0.1\nb,6,±,0.5,3,±,0.1\n",
        ",Fe,,,Ca,,\nID,ppm,SE,LOD,ppm,SE,LOD\na,5,0.6,0.1,2,0.1,0.1\nb,6,0.5,0.1,3,0.1,0.1\n",
        "ID,Fe wt%,Ca wt%,Fe at%,Ca at%,Fe SD wt%\na,5,2,9,4,0.6\nb,6,3,8,5,0.5\n",
        "ID,Fe,u(Fe),Ca,u(Ca)\na,5,0.6,2,0.1\nb,6,0.5,3,0.1\n",
    ],
)
def test_errors_find_their_measurement(read, text):
    result = read(text)
    assert (result.used, list(result.table.errors_of("Fe").values)) == (["Fe", "Ca"], [0.6, 0.5])


def test_an_absolute_error_goes_before_a_relative_one(read):
    (errors,) = read("ID,Rb (ppm),Rb RSD (%),Rb SD,Sr\na,100,2,2.5,7\n").table.having(Role.ERROR)
    assert (errors.values[0], errors.unit) == (2.5, "ppm")


@pytest.mark.parametrize(
    "text",
    [
        "ID,Pb_flag,Pb,Zn\na,,21,80\nb,<,5,70\nc,>,900,60\n",
        "ID,,Pb,,Zn\na,,21,,80\nb,<,5,,70\nc,>,900,,60\n",
        "ID,Pb,,Zn,\na,,21,,80\nb,<,5,,70\nc,>,900,,60\n",
        "ID,Zn,Pb,Qualifier\na,80,21,\nb,70,5,U\nc,60,900,>\n",
        "ID,Pb,Pb flag,Zn\na,21,J,80\nb,5,<LOD,70\nc,900,>,60\n",
    ],
)
def test_a_sign_in_a_column_of_its_own(read, text):
    result = read(text)
    lead = result.table.column("Pb")
    assert list(lead.values) == [21, 5, 900]
    assert list(lead.status) == [Status.MEASURED, Status.BELOW_DETECTION, Status.ABOVE_RANGE]
    assert result.data["Zn"] == [80, 70, 60]


def test_an_oxide_that_pads_its_element_is_not_ticked(read):
    text = "ID,MgO,Mg,Rb\na,1658,1000,5\nb,3316,2000,6\nc,1.66,<LOD,7\nd,4974,3000,8\n"
    assert read(text).used == ["Mg", "Rb"]


def test_a_line_that_is_all_zeros_and_ones_is_not_ticked(read):
    text = "ID,Ba K12,Ba L1,Rb K12,Rb L1\na,1,500,900,12\nb,1,620,950,9\nc,0,480,990,14\nd,1,700,870,3\n"
    assert read(text).used == ["Ba L1", "Rb K12"]


def test_both_waters_are_measurements(read):
    assert read("ID,SIO2(WT%),H2OP(WT%),H2OM(WT%)\na,60,1,0.2\n").used == ["SiO2", "H2O+", "H2O-"]


@pytest.mark.parametrize("total", ["Fe2O3T", "Fe2O3(T)", "TFe2O3", "ΣFeO", "FeO*", "FeO tot", "Total iron as Fe2O3"])
def test_a_stated_total_of_iron_is_preferred(read, total):
    result = read(f"ID,Fe2O3,FeO,{total},CaO\na,2,4,6.4,9\nb,1,5,6.6,8\n")
    assert [result.data[name] for name in result.used] == [[6.4, 6.6], [9, 8]]


def test_split_iron_is_added_up_and_one_part_is_no_total(read):
    result = read("ID,Fe2O3,FeO,CaO\na,2,4,9\nb,1,5,8\nc,3,,7\nd,3,<0.1,7\n")
    assert result.used == ["Fe2O3t", "CaO"]
    assert result.data["Fe2O3t"] == pytest.approx([2 + 4 * 1.1113, 1 + 5 * 1.1113, None, 3])


def test_the_same_iron_in_two_forms_is_not_added_up(read):
    result = read("ID,Fe2O3,FeO,CaO\na,5.56,5,9\nb,6.67,6,8\n")
    assert (result.used, list(result.data)) == (["Fe2O3", "CaO"], ["Fe2O3", "FeO", "CaO"])


def test_gaps_in_total_iron_are_filled_from_its_other_forms(read):
    result = read("ID,FeOT,Fe2O3T,Fe2O3,FeO,CaO\na,5,,,,9\nb,6,,,,8\nc,,10,,,7\nd,,,2.2226,3,7\n")
    assert result.used == ["FeOt", "CaO"]
    assert result.data["FeOt"] == pytest.approx([5, 6, 10 / 1.1113, 5])
