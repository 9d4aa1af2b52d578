"""The geochemical diagrams, against values worked out from the published tables. The rocks here are simulated."""

from dataclasses import replace

import numpy as np
import pytest

import archclust
from archclust.analysis.concentrations import Concentrations
from archclust.analysis.references import references
from archclust.figures.catalogue import FIGURES, scene_of
from archclust.figures.dividing_lines import DIVIDING_LINES, DividingLine
from archclust.figures.layers import Curve, Points, Segments, Text
from archclust.figures.layout import compose
from archclust.figures.rock_diagrams import VOLATILE_FREE
from archclust.figures.scene import NothingToDraw
from archclust.figures.spider import LINES, OBJECTS, RANGES, RARE_EARTH_NORMALISER, SPIDER_NORMALISER
from archclust.model.messages import ArchClustError
from archclust.model.reservoirs import RARE_EARTHS, RESERVOIRS
from archclust.model.view import Page
from archclust.publish.printer import print_style

STYLE = print_style(Page())
TRACES = """id,Site,La,Ce,Sm,Yb,K2O,Ti (ppm)
a,N,23.7,61.2,1.53,1.7,0.30115,1300
b,N,47.4,122.4,3.06,3.4,0.6023,2600
c,N,71.1,183.6,4.59,5.1,0.90345,3900
d,S,2.37,6.12,0.153,<0.17,0.30115,1300
e,S,4.74,,0.306,<0.17,0.6023,2600
f,S,7.11,18.36,0.459,0.51,0.90345,>3900
"""
# The sum of the oxides, with iron as FeO, is 90%.
BASALT = {"SiO2": 45, "Al2O3": 14, "MgO": 7, "CaO": 9, "Na2O": 2.7, "K2O": 0.9, "TiO2": 2.4}


def results_of(project, **settings):
    return archclust.analyse(project, k=2, **settings)._results


def chosen(results, setting, value):
    return replace(results, project=setting.choose(results.project, value))


def scene(results, name):
    return scene_of(FIGURES[name], results, STYLE)


def rocks(project_of, **columns):
    """The basalt, and two more that are 1% and 2% richer in everything."""
    rows = [",".join([f"r{n}", *(f"{v * (1 + n / 100):.8g}" for v in columns.values())]) for n in range(3)]
    return results_of(project_of("\n".join([",".join(["id", *columns]), *rows]) + "\n"))


@pytest.fixture
def traces(project_of):
    results = results_of(project_of(TRACES), groups="Site")
    return replace(results, project=results.project.with_view(colour_by="groups"))


def test_the_reservoirs_keep_the_ratios_that_their_authors_built_in():
    chondrite, mantle, morb, crust = (reservoir.ppm for reservoir in RESERVOIRS.values())
    refractory = [*(each for each in RARE_EARTHS if each != "Pm"), "Ba", "Th", "Nb", "Ta", "Sr", "Zr", "Hf", "Ti", "Y"]
    assert [mantle[each] / chondrite[each] for each in refractory] == pytest.approx([2.9] * 23, rel=0.015)
    assert [morb[each] / chondrite[each] for each in RARE_EARTHS[7:]] == pytest.approx([17.9] * 8, rel=0.005)
    assert mantle["Ce"] / mantle["Pb"] == pytest.approx(25) == morb["Ce"] / morb["Pb"]
    assert mantle["Rb"] / mantle["Cs"] == pytest.approx(80, rel=0.01)
    assert [crust["K"], crust["Ti"], crust["P"]] == pytest.approx(
        [2.8 * 8301.5, 0.64 * 5993.4, 0.15 * 4364.2], rel=1e-3
    )


def test_rare_earths_are_divided_by_chondrite_and_keep_their_places(traces):
    plot = scene(traces, "rare-earths")
    assert plot.elements == ["La", "Ce", "Sm", "Yb"]
    assert plot.places.tolist() == [0, 1, 5, 13]
    assert plot.ratios.values[0] == pytest.approx([100, 100, 10, 10])
    assert plot.y.title == "Sample / chondrite"


