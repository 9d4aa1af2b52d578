from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from archclust.cli import main as cli
from archclust.figures.catalogue import FIGURES
from archclust.figures.layout import compose
from archclust.model.view import Page
from archclust.publish.printer import Paper, print_style
from tests.window.user import CTRL
from ui.views.picture_view import PictureView


def test_the_figure_dialog_previews_and_saves_at_the_chosen_size(pottery):
    user = pottery
    user.tab("Biplot")
    user.file = user.folder / "biplot.pdf"

    def pipeline(dialog):
        user.choose(dialog.size_choice, "One column (85 mm)")
        user.click("Greyscale, with symbols", dialog)
        user.qtbot.waitUntil(
            lambda: dialog.preview.pixmap().toImage().allGray() and not dialog.preview.pixmap().isNull(), timeout=60_000
        )
        assert dialog.preview.pixmap().width() / dialog.preview.pixmap().height() == pytest.approx(85 / 75, rel=0.01)
        user.click("Save as…", dialog)

    user.will(pipeline)
    user.click("Export this figure…")
    box = PdfReader(user.file).pages[0].mediabox
    assert (box.width, box.height) == pytest.approx((85 / 25.4 * 72, 75 / 25.4 * 72))
    assert user.project.page.greyscale


def test_a_figure_is_copied_on_white_in_the_dark_theme(pottery):
    pottery.menu("View", "Theme", "Dark")
    pottery.canvas("Biplot").setFocus()
    pottery.press(Qt.Key.Key_C, CTRL)
    image = QApplication.clipboard().image()
    assert image.width() == int(180 / 25.4 * 300) and image.pixelColor(0, 0).name() == "#ffffff"


def test_a_table_is_copied_and_saved_with_the_local_marks(pottery):
    user = pottery
    QLocale.setDefault(QLocale("de_DE"))
    user.tab("Clusters")
    user.click("Copy the table, to paste into Excel")
    assert QApplication.clipboard().text().splitlines()[1].startswith("1\t21\t")
    user.file = user.folder / "clusters"
    user.click("Save as CSV…")
    saved = pd.read_csv(user.folder / "clusters.csv", sep=";", decimal=",")
    assert saved["Sum of squares"].tolist() == pytest.approx(user.results.scatter.sums.tolist())


def test_an_export_asked_for_in_mid_computation_has_the_new_result(pottery):
    pottery.file = pottery.folder / "out.xlsx"
    pottery.presenter.edit("Change", lambda project: project.with_recipe(method="average", k=5, replicates=2000))
    QTest.keyClick(pottery.window, Qt.Key.Key_E, CTRL)
    pottery.settle()
    settings = pd.read_excel(pottery.file, "Settings", index_col=0).Value
    assert (settings["Method"], settings["K"], settings["Replicates"]) == ("Average linkage", 5, 2000)


def test_a_table_copied_in_mid_computation_is_no_draft(ward_pottery):
    user = ward_pottery
    user.tab("Stability")
    card = user.table("Stability by cluster").parentWidget()
    user.presenter.edit("Change", lambda project: project.with_recipe(max_k=3, replicates=3000))
    user.click("Copy the table, to paste into Excel", card)
    rows = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert len(rows) == 3 and float(rows[2][1]) == pytest.approx(user.results.stability_at_k.total, abs=1e-12)


def test_a_failed_export_says_why(pottery):
    pottery.file = pottery.folder / "gone" / "out.xlsx"
    pottery.will("OK")
    pottery.press(Qt.Key.Key_E, CTRL)
    assert "folder does not exist" in pottery.messages[-1]


def test_the_window_and_the_command_line_write_the_same_files(user, capsys):
    path, other = (
        user.write("kilns.csv", pd.read_csv("resources/examples/pottery.csv").to_csv(index=False)),
        user.folder / "cli",
    )
    user.open(path)
    user.file = user.folder
    user.menu("File", "Export", "Everything")
    other.mkdir()
    assert (
        cli(
            [
                "run",
                str(path),
                f"--out={other}/results.xlsx",
                f"--report={other}/report.pdf",
                f"--figures={other}/figures",
            ]
        )
        == 0
    )
    own = user.folder / "kilns results"
    printed = sorted(file.relative_to(other) for file in other.rglob("*.[ps][dv][fg]"))
    assert len(printed) > 20 and all((own / name).read_bytes() == (other / name).read_bytes() for name in printed)
    sheets = [pd.read_excel(folder / "results.xlsx", None) for folder in (own, other)]
    assert list(sheets[0]) == list(sheets[1]) and all(sheets[0][name].equals(sheets[1][name]) for name in sheets[0])


def blurred(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3]
    return pixels.reshape(image.height() // 12, 12, -1, 12, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("name", ["elements", "heatmap", "dendrogram", "biplot"])
def test_screen_and_printer_paint_the_same_picture(pottery, name):
    """The element plot has log axes and ellipses."""
    style = replace(print_style(Page(font_size=12.0)), on_screen=True)
    picture, paper = compose(FIGURES[name].build(pottery.results, style), 720, 480), Paper(720, 480, style)
    paper.put_picture(picture)
    screen = PictureView(pottery.presenter.later)
    screen.resize(720, 480)
    screen.show_picture(picture, [], style)
    pottery.settle()
    on_screen = blurred(screen.grab().toImage())
    screen.deleteLater()
    printed = blurred(QImage.fromData(paper.encoded("png", 72)))
    assert np.corrcoef(on_screen.ravel(), printed.ravel())[0, 1] > 0.9
    assert np.abs(on_screen - printed).max() < 70
