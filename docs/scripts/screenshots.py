"""Makes the manual's pictures from the real window: python docs/scripts/screenshots.py"""

import tempfile
import time
from pathlib import Path

from archclust_ui.application import Preferences, Window, make_application
from archclust_ui.commands import files, groups, quality, selection
from archclust_ui.commands.exports import settled_results
from archclust_ui.dialogs.figure import FigureDialog
from archclust_ui.dialogs.importing import ImportDialog
from archclust_ui.tabs.data import QUALITY_TAB
from archclust_ui.tabs.quality import CALIBRATION_TAB
from archclust_ui.workspace import COMPARE_TAB, DATA_TAB, ELEMENTS_TAB, MEMBERSHIP_TAB, OVERVIEW_TAB, STABILITY_TAB

from archclust.figures.catalogue import FIGURES
from archclust.io.importing import sheet_from_text
from archclust.model import kinds

IMAGES = Path(__file__).parents[1] / "images"
SIMULATED_FILE = """Simulated pXRF run, for the manual
Sample\tSite\tSiO2\tFe2O3\tRb\tRb err\tSr\tTotal
\t\twt%\twt%\tppm\tppm\tppm\twt%
S1\tOxby\t61.2\t6.1\t120\t4\t210\t99.1
S2\t\t60.4\t6.4\t131\t4\t<15\t98.7
S3\t\t62.0\t5.9\t118\t3\t195\t99.6
S4\tAske\t55.1\t8.8\t64\t2\tlost\t98.9
S5\t\t54.6\t9.1\t71\t3\t480\t99.3
S6\t\t55.9\t8.6\t69\t2\t502\t99.0
Mean\t\t58.2\t7.5\t96\t\t347\t
"""


def shoot(widget, name, seconds=0.5):
    """Save the picture once the window has been at rest for so long, which lets its layout catch up."""
    last_busy = time.monotonic()
    while time.monotonic() < last_busy + seconds:
        application.processEvents()
        if window.presenter and not window.presenter.is_settled:
            last_busy = time.monotonic()
        time.sleep(0.005)
    widget.grab().save(str(IMAGES / f"{name}.png"))


def show(tab, name):
    window.workspace.tabs.turn_to(tab)
    shoot(window, name)


IMAGES.mkdir(exist_ok=True)
application = make_application()
with tempfile.TemporaryDirectory() as scratch:
    window = Window(Preferences(Path(scratch)))
    window.resize(1300, 730)
    window.show()
    sheet = sheet_from_text(SIMULATED_FILE)
    dialog = ImportDialog(window, window.preferences, [sheet], "simulated run")
    dialog.show_sheet(sheet)
    dialog.resize(1000, 520)
    dialog.show()
    shoot(dialog, "import")
    dialog.close()

    files.show_example(window, "pottery")
    presenter = window.presenter
    show(OVERVIEW_TAB, "overview")
    show(STABILITY_TAB, "stability")
    dialog = FigureDialog(presenter, settled_results(presenter), FIGURES["biplot"], None)
    dialog.show()
    shoot(dialog, "figure", 6)
    dialog.close()
    groups.from_clusters(presenter)
    presenter.controller.select([9, 24, 37])
    selection.mark_unknown(presenter)
    presenter.controller.select([])
    show(ELEMENTS_TAB, "elements")
    window.show_welcome()
    files.show_example(window, "obsidian")
    window.presenter.controller.select([99])
    show(MEMBERSHIP_TAB, "membership")
    window.show_welcome()
    files.show_example(window, "run")
    window.presenter.edit("Keep the kinds", kinds.keep_kinds)
    quality.calibrate(window.presenter)
    window.workspace.tabs.turn_to(DATA_TAB).turn_to(QUALITY_TAB).tabs.turn_to(CALIBRATION_TAB)
    shoot(window, "quality")
    window.show_welcome()
    files.show_example(window, "glass")
    show(COMPARE_TAB, "compare")
    window.show_welcome()
