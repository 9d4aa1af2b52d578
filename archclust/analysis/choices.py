"""What the names in a recipe stand for."""

from ..engine.catalogue import DISTANCES, METHODS, TRANSFORMS
from ..engine.distances import EUCLIDEAN
from ..engine.method import Method
from ..engine.parameters import Choice, ObjectsParameter
from ..engine.transforms import Transform
from ..model.project import Project
from ..model.recipe import Recipe


def in_effect(project: Project) -> Project:
    """Put a method's own transform and distance, if it has them, in place of the recipe's.

    The user's project keeps theirs, for when they go back to another method.
    """
    method = METHODS.get(project.recipe.method)
    if method is None or method.own_transform is None:
        return project
    return project.with_recipe(transform=method.own_transform, distance=EUCLIDEAN.name)


def method_of(project: Project) -> Method:
    """Give the recipe's method, in the form that it takes on the project's distance."""
    method = METHODS[project.recipe.method]
    distance = DISTANCES.get(project.recipe.distance, EUCLIDEAN)  # an unknown one is refused elsewhere
    if method.generalised and (project.table.holds_distances or not distance.euclidean):
        return method.generalised
    return method


def has_transform_to_choose(recipe: Recipe) -> bool:
    """Say whether the transform and the distance are the user's to choose, and not the method's."""
    method = METHODS.get(recipe.method)
    return method is None or method.own_transform is None


def shows_own_partition(recipe: Recipe) -> bool:
    """Say whether the method chooses K, and the user has left it to."""
    method = METHODS.get(recipe.method)
    return recipe.k is None and method is not None and method.chooses_k


def is_aitchison(recipe: Recipe) -> bool:
    """Say whether the recipe's transform and distance together make Aitchison's distance."""
    if not recipe.transform or recipe.distance != EUCLIDEAN.name:
        return False
    last_step = TRANSFORMS.get(recipe.transform[-1])
    return last_step is not None and last_step.is_isometric


def steps_of(transform: tuple[str, ...]) -> list[Transform]:
    return [TRANSFORMS[name] for name in transform]


def choices_of(recipe: Recipe) -> list[Choice]:
    """List the steps of the transform, the distance and the method: all that may own parameters."""
    return [*steps_of(recipe.transform), DISTANCES[recipe.distance], METHODS[recipe.method]]


def starting_objects(recipe: Recipe) -> ObjectsParameter | None:
    """Find the parameter in use, if any, that names an object for each cluster."""
    for parameter in METHODS[recipe.method].parameters_in_use(recipe):
        if isinstance(parameter, ObjectsParameter):
            return parameter
    return None


def forced_k(recipe: Recipe) -> int | None:
    """Give the number of clusters that the method's parameters settle, if they do."""
    parameter = starting_objects(recipe)
    if parameter is None:
        return None
    return len(parameter.value(recipe))
