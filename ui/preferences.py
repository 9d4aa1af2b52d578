"""What is remembered between runs, outside any project."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings

MOST_RECENT = 8


class Preferences(QSettings):
    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder / "preferences.ini"), QSettings.Format.IniFormat)
        self.folder = folder  # also holds the log and the autosaves

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in json.loads(str(self.value("recent", "[]")))]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.setValue("recent", json.dumps([str(each) for each in paths][:MOST_RECENT]))
        self.setValue("folder", str(path.absolute().parent))

    @property
    def last_folder(self) -> Path:
        return Path(str(self.value("folder", str(Path.home()))))
