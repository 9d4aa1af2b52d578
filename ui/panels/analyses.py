"""The choice between a project's analyses, shown once there are several."""

from archclust.model import edits

from ..commands import selection
from ..pane import Pane
from ..presenter import ProjectPresenter
from ..widgets import Chooser, label, row, tool


class AnalysesPanel(Pane):
    def __init__(self, presenter: ProjectPresenter) -> None:
        super().__init__(presenter)
        self.choice = Chooser(lambda name: presenter.edit("Change the analysis", edits.turn_to_analysis, name))
        self.choice.setAccessibleName("Analysis")
        removing = tool("minus", "Delete this analysis", lambda: presenter.run(selection.remove_analysis))
        line = row(label("Analysis", bold=True), self.choice, removing, grows=self.choice)
        self.stack(self.shown_if(line, lambda: len(presenter.project.analyses) > 1))
        self.follow(
            lambda: self.choice.offer(
                {a.name: a.name for a in presenter.project.analyses}, presenter.project.analysis.name
            )
        )
