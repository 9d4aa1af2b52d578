"""The sentence, tables and figures that are made from the verdicts alone, and so wait for no clustering."""

from collections.abc import Callable

from archclust.analysis.provenance import MEMBERSHIP
from archclust.analysis.results import Results
from archclust.analysis.sourcing.outcome import Membership
from archclust.analysis.sourcing.words import membership_sentence, trust_sentence
from archclust.analysis.tables.shape import ResultTable, TableDefinition
from archclust.figures.figure import Figure
from archclust.figures.scene import Scene
from archclust.figures.style import Style
from archclust.model.project import Project

from ..presenter import ProjectPresenter
from ..table.results import ResultCard
from ..theme import screen_style
from .finding import Finding
from .plot import Plot

TableOfVerdicts = Callable[[Project, Membership], ResultTable | None]
SceneOfVerdicts = Callable[[Project, Membership, Style], Scene]


def _why_none(presenter: ProjectPresenter) -> str:
    if presenter.computing.verdicts:
        return ""
    return presenter.computing.why_stopped(MEMBERSHIP) or "Working…"


class VerdictFinding(Finding):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter, MEMBERSHIP, lambda _: "", "Test membership")

    def state(self) -> tuple[str, bool]:
        found = self.presenter.computing.verdicts
        if found:
            return f"{membership_sentence(self.presenter.project, found)} {trust_sentence(found)}", False
        return _why_none(self.presenter), self.presenter.computing.was_cancelled(MEMBERSHIP)


class VerdictCard(ResultCard):
    def __init__(self, presenter: ProjectPresenter, build: TableOfVerdicts, if_empty: str = "") -> None:
        super().__init__(presenter, TableDefinition(lambda _: None, needs=(MEMBERSHIP,), if_empty=if_empty))
        self.build = build

    def basis(self) -> object:
        return self.presenter.project, super().basis()

    def waiting_words(self) -> str:
        return _why_none(self.presenter)

    def table_of(self, results: Results | None) -> ResultTable | None:
        found = self.presenter.computing.verdicts
        return self.build(self.presenter.project, found) if found else None


class VerdictPlot(Plot):
    def __init__(self, presenter: ProjectPresenter, figure: Figure, draw: SceneOfVerdicts) -> None:
        super().__init__(presenter, figure)
        self.draw = draw

    def basis(self) -> object:
        return self.presenter.project, super().basis()

    def waiting_words(self) -> str:
        return _why_none(self.presenter)

    def make_scene(self, results: Results | None) -> Scene | None:
        found = self.presenter.computing.verdicts
        if not found:
            return None
        if results and self.presenter.computing.is_current:
            return super().make_scene(results)  # which applies any axes that were typed
        return self.draw(self.presenter.project, found, screen_style())
