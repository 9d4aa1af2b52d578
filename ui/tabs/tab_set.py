"""Tabs whose pages are built when they are first shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from ..presenter import ProjectPresenter
from ..theme import em


@dataclass(frozen=True, eq=False)
class Tab:
    """Declares one tab. Code refers to a tab by this object, and never by its title."""

    title: str
    build: Callable[[ProjectPresenter], QWidget]
    manual_page: str = "window.md"  # which F1 opens, if this is one of the main tabs


class TabSet(QTabWidget):
    """A row of tabs, with the page of the current one below it."""

    def __init__(self, presenter: ProjectPresenter, tabs: Sequence[Tab], margin: float = 0) -> None:
        super().__init__(documentMode=True)
        self.presenter = presenter
        self.tabs = tuple(tabs)
        self._margin = em(margin)
        self._pages: dict[Tab, QWidget] = {}
        for tab in self.tabs:
            self.addTab(QWidget(), tab.title)
        self.currentChanged.connect(self._build_current_page)
        self._build_current_page()

    @property
    def current(self) -> Tab:
        return self.tabs[self.currentIndex()]

    def turn_to(self, tab: Tab) -> QWidget:
        """Shows the tab, and returns its page."""
        self.setCurrentIndex(self.tabs.index(tab))
        return self._pages[tab]

    def _build_current_page(self) -> None:
        tab = self.current
        if tab in self._pages:
            return
        self._pages[tab] = tab.build(self.presenter)
        layout = QVBoxLayout(self.currentWidget())
        layout.setContentsMargins(self._margin, self.fontMetrics().height() // 3, self._margin, 0)
        layout.addWidget(self._pages[tab])