def test_an_oxide_in_per_cent_becomes_its_element_in_ppm_and_the_caption_says_so(traces):
    plot = scene(traces, "spider")
    first = dict(zip(plot.elements, plot.ratios.values[0]))
    assert (first["K"], first["Ti"]) == pytest.approx((10, 1), rel=1e-4)
    caption = FIGURES["spider"].caption_for(plot)
    assert "K₂O was taken to be in wt%" in caption
    assert references(caption)[0].startswith("Sun, S.-s. & McDonough")


@pytest.mark.parametrize("header, value, ratio", [("K", 2.5, 100), ("K", 2500, 10), ("K (ppb)", 2500, 0.01)])
def test_a_major_element_gets_the_only_unit_that_it_can_have(project_of, header, value, ratio):
    plot = scene(rocks(project_of, La=1, Ce=2, Sm=3, **{header: value}), "spider")
    assert plot.ratios.values[0, plot.elements.index("K")] == pytest.approx(ratio)


@pytest.mark.parametrize("header", ["K", "K (at%)"])
def test_a_column_whose_unit_is_unclear_is_left_out_and_named(project_of, header):
    plot = scene(rocks(project_of, La=1, Ce=2, Sm=3, **{header: 60}), "spider")
    assert "K" not in plot.elements
    assert any(remark.startswith("K was not used") for remark in plot.remarks)


def test_a_value_below_detection_is_a_hollow_mark_at_its_limit_that_no_line_reaches(traces):
    plot = scene(chosen(traces, LINES, OBJECTS), "rare-earths")
    picture = compose(plot, 500, 300)
    view = picture.view
    hollow = [layer for layer in picture.inside if isinstance(layer, Points) and layer.hollow and len(layer.x)]
    assert np.concatenate([layer.y for layer in hollow]) == pytest.approx([view.y(0)] * 2)
    south = plot.lines[1].look.colour
    strokes = next(layer.ends for layer in picture.inside if isinstance(layer, Segments) and layer.colour == south)
    assert np.count_nonzero(np.isclose(strokes[:, 2], view.x(13))) == 1
    assert [view.x(0), view.x(5)] in strokes[:, [0, 2]].tolist()  # over the Ce that e lacks


def test_an_envelope_is_a_limit_only_where_it_depends_on_one(traces):
    north, south = scene(chosen(traces, LINES, RANGES), "spider").lines
    assert north.ratios.is_measured.all()
    elements = np.array(scene(traces, "spider").elements)
    lower, upper = south.edges
    assert elements[south.ratios.is_below[0]].tolist() == ["Yb"] == elements[lower.is_below[0]].tolist()
    assert not upper.is_below.any()
    assert elements[upper.is_above[0]].tolist() == ["Ti"]
    assert not south.ratios.is_above.any()


@pytest.mark.parametrize("share", [0, 0.25, 0.5, 1])
def test_quantiles_with_gaps_are_those_of_numpy(share):
    random = np.random.default_rng(2)
    values = np.where(random.random((14, 6)) < 0.3, np.nan, random.lognormal(size=(14, 6)))
    no_limits = np.zeros(values.shape, bool)
    found = Concentrations(values, no_limits, no_limits).quantile(share)
    assert found.values[0] == pytest.approx(np.nanquantile(values, share, axis=0))


def test_a_group_or_an_object_can_be_the_reference(traces):
    offer = SPIDER_NORMALISER.offer(traces.project, traces)
    value_of = {title: value for value, title in offer.titles.items()}
    by_north = chosen(traces, SPIDER_NORMALISER, value_of["N"])
    assert scene(by_north, "spider").ratios.values[0] == pytest.approx([0.5] * 6)
    assert SPIDER_NORMALISER.offer(by_north.project, by_north).chosen == value_of["N"]

    by_south = scene(chosen(traces, SPIDER_NORMALISER, value_of["S"]), "spider")
    assert "That has no measured value of Yb." in by_south.remarks
    with pytest.raises(NothingToDraw, match="no longer there"):
        scene(replace(by_north, project=replace(by_north.project, groups=())), "spider")

    project = RARE_EARTH_NORMALISER.choose_objects(traces.project, traces.keys[[2]])
    plot = scene(replace(traces, project=project), "rare-earths")
    assert plot.ratios.values[0] == pytest.approx([1 / 3] * 4)
    assert plot.y.title == "Sample / c"


