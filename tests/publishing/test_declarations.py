"""Figures and tables declare what they need and what can be set, and the declarations are true."""

from dataclasses import replace

import pytest

from archclust.analysis.categories import KNOWN_CLASSES, known_classes
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse
from archclust.analysis.settings import configured
from archclust.analysis.summaries import SUMMARISED
from archclust.analysis.tables import TABLES
from archclust.analysis.tables.quality import QUALITY_TABLES
from archclust.analysis.view_settings import ViewSetting
from archclust.figures.biplot import BANDWIDTH, COMPONENTS, CONTOURS, OUTLINE
from archclust.figures.catalogue import FIGURES
from archclust.figures.elements import AXES
from archclust.figures.heatmap import MODE
from archclust.figures.layout import compose
from archclust.figures.objects import LABEL_COLUMN, object_labels
from archclust.figures.quality import QUALITY_FIGURES
from archclust.figures.scatter import SYMBOL_COLUMN
from archclust.figures.scree import SHOW_SCREE
from archclust.figures.style import Style
from archclust.io.examples import open_example
from archclust.io.format_1 import view as format_1_view
from archclust.io.project_file import open_project, save_project
from archclust.model import edits, table_edits
from archclust.model.view import COLUMN
from tests.files.full_project import FIXTURES
from tests.publishing.simulated_lavas import GEOCHEMICAL_FIGURES, simulated_lavas

STYLE = Style(12, lambda text: 6.0 * len(text))
# A project saves only what was chosen, so changing one of these changes what old projects show, and needs a migration.
RELEASED_DEFAULTS = {
    "sources.by": "",
    "objects.label_column": "",
    "objects.show_trust": True,
    "points.labels": False,
    "points.class_names": True,
    "points.symbol_column": "",
    "known.source": "",
    "biplot.components": (1, 2),
    "biplot.arrows": True,
    "biplot.outline": "none",
    "biplot.chosen_arrows": (),
    "discriminant.outline": "ellipse",
    "points.named": (),
    "points.finds": True,
    "points.find_labels": True,
    "classes.hidden": (),
    "classes.not_outlined": (),
    "classes.names_for_legend": False,
    "summaries.classes": "",
    "boxplots.first": "",
    "cross.across": "",
    "elements.log_across": True,
    "elements.log_up": True,
    "biplot.contours": False,
    "biplot.bandwidth": 1.0,
    "scree.shown": False,
    "heatmap.order": "tree",
    "heatmap.mode": "colour",
    "summaries.units": "measured",
    "elements.axes": (),
    "elements.log_axes": True,
    "elements.outline": "ellipse",
    "lines.dividing": (),
    "patterns.lines": "quartiles",
    "spider.normaliser": "primitive-mantle",
    "spider.own_class": (),
    "spider.own_objects": (),
    "rare_earths.normaliser": "chondrite",
    "rare_earths.own_class": (),
    "rare_earths.own_objects": (),
    "rocks.volatile_free": True,
    "rocks.fields": True,
    "rocks.class_names": False,
    "rocks.outline": "none",
    "quality.variable": "",
    "quality.against": "order",
    "quality.calibrated": False,
}
# Those of quality control need standards, and tests/quality covers them.
FIGURE_NAMES = [name for name in FIGURES if name not in QUALITY_FIGURES]
TABLE_NAMES = [name for name in TABLES if name not in QUALITY_TABLES]
# No format-1 project has the settings of these.
NEW_FIGURES = ("sources", "quality", "patterns", "spider", "rare_earths", "rocks")


@pytest.fixture(scope="module")
def project():
    settings = {"groups": "Region", "method": "gaussian", "k": 3, "replicates": 4, "max_k": 3, "grid_methods": ["ward"]}
    return edits.mark_unknown(configured(open_example("pottery"), settings), [0], True)


@pytest.fixture(scope="module")
def studied(project):
    """Results with every study that anything needs."""
    results = analyse(project)
    for declared in (*FIGURES.values(), *TABLES.values()):
        for stage in declared.needs:
            results.pipeline.get(stage)
    return replace(results)


@pytest.fixture
def keys_read(monkeypatch):
    keys = set()
    value = ViewSetting.value

    def recording(setting, project):
        keys.add(setting.key)
        return value(setting, project)

    monkeypatch.setattr(ViewSetting, "value", recording)
    return keys


def with_only(needs, studied):
    results = analyse(studied.project)
    for stage in needs:
        results = results.adding(stage, studied.find(stage))
    return results


@pytest.mark.parametrize("name", FIGURE_NAMES)
def test_a_figure_is_drawn_from_just_its_needs(studied, name):
    figure = FIGURES[name]
    if name in GEOCHEMICAL_FIGURES:
        studied = analyse(simulated_lavas())
    picture = compose(figure.build(with_only(figure.needs, studied), STYLE), 800, 600)
    assert picture.inside or picture.outside


