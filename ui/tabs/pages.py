"""Tabs whose pages are built when they are first shown."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from ..widgets import fill


class Pages(QTabWidget):
    def __init__(self, builders: Mapping[str, Callable[[], QWidget]], margin: float = 0) -> None:
        super().__init__(documentMode=True)
        self.builders, self.built, self.margin = builders, dict[str, QWidget](), margin
        for title in builders:
            self.addTab(QWidget(), title)
        self.currentChanged.connect(self._build)
        self._build()

    @property
    def title(self) -> str:
        return list(self.builders)[self.currentIndex()]

    def turn_to(self, title: str) -> QWidget:
        self.setCurrentIndex(list(self.builders).index(title))
        return self.built[title]

    def _build(self) -> None:
        if self.title not in self.built:
            page = self.built[self.title] = self.builders[self.title]()
            fill(layout := QVBoxLayout(self.currentWidget()), page, margin=self.margin)
            layout.setContentsMargins(
                layout.contentsMargins().left(), self.fontMetrics().height() // 3, layout.contentsMargins().right(), 0
            )
