"""Typing the titles and the limits of a figure's axes."""

from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QVBoxLayout, QWidget

from archclust.figures.scene import Axis, Scene
from archclust.figures.typed_axes import TYPED_AXES, TypedAxis, limit_as_text, read_limit
from archclust.model.messages import ArchClustError

from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import button, fill, label, row
from .form import dialog_buttons
from .messages import refusals_shown


class AxisFields:
    """The three lines of one axis. A blank one shows, in grey, what the figure chooses itself."""

    def __init__(self, name: str, axis: Axis, typed: TypedAxis) -> None:
        self.name = name
        self.axis = axis
        low, high = sorted(axis.span)
        if axis.scale == "log":
            low = 10**low
            high = 10**high
        self.title = self._line("title", typed.title, axis.title, ems=20)
        self.least = self._line("from", limit_as_text(typed.least), _rounded(low), ems=6.5)
        self.most = self._line("to", limit_as_text(typed.most), _rounded(high), ems=6.5)
        self.lines = (self.title, self.least, self.most)

    def _line(self, part: str, text: str, automatic: str, ems: float) -> QLineEdit:
        line = QLineEdit(text, placeholderText=automatic)
        line.setAccessibleName(f"{self.name}: {part}")
        line.setMinimumWidth(em(ems))
        return line

    def typed(self) -> TypedAxis:
        """Give what was typed, or refuse it."""
        typed = TypedAxis(self.title.text().strip(), self._limit(self.least), self._limit(self.most))
        typed.check(self.axis)
        return typed

    def _limit(self, line: QLineEdit) -> float | None:
        text = line.text().strip()
        limit = read_limit(text)
        if text and limit is None:
            raise ArchClustError(f"“{text}” cannot be read as a limit. Type a plain number, such as 25000 or 0.5.")
        return limit


def _rounded(value: float) -> str:
    return limit_as_text(float(f"{value:.3g}"))


class AxesDialog(QDialog):
    """`scene` is the figure as it is with nothing typed."""

    def __init__(self, presenter: ProjectPresenter, scene: Scene) -> None:
        super().__init__(presenter.window)
        self.setWindowTitle("Axes")
        self.presenter = presenter
        self.axes = [
            AxisFields(name, axis, TYPED_AXES.of(presenter.project, axis))
            for name, axis in (("Across", scene.x), ("Up", scene.y))
            if axis.scale != "none"
        ]
        table = QWidget()
        grid = QGridLayout(table)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        for place, heading in enumerate(("Title", "From", "To"), 1):
            grid.addWidget(label(heading), 0, place)
        for line, fields in enumerate(self.axes, 1):
            for place, widget in enumerate((label(fields.name), *fields.lines)):
                grid.addWidget(widget, line, place)
        about = label("What is left blank follows the data.", soft=True)
        buttons = row(button("Clear", self._clear), None, dialog_buttons(self, "OK"))
        fill(QVBoxLayout(self), table, about, buttons, gap=0.8, margin=1.1)

    def _clear(self) -> None:
        for fields in self.axes:
            for line in fields.lines:
                line.clear()

    def accept(self) -> None:
        """Stays open if something cannot be used."""
        with refusals_shown(self):
            project = self.presenter.project
            for fields in self.axes:
                project = TYPED_AXES.with_typed(project, fields.axis, fields.typed())
            self.presenter.controller.show(settings=project.view.settings)
            super().accept()
