"""Setting up a figure for print, beside a preview drawn by the printer itself."""

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QHBoxLayout, QScrollArea, QWidget

from archclust.analysis.results import Results
from archclust.controller.jobs import Jobs
from archclust.figures.catalogue import FIGURES
from archclust.figures.figure import Figure
from archclust.figures.point_names import POINT_LABELS
from archclust.figures.scene import Zoom
from archclust.model.messages import ArchClustError
from archclust.publish.exports import Preview, figure_preview

from ..bridge import bridge
from ..presenter import ProjectPresenter
from ..theme import em
from ..views.controls import change_setting
from ..widgets import Chooser, Number, button, column, fill, label, row


@dataclass(frozen=True)
class PageNumber:
    title: str
    least: float
    most: float


SIZES = {
    (85.0, 75.0): "One column (85 mm)",
    (130.0, 100.0): "1½ columns (130 mm)",
    (180.0, 120.0): "Two columns (180 mm)",
}
# By their fields in `Page`:
NUMBERS = {
    "width": PageNumber("Width (mm)", least=20, most=2000),
    "height": PageNumber("Height (mm)", least=20, most=2000),
    "font_size": PageNumber("Font size (pt)", least=3, most=36),
    "dpi": PageNumber("PNG and TIFF dpi", least=50, most=2400),
}
SWITCHES = {"legend": "Legend", "greyscale": "Greyscale, with symbols"}


class FigureDialog(QDialog):
    """Opens on the figure that the user was looking at, and offers all the others."""

    copying = Signal()
    saving = Signal()

    def __init__(self, presenter: ProjectPresenter, results: Results, figure: Figure, zoom: Zoom) -> None:
        super().__init__(presenter.window)
        self.setWindowTitle("Export a figure")
        self.resize(em(76), em(44))
        self.presenter = presenter
        self.results = results
        self.figure = figure
        self._first_figure = figure
        self._first_zoom = zoom
        self._jobs = Jobs(bridge().post)
        self._preview_timer = QTimer(self, singleShot=True, interval=120)
        self._preview_timer.timeout.connect(self._start_preview)
        self.finished.connect(self._stop)

        settings = self._make_settings()
        self.measures = label(soft=True, wrap=True)
        self.save = button("&Save as…", self.saving.emit)
        self.copy = button("&Copy", self.copying.emit)
        buttons = row(self.save, self.copy, button("Close", self.reject))
        self.preview = label(wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setBackgroundRole(QPalette.ColorRole.Mid)
        self.area.setWidget(self.preview)
        side = column(settings, self.measures, None, buttons, gap=0.8)
        fill(QHBoxLayout(self), side, self.area, gap=1, margin=1, grows=self.area)
        self._refresh()

    def _make_settings(self) -> QWidget:
        self.choice = Chooser(self._choose_figure, 18).offer(_figures_on_offer(self.figure), self.figure)
        self.size_choice = Chooser(self._choose_size, 18)
        self.numbers = {name: self._make_number(name) for name in NUMBERS}
        self.switches = {name: self._make_switch(name) for name in SWITCHES}
        self.names = QCheckBox("Names of objects")
        self.names.clicked.connect(self._name_objects)
        self.zoomed = QCheckBox("Only the part zoomed to")
        self.zoomed.setChecked(True)
        self.zoomed.clicked.connect(self._refresh)

        settings = QWidget()
        form = QFormLayout(settings)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Figure", self.choice)
        form.addRow("Si&ze", self.size_choice)
        for name, number in self.numbers.items():
            form.addRow(NUMBERS[name].title, number)
        for switch in (*self.switches.values(), self.names, self.zoomed):
            form.addRow(switch)
        return settings

    def _make_number(self, name: str) -> Number:
        number = Number(NUMBERS[name].least, NUMBERS[name].most, getattr(self.presenter.project.page, name))
        number.valueChanged.connect(lambda: self._set_page(**{name: number.number}))
        return number

    def _make_switch(self, name: str) -> QCheckBox:
        switch = QCheckBox(SWITCHES[name])
        switch.clicked.connect(lambda: self._set_page(**{name: switch.isChecked()}))
        return switch

    @property
    def zoom(self) -> Zoom:
        return self._first_zoom if self.figure is self._first_figure and self.zoomed.isChecked() else None

    def resizeEvent(self, event: QEvent) -> None:
        self._preview_timer.start()

    def _choose_figure(self, figure: Figure) -> None:
        self.figure = figure
        self._refresh()

    def _choose_size(self, size: tuple[float, float] | None) -> None:
        if size:
            width, height = size
            self._set_page(width=width, height=height)

    def _name_objects(self) -> None:
        if self.figure.names_rows:
            self._set_page(labels=self.names.isChecked())
        else:
            change_setting(self.presenter, POINT_LABELS, self.names.isChecked())
            self._refresh()

    def _set_page(self, **changes: Any) -> None:
        self.presenter.controller.set_page(**changes)
        self._refresh()

    def _refresh(self) -> None:
        project = self.presenter.project
        page = project.page
        self.size_choice.offer({None: "Custom", **SIZES}, (page.width, page.height))
        for name, number in self.numbers.items():
            number.show_quietly(getattr(page, name))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(page, name))
        self.names.setVisible(self.figure.names_rows or POINT_LABELS in self.figure.settings)
        self.names.setChecked(page.labels if self.figure.names_rows else POINT_LABELS.value(project))
        self.zoomed.setVisible(self.figure is self._first_figure and self._first_zoom is not None)
        self._preview_timer.start()

    def _start_preview(self) -> None:
        results = replace(self.results, project=self.presenter.project)
        figure = self.figure
        zoom = self.zoom
        width = (self.area.width() - em(3)) * self.devicePixelRatioF()
        height = (self.area.height() - em(1.5)) * self.devicePixelRatioF()
        self._jobs.start("preview", None, lambda _: figure_preview(figure, results, zoom, width, height), self._show)

    def _show(self, outcome: Preview | ArchClustError) -> None:
        self.save.setEnabled(isinstance(outcome, Preview))
        self.copy.setEnabled(isinstance(outcome, Preview))
        self.measures.clear()
        if isinstance(outcome, ArchClustError):
            self.preview.setText(str(outcome))
            return
        pixmap = QPixmap.fromImage(QImage.fromData(outcome.png))
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(pixmap)
        if outcome.height > self.presenter.project.page.height + 0.5:
            self.measures.setText(
                f"Grown to {outcome.height:.0f} mm, to give each name its line. Untick the names to keep the height."
            )

    def _stop(self) -> None:
        self._preview_timer.stop()
        self._jobs.close()


def _figures_on_offer(shown: Figure) -> dict[Figure, str]:
    """Every figure, in the order of their titles. A tab's own variant of a figure takes that figure's place."""
    figures = {shown, *FIGURES.values()} - {shown.variant_of}
    return {figure: figure.title for figure in sorted(figures, key=lambda figure: figure.title)}
