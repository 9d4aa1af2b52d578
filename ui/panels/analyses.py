"""The choice between a project's analyses, shown once there are several."""

from archclust.model import edits

from ..commands import analyses
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..widgets import Chooser, label, row, tool


class AnalysesPanel(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.choice = Chooser(self._turn_to)
        self.choice.setAccessibleName("Analysis")
        remove_button = tool("minus", "Delete this analysis", lambda: presenter.run(analyses.remove))
        line = row(label("Analysis", bold=True), self.choice, remove_button, grows=self.choice)
        self.stack(self.shown_if(line, lambda: analyses.has_several(presenter)))
        self.follow(self._offer_analyses)

    def _turn_to(self, name: str) -> None:
        self.presenter.edit("Change the analysis", edits.turn_to_analysis, name)

    def _offer_analyses(self) -> None:
        project = self.presenter.project
        self.choice.offer({analysis.name: analysis.name for analysis in project.analyses}, project.analysis.name)
