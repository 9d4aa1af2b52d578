"""The outcome of sourcing in sentences: the headline, the self-test and the notes."""

import numpy as np

from ...model.messages import Note, count, listing, percent
from ...model.project import Project
from ...model.sourcing import AMBIGUOUS, MATCHES_NONE, UNTESTED
from ..quality.words import quality_notes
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
    text = f"In the self-test, {percent(tested.own.sum() / total)} of the references came back to their own source"
    if tested.strangers.any():
        noticed = percent(tested.mean_share(tested.noticed))
        return f"{text}, and a source that was left out was noticed {noticed} of the time."
    return f"{text}."


def self_test_sentences(found: Membership) -> list[str]:
    """Say how the test did on the references themselves."""
    tested = self_test(found)
    total = int(tested.tested.sum())
    if not total:
        return []
    wrong = int(tested.wrong.sum())
    own = int(tested.own.sum())
    sentences = [
        f"Of {count(total, 'reference')} held out in turn, {own:,} ({percent(own / total)}) came "
        f"back to their own source, and {wrong or 'none'} went to another."
    ]
    if tested.strangers.any():
        sentences.append(
            f"With a whole source left out, {percent(tested.mean_share(tested.noticed))} of its objects matched none, "
            f"and {percent(tested.mean_share(tested.misnamed))} were given another's name."
        )
    else:
        sentences.append("With one source, nothing shows how near the objects of another would come.")
    pairs = [f"“{found.groups[first]}” from “{found.groups[second]}”" for first, second in tested.confused_pairs()]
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
    return [*notes, *found.assessment.notes, *quality_notes(project)]
