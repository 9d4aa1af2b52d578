"""What a figure declares about itself, for the window, the exports and the API to read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..analysis.pipeline import Stage
from ..analysis.results import Results
from ..analysis.view_settings import ViewSetting
from .scene import Scene
from .style import Style


@dataclass(frozen=True, eq=False)
class Figure:
    title: str
    build: Callable[[Results, Style], Scene]  # raises NothingToDraw where the figure does not apply
    caption: str
    needs: tuple[Stage[Any], ...] = ()  # the studies that it draws on
    settings: tuple[ViewSetting[Any], ...] = ()  # in the order of their controls
    names_rows: bool = False  # whether it has a row for each object, which the page's `labels` names
    report_height: float = 100  # mm
    exported_if: Callable[[Results], bool] | None = None  # where it is not always wanted in the report and the folder
    variant_of: "Figure | None" = None  # the figure of the catalogue, if a tab has adapted it
    own_height: float | None = None  # mm, in place of the page's

    @property
    def all_settings(self) -> tuple[ViewSetting[Any], ...]:
        """Its settings, and the rare ones behind them."""
        companions = [companion for setting in self.settings for companion in setting.companions]
        return (*self.settings, *companions)

    def caption_for(self, scene: Scene) -> str:
        """Write the caption of a scene that it has built."""
        return " ".join([scene.caption or self.caption, *scene.remarks]).strip()
