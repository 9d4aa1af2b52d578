import re
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pypdf import PdfReader
from scipy import stats

import archclust
from archclust.analysis.compare import COMPARISON
from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse, analyse_fully
from archclust.analysis.sensitivity import SENSITIVITY
from archclust.analysis.settings import configured
from archclust.engine.progress import ProgressMonitor
from archclust.figures.catalogue import FIGURES
from archclust.figures.elements import AXES
from archclust.figures.layers import Curve, Points, Text
from archclust.figures.layout import compose
from archclust.figures.objects import describe
from archclust.figures.point_names import POINT_LABELS
from archclust.figures.quality import QUALITY_FIGURES
from archclust.io.examples import open_example
from archclust.model import edits
from archclust.model.view import Page
from archclust.publish.exports import completed, figure_bytes
from archclust.publish.printer import POINTS_IN_MM, print_style
from tests.publishing.simulated_lavas import GEOCHEMICAL_FIGURES, simulated_lavas

AWKWARD = ["=1+1", "$a_$", "<b>x</b>", "Žižkov", "Κνωσός", "Новгород", "a & b", "50%\\"]


@pytest.fixture(scope="module")
def results():
    settings = {
        "groups": "Region",
        "method": "gaussian",
        "k": 3,
        "replicates": 10,
        "max_k": 5,
        "grid_methods": ["ward"],
    }
    project = edits.mark_unknown(configured(open_example("pottery"), settings), [4, 30], True)
    found = analyse_fully(project, Cache(), ProgressMonitor(), stability=True)
    found.pipeline.get(COMPARISON)
    found.pipeline.get(SENSITIVITY)
    return completed(found, ProgressMonitor())


@pytest.fixture(scope="module")
def awkward():
    values = np.random.default_rng(0).lognormal(size=(len(AWKWARD), 3))
    return archclust.analyse(pd.DataFrame(values, pd.Index(AWKWARD, name="Sample"), ["Rb", "Sr", "Fe2O3"]), k=2)


def box_of(text, style):
    length, height = style.measure(text.text) * text.scale, 0.8 * style.em * text.scale
    before = length * {"left": 0, "center": 0.5, "right": 1}[text.align]
    if text.upright:
        return text.x - height / 2, text.y + before - length, text.x + height / 2, text.y + before
    return text.x - before, text.y - height / 2, text.x - before + length, text.y + height / 2


@pytest.mark.parametrize("size", [(85, 75), (180, 120)])
@pytest.mark.parametrize("name", [name for name in FIGURES if name not in QUALITY_FIGURES])
def test_no_text_overlaps_another_or_leaves_the_page(results, name, size):
    if name in GEOCHEMICAL_FIGURES:
        results = analyse(simulated_lavas())
    style, (width, height) = print_style(Page()), np.multiply(size, POINTS_IN_MM)
    picture = compose(FIGURES[name].build(results, style), width, height)
    boxes = {
        text: box_of(text, style)
        for text in (*picture.inside, *picture.outside)
        if isinstance(text, Text) and text.text
    }
    assert [text.text for text, b in boxes.items() if min(b[:2]) < 0 or b[2] > width or b[3] > height] == []
    pairs = combinations(boxes.items(), 2)
    assert [
        (s.text, t.text) for (s, a), (t, b) in pairs if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ] == []


def test_points_and_ellipses_are_the_same_values_on_screen_and_in_print_on_log_axes(results):
    results = replace(results, project=AXES.choose(results.project, AXES.value_for([("MnO",), ("CaO",)])))
    table, first = results.project.table, sorted(results.project.groups[0].keys)
    logs = np.log10([table.column(name).values[first] for name in ("MnO", "CaO")]).T
    n, printed = len(logs), print_style(Page())
    for style, size in ((printed, (510, 340)), (replace(printed, em=13, on_screen=True), (1000, 600))):
        picture = compose(FIGURES["elements"].build(results, style), *size)
        points, outline = (
            next(layer for layer in picture.inside if isinstance(layer, kind)) for kind in (Points, Curve)
        )
        assert np.column_stack(picture.view.value_at(points.x, points.y)) == pytest.approx(logs)
        edge = np.column_stack(picture.view.value_at(outline.x, outline.y)) - logs.mean(axis=0)
        squares = np.einsum("ij,jk,ik->i", edge, np.linalg.inv(np.cov(logs.T)), edge)
        assert squares == pytest.approx(2 * (n - 1) * (n + 1) / (n * (n - 2)) * stats.f.ppf(0.9, 2, n - 2))


