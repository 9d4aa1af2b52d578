"""A figure in the window, with its tools."""

from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QMenu

from archclust.analysis.results import Results
from archclust.figures.catalogue import name_of, scene_of
from archclust.figures.figure import Figure
from archclust.figures.scene import NothingToDraw, Scene

from ..commands.exports import copy_figure, export_figure
from ..commands.figures import edit_axes, keep_figure
from ..commands.selection_menu import add_selection_items, pop_up
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..widgets import label, tip, tool
from .canvas import Canvas
from .card import Card
from .zooming import ZOOM_STEP

GESTURES = (
    "Click or drag to select. Shift adds, Ctrl toggles, and both together remove.\n"
    "The wheel zooms; the scroll bars or the middle button move; a double click shows all."
)


class Plot(Card):
    """A card that holds one figure, with buttons to zoom, set up, keep and export it."""

    def __init__(self, presenter: ProjectPresenter, figure: Figure, hint: str = "") -> None:
        self.figure = figure
        super().__init__(presenter, figure.title, figure.needs)
        self.canvas = Canvas(presenter)
        self.canvas.setAccessibleName(self.figure.title)
        self.hint.setText(hint)
        self.zoom_buttons = [
            tool("zoom-in", "Zoom in (+)", lambda: self.canvas.zoom_by(ZOOM_STEP)),
            tool("zoom-out", "Zoom out (−)", lambda: self.canvas.zoom_by(1 / ZOOM_STEP)),
        ]
        self.export_button = tool("export", "Export this figure…", self.export)
        self.axes_button = tool("axes", "Type the limits and titles of the axes…", self.edit_axes)
        self.keep_button = tool("keep", "Keep this figure under a name…", self.keep)
        self.remarks = label(soft=True, wrap=True)
        self.remarks.setContentsMargins(em(0.5), 0, em(0.5), em(0.2))
        self.remarks.hide()
        tools = [*self.zoom_buttons, self.axes_button, self.keep_button, self.export_button]
        self.frame(tools, self.canvas, self.remarks)

    def edit_axes(self) -> None:
        self.presenter.run(edit_axes, self.figure)

    def keep(self) -> None:
        self.presenter.run(keep_figure, self.figure)

    def copy(self) -> None:
        """Copy the figure, as far as it is in sight, to the clipboard."""
        self.presenter.run(copy_figure, self.figure, self.canvas.zoom())

    def export(self) -> None:
        """Offer to save the figure, as far as it is in sight."""
        self.presenter.run(export_figure, self.figure, self.canvas.zoom())

    def make_scene(self, results: Results | None) -> Scene | None:
        return scene_of(self.figure, results, screen_style()) if results else None

    def present(self, results: Results | None) -> None:
        scene = None
        message = self.waiting_words()
        try:
            scene = self.make_scene(results)
        except NothingToDraw as reason:
            message = message or str(reason)
        self.canvas.show_scene(scene, message)
        self.remarks.setText(" ".join(scene.remarks) if scene else "")
        self.remarks.setVisible(bool(self.remarks.text()))

        is_listed = scene is not None and bool(name_of(self.figure))
        has_axes = scene is not None and {scene.x.scale, scene.y.scale} != {"none"}
        self.axes_button.setVisible(is_listed and has_axes)
        self.keep_button.setVisible(is_listed and not self.figure.variant_of)  # a variant follows the selection
        self.export_button.setEnabled(scene is not None)
        for button in self.zoom_buttons:
            button.setVisible(self.canvas.zooms)
        explanation = self.figure.caption
        if self.canvas.zooms:
            explanation += f"\n{GESTURES}"
        self.title.setToolTip(tip(explanation))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        has_figure = self.canvas.scene is not None
        menu = QMenu(self)
        add_selection_items(menu, self.presenter)
        menu.addAction("Axes…", self.edit_axes).setEnabled(self.axes_button.isVisible())
        menu.addAction("Keep figure…", self.keep).setEnabled(self.keep_button.isVisible())
        menu.addAction("Copy figure", self.copy).setEnabled(has_figure)
        menu.addAction("Export figure…", self.export).setEnabled(has_figure)
        pop_up(menu, event.globalPos())
