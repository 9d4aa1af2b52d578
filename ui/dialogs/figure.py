"""Setting up a figure for print, beside a preview drawn by the printer itself."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QHBoxLayout, QScrollArea, QWidget

from archclust.analysis.results import Results
from archclust.controller.jobs import Jobs
from archclust.figures.catalogue import FIGURES, Figure
from archclust.figures.scene import Zoom
from archclust.model.messages import ArchClustError
from archclust.publish.exports import figure_preview

from ..bridge import bridge
from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import Chooser, Number, button, column, fill, label, row

SIZES = {
    (85.0, 75.0): "One column (85 mm)",
    (130.0, 100.0): "1½ columns (130 mm)",
    (180.0, 120.0): "Two columns (180 mm)",
}
NUMBERS = {
    "width": ("Width (mm)", 20, 2000),
    "height": ("Height (mm)", 20, 2000),
    "font_size": ("Font size (pt)", 3, 36),
    "dpi": ("PNG and TIFF dpi", 50, 2400),
}
SWITCHES = {"legend": "Legend", "greyscale": "Greyscale, with symbols"}


class FigureDialog(QDialog):
    copying = Signal()
    saving = Signal()

    def __init__(self, presenter: ProjectPresenter, results: Results, figure: Figure, zoom: Zoom) -> None:
        super().__init__(presenter.window)
        self.setWindowTitle("Export a figure")
        self.resize(em(76), em(44))
        self.presenter, self.results, self.figure, self._given = presenter, results, figure, (figure, zoom)
        self._jobs, self._timer = Jobs(bridge().post), QTimer(self, singleShot=True, interval=120)
        self._timer.timeout.connect(self._print)
        self.finished.connect(self._stop)

        figures = {each: each.title for each in FIGURES.values() if each.title != figure.title} | {figure: figure.title}
        self.choice = Chooser(self._take_figure, 18).offer(
            dict(sorted(figures.items(), key=lambda item: item[1])), figure
        )
        self.size_choice = Chooser(lambda size: self._set(width=size[0], height=size[1]) if size else None, 18)
        self.numbers = {
            name: Number(least, most, getattr(presenter.project.page, name))
            for name, (_, least, most) in NUMBERS.items()
        }
        self.switches = {name: QCheckBox(text) for name, text in SWITCHES.items()}
        self.names = QCheckBox("Names of objects")
        self.names.clicked.connect(self._name_objects)
        self.zoomed = QCheckBox("Only the part zoomed to")
        self.zoomed.setChecked(True)
        self.zoomed.clicked.connect(self._set)
        form = QFormLayout(settings := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("&Figure", self.choice)
        form.addRow("Si&ze", self.size_choice)
        for name, number in self.numbers.items():
            number.valueChanged.connect(lambda _, name=name: self._set(**{name: self.numbers[name].number}))
            form.addRow(NUMBERS[name][0], number)
        for name, switch in self.switches.items():
            switch.clicked.connect(lambda _=False, name=name: self._set(**{name: self.switches[name].isChecked()}))
            form.addRow(switch)
        form.addRow(self.names)
        form.addRow(self.zoomed)

        self.preview, self.area, self.measures = (
            label(wrap=True),
            QScrollArea(widgetResizable=True),
            label(soft=True, wrap=True),
        )
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.area.setBackgroundRole(QPalette.ColorRole.Mid)
        self.area.setWidget(self.preview)
        self.save, self.copy = button("&Save as…", self.saving.emit), button("&Copy", self.copying.emit)
        side = column(settings, self.measures, None, row(self.save, self.copy, button("Close", self.reject)), gap=0.8)
        fill(QHBoxLayout(self), side, self.area, gap=1, margin=1, grows=self.area)
        self._set()

    @property
    def zoom(self) -> Zoom:
        return self._given[1] if self.figure is self._given[0] and self.zoomed.isChecked() else None

    def resizeEvent(self, event: QEvent) -> None:
        self._timer.start()

    def _take_figure(self, figure: Figure) -> None:
        self.figure = figure
        self._set()

    def _name_objects(self) -> None:
        if self.figure.names_points:
            self.presenter.controller.show(point_labels=self.names.isChecked())
        self._set(**{"labels": self.names.isChecked()} if self.figure.names_rows else {})

    def _set(self, *_: object, **changes: Any) -> None:
        self.presenter.controller.set_page(**changes)
        page = self.presenter.project.page
        self.size_choice.offer({None: "Custom", **SIZES}, (page.width, page.height))
        for name, number in self.numbers.items():
            number.show_quietly(getattr(page, name))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(page, name))
        self.names.setVisible(self.figure.names_rows or self.figure.names_points)
        self.names.setChecked(page.labels if self.figure.names_rows else self.presenter.project.view.point_labels)
        self.zoomed.setVisible(self.figure is self._given[0] and bool(self._given[1]))
        self._timer.start()

    def _print(self) -> None:
        results, figure, zoom = replace(self.results, project=self.presenter.project), self.figure, self.zoom
        room = (
            (self.area.width() - em(3)) * self.devicePixelRatioF(),
            (self.area.height() - em(1.5)) * self.devicePixelRatioF(),
        )
        self._jobs.start("preview", None, lambda _: figure_preview(figure, results, zoom, *room), self._show)

    def _show(self, outcome: tuple[bytes, float] | ArchClustError) -> None:
        for each in (self.save, self.copy):
            each.setEnabled(not isinstance(outcome, ArchClustError))
        if isinstance(outcome, ArchClustError):
            self.measures.clear()
            return self.preview.setText(str(outcome))
        pixmap, page = QPixmap.fromImage(QImage.fromData(outcome[0])), self.presenter.project.page
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        grown = f"Grown to {outcome[1]:.0f} mm, to give each name its line. Untick the names to keep the height."
        self.measures.setText(grown if outcome[1] > page.height + 0.5 else "")
        return self.preview.setPixmap(pixmap)

    def _stop(self) -> None:
        self._timer.stop()
        self._jobs.close()
