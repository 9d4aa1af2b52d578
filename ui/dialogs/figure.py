"""Setting up a figure for print, beside a preview drawn by the printer itself."""

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from archclust.analysis.results import Results
from archclust.controller.jobs import Jobs
from archclust.figures.catalogue import FIGURES
from archclust.figures.figure import Figure
from archclust.figures.kept import PLATE_NAME, kept_figures, plate, with_settings_of
from archclust.figures.point_names import POINT_LABELS, names_objects, without_object_names
from archclust.figures.scene import Zoom
from archclust.model.messages import ArchClustError
from archclust.publish.preview import Preview, figure_preview

from ..bridge import bridge
from ..presenter import ProjectPresenter
from ..theme import em
from ..views.controls import change_setting
from ..widgets import Chooser, Number, button, column, fill, label, row
from .messages import ask, refusals_shown
from .plate import PlateList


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
    "plate_row_height": PageNumber("Row height (mm)", least=20, most=2000),
    "plate_columns": PageNumber("Figures in a row", least=1, most=6),
    "font_size": PageNumber("Font size (pt)", least=3, most=36),
    "dpi": PageNumber("PNG and TIFF dpi", least=50, most=2400),
}
SWITCHES = {"legend": "Legend", "greyscale": "Greyscale, with symbols", "grows": "Grow past a page, to fit the names"}


