"""Groups, outlines, axes and labels as the user sets them, and figures that are kept."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader
from scipy import stats

import archclust
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse
from archclust.analysis.settings import configured
from archclust.analysis.tables.shape import Field
from archclust.controller.controller import Controller
from archclust.figures import biplot
from archclust.figures.catalogue import scene_of
from archclust.figures.class_choices import HIDDEN, NAMES_FOR_LEGEND, NOT_OUTLINED, SHOW_FINDS
from archclust.figures.elements import AXES, ELEMENT_PLOT, LOG_UP, OUTLINE
from archclust.figures.kept import keep, kept_figures
from archclust.figures.layers import Points, Text
from archclust.figures.layout import compose
from archclust.figures.point_names import NAMED_OBJECTS, POINT_LABELS, without_object_names
from archclust.figures.scene import Axis, NothingToDraw
from archclust.figures.shortening import shortened_apart
from archclust.figures.style import cell_colour
from archclust.figures.ticks import ticks
from archclust.figures.typed_axes import TYPED_AXES, TypedAxis, read_limit
from archclust.io.examples import open_example
from archclust.io.project_file import open_project, save_project
from archclust.model import edits, groups, table_edits
from archclust.model.project import Analysis
from archclust.model.view import GROUPS, ClassLook, Page
from archclust.publish.printer import print_style

PRINT = print_style(Page())


@pytest.fixture(scope="module")
def project():
    """Its kilns have 21, 12, 2, 5 and 5 sherds."""
    kilns = configured(open_example("pottery"), {"groups": "Kiln", "transform": "log10", "k": 3})
    return AXES.choose(kilns, AXES.value_for([("MgO",), ("K2O",)]))


def scene_for(project, figure=ELEMENT_PLOT):
    return scene_of(figure, analyse(project), PRINT)


def texts(scene):
    picture = compose(scene, 510, 340)
    return [layer.text for layer in (*picture.inside, *picture.outside) if isinstance(layer, Text)]


def with_classes(project, setting, names):
    return setting.choose(project, setting.value_with(project, GROUPS, names))


def test_a_hidden_group_leaves_the_points_the_legend_the_range_and_the_lasso(project):
    first, *others = project.groups
    scene = scene_for(with_classes(project, HIDDEN, [group.name for group in others]))
    picture = compose(scene, 510, 340)
    assert sum(len(layer.x) for layer in picture.inside if isinstance(layer, Points)) == len(first.keys)
    assert [entry.text for entry in scene.legend] == ["Group", first.name]
    assert np.ptp(scene.x.span) < np.ptp(scene_for(project).x.span) / 2
    everywhere = np.array([[-1e6, -1e6], [1e6, -1e6], [1e6, 1e6], [-1e6, 1e6]])
    assert set(scene.sweep(picture.view, everywhere)) == first.keys
    assert f"Not shown: {others[0].name}" in ELEMENT_PLOT.caption_for(scene)
    with pytest.raises(NothingToDraw, match="hidden"):
        scene_for(with_classes(project, HIDDEN, groups.names_of(project.groups)))


def test_finds_can_be_hidden_and_their_names_removed(project):
    project = edits.mark_unknown(project, [0], True)
    name = project.table.ids[0]
    assert name in texts(scene_for(project))
    assert name not in texts(scene_for(without_object_names(project)))
    assert not scene_for(SHOW_FINDS.choose(project, False)).shown[-1]


def test_small_groups_get_hulls_and_no_outline_sets_the_range_or_prints_a_hint(project):
    scene = scene_for(project)
    assert [outline.is_ellipse for outline in scene.outlines] == [True, True, False, False]
    bare = scene_for(OUTLINE.choose(project, "none"))
    assert (scene.x.span, scene.y.span) == (bare.x.span, bare.y.span)
    assert "Too few" in ELEMENT_PLOT.caption_for(scene) and not [text for text in texts(scene) if "Too few" in text]


@pytest.mark.parametrize(("kind", "level"), [("ellipse", 0.9), ("ellipse 95", 0.95)])
def test_the_biplot_has_prediction_ellipses(project, kind, level):
    scene = scene_for(biplot.OUTLINE.choose(project, kind), biplot.BIPLOT)
    members = scene.points[scene.colouring.labels == 1]
    n = len(members)
    offsets = scene.outlines[0].vertices - members.mean(axis=0)
    squares = np.sum(offsets @ np.linalg.inv(np.cov(members.T)) * offsets, axis=1)
    assert stats.f.cdf(squares * n * (n - 2) / (2 * (n * n - 1)), 2, n - 2) == pytest.approx(level)


def test_names_stand_for_the_legend_of_the_outlined_groups(project):
    names = groups.names_of(project.groups)
    scene = scene_for(NAMES_FOR_LEGEND.choose(with_classes(project, NOT_OUTLINED, names[2:]), True))
    assert [entry.text for entry in scene.legend] == ["Group", *names[2:]]
    assert [outline.label for outline in scene.outlines] == [1, 2]
    assert [texts(scene).count(name) for name in names] == [1] * 5


def test_looks_and_hiding_follow_a_renamed_group(project):
    first, second, *_, last = groups.names_of(project.groups)
    project = with_classes(project, HIDDEN, [second])
    view = project.view.with_looks([ClassLook(GROUPS, last, symbol=7, place=0)])
    renamed = groups.rename(groups.rename(project.groups, last, "Z"), second, "Y")
    view = view.with_group_renamed(last, "Z").with_group_renamed(second, "Y")
    legend = scene_for(replace(project, groups=renamed, view=view)).legend
    assert [entry.text for entry in legend[1:3]] == ["Z", first] and legend[1].symbol == 7 and len(legend) == 5


def test_typed_limits_belong_to_their_variable_on_either_scale(project):
    project = TYPED_AXES.with_typed(project, scene_for(project).y, TypedAxis("Potash", 1, 4))
    scene = scene_for(project)
    assert (scene.y.title, scene.y.span) == ("Potash", pytest.approx((0, np.log10(4))))
    beyond = np.count_nonzero(project.table.column("K2O").values > 4)
    assert f"leave out {beyond} objects" in scene.remarks[-1]
    linear = scene_for(LOG_UP.choose(project, False))
    assert (linear.x.scale, linear.y.scale, linear.y.span) == ("log", "linear", (1, 4))
    swapped = scene_for(AXES.choose(project, AXES.value_for([("K2O",), ("CaO",)])))
    assert swapped.x.title == "Potash" and swapped.y.title.startswith("CaO")


def test_odd_limits():
    assert TypedAxis(most=2).applied_to(Axis((5, 0))).span == (2, 0)
    assert TypedAxis(least=9).applied_to(Axis((0, 5))).span == (9, 14)
    assert TypedAxis(least=0).applied_to(Axis((1, 2), scale="log")).span == (1, 2)
    typed = ["0,5", "25 000", "−3", "25,000", "nan", "1e999", "x"]
    assert [read_limit(text) for text in typed] == [0.5, 25000, -3, None, None, None, None]


@pytest.fixture(scope="module")
def crowd():
    """Simulated."""
    values = np.random.default_rng(0).lognormal(size=(1500, 6))
    return archclust.analyse(pd.DataFrame(values, [f"obj{i}" for i in range(1500)], list("uvwxyz")), k=2)._results


def test_labels_in_a_crowd_name_some_and_say_so_and_the_selected_are_always_named(crowd):
    def named(project):
        scene = biplot.BIPLOT.build(replace(crowd, project=project), PRINT)
        return {text for text in texts(scene) if text.startswith("obj")}, scene.remarks

    names, remarks = named(POINT_LABELS.choose(crowd.project, True))
    assert 20 < len(names) <= 60 and "stand most apart" in remarks[0] and "Zoom" not in remarks[0]
    assert named(NAMED_OBJECTS.choose(crowd.project, (3, 700))) == ({"obj3", "obj700"}, [])


def test_no_name_of_an_arrow_covers_a_point_and_chosen_arrows_are_the_only_ones(crowd):
    scene = biplot.BIPLOT.build(crowd, PRINT)
    picture = compose(scene, 510, 340)
    names = [layer for layer in picture.inside if isinstance(layer, Text) and layer.text in "uvwxyz"]
    x, y = scene.on_page(picture.view)
    assert len(names) >= 3
    for name in names:
        assert not ((abs(x - name.x) < PRINT.measure(name.text) / 2) & (abs(y - name.y) < PRINT.em / 2)).any()
    chosen = biplot.CHOSEN_ARROWS.choose(crowd.project, biplot.CHOSEN_ARROWS.value_for(["v", "z"]))
    assert set(texts(biplot.BIPLOT.build(replace(crowd, project=chosen), PRINT))) & set("uvwxyz") == {"v", "z"}


@pytest.fixture(scope="module")
def with_plate(project):
    kept = keep(analyse(project), ELEMENT_PLOT, "MgO/K2O")
    kept = keep(analyse(kept), biplot.BIPLOT, "Components")
    return AXES.choose(kept, AXES.value_for([("CaO",), ("MnO",)])).with_view(colour_by="clusters")


def test_a_kept_figure_keeps_its_settings_and_follows_the_data(with_plate, tmp_path):
    edited = table_edits.rename_column(table_edits.delete_rows(with_plate, [0, 1]), "MgO", "Magnesia")
    save_project(edited, Cache(), tmp_path / "a.archclust")
    opened, _ = open_project(tmp_path / "a.archclust")
    scene = scene_for(opened, kept_figures(opened)["MgO/K2O"])
    assert (scene.x.title.split()[0], scene.colouring.source, len(scene.keys)) == ("Magnesia", GROUPS, 43)
    for spoilt in (table_edits.delete_columns(opened, ["Magnesia"]), replace(opened, groups=())):
        with pytest.raises(NothingToDraw, match="gone"):
            scene_for(spoilt, kept_figures(spoilt)["MgO/K2O"])


def test_undoing_a_change_of_columns_loses_no_kept_figure(with_plate):
    controller = Controller(with_plate, Cache(), lambda _: None, lambda: None, lambda: None)
    controller.apply("Delete", table_edits.delete_columns(with_plate, ["K2O"]))
    controller.apply("Rename", table_edits.rename_column(controller.project, "CaO", "Lime"))
    controller.show(kept=keep(analyse(controller.project), ELEMENT_PLOT, "Later").view.kept)
    controller.undo()
    controller.undo()
    controller.computing.close()
    first, _, later = controller.project.view.kept
    assert first == with_plate.view.kept[0] and later.settings[AXES.key] == AXES.value(with_plate)


def test_a_plate_has_letters_and_one_legend_and_joins_the_folder(with_plate, tmp_path):
    study = archclust.analyse(with_plate)
    study.figure("Plate", tmp_path / "a.pdf")
    page = PdfReader(tmp_path / "a.pdf").pages[0]
    text = page.extract_text()
    assert [text.count(part) for part in ("(a)", "(b)", "Group", "MgO (", "PC1")] == [1] * 5
    assert page.mediabox.height == pytest.approx(80 * 72 / 25.4)
    study.export(tmp_path / "all", "figures")
    assert {path.stem for path in (tmp_path / "all").glob("kept*.pdf")} == {
        "kept mgo-k2o",
        "kept components",
        "kept plate",
    }
    assert "(b) Components." in (tmp_path / "all/captions.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", [".tif", ".png"])
def test_a_bitmap_has_no_alpha_channel(project, tmp_path, suffix):
    archclust.analyse(project).figure("elements", tmp_path / f"a{suffix}", dpi=72)
    with Image.open(tmp_path / f"a{suffix}") as image:
        assert image.mode == "RGB"


@pytest.mark.parametrize(
    "pattern", ["Kenan Tepe obsidian {}", "Trench A locus {} body sherd, first reading", "{}x" * 9]
)
@pytest.mark.parametrize("ems", [5, 9])
def test_cut_names_stay_different(pattern, ems):
    names = [pattern.replace("{}", str(number)) for number in (1001, 1002, 1012, 1110, 2001)]
    cut = shortened_apart([*names, names[0], "S1"], ems * PRINT.em, PRINT)
    assert len(set(cut)) == 6 and cut[0] == cut[5] and cut[6] == "S1"
    assert max(map(PRINT.measure, cut)) <= ems * PRINT.em + 0.01


def test_a_log_axis_has_at_least_three_ticks():
    generator = np.random.default_rng(0)
    for low, decades, room in zip(generator.uniform(-4, 5, 150), 10 ** generator.uniform(-2, 1, 150), [1, 3, 8] * 50):
        span = (low, low + decades)
        assert len(ticks(Axis(span, scale="log"), span, room)) >= 3


def test_the_blue_of_a_probability_deepens_with_it():
    field = Field("p", [0.9, 1.2, 10, 99], tone="probability")
    none, *reds = [cell_colour(field, row)[1:3] for row in range(4)]
    assert none == "" and (np.diff([int(red, 16) for red in reds]) < -40).all()


def test_a_kept_figure_stays_with_its_analysis(with_plate):
    part = Analysis("Part", with_plate.recipe, frozenset(range(20)))
    project = replace(with_plate, analyses=(*with_plate.analyses, part), current=1)
    assert len(scene_for(project, biplot.BIPLOT).keys) == 20
    assert len(scene_for(project, kept_figures(project)["Components"]).keys) == 45
    assert archclust.analyse(project).table("group_means").filter(like=" n").iloc[0].sum() == 45
