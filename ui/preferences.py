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
        """Lists the files that were last opened or saved, with the latest first."""
        return [Path(name) for name in json.loads(str(self.value("recent", "[]")))]

    def remember(self, path: Path) -> None:
        """Puts the file first among the recent ones, and makes its folder the one that dialogs start in."""
        latest = path.absolute()
        paths = [latest, *(other for other in self.recent if other != latest)]
        self.setValue("recent", json.dumps([str(each) for each in paths[:MOST_RECENT]]))
        self.last_folder = latest.parent

    def corrections(self, header_key: str) -> str:
        """Gives what was corrected in the preview of the last file with this header, or ''."""
        return str(self.value(f"corrections/{header_key}", ""))

    def remember_corrections(self, header_key: str, corrections: str) -> None:
        if corrections:
            self.setValue(f"corrections/{header_key}", corrections)
        else:
            self.remove(f"corrections/{header_key}")

    @property
    def last_folder(self) -> Path:
        return Path(str(self.value("folder", str(Path.home()))))

    @last_folder.setter
    def last_folder(self, folder: Path) -> None:
        self.setValue("folder", str(folder))

    @property
    def theme(self) -> str:
        return str(self.value("theme", "system"))

    @theme.setter
    def theme(self, name: str) -> None:
        self.setValue("theme", name)
