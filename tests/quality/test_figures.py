"""The figures of quality control, on the simulated run."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from archclust.analysis.quality.review import calibrated
from archclust.figures.layers import Text
from archclust.figures.layout import compose
from archclust.figures.quality import AGAINST, AS_CALIBRATED, QUALITY_FIGURES, VARIABLE, drift_scene
from archclust.figures.scene import NothingToDraw
from archclust.io.examples import open_example
from archclust.model.view import COLUMN, Page
from archclust.publish.printer import POINTS_IN_MM, print_style
from tests.publishing.test_figures import box_of

STYLE = print_style(Page())


@pytest.fixture(scope="module")
def project():
    return calibrated(open_example("run"))


@pytest.mark.parametrize("size", [(85, 75), (130, 100), (180, 120)])
@pytest.mark.parametrize("name", QUALITY_FIGURES)
def test_no_text_overlaps_another_or_leaves_the_page(project, name, size):
    width, height = np.multiply(size, POINTS_IN_MM)
    picture = compose(QUALITY_FIGURES[name].draw(project, STYLE), width, height)
    boxes = {text: box_of(text, STYLE) for text in picture.outside if isinstance(text, Text) and text.text}
    assert all(min(box[:2]) >= 0 and box[2] <= width and box[3] <= height for box in boxes.values())
    for (one, a), (other, b) in combinations(boxes.items(), 2):
        assert not (a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]), (one.text, other.text)


@pytest.mark.parametrize("name", QUALITY_FIGURES)
def test_a_table_without_standards_is_told_what_the_figure_needs(name):
    with pytest.raises(NothingToDraw, match="standard"):
        QUALITY_FIGURES[name].draw(open_example("pottery"), STYLE)


def test_the_standards_are_shown_as_measured_or_calibrated_and_a_click_selects_the_reading(project):
    project = AGAINST.choose(VARIABLE.choose(project, COLUMN + "Fe"), "time")
    scene = drift_scene(project, STYLE)
    first = scene.panels[0].series[0]
    assert (first.x[0], first.x[5], first.y[0]) == approx((0, 24, 100 * 16917.9 / 16000))
    view = compose(scene, 600, 400).view
    (place,) = scene.places(view)
    assert scene.pick(view, place.x(first.x[0]), place.y(first.y[0])).keys.tolist() == [0]
    after = drift_scene(AS_CALIBRATED.choose(project, True), STYLE).panels[0]
    assert np.concatenate([series.y for series in after.series]) == approx(100, abs=3)
