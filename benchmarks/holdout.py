"""The verdicts on objects held out as finds: each fifth of every known group in turn, and then each whole group."""

from dataclasses import replace

import numpy as np

from archclust.analysis.provenance import membership
from archclust.engine.progress import ProgressMonitor
from archclust.model import edits, groups
from archclust.model.messages import ArchClustError
from archclust.model.sourcing import MATCHES_NONE, UNTESTED, MembershipRecipe, MembershipTest

from .measuring import header, row
from .tables import with_known_groups

FEWEST = 5  # objects in a group that takes part
FOLDS = 5


def run(options):
    header("Table", "Groups", "Test", "Own source", "Wrong source", "None", "Unsampled: none", "Unsampled: named")
    shares = {test: [] for test in MembershipTest}
    for name, project, known in with_known_groups(options):
        names, sizes = np.unique(known[known != ""], return_counts=True)
        is_used = np.isin(known, names[sizes >= FEWEST])
        project = edits.tick_objects(project, project.table.keys[~is_used].tolist(), False)
        project = edits.set_groups(project, groups.from_texts(known[is_used], project.table.keys[is_used]))
        for test in MembershipTest:
            shares[test].append(_shares(replace(project, membership=MembershipRecipe(test))))
            row(name, len(project.groups), test, *(f"{share:.1%}" for share in shares[test][-1]))
    for test, found in shares.items():
        row("Mean", "", test, *(f"{share:.1%}" for share in np.mean(found, axis=0)))


def _shares(project):
    keys = project.table.keys[project.table.included]
    names = groups.names_of(project.groups)
    truth = np.array(names, object)[groups.labels_of(project.groups, keys) - 1]
    shuffled = np.lexsort((np.random.default_rng(1).random(len(keys)), truth))
    said = np.empty(len(keys), object)
    for fold in range(FOLDS):
        rows = np.sort(shuffled[fold::FOLDS])
        said[rows] = _verdicts(project, keys[rows])
    strangers = [_verdicts(project, keys[truth == name]) for name in names]
    return (
        np.mean(said == truth),
        np.mean((said != truth) & np.isin(said, names)),
        np.mean(said == MATCHES_NONE),
        np.mean([np.mean(verdicts == MATCHES_NONE) for verdicts in strangers]),
        np.mean([np.mean(np.isin(verdicts, names)) for verdicts in strangers]),
    )


def _verdicts(project, keys):
    try:
        found = membership(edits.mark_unknown(project, keys.tolist(), True), ProgressMonitor())
    except ArchClustError:
        return np.full(len(keys), UNTESTED, object)
    return found.verdicts[found.is_find]
