"""What each section of the report holds."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ..analysis import findings
from ..analysis.categories import Categories, categories, clusters_of
from ..analysis.methods_text import SAME_MEASUREMENTS
from ..analysis.provenance import MEMBERSHIP
from ..analysis.purpose import Purpose, groups_rest_on_clusters, purpose_of, reports_clusters
from ..analysis.quality.review import review_of
from ..analysis.quality.words import headline
from ..analysis.results import Results
from ..analysis.sourcing import words
from ..analysis.summaries import tabulated_keys
from ..analysis.tables import TABLES
from ..analysis.tables.shape import Field, ResultTable
from ..engine.stability import RELIABLE
from ..figures.figure import Figure
from ..figures.kept import kept_figures
from ..figures.quality import CALIBRATION_PLOT, DRIFT_PLOT
from ..model.arrays import Ints, Texts
from ..model.messages import ArchClustError, count
from ..model.view import GROUPS
from .document import Paragraph

Content = Paragraph | ResultTable | Figure

NAMES_IN_A_PARAGRAPH = 500  # a longer one is slow to break over pages


def answer(results: Results) -> Iterator[Content]:
    found = results.find(MEMBERSHIP)
    match purpose_of(results):
        case Purpose.SOURCING if found:
            yield Paragraph(f"{words.membership_sentence(results.project, found)} {words.trust_sentence(found)}")
            yield from _tables(results, "sources")
        case Purpose.SOURCING:
            yield Paragraph(f"The finds could not be tested. {_why_untested(results)}")
        case Purpose.GROUPS:
            yield from _groups_answer(results)
        case Purpose.CLUSTERING:
            yield from _clusters_answer(results)


def _why_untested(results: Results) -> str:
    try:
        results.pipeline.get(MEMBERSHIP)
    except ArchClustError as refusal:
        return str(refusal)
    return ""


def _clusters_answer(results: Results) -> Iterator[Content]:
    yield Paragraph(_what_clustering_found(results))
    yield from _tables(results, "clusters", "portraits")


def _what_clustering_found(results: Results) -> str:
    subject = count(len(results.keys), "object" if results.of_objects else "variable")
    how = f"the recipe “{findings.recipe_title(results.project)}”"
    if results.method.chooses_k:
        how = results.method.prose
    return f"The {subject} were clustered by {how}. {findings.stability_sentence(results)}"


def _groups_answer(results: Results) -> Iterator[Content]:
    """Groups that were cut from these data pass the self-test even in one cloud, so their trust is the clusters'."""
    classes = _groups(results)
    labels = classes.present()
    sizes = np.bincount(classes.labels)
    grouped = int(sizes[1:].sum())
    subject = f"All {grouped:,} objects" if not sizes[0] else f"Of {count(sizes.sum(), 'object')}, {grouped:,}"
    sentences = [f"{subject} are in {count(int(np.sum(sizes[1:] > 0)), 'group')}."]
    fields = [Field("Group", [classes.name(label) for label in labels]), Field("Objects", sizes[labels], decimals=0)]
    notes = []
    rest_on_clusters = groups_rest_on_clusters(results)
    if rest_on_clusters:
        sentences.append(_what_clustering_found(results))
        readings = _trust_of_same_clusters(results)
        if readings:
            fields.append(Field("Trust", [readings.get(classes.name(label), "") for label in labels]))
            notes.append("Trust is that of the cluster with the same members, where there is one.")
    if found := results.find(MEMBERSHIP):
        sentences.append(words.membership_sentence(results.project, found))
        if not rest_on_clusters:
            sentences.append(words.trust_sentence(found))
        is_misfit = np.isin(_grouped_keys(results), found.keys[found.misfits])
        misfits = np.bincount(classes.labels[is_misfit], minlength=len(sizes)).astype(float)
        misfits[0] = np.nan
        fields.append(Field("Misfits", misfits[labels], decimals=0))
        notes.append("A misfit is a member that, when it is left out, does not fit its own group.")
    yield Paragraph(" ".join(sentences))
    yield ResultTable("Groups", fields, " ".join(notes))


def _trust_of_same_clusters(results: Results) -> dict[str, str]:
    """By the name of each group that has just the members of a cluster."""
    at_k = results.stability_at_k
    if not at_k:
        return {}
    by_members = {}
    for label, reading in enumerate(findings.trust_readings(results, at_k), 1):
        by_members[frozenset(results.keys[results.labels == label].tolist())] = reading
    return {group.name: by_members[group.keys] for group in results.project.groups if group.keys in by_members}