def test_a_pdf_has_its_size_real_text_embedded_fonts_and_no_bitmap(awkward, tmp_path):
    for name in ("dendrogram", "heatmap"):
        awkward.figure(name, tmp_path / "a.pdf", width=130.0, height=100.0)
        page = PdfReader(tmp_path / "a.pdf").pages[0]
        assert (page.mediabox.width, page.mediabox.height) == pytest.approx((130 * POINTS_IN_MM, 100 * POINTS_IN_MM))
        assert (
            all(text.replace(" ", "") in page.extract_text().replace(" ", "") for text in AWKWARD) and not page.images
        )
        assert b"/FontFile2" in (tmp_path / "a.pdf").read_bytes()


def test_an_svg_has_names_as_text_and_carries_its_font(awkward, tmp_path):
    awkward.figure("dendrogram", tmp_path / "a.svg")
    texts = [element.text for element in ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")]
    assert set(AWKWARD) <= set(texts) and "@font-face" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_a_bitmap_has_its_dpi_and_is_grey_on_white_if_asked(awkward, tmp_path, suffix):
    awkward.figure("biplot", tmp_path / f"a.{suffix}", width=127.0, height=76.2, dpi=200, greyscale=True)
    with Image.open(tmp_path / f"a.{suffix}") as image:
        pixels = np.asarray(image.convert("RGB"))
        assert image.size == pytest.approx((1000, 600), abs=1) and image.info["dpi"] == pytest.approx(
            (200, 200), abs=0.1
        )
    assert (np.ptp(pixels, axis=2) == 0).all() and pixels[0, 0, 0] == 255


def test_a_dendrogram_of_300_leaves_grows_or_takes_pages(tmp_path):
    ids = [f"leaf{number:03}" for number in range(300)]
    study = archclust.analyse(pd.DataFrame(np.random.default_rng(1).normal(size=(300, 3)), ids, list("uvw")), k=3)
    study.figure("dendrogram", tmp_path / "a.pdf")
    page = PdfReader(tmp_path / "a.pdf").pages[0]
    assert page.mediabox.height == pytest.approx(120 * POINTS_IN_MM) and "leaf" not in page.extract_text()
    study.figure("dendrogram", tmp_path / "a.pdf", grows=True)
    page = PdfReader(tmp_path / "a.pdf").pages[0]
    assert page.mediabox.height > 300 * 8 and sorted(re.findall(r"leaf\d+", page.extract_text())) == ids
    study.export(tmp_path / "report.pdf")
    texts = [page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages]
    assert sorted(re.findall(r"leaf\d+", " ".join(text for text in texts if "Dendrogram" in text))) == ids


def test_a_chain_of_thousands_of_leaves_is_drawn(project_of):
    project = project_of("ID,u,v\n" + "".join(f"s{i},{i * i},1.{i % 2}\n" for i in range(2500)))
    results = analyse(project.with_recipe(transform=(), method="single", k=2))
    assert compose(FIGURES["dendrogram"].build(results, print_style(Page())), 500, 300).inside


def test_a_rock_diagram_names_its_objects_while_variables_are_clustered():
    project = open_example("glass").with_recipe(method="ward", subject="variables", k=2)
    results = analyse(POINT_LABELS.choose(project, True))
    ids = project.table.ids
    assert describe(results, 24).startswith(ids[24])
    svg = figure_bytes(FIGURES["alkali-silica"], results, ".svg").decode()
    assert any(name in svg for name in ids)