class FigureDialog(QDialog):
    """Opens on the figure that the user was looking at, and offers all the others, the kept ones and their plate."""

    copying = Signal()
    saving = Signal()

    def __init__(self, presenter: ProjectPresenter, results: Results, chosen: Figure | str, zoom: Zoom) -> None:
        super().__init__(presenter.window)
        self.setWindowTitle("Export a figure")
        self.resize(em(80), em(47))
        self.presenter = presenter
        self.results = results
        self.chosen = chosen  # a text is the name of a kept figure, or of the plate
        self._first_chosen = chosen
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
        side = column(settings, self.measures, None, buttons, gap=0.8)
        shown = self._make_preview()
        fill(QHBoxLayout(self), side, shown, gap=1, margin=1, grows=shown)
        self._refresh()

    def _make_settings(self) -> QWidget:
        self.choice = Chooser(self._choose_figure, 18)
        self.choice.setAccessibleName("Figure")
        self.plate_list = PlateList(self.presenter, self._refresh)
        about = "Set the window up as this figure is, to change it and keep it again"
        self.kept_buttons = row(button("Take its settings", self._take_settings, about), button("Delete", self._delete))
        self.size_choice = Chooser(self._choose_size, 18)
        self.numbers = {name: self._make_number(name) for name in NUMBERS}
        self.switches = {name: self._make_switch(name) for name in SWITCHES}
        self.names = QCheckBox("Names of objects")
        self.names.clicked.connect(self._name_objects)
        self.zoomed = QCheckBox("Only the part zoomed to")
        self.zoomed.setChecked(True)
        self.zoomed.clicked.connect(self._refresh)

        settings = QWidget()
        self.form = QFormLayout(settings)
        self.form.setContentsMargins(0, 0, 0, 0)
        self.form.addRow("&Figure", self.choice)
        self.form.addRow(self.plate_list)
        self.form.addRow(self.kept_buttons)
        self.form.addRow("Si&ze", self.size_choice)
        for name, number in self.numbers.items():
            self.form.addRow(NUMBERS[name].title, number)
        for switch in (self.names, *self.switches.values(), self.zoomed):
            self.form.addRow(switch)
        return settings

    def _make_preview(self) -> QWidget:
        self.preview = label(wrap=True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setBackgroundRole(QPalette.ColorRole.Mid)
        self.area.setWidget(self.preview)
        self.caption = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.caption.setAccessibleName("Caption")
        self.caption.setFixedHeight(em(5))
        copy = button("Copy caption", lambda: QApplication.clipboard().setText(self.caption.toPlainText()))
        return column(self.area, row(self.caption, copy, grows=self.caption), grows=self.area)

    def _make_number(self, name: str) -> Number:
        number = Number(NUMBERS[name].least, NUMBERS[name].most, getattr(self.presenter.project.page, name))
        number.setAccessibleName(NUMBERS[name].title)
        number.valueChanged.connect(lambda: self._set_page(**{name: number.number}))
        return number

    def _make_switch(self, name: str) -> QCheckBox:
        switch = QCheckBox(SWITCHES[name])
        switch.clicked.connect(lambda: self._set_page(**{name: switch.isChecked()}))
        return switch

    @property
    def figure(self) -> Figure:
        if isinstance(self.chosen, Figure):
            return self.chosen
        if self.chosen == PLATE_NAME:
            return plate(self.presenter.project)
        return kept_figures(self.presenter.project)[self.chosen]

    @property
    def zoom(self) -> Zoom:
        return self._first_zoom if self.chosen is self._first_chosen and self.zoomed.isChecked() else None

    def resizeEvent(self, event: QEvent) -> None:
        self._preview_timer.start()

    def _choose_figure(self, chosen: Figure | str) -> None:
        self.chosen = chosen
        self._refresh()

    def _choose_size(self, size: tuple[float, float] | None) -> None:
        if size:
            width, height = size
            self._set_page(width=width, height=height)

    def _name_objects(self) -> None:
        if self.figure.names_rows:
            self._set_page(labels=self.names.isChecked())
            return
        if self.names.isChecked():
            change_setting(self.presenter, POINT_LABELS, True)
        else:
            self.presenter.controller.show(settings=without_object_names(self.presenter.project).view.settings)
        self._refresh()

    def _take_settings(self) -> None:
        project = self.presenter.project
        (kept,) = [kept for kept in project.view.kept if kept.name == self.chosen]
        view = with_settings_of(project, kept).view
        self.presenter.controller.show(colour_by=view.colour_by, settings=view.settings)
        title = FIGURES[kept.figure].title
        self.presenter.said.emit(f"“{title}” is now set up as “{kept.name}”. Keep it under that name to replace it.")
        self.reject()

    def _delete(self) -> None:
        with refusals_shown(self):
            ask(self, f"Delete the kept figure “{self.chosen}”? This cannot be undone.", "Delete")
            view = self.presenter.project.view.without_kept(str(self.chosen))
            self.presenter.controller.show(kept=view.kept, plate=view.plate)
            self._choose_figure(next(iter(self._figures_on_offer())))

    def _set_page(self, **changes: Any) -> None:
        self.presenter.controller.set_page(**changes)
        self._refresh()

    def _figures_on_offer(self) -> dict[Figure | str, str]:
        """The kept figures and their plate, then the rest by title. A tab's own variant takes its figure's place."""
        kept = [name for name in kept_figures(self.presenter.project) if name != PLATE_NAME]
        offered: dict[Figure | str, str] = {name: f"Kept: {name}" for name in kept}
        if len(kept) > 1:
            offered[PLATE_NAME] = "Plate of kept figures"
        figures = set(FIGURES.values())
        if isinstance(first := self._first_chosen, Figure):
            figures = {first} | {figure for figure in figures if figure is not first.variant_of}
        for figure in sorted(figures, key=lambda figure: figure.title):
            offered[figure] = figure.title
        return offered

    def _refresh(self) -> None:
        project = self.presenter.project
        page = project.page
        self.choice.offer(self._figures_on_offer(), self.chosen)
        self.plate_list.refresh()
        self.size_choice.offer({None: "Custom", **SIZES}, (page.width, page.height))
        for name, number in self.numbers.items():
            number.show_quietly(getattr(page, name))
        for name, switch in self.switches.items():
            switch.setChecked(getattr(page, name))
        self.names.setChecked(page.labels if self.figure.names_rows else names_objects(project))
        self._show_what_applies()
        self._preview_timer.start()

    def _show_what_applies(self) -> None:
        figure = self.figure
        is_plate = self.chosen == PLATE_NAME
        shown = {
            self.plate_list: is_plate,
            self.kept_buttons: isinstance(self.chosen, str) and not is_plate,
            self.numbers["height"]: not is_plate,
            self.numbers["plate_row_height"]: is_plate,
            self.numbers["plate_columns"]: is_plate,
            self.names: figure.names_rows or POINT_LABELS in figure.settings,
            self.switches["grows"]: figure.names_rows and self.names.isChecked(),
            self.zoomed: self.chosen is self._first_chosen and self._first_zoom is not None,
        }
        for widget, applies in shown.items():
            self.form.setRowVisible(widget, applies)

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
        if isinstance(outcome, ArchClustError):
            self.preview.setText(str(outcome))
            self.measures.clear()
            self.caption.clear()
            return
        pixmap = QPixmap.fromImage(QImage.fromData(outcome.png))
        pixmap.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(pixmap)
        self.caption.setPlainText(outcome.caption)
        self.measures.setText(self._about_height(outcome))

    def _about_height(self, preview: Preview) -> str:
        if preview.height_for_names and not preview.can_grow:
            return "The names are left out, as they are too many. Zoom in to print those of a part."
        if preview.height_for_names:
            return f"The names are left out, as they need a height of {preview.height_for_names:.0f} mm."
        if self.chosen == PLATE_NAME:
            return f"The plate is {preview.height:.0f} mm high."
        if preview.height > self.presenter.project.page.height + 0.5:
            return f"Grown to {preview.height:.0f} mm, to give each name its line. Untick the names to keep the height."
        return ""

    def _stop(self) -> None:
        self._preview_timer.stop()
        self._jobs.close()