def verdicts(results: Results) -> Iterator[Content]:
    if found := results.find(MEMBERSHIP):
        for line in words.verdict_lines(results.project, found):
            yield Paragraph(line, "list")


def members(results: Results) -> Iterator[Content]:
    if purpose_of(results) is Purpose.CLUSTERING:
        yield from _members_of_clusters(results)
        return
    table = results.project.table
    keys = _grouped_keys(results)
    names = table.ids[table.rows_of(keys)]
    found = results.find(MEMBERSHIP)
    if found and found.misfits.any():
        names[np.isin(keys, found.keys[found.misfits])] += "*"
        yield Paragraph("An asterisk marks a misfit.", "remark")
    yield from _member_lists(_groups(results), names)


def _members_of_clusters(results: Results) -> Iterator[Content]:
    names = results.names.copy()
    at_k = results.stability_at_k
    if at_k and findings.doubtful(at_k).any():
        names[findings.doubtful(at_k)] += "*"
        yield Paragraph(f"An asterisk marks a reliability under {RELIABLE:.0%}.", "remark")
    yield from _member_lists(clusters_of(results), names)


def _member_lists(classes: Categories, names: Texts) -> Iterator[Content]:
    for label in classes.present():
        readings = Counter(names[classes.labels == label].tolist())
        own = [name if times == 1 else f"{name} (×{times})" for name, times in readings.items()]
        for start in range(0, len(own), NAMES_IN_A_PARAGRAPH):
            extent = "continued" if start else f"n = {readings.total():,}"
            text = ", ".join(own[start : start + NAMES_IN_A_PARAGRAPH])
            yield Paragraph(text, "list", lead=f"{classes.full_name(label)} ({extent}):")


def _grouped_keys(results: Results) -> Ints:
    """The finds are listed with their verdicts instead."""
    keys = tabulated_keys(results, GROUPS)
    return keys[~np.isin(keys, list(results.project.unknowns))]


def _groups(results: Results) -> Categories:
    classes = categories(results, GROUPS, _grouped_keys(results))
    assert classes is not None
    return classes


def kept(results: Results) -> Iterator[Content]:
    yield from kept_figures(results.project).values()


def cross_table(results: Results) -> Iterator[Content]:
    """Where there are groups to set against the sites, that is the table of the paper."""
    of_groups = list(_tables(results, "group_cross"))
    if of_groups and purpose_of(results) is not Purpose.CLUSTERING:
        yield from of_groups
    else:
        yield from _tables(results, "cross")


def means(results: Results) -> Iterator[Content]:
    if purpose_of(results) is Purpose.CLUSTERING:
        return _tables(results, "cluster_means", "column_means")
    return _tables(results, "group_means", "column_means")


def self_test(results: Results) -> Iterator[Content]:
    tables = list(_tables(results, "self_test"))
    if tables and groups_rest_on_clusters(results):
        yield Paragraph(SAME_MEASUREMENTS, "remark")
    yield from tables


def confusion(results: Results) -> Iterator[Content]:
    return _tables(results, "confusion")


def clusters(results: Results) -> Iterator[Content]:
    """Where the job is clustering, the answer has said all this."""
    if purpose_of(results) is not Purpose.CLUSTERING:
        yield from _clusters_answer(results)


def stability(results: Results) -> Iterator[Content]:
    return _tables(results, "ari", "jaccard")


def comparison(results: Results) -> Iterator[Content]:
    for sentence in (findings.comparison_sentence(results), findings.sensitivity_sentence(results)):
        if sentence:
            yield Paragraph(sentence)
    yield from _tables(results, "recipes", "sensitivity")


def quality(results: Results) -> Iterator[Content]:
    review = review_of(results.project)
    if review.has_evidence:
        yield Paragraph(headline(results.project))
        yield from _tables(results, "precision", "calibration", "elements", "disagreements", "outside_range")
        yield DRIFT_PLOT
        if review.is_calibrated:
            yield CALIBRATION_PLOT


def notes(results: Results) -> Iterator[Content]:
    found = results.find(MEMBERSHIP)
    if found and not reports_clusters(results):
        listed = words.sourcing_notes(results.project, found)
    else:
        listed = findings.all_notes(results)
    for note in (*listed, *results.project.import_report):
        yield Paragraph(note.text, "list")


def _tables(results: Results, *names: str) -> Iterator[Content]:
    for name in names:
        if table := TABLES[name].build(results):
            yield table.for_print or table
