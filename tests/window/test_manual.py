import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl

from ui.dialogs.manual import PAGES, anchor_of

FOR_MAINTAINERS = {"architecture.md", "project-format.md"}


def anchors(page):
    return {anchor_of(heading) for heading in re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)}


def test_every_link_and_picture_of_the_docs_exists():
    for page in [Path("README.md"), Path("CHANGELOG.md"), *Path("docs").glob("*.md")]:
        for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / (name or page.name)
            assert target.exists(), (page, name)
            if anchor:
                assert anchor in anchors(target), (page, name, anchor)


def test_help_lists_every_page_for_users():
    assert set(PAGES) == {page.name for page in Path("docs").glob("*.md")} - FOR_MAINTAINERS


def test_a_link_to_a_section_brings_its_heading_to_the_top(pottery):
    pottery.press(Qt.Key.Key_F1)
    manual = pottery.window.manual
    for link, heading in [("methods.md#the-suggested-k", "The suggested K"), ("#distances", "Distances")]:
        manual.page.anchorClicked.emit(QUrl(link))
        pottery.settle()
        assert manual.contents.currentItem().text() == "Transforms and methods"
        assert manual.page.textCursor().block().text() == heading
        assert 0 <= manual.page.cursorRect().top() < manual.page.height() / 5
    manual.close()


def test_every_paragraph_of_every_page_is_drawn(pottery):
    pottery.press(Qt.Key.Key_F1)
    manual = pottery.window.manual
    for name in PAGES:
        manual.open_page(name)
        document = manual.page.document()
        document.documentLayout().documentSize()  # finishes the layout
        blocks = [document.findBlockByNumber(number) for number in range(document.blockCount())]
        assert [block.text() for block in blocks if block.text() and block.layout().lineCount() == 0] == [], name
    manual.close()
