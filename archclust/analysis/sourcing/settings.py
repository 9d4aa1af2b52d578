"""The choices of sourcing as a script or the command line words them."""

from dataclasses import replace
from numbers import Integral
from typing import Any

from ...model.library import add_library, grouped_by
from ...model.messages import ArchClustError, listing
from ...model.project import Project
from ...model.sourcing import MembershipTest
from ..settings import configured, steps


def set_up(project: Project, library: Project | None, settings: dict[str, Any]) -> Project:
    """Apply `groups`, `test`, `dilution`, `transform` and `components`, and then any setting of the recipe.

    With a library, `groups` names a column of the library, and the project's own objects are the finds.
    """
    settings = dict(settings)
    column = settings.pop("groups", None)
    holder = library or project
    if column is not None:
        holder = grouped_by(holder, column)
    elif not holder.groups:
        raise ArchClustError("Name the column that holds the groups, with --groups COLUMN or groups=.")
    project = add_library(project, holder) if library else holder
    project = _with_test(project, settings)
    return configured(project, settings)


def _with_test(project: Project, settings: dict[str, Any]) -> Project:
    """Takes the test's own settings out. Those that only the classical test has imply that test."""
    recipe = project.membership
    classical: dict[str, Any] = {}
    if "transform" in settings:
        classical["transform"] = steps(settings.pop("transform"))
    if "components" in settings:
        classical["components"] = settings.pop("components")
        if not isinstance(classical["components"], Integral) or classical["components"] < 0:
            raise ArchClustError("The number of components must be a whole number, and cannot be negative.")
        classical["components"] = int(classical["components"])
    name = settings.pop("test", None) or (MembershipTest.CLASSICAL if classical else recipe.test)
    if name not in list(MembershipTest):
        raise ArchClustError(f"There is no test “{name}”. Choose from {listing(list(MembershipTest))}.")
    dilution = settings.pop("dilution", None)
    recipe = replace(recipe, test=MembershipTest(name), **classical)
    if classical and not recipe.is_classical:
        raise ArchClustError(
            "The calibrated test takes no transform or components. Drop them, or use the classical one."
        )
    if dilution and recipe.is_classical:
        raise ArchClustError("The classical test allows for dilution by the transform clr. Give that instead.")
    if dilution is not None:
        recipe = replace(recipe, allows_dilution=bool(dilution))
    return replace(project, membership=recipe)