@pytest.mark.parametrize(
    "iron",
    [
        {"FeO": 9},
        {"Fe2O3": 10.002},
        {"Fe2O3": 3.334, "FeO": 6},
        {"Fe2O3": 3.334, "FeO": 6, "Fe2O3T": 10.002},
        {"FeOt": 9, "Fe2O3T": 10.002},
        {"Fe (ppm)": 69958},
    ],
)
def test_the_volatile_free_basis_counts_iron_once_in_any_form(project_of, iron):
    plot = scene(rocks(project_of, **BASALT, **iron, LOI=8, H2O=2), "alkali-silica")
    assert plot.points == pytest.approx(np.array([[50, 4]] * 3), rel=1e-4)


def test_elements_in_ppm_give_the_same_point_as_their_oxides(project_of):
    oxides = {name: value for name, value in BASALT.items() if name not in ("SiO2", "K2O")}
    results = rocks(project_of, **oxides, FeO=9, **{"Si (ppm)": 210346, "K (ppm)": 7471.3})
    assert scene(results, "potash-silica").points[0] == pytest.approx([50, 1], rel=1e-4)


def test_without_every_major_oxide_the_diagram_asks_before_it_plots_them_as_reported(project_of):
    results = rocks(project_of, **BASALT)
    with pytest.raises(NothingToDraw, match=r"needs FeO.*untick Volatile-free"):
        scene(results, "alkali-silica")
    plot = scene(chosen(results, VOLATILE_FREE, False), "alkali-silica")
    assert plot.points[0] == pytest.approx([45, 3.6])
    assert "Oxides are as reported." in plot.remarks


def test_oxides_that_make_no_rock_are_not_scaled_up_to_one(project_of):
    with pytest.raises(NothingToDraw, match="sum to under 60%"):
        scene(rocks(project_of, **{name: value / 100 for name, value in BASALT.items()}, FeO=0.09), "alkali-silica")


@pytest.mark.parametrize("width, word", [(500, "Basalt"), (240, "B")])
def test_the_fields_are_named_as_the_room_allows(project_of, width, word):
    picture = compose(scene(rocks(project_of, **BASALT, FeO=9), "alkali-silica"), width, 300)
    (name,) = [layer for layer in picture.inside if isinstance(layer, Text) and layer.text == word]
    silica, alkalis = picture.view.value_at(name.x, name.y)
    assert 45 < silica < 52 and alkalis < 5


def test_a_dividing_line_belongs_to_its_pair_of_axes_and_stays_the_same_boundary_on_a_log_scale(traces):
    plot = scene(traces, "elements")
    line = DividingLine("mine", across=(1, 101), up=(2, 52), log_across=False, log_up=False)
    results = chosen(traces, DIVIDING_LINES, DIVIDING_LINES.value_with(traces.project, plot.x, plot.y, [line]))
    assert DIVIDING_LINES.lines(results.project, plot.y, plot.x) == [line.swapped()]
    assert DIVIDING_LINES.lines(results.project, plot.x, replace(plot.y, subject=("other",))) == []

    picture = compose(scene(results, "elements"), 500, 300)
    (curve,) = [layer for layer in picture.inside if isinstance(layer, Curve) and layer.dashed]
    x, y = 10 ** np.array(picture.view.value_at(curve.x, curve.y))
    assert y == pytest.approx(1.5 + x / 2)
    with pytest.raises(ArchClustError, match="cannot reach 0"):
        DIVIDING_LINES.value_with(traces.project, plot.x, plot.y, [replace(line, up=(0, 1), log_up=True)])


@pytest.mark.parametrize("width", [170, 240, 500])
def test_a_narrow_diagram_still_names_every_element_and_no_names_touch(project_of, width):
    plot = scene(results_of(project_of(TRACES)), "rare-earths")
    names = [each for each in compose(plot, width, 200).outside if isinstance(each, Text) and each.text in plot.slots]
    assert [name.text for name in names] == plot.slots
    for row in {name.y for name in names}:
        in_row = [name for name in names if name.y == row]
        assert np.diff([name.x for name in in_row]).min() >= STYLE.widest(plot.slots, 3) * in_row[0].scale
        assert row + 0.5 * STYLE.em <= 200
