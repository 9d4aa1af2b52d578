"""The outcome of sourcing in sentences: the headline, the self-test, the notes and the methods."""

import numpy as np

from ...engine.catalogue import TRANSFORMS
from ...model.chemistry import pretty
from ...model.messages import Note, count, listing, was_or_were
from ...model.project import Project
from ...model.sourcing import AMBIGUOUS, MATCHES_NONE, UNTESTED
from .attribution import NOT_SOURCES, attribution
from .outcome import Membership
from .self_test import self_test

OLD_TEST = (
    "This project was saved with an earlier test, and its verdicts are now those of the calibrated one. "
    "Hotelling's test is still a choice under Test."
)


def membership_sentence(project: Project, found: Membership) -> str:
    """Say where the finds come from or, if there are none, how well the members fit their groups."""
    if not found.is_find.any():
        members = count(int(np.sum(found.labels > 0)), "member")
        misfits = int(found.misfits.sum())
        return f"Of {members}, {misfits or 'none'} {'are misfits' if misfits > 1 else 'is a misfit'}."
    finds = attribution(project, found)
    sourced = [source for source in finds.sources if source not in NOT_SOURCES]
    names = sorted(set(sourced))
    fates = []
    if sourced:
        origin = names[0] if len(names) == 1 else count(len(names), "source")
        fates.append(f"{len(sourced):,} {'comes' if len(sourced) == 1 else 'come'} from {origin}")
    for verdict, of_one, of_many in (
        (AMBIGUOUS, "is ambiguous", "are ambiguous"),
        (MATCHES_NONE, "matches none", "match none"),
        (UNTESTED, "could not be tested", "could not be tested"),
    ):
        number = int(np.sum(finds.sources == verdict))
        if number:
            fates.append(f"{number:,} {of_one if number == 1 else of_many}")
    return f"Of {count(len(finds.keys), 'find')}, {listing(fates)}."


def verdict_lines(project: Project, found: Membership) -> list[str]:
    """Give a line for each find, with its verdict, its reason and any decision that overrules it."""
    finds = attribution(project, found)
    ids = project.table.ids[project.table.rows_of(finds.keys)]
    lines = []
    for name, place, decision in zip(ids, finds.places, finds.decisions):
        line = f"{name}: {found.verdicts[place]}. {found.assessment.reasons[place]}"
        if decision and decision.overrules:
            line += f" Overruled: {decision.source}. {decision.remark}"
        lines.append(line.strip())
    return lines


def trust_sentence(found: Membership) -> str:
    """Put the self-test in one line."""
    tested = self_test(found)
    total = int(tested.tested.sum())
    if not total:
        return ""
    text = f"In the self-test, {tested.own.sum() / total:.0%} of the references came back to their own source"
    if tested.strangers.any():
        return (
            f"{text}, and a source that was left out was noticed {tested.mean_share(tested.noticed):.0%} of the time."
        )
    return f"{text}."


def self_test_sentences(found: Membership) -> list[str]:
    """Say how the test did on the references themselves."""
    tested = self_test(found)
    total = int(tested.tested.sum())
    if not total:
        return []
    wrong = int(tested.wrong.sum())
    sentences = [
        f"Of {count(total, 'reference')} held out in turn, {tested.own.sum():,} ({tested.own.sum() / total:.0%}) came "
        f"back to their own source, and {wrong or 'none'} went to another."
    ]
    if tested.strangers.any():
        sentences.append(
            f"With a whole source left out, {tested.mean_share(tested.noticed):.0%} of its objects matched none, and "
            f"{tested.mean_share(tested.misnamed):.0%} were given another's name."
        )
    else:
        sentences.append("With one source, nothing shows how near the objects of another would come.")
    pairs = [f"{found.groups[first]} from {found.groups[second]}" for first, second in tested.confused_pairs()]
    if pairs:
        sentences.append(f"It is hard to tell {listing(pairs, 4)}.")
    return sentences


def sourcing_notes(project: Project, found: Membership) -> list[Note]:
    """List the notes on the verdicts, the most pressing first."""
    notes = list(found.assessment.warnings)
    if project.membership.replaces_old_test:
        notes.append(Note(OLD_TEST))
    notes += [Note(sentence) for sentence in self_test_sentences(found)]
    if found.misfits.any():
        keys = found.keys[found.misfits]
        ids = listing(list(project.table.ids[project.table.rows_of(keys)]))
        notes.append(Note(f"{count(len(keys), 'misfit')} among the references: {ids}.", tuple(keys.tolist())))
    if project.membership.allows_dilution and not project.membership.is_classical:
        notes.append(Note("Dilution is allowed for: each object's concentrations may be scaled by one factor."))
    return [*notes, *found.assessment.notes]


def methods_sentences(project: Project, found: Membership) -> list[str]:
    """Describe the sourcing for a paper."""
    sentences = list(project.grouping)
    for library in project.libraries:
        credit = f" ({library.credit.rstrip('.')})" if library.credit else ""
        sentences.append(f"Reference groups were taken from “{library.title}”{credit}.")
    variables = listing([pretty(name) for name in found.assessment.variables], 100)
    references = count(int(np.sum(found.labels > 0)), "object")
    tested = f"Membership in {count(len(found.groups), 'reference group')} ({references}) was tested on {variables}"
    if project.membership.is_classical:
        sentences.append(f"{tested} {_classical(project)}")
    else:
        sentences.append(f"{tested}. {_calibrated(project)}")
    sentences += [f"For this test, {_lowered(note)}" for note in found.assessment.notes]
    sentences += self_test_sentences(found)
    overruled = sum(1 for decision in attribution(project, found).decisions if decision and decision.overrules)
    if overruled:
        sentences.append(f"The verdict on {count(overruled, 'find')} was overruled, by inspection.")
    untested = [name for name, p in zip(found.groups, found.probabilities.T) if np.isnan(p).all()]
    if untested and project.membership.is_classical:
        sentences.append(f"{listing(untested, 30)} {was_or_were(len(untested))} too small to be tested.")
    return sentences


def sourcing_methods(project: Project, found: Membership, credit: str) -> str:
    """Write the methods paragraph of a study that only sources finds. `credit` names the program's version."""
    return " ".join([*project.history, *methods_sentences(project, found), f"Computations used {credit}."])


def _classical(project: Project) -> str:
    recipe = project.membership
    steps = ", then ".join(TRANSFORMS[name].prose for name in recipe.transform) or "as measured"
    reduced = f", on the first {count(recipe.components, 'principal component')}" if recipe.components else ""
    return (
        f"by Hotelling's T² on Mahalanobis distances, with values {steps} and each member left out of its own "
        f"group{reduced}; a probability under 1% counted as no match."
    )


def _calibrated(project: Project) -> str:
    text = (
        "Values were put on a generalised logarithmic scale (Durbin et al. 2002), and each group's covariance was "
        "shrunk towards the pooled one. Robust Mahalanobis distances were referred to a t distribution, whose scale "
        "and tails were fitted to references held out in five folds. A source was named only where an object was "
        "typical of it, clearly likelier there than in any other, and nearer than objects of other sources tend "
        "to come."
    )
    if project.membership.allows_dilution:
        text += " Dilution by temper was allowed for, by one factor for each object on plain logarithms."
    return text


def _lowered(note: Note) -> str:
    """A note about a variable starts with its name, which keeps its capital."""
    if note.variable:
        return note.text
    return note.text[0].lower() + note.text[1:]