@pytest.mark.parametrize("name", FIGURE_NAMES)
def test_a_figure_reads_just_its_settings(studied, keys_read, name):
    figure = FIGURES[name]
    if name in GEOCHEMICAL_FIGURES:
        studied = analyse(simulated_lavas())
    with_contours = replace(studied, project=CONTOURS.choose(studied.project, True))
    compose(figure.build(with_contours, STYLE), 800, 600)
    read_once_chosen = {key for key in RELEASED_DEFAULTS if ".own_" in key}
    assert keys_read == {setting.key for setting in figure.all_settings} - read_once_chosen


@pytest.mark.parametrize("name", TABLE_NAMES)
def test_a_table_is_built_from_just_its_needs_and_reads_just_its_settings(studied, keys_read, name):
    definition = TABLES[name]
    by_column = replace(studied, project=SUMMARISED.choose(studied.project, COLUMN + "Region"))
    table = definition.build(with_only(definition.needs, by_column))
    assert table or name == "merges"  # a Gaussian model builds no tree
    assert keys_read == {setting.key for setting in definition.settings}


def test_released_settings_keep_their_keys_and_defaults():
    defaults = {SHOW_SCREE.key: SHOW_SCREE.default}
    settings = [setting for figure in FIGURES.values() for setting in figure.all_settings]
    settings += [setting for table in TABLES.values() for setting in table.settings]
    for setting in settings:
        defaults.setdefault(setting.key, setting.default)
    assert defaults == RELEASED_DEFAULTS


def test_settings_follow_a_renamed_column_and_let_go_of_a_deleted_one(project):
    for setting in (LABEL_COLUMN, SYMBOL_COLUMN, KNOWN_CLASSES):
        project = setting.choose(project, COLUMN + "Region")
    project = AXES.choose(project, AXES.value_for([("MnO", "CaO"), ("MgO",)]))
    project = table_edits.rename_column(table_edits.rename_column(project, "Region", "Area"), "CaO", "Lime/chalk")
    assert SYMBOL_COLUMN.column(project).name == "Area"
    assert known_classes(analyse(project)).title == "Area"
    assert set(object_labels(analyse(project))) <= set(project.table.column("Area").texts)
    assert AXES.chosen(project) == [("MnO", "Lime/chalk"), ("MgO",)]

    project = table_edits.delete_columns(project, ["Area", "MnO"])
    assert LABEL_COLUMN.column(project) is None
    assert AXES.chosen(project) == [("MgO",)]


def test_every_kind_of_value_survives_saving(project, tmp_path):
    chosen = {
        CONTOURS: True,
        BANDWIDTH: 2.5,
        MODE: "squares",
        COMPONENTS: (3, 1),
        AXES: AXES.value_for([("MnO", "CaO")]),
    }
    for setting, value in chosen.items():
        project = setting.choose(project, value)
    save_project(project, Cache(), tmp_path / "a.archclust")
    opened, _ = open_project(tmp_path / "a.archclust")
    assert {setting: setting.value(opened) for setting in chosen} == chosen


@pytest.mark.parametrize("setting", [CONTOURS, OUTLINE, BANDWIDTH, MODE, COMPONENTS, AXES])
@pytest.mark.parametrize("value", ["nonsense", -1.0, (0, 1), ((),)])
def test_a_value_that_a_setting_cannot_take_gives_its_default(project, setting, value):
    assert setting.value(setting.choose(project, value)) == setting.default


def test_a_format_1_project_has_every_choice_written_down():
    project, _ = open_project(FIXTURES / "version-1.archclust")
    assert AXES.chosen(project) == [("Fish",), ("Milk", "Cereals")]
    unlike_a_new_project = {
        OUTLINE.key: "hull",
        AXES.key: AXES.value(project),
        "points.class_names": False,
        "summaries.classes": "clusters",
        "cross.across": "clusters",
        "means.in_columns": True,
    }
    in_force = RELEASED_DEFAULTS | dict(project.view.settings)
    assert in_force == RELEASED_DEFAULTS | unlike_a_new_project
    unwritten = RELEASED_DEFAULTS.keys() - project.view.settings.keys()
    assert not any(RELEASED_DEFAULTS[key] for key in unwritten if key.split(".")[0] not in NEW_FIGURES)
    assert project.page.grows


def test_in_format_1_a_column_named_like_a_ratio_came_before_the_ratio():
    columns = {"Rb", "Sr", "Rb/Sr", "Zr"}
    assert format_1_view._columns_of("Rb/Sr", columns) == ["Rb/Sr"]
    assert format_1_view._columns_of("Rb/Sr/Zr", columns) == ["Rb/Sr", "Zr"]
