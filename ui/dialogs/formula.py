"""Typing the formula of a derived variable, with its first values shown as it is typed."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from archclust.engine.progress import Cancelled
from archclust.model.chemistry import pretty
from archclust.model.derived import computed
from archclust.model.formula import quoted
from archclust.model.formula_reading import read_formula
from archclust.model.messages import ArchClustError
from archclust.model.preparation import formula_variables
from archclust.model.project import Project
from archclust.model.steps import DeriveVariable
from archclust.model.steps.columns import free_column_name
from archclust.model.table import Column, Table

from ..theme import em
from ..widgets import Chooser, fill, label
from .form import dialog_buttons
from .messages import run_dialog

ROWS_SHOWN = 3
ABOUT = (
    "Join variables and numbers with + − × ÷ (or + - * /) and brackets, as in (Na2O + K2O) / CaO. The result "
    "becomes a variable, ticked for clustering, and follows every change to its inputs."
)


def ask_formula(parent: QWidget, project: Project) -> tuple[str, str]:
    """Ask for a formula and its name, which may be empty. Raises Cancelled if the user declines."""
    dialog = FormulaDialog(parent, project.table)
    if not run_dialog(dialog):
        raise Cancelled
    return dialog.formula.text(), dialog.name.text()


class FormulaDialog(QDialog):
    def __init__(self, parent: QWidget, table: Table) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a sum or formula")
        self.setMinimumWidth(em(36))
        self.first_rows = table.take(np.arange(min(len(table), ROWS_SHOWN)))
        self.formula = QLineEdit()
        self.name = QLineEdit(placeholderText="The formula itself")
        self.variables = Chooser(self._insert, letters=20)
        self.choices = {"": "Choose…"} | {name: pretty(name) for name in formula_variables(table)}
        self.variables.offer(self.choices, "")
        self.preview = label(wrap=True)
        self.preview.setMinimumHeight(em(5))
        self.preview.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.buttons = dialog_buttons(self, "Add")

        fields = QWidget()
        form = QFormLayout(fields)
        form.setContentsMargins(0, 0, 0, 0)
        for title, field in {"Formula": self.formula, "Insert a variable": self.variables, "Name": self.name}.items():
            field.setAccessibleName(title)
            form.addRow(label(title), field)
        fill(QVBoxLayout(self), label(ABOUT, wrap=True), fields, self.preview, self.buttons, gap=0.9, margin=1.1)
        self.formula.textChanged.connect(self._check)
        self.name.textChanged.connect(self._check)
        self._check()

    def _insert(self, name: str) -> None:
        if name:
            self.formula.insert(quoted(name))
        self.variables.offer(self.choices, "")
        self.formula.setFocus()
        self.formula.deselect()

    def _check(self) -> None:
        try:
            text = self._first_values()
            is_sound = True
        except ArchClustError as refusal:
            text = str(refusal)
            is_sound = False
        self.preview.setText(text if self.formula.text().strip() else "")
        for button in self.buttons.buttons():
            if self.buttons.buttonRole(button) == QDialogButtonBox.ButtonRole.AcceptRole:
                button.setEnabled(is_sound)

    def _first_values(self) -> str:
        table = self.first_rows
        expression = read_formula(self.formula.text(), formula_variables(table))
        step = DeriveVariable.of(table, expression, self.name.text())
        name = free_column_name(table, step.name)
        column = computed(Column.blank(name, step.role, len(table)), step.formula, table)
        lines = [f"{pretty(name)} in {column.unit}" if column.unit else pretty(name)]
        for row, object_id in enumerate(table.ids):
            value = "missing" if column.absent[row] else column.texts[row] or f"{column.values[row]:.6g}"
            lines.append(f"{object_id}: {value}")
        return "\n".join(lines)
