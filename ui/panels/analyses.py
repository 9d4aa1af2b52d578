"""The choice between a project's analyses, shown once there are several."""

from archclust.model import edits

from ..commands import selection
from ..link import Link
from ..pane import Pane
from ..widgets import Chooser, label, row, tool


class AnalysesPanel(Pane):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.choice = Chooser(lambda name: link.edit("Change the analysis", edits.turn_to_analysis, name))
        self.choice.setAccessibleName("Analysis")
        removing = tool("minus", "Delete this analysis", lambda: link.run(selection.remove_analysis))
        line = row(label("Analysis", bold=True), self.choice, removing, grows=self.choice)
        self.stack(self.shown_if(line, lambda: len(link.project.analyses) > 1))
        self.follow(
            lambda: self.choice.offer({a.name: a.name for a in link.project.analyses}, link.project.analysis.name)
        )
