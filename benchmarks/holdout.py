"""The verdicts on objects held out as unknowns: each fifth of every known group in turn, then each whole group."""

from collections import Counter
from dataclasses import replace

import numpy as np

from archclust.analysis.provenance import membership
from archclust.engine.progress import ProgressMonitor
from archclust.model import edits, groups
from archclust.model.sourcing import AMBIGUOUS, MATCHES_NONE, UNTESTED

from .measuring import header, row
from .tables import with_known_groups

OWN = "own group"
WRONG = "another group"
FATES = (OWN, AMBIGUOUS, MATCHES_NONE, WRONG, UNTESTED)


def run(options):
    header("Table", "Held out", "Objects", *(fate.capitalize() for fate in FATES))
    for name, project, known in with_known_groups(options):
        project = edits.set_groups(project, groups.from_texts(known, project.table.keys))
        shuffled = np.lexsort((np.random.default_rng(1).random(len(known)), known))
        fifths = [shuffled[start::5] for start in range(5)]
        wholes = [np.flatnonzero(known == group) for group in np.unique(known)]
        for title, parts in (("a fifth", fifths), ("a whole group", wholes)):
            tally = Counter(fate for rows in parts for fate in _fates(project, known, rows))
            row(name, title, f"{tally.total():,}", *(f"{tally[fate]:,}" for fate in FATES))


def _fates(project, known, rows):
    held = edits.mark_unknown(project, project.table.keys[rows].tolist(), True)
    found = membership(replace(held, groups=tuple(group for group in held.groups if group.keys)), ProgressMonitor())
    verdicts = found.verdicts
    return [_fate(verdict, truth) for verdict, truth in zip(verdicts[rows], known[rows])]


def _fate(verdict, truth):
    if verdict in (AMBIGUOUS, MATCHES_NONE, UNTESTED):
        return verdict
    return OWN if verdict == truth else WRONG
