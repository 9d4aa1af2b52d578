"""The dialog in which the user types the ends of dividing lines."""

from dataclasses import dataclass

from PySide6.QtWidgets import QDialog, QGridLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from archclust.figures.catalogue import scene_of
from archclust.figures.dividing_lines import DIVIDING_LINES, DividingLine
from archclust.figures.figure import Figure
from archclust.figures.scene import Axis, NothingToDraw
from archclust.figures.typed_axes import limit_as_text, read_limit
from archclust.model.messages import ArchClustError

from ..pane import Pane
from ..presenter import ProjectPresenter
from ..theme import em, screen_style
from ..widgets import button, fill, label, row
from .form import dialog_buttons
from .messages import refusals_shown, run_dialog

MOST_LINES = 12
HEADINGS = ("Name", "From, across", "From, up", "To, across", "To, up")


@dataclass(frozen=True)
class LineRow:
    """The fields of one line, in the order of the HEADINGS, and the scales on which it is straight."""

    fields: list[QLineEdit]
    log_across: bool
    log_up: bool

    def line(self, number: int) -> DividingLine | None:
        """Read the line, or refuse it. None if it has no numbers."""
        name, *texts = (field.text().strip() for field in self.fields)
        if not any(texts):
            return None
        values = []
        for heading, text in zip(HEADINGS[1:], texts):
            value = read_limit(text)
            if value is None:
                raise ArchClustError(f"Line {number} needs a number under “{heading}”. Type one, or empty the row.")
            values.append(value)
        line = DividingLine(name, (values[0], values[2]), (values[1], values[3]), self.log_across, self.log_up)
        line.check()
        return line


class DividingLinesDialog(QDialog):
    def __init__(self, parent: QWidget, x: Axis, y: Axis, lines: list[DividingLine]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Dividing lines")
        self.setMinimumWidth(em(40))
        self.across = x
        self.up = y
        self.lines = lines
        self.rows: list[LineRow] = []
        table = QWidget()
        self.grid = QGridLayout(table)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setColumnStretch(0, 2)
        for place, heading in enumerate(HEADINGS):
            self.grid.addWidget(label(heading), 0, place)
        self.add_button = button("Add a line", self._add_blank_row)
        for line in lines:
            self._add_row(line)
        if len(lines) < MOST_LINES:
            self._add_blank_row()
        about = (
            f"Type the two ends of each line, with {x.title} across and {y.title} up. A line is straight on the scales "
            "that the axes have when you add it. To remove one, empty its numbers."
        )
        parts = [label(about, wrap=True), table, row(self.add_button, None), None, dialog_buttons(self, "OK")]
        fill(QVBoxLayout(self), *parts, gap=0.9, margin=1.1)

    def accept(self) -> None:
        with refusals_shown(self):
            typed = [each.line(number) for number, each in enumerate(self.rows, 1)]
            self.lines = [line for line in typed if line]
            super().accept()

    def _add_blank_row(self) -> None:
        self._add_fields([""] * len(HEADINGS), self.across.scale == "log", self.up.scale == "log")

    def _add_row(self, line: DividingLine) -> None:
        numbers = (line.across[0], line.up[0], line.across[1], line.up[1])
        self._add_fields([line.name, *map(limit_as_text, numbers)], line.log_across, line.log_up)

    def _add_fields(self, texts: list[str], log_across: bool, log_up: bool) -> None:
        fields = [QLineEdit(text) for text in texts]
        self.rows.append(LineRow(fields, log_across, log_up))
        for place, (field, heading) in enumerate(zip(fields, HEADINGS)):
            field.setAccessibleName(f"Line {len(self.rows)}: {heading}")
            self.grid.addWidget(field, len(self.rows), place)
        self.add_button.setEnabled(len(self.rows) < MOST_LINES)


def lines_button(pane: Pane, figure: Figure) -> QPushButton:
    """Make the button that opens the dialog for the figure's present pair of axes."""

    def edit(presenter: ProjectPresenter) -> None:
        try:
            scene = scene_of(figure, presenter.current_results(), screen_style())
        except NothingToDraw as reason:
            raise ArchClustError(f"There is no figure to draw lines on. {reason}") from reason
        lines = DIVIDING_LINES.lines(presenter.project, scene.x, scene.y)
        dialog = DividingLinesDialog(pane, scene.x, scene.y, lines)
        if run_dialog(dialog):
            value = DIVIDING_LINES.value_with(presenter.project, scene.x, scene.y, dialog.lines)
            presenter.controller.show(settings=DIVIDING_LINES.choose(presenter.project, value).view.settings)

    return pane.command(DIVIDING_LINES.title, edit, DIVIDING_LINES.help, when=lambda presenter: presenter.results)
