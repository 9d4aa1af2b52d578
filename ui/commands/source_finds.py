"""The short way from two files to the sources of the finds."""

from ..dialogs.paths import file_to_open
from ..project_window import ProjectWindow
from ..workspace import MEMBERSHIP_TAB
from . import files, sourcing


def source_finds(window: ProjectWindow) -> None:
    """Open the finds, and then ask for the references."""
    files.open_path(window, file_to_open(window, window.preferences, "Choose the finds", projects=True))
    assert window.presenter
    assert window.workspace
    window.workspace.turn_to(MEMBERSHIP_TAB)
    sourcing.use_library(window.presenter)
