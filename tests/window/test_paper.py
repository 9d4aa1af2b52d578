"""The geochemical diagrams and the report, by clicks."""

import docx
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QListWidget

from archclust.analysis.pipeline import Cache
from archclust.figures.dividing_lines import DIVIDING_LINES
from tests.publishing.simulated_lavas import simulated_lavas


@pytest.fixture
def lavas(user):
    user.window.show_project(simulated_lavas(), Cache())
    user.settle()
    return user


def test_a_spider_diagram_is_linked_and_can_be_normalised_to_a_group_or_the_selection(lavas):
    user = lavas
    user.tab("Elements", "Spider")
    canvas = user.canvas("Spider diagram")
    young = canvas.scene.lines[1]
    user.click_at(canvas, canvas.view.x(3), canvas.view.y(np.log10(young.ratios.values[0, 3])))
    assert user.selected == set(range(6, 12))

    user.click("To the selection")
    assert canvas.scene.lines[1].ratios.values == pytest.approx(1)
    user.choose("Normalise to", "Old")
    assert canvas.scene.y.title == "Sample / Old"

    user.tab("Alkali–silica")
    rocks = user.canvas("Alkali–silica diagram")
    user.lasso(rocks, range(6))
    assert user.selected == set(range(6))


def test_a_dividing_line_is_typed_checked_and_kept_with_its_diagram(lavas):
    user = lavas
    user.tab("Elements", "Alkali–silica")

    def type_a_line(dialog):
        name, *numbers = dialog.findChildren(QLineEdit)
        for field, text in zip([name, *numbers[:3]], ["Alkaline", "40", "0,5", "65"]):
            QTest.keyClicks(field, text)
        user.will("OK")
        user.click("OK", dialog)
        assert "needs a number under “To, up”" in user.messages[-1]
        QTest.keyClicks(numbers[3], "9")
        user.click("OK", dialog)

    user.will(type_a_line)
    user.click("Lines…")
    scene = user.canvas("Alkali–silica diagram").scene
    (line,) = DIVIDING_LINES.lines(user.project, scene.x, scene.y)
    assert (line.name, line.across, line.up) == ("Alkaline", (40, 65), (0.5, 9))
    user.tab("Potash–silica")
    scene = user.canvas("Potash–silica diagram").scene
    assert not DIVIDING_LINES.lines(user.project, scene.x, scene.y)


def test_the_report_holds_what_was_ticked_and_the_ticks_are_remembered(lavas):
    user = lavas
    user.file = user.folder / "paper.docx"
    ticked = []

    def tick_two(dialog):
        user.click("None", dialog)
        sections = dialog.findChild(QListWidget)
        for title in ("The table of means", "Figure: Spider diagram"):
            sections.setCurrentItem(sections.findItems(title, Qt.MatchFlag.MatchExactly)[0])
            QTest.keyClick(sections, Qt.Key.Key_Space)
        user.click("Export…", dialog)

    def read_ticks(dialog):
        items = dialog.findChild(QListWidget).findItems("", Qt.MatchFlag.MatchContains)
        ticked.extend(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        user.click("Cancel", dialog)

    user.will(tick_two)
    user.menu("File", "Export", "Word report")
    paragraphs = docx.Document(user.file).paragraphs
    headings = [each.text for each in paragraphs if each.style.name == "Heading 1"]
    assert headings == ["The table of means", "Figures", "References"]
    assert paragraphs[-1].text.startswith("Sun, S.-s. & McDonough")

    user.will(read_ticks)
    user.menu("File", "Export", "PDF report")
    assert ticked == ["The table of means", "Figure: Spider diagram"]
