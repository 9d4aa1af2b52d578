"""Choosing which kept figures stand on the plate, and in what order."""

from collections.abc import Callable
from functools import partial
from string import ascii_lowercase

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from ..presenter import ProjectPresenter
from ..theme import em
from ..widgets import button, fill, row
from .form import check_state


class PlateList(QWidget):
    """Lists the kept figures: first those on the plate, ticked and lettered, and then the others."""

    def __init__(self, presenter: ProjectPresenter, changed: Callable[[], None]) -> None:
        super().__init__()
        self.presenter = presenter
        self._changed = changed
        self.names: list[str] = []  # of the rows
        self.list = QListWidget()
        self.list.setAccessibleName("Figures on the plate")
        self.list.setFixedHeight(em(8))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._read_ticks)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.earlier = button("Earlier", partial(self._move, -1))
        self.later = button("Later", partial(self._move, 1))
        fill(QVBoxLayout(self), self.list, row(self.earlier, self.later, None))

    @property
    def plate(self) -> list[str]:
        view = self.presenter.project.view
        kept = {figure.name for figure in view.kept}
        return [name for name in view.plate if name in kept]

    def refresh(self) -> None:
        plate = self.plate
        self.names = plate + [kept.name for kept in self.presenter.project.view.kept if kept.name not in plate]
        letters = dict(zip(plate, ascii_lowercase))
        with QSignalBlocker(self.list):
            while self.list.count() > len(self.names):
                self.list.takeItem(0)
            for place, name in enumerate(self.names):
                item = self.list.item(place) or QListWidgetItem(self.list)
                item.setText(f"({letters[name]}) {name}" if name in letters else name)
                item.setCheckState(check_state(name in plate))
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        place = self.list.currentRow()
        self.earlier.setEnabled(0 < place < len(self.plate))
        self.later.setEnabled(0 <= place < len(self.plate) - 1)

    def _read_ticks(self) -> None:
        states = [self.list.item(place).checkState() for place in range(len(self.names))]
        self._set_plate([name for name, state in zip(self.names, states) if state == Qt.CheckState.Checked])

    def _move(self, steps: int) -> None:
        plate = self.plate
        place = self.list.currentRow()
        plate.insert(place + steps, plate.pop(place))
        self._set_plate(plate)
        self.list.setCurrentRow(place + steps)

    def _set_plate(self, names: list[str]) -> None:
        self.presenter.controller.show(plate=tuple(names))
        self._changed()
