"""Figures that the user has kept under a name, and the plate that prints several together."""

from dataclasses import replace
from functools import partial

from ..analysis.categories import categories
from ..analysis.elements import QuantitiesSetting
from ..analysis.results import Results, analyse
from ..model.messages import ArchClustError
from ..model.project import Project
from ..model.view import KeptFigure
from .catalogue import FIGURES, name_of, scene_of
from .figure import Figure
from .plate import plate_of
from .scene import NothingToDraw, Scene
from .style import Style
from .typed_axes import TYPED_AXES

PLATE_NAME = "Plate"


def keep(results: Results, figure: Figure, name: str) -> Project:
    """Keep a figure of the catalogue as it is set up now, in place of any that has this name."""
    name = " ".join(name.split())
    if not name:
        raise ArchClustError("A kept figure needs a name, and this one is empty.")
    if name.casefold() == PLATE_NAME.casefold():
        raise ArchClustError(f"“{PLATE_NAME}” is the name of the kept figures together. Choose another.")
    project = results.project
    return replace(project, view=project.view.keeping(_as_set_up(results, figure, name)))


def is_kept(results: Results, figure: Figure) -> bool:
    """Tell whether a figure of the catalogue has been kept just as it is set up now."""
    of_its_kind = [kept for kept in results.project.view.kept if FIGURES.get(kept.figure) is figure]
    return any(kept == _as_set_up(results, figure, kept.name) for kept in of_its_kind)


def _as_set_up(results: Results, figure: Figure, name: str) -> KeptFigure:
    project = results.project
    settings = {setting.key: setting.in_force(results) for setting in (*figure.all_settings, TYPED_AXES)}
    return KeptFigure(name, name_of(figure), project.analysis.name, project.view.colour_by, settings)


def with_settings_of(project: Project, kept: KeptFigure) -> Project:
    """Set the project's view up as it was when the figure was kept."""
    return project.with_view(colour_by=kept.colour_by, settings={**project.view.settings, **kept.settings})


def kept_figures(project: Project) -> dict[str, Figure]:
    """Give each kept figure by its name and, if two or more are ticked for it, their plate."""
    figures = _by_name(project)
    if len(figures.keys() & project.view.plate) > 1:
        figures[PLATE_NAME] = plate(project)
    return figures


def plate(project: Project) -> Figure:
    figures = _by_name(project)
    return plate_of(PLATE_NAME, [figures[name] for name in project.view.plate if name in figures], project.page)


def _by_name(project: Project) -> dict[str, Figure]:
    return {kept.name: _as_figure(kept) for kept in project.view.kept if kept.figure in FIGURES}


def _as_figure(kept: KeptFigure) -> Figure:
    original = FIGURES[kept.figure]
    return replace(original, title=kept.name, build=partial(_build, kept), settings=(), exported_if=None)


def _build(kept: KeptFigure, results: Results, style: Style) -> Scene:
    original = FIGURES[kept.figure]
    results = _of_analysis(results, kept.analysis, original)
    results = replace(results, project=with_settings_of(results.project, kept))
    _check_not_lost(original, results)
    return scene_of(original, results, style)


def _check_not_lost(figure: Figure, results: Results) -> None:
    """The window would fall back on other variables or colours, which must not be printed under the old name."""
    project = results.project
    if results.of_objects and categories(results, project.view.colour_by) is None:
        raise NothingToDraw("The groups or the column of its colours are gone. Set it up again, and keep it anew.")
    for setting in figure.settings:
        if isinstance(setting, QuantitiesSetting) and len(setting.chosen(project)) < len(setting.value(project)):
            raise NothingToDraw("A variable on its axes is gone. Set it up again, and keep it anew.")


def _of_analysis(results: Results, name: str, figure: Figure) -> Results:
    """The results of the named analysis, or of the present one if that name has gone."""
    project = results.project
    names = [analysis.name for analysis in project.analyses]
    if name == project.analysis.name or name not in names:
        return results
    pipeline = results.pipeline
    try:
        other = analyse(replace(project, current=names.index(name)), pipeline.cache, pipeline.monitor)
        for stage in figure.needs:
            if pipeline.find(stage) is not None:  # a slow study is run only if the present analysis has it too
                other.pipeline.get(stage)
    except ArchClustError as refusal:
        raise NothingToDraw(f"Its analysis, “{name}”, has no results. {refusal}") from refusal
    return other
