import pytest

from archclust.model.chemistry import element_share, pretty, recognise


@pytest.mark.parametrize(
    ("header", "formula", "unit"),
    [
        *[("SIO2(WT%)", "SiO2", "wt%"), ("fe2o3", "Fe2O3", ""), ("SiO₂ wt.%", "SiO2", "wt%"), ("Al203", "Al2O3", "")],
        *[("FeO*", "FeO*", ""), ("FeOT", "FeOt", ""), ("Na2 O", "Na2O", ""), ("CO", "Co", ""), ("CO2", "CO2", "")],
        *[("7Li", "7Li", ""), ("U238_ppb", "U238", "ppb"), ("Rb [µg/g]", "Rb", "ppm"), ("Mg mg/kg", "Mg", "ppm")],
        *[("Al Concentration", "Al", ""), ("% Cu", "Cu", "wt%"), ("Copper (at%)", "Cu", "at%"), ("FeKa1", "Fe", "")],
        *[("87Sr/86Sr", "87Sr/86Sr", ""), ("206/204Pb", "206/204Pb", ""), ("δ18O (‰)", "δ18O", "‰"), ("Mg", "Mg", "")],
        *[("L.O.I.", "LOI", ""), ("Znppm", "Zn", "ppm"), ("H2O+", "H2O+", "")],
    ],
)
def test_headers_that_name_an_analyte(header, formula, unit):
    analyte = recognise(header)
    assert (analyte.formula, analyte.unit) == (formula, unit)


@pytest.mark.parametrize("header", ["No", "SNo", "Rb/Sr", "Na2O+K2O", "Mg#", "T(MgO)", "V1", "Cat", "Co-ordinate", ""])
def test_headers_that_do_not(header):
    assert recognise(header) is None


def test_only_formulas_get_subscripts():
    names = ["Fe2O3", "Fe2O3* error", "Fe2O3t", "Na2O/K2O", "Sr87Sr86", "PC1", "As K12", "Site 2"]
    assert [pretty(name) for name in names] == ["Fe₂O₃", "Fe₂O₃* error", "Fe₂O₃t", "Na₂O/K₂O", *names[4:]]


def test_share_of_the_element_in_its_oxide():
    assert [round(element_share(name), 4) for name in ("SiO2", "Fe2O3*", "CaO", "Rb")] == [0.4674, 0.6994, 0.7147, 1]


@pytest.mark.parametrize(
    ("formula", "headers"),
    [
        ("66Zn", ["66 Zn [ He ]", "⁶⁶Zn", "[66Zn]+", "66 -> 82  Zn  [ O2 ]"]),
        ("Zn66", ["Zn-66", "Zn / 66 [#1]", "Zn66(MR)"]),
        ("Zn", ["Zn 213.857", "Zn2138", "Cynk (Zn)", "Zink", "Цинк Zn"]),
        ("K", ["Potasio (K)", "Калий (K)"]),
        ("SiO2", ["二氧化硅SiO2", "Оксид кремния, SiO2 мас.%", "Silicon dioxide (SiO2)", "w(SiO2)/%", "SiО2"]),
        ("CaO", ["СаО"]),
        ("Fe2O3t", ["Fe2O3(T)", "TFe2O3", "Fe2O3 total", "FE2O3T(WT%)", "Fe2O3общ"]),
        ("FeOt", ["ΣFeO", "FeOtot", "Total FeO"]),
        ("H2O+", ["H2OP(WT%)", "H2O(+)", "H2O⁺"]),
        ("H2O-", ["H2OM(WT%)", "H2O−"]),
        ("LOI", ["п.п.п.", "LOI1000", "P.F."]),
    ],
)
def test_one_analyte_in_many_dresses(formula, headers):
    assert [recognise(header).formula for header in headers] == [formula] * len(headers)


@pytest.mark.parametrize(
    "header", ["Power (W)", "Temperature (C)", "Latitude (N)", "log Fe", "Ratio Rb/Sr", "Depth (in)"]
)
def test_a_symbol_after_other_words_is_not_always_an_element(header):
    assert recognise(header) is None
