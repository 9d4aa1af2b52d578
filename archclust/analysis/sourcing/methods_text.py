"""The part of the methods paragraph that describes sourcing."""

import numpy as np

from ...engine.catalogue import TRANSFORMS
from ...model.messages import count, listing, percent, was_or_were
from ...model.project import Project
from ...model.prose_names import prose_listing
from ..methods_data import data_sentences
from ..references import cited
from .attribution import attribution
from .outcome import Membership
from .self_test import self_test

MOST_PAIRS_NAMED = 4
CALIBRATED_TEST = (
    "Values were put on a generalised logarithmic scale (Durbin et al. 2002), and each group's covariance was shrunk "
    "towards the pooled covariance. Robust Mahalanobis distances were referred to a multivariate t distribution, whose "
    "scale and tails were fitted to the references by five-fold cross-validation. An object was assigned to a group "
    "only if it was typical of that group, clearly likelier there than in any other, and nearer to it than objects of "
    "other groups tend to come."
)
DILUTION = "Dilution by temper was allowed for, by one factor for each object on plain logarithms."


def sourcing_methods(project: Project, found: Membership, credit: str) -> str:
    """Write the methods paragraph of a study that only sources finds. `credit` names the program's version."""
    return " ".join([*data_sentences(project), *sourcing_sentences(project, found), f"Computations used {credit}."])


def sourcing_sentences(project: Project, found: Membership) -> list[str]:
    """Describe the groups, the test, and how it did on the references."""
    sentences = [*project.grouping, *_libraries(project), *_what_was_tested(project, found)]
    sentences += dict.fromkeys(note.for_paper for note in found.assessment.notes if note.for_paper)
    if project.membership.is_classical:
        sentences += _classical_test(project)
    else:
        sentences.append(CALIBRATED_TEST)
        if project.membership.allows_dilution:
            sentences.append(DILUTION)
    sentences += _validation(found)
    overruled = sum(1 for decision in attribution(project, found).decisions if decision and decision.overrules)
    if overruled:
        sentences.append(f"The verdict on {count(overruled, 'object')} was overruled by inspection.")
    return sentences


def _libraries(project: Project) -> list[str]:
    """A library is named by its credit, since the name of its file means nothing to a reader."""
    credits = dict.fromkeys(library.credit.rstrip(".") for library in project.libraries if library.credit)
    return [f"Reference data came from an existing collection ({credit})." for credit in credits]


def _what_was_tested(project: Project, found: Membership) -> list[str]:
    is_tested = np.asarray(~np.isnan(found.probabilities).all(axis=0))
    references = int(np.sum(np.isin(found.labels, np.flatnonzero(is_tested) + 1) & found.is_tested))
    groups = f"{count(int(is_tested.sum()), 'group')} ({count(references, 'object')})"
    variables = count(len(found.assessment.variables), "variable")
    if len(found.assessment.variables) < len(project.recipe.variables(project.table)):
        variables += f" ({prose_listing(project.table, found.assessment.variables)})"
    finds = int(np.sum(found.is_find & found.is_tested))
    if finds:
        sentences = [f"The origin of {count(finds, 'object')} was tested against {groups}, on {variables}."]
    else:
        sentences = [f"Membership of {groups} was tested on {variables}."]
    untested = [name for name, tested in zip(found.groups, is_tested) if not tested]
    if untested:
        others = "One other group" if len(untested) == 1 else f"Another {len(untested):,} groups"
        sentences.append(f"{others} ({listing(untested, 30)}) {was_or_were(len(untested))} too small to be tested.")
    return sentences


def _classical_test(project: Project) -> list[str]:
    recipe = project.membership
    steps = [cited(TRANSFORMS[name].prose, TRANSFORMS[name].cites) for name in recipe.transform]
    if recipe.components:
        steps.append(f"reduced to the first {count(recipe.components, 'principal component')}")
    return [
        f"Values were {', then '.join(steps) or 'not transformed'}.",
        "Probabilities of membership were computed from Mahalanobis distances by Hotelling's T², with each member left "
        "out of its own group; a probability under 1% counted as no match.",
    ]


def _validation(found: Membership) -> list[str]:
    tested = self_test(found)
    total = int(tested.tested.sum())
    if not total:
        return []
    own = int(tested.own.sum())
    wrong = int(tested.wrong.sum())
    rest = "; the rest were ambiguous or matched no group" if own + wrong < total else ""
    sentences = [
        f"When references were held out and tested as unknowns, {own:,} of {total:,} ({percent(own / total)}) were "
        f"assigned to their own group and {wrong or 'none'} to another{rest}."
    ]
    if tested.strangers.any():
        sentences.append(
            f"When a whole group was withheld, on average {percent(tested.mean_share(tested.noticed))} of its objects "
            f"matched no group and {percent(tested.mean_share(tested.misnamed))} were assigned to another."
        )
    pairs = [f"{found.groups[first]} from {found.groups[second]}" for first, second in tested.confused_pairs()]
    if len(pairs) > MOST_PAIRS_NAMED:
        sentences.append(f"The test could not reliably tell {len(pairs):,} pairs of groups apart.")
    elif pairs:
        sentences.append(f"The test could not reliably tell {', or '.join(pairs)}.")
    return sentences
