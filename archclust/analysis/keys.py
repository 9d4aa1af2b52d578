"""What each step of an analysis depends on, besides the numbers in scope. Its results are cached under that.

Each function gives the key of what its docstring names. The parameters come from the declarations, by the same call
that hands them to the algorithm, so none can be missed.
"""

from collections.abc import Hashable

from ..engine.catalogue import DISTANCES, METHODS, SCHEMES
from ..engine.parameters import Choice
from ..model.project import Project
from ..model.recipe import Recipe
from ..model.table import Role
from .choices import steps_of


def prepared_by(project: Project) -> Hashable:
    """The replaced and transformed values."""
    recipe = project.recipe
    steps = tuple(_with_arguments(step, recipe) for step in steps_of(recipe.transform))
    return recipe.limit_share, steps, DISTANCES[recipe.distance].keeps_gaps


def measured_by(project: Project) -> Hashable:
    """The distances that the method is given."""
    recipe = project.recipe
    has_bounds = METHODS[recipe.method].chooses_k
    return prepared_by(project), recipe.subject, _with_arguments(DISTANCES[recipe.distance], recipe), has_bounds


def clustered_by(project: Project) -> Hashable:
    """The clusters, for any K."""
    recipe = project.recipe
    method = METHODS[recipe.method]
    adjustments = recipe.adjustments if method.takes_adjustments else ()
    return measured_by(project), _with_arguments(method, recipe), adjustments


def shown_by(project: Project) -> Hashable:
    """The distances that are shown, which a method may have learned."""
    if METHODS[project.recipe.method].chooses_k:
        return clustered_by(project)
    return measured_by(project)


def tested_by(project: Project) -> Hashable:
    """The clusters, for each K that is tested."""
    return clustered_by(project), ks_tested_by(project)


def ks_tested_by(project: Project) -> Hashable:
    """The K that are tested: those up to the largest, and a chosen one beyond it."""
    recipe = project.recipe
    return recipe.max_k, max(recipe.k or 0, recipe.max_k)


def resampled_by(project: Project) -> Hashable:
    """The clusters of the replicates."""
    return tested_by(project), drawn_by(project)


def drawn_by(project: Project) -> Hashable:
    """The replicates themselves."""
    recipe = project.recipe
    errors = []
    if SCHEMES[recipe.scheme].remeasures:
        for column in project.table.having(Role.ERROR):
            errors.append((column.error_of, column.unit, column.sigmas, hash(column.measured_values.tobytes())))
    return recipe.scheme, recipe.replicates, recipe.seed, tuple(errors)


def _with_arguments(choice: Choice, recipe: Recipe) -> Hashable:
    return choice.name, tuple(choice.arguments(recipe).items())
