import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from archclust.analysis.methods_text import methods_paragraph
from archclust.analysis.provenance import MEMBERSHIP
from tests.window.user import CTRL, column_texts, headers

CENTRES = {"north": (100, 20, 300), "south": (200, 60, 150), "west": (60, 150, 90)}


def simulated(rng, centre, names):
    return pd.DataFrame(
        centre * rng.lognormal(0, 0.04, (len(names), 3)),
        pd.Index(names, name="Sample"),
        ["Rb (ppm)", "Sr (ppm)", "Zr (ppm)"],
    )


def sizes(user):
    return {group.name: len(group.keys) for group in user.project.groups}


def test_from_clusters_to_assigned_unknowns(user):
    rng = np.random.default_rng(4)
    references = pd.concat(
        simulated(rng, centre, [f"{name}{i}" for i in range(15)]) for name, centre in CENTRES.items()
    )
    user.open(user.write("sources.csv", references.to_csv()))
    user.choose("Method", "Ward")
    user.enter("Number of clusters", "3")
    user.tab("Membership")
    user.click("Groups from the clusters")
    user.will("OK", lambda dialog: user.enter("Name", "North & <b>", dialog))
    user.menu("Groups", "Rename")
    assert sizes(user) == {"North & <b>": 15, "Group 2": 15, "Group 3": 15}

    user.tab("Elements")
    user.click("Find the best pair")
    plot = user.canvas("Element plot")
    stray = int(
        plot.scene.keys[np.abs(plot.scene.points[:15] - plot.scene.points[:15].mean(axis=0)).sum(axis=1).argmax()]
    )
    user.lasso(plot, [stray], margin=4)
    assert user.selected == {stray}
    user.will(user.pick("Group 2"))
    user.click("Move selection to…")
    user.choose("Transform", "z-scores")
    assert sizes(user)["Group 2"] == 16

    user.tab("Membership")
    table = user.table("Group membership")
    assert column_texts(table, headers(table).index("Misfit"))[stray] == "misfit"
    user.press(Qt.Key.Key_Z, CTRL)
    user.press(Qt.Key.Key_Z, CTRL)
    assert sizes(user)["Group 2"] == 15

    finds = pd.DataFrame({"Find": ["F1", "F2"], "zr (wt%)": [0.015, 0.5], "RB (ppm)": [200, 5], "Sr (ppm)": [60, 900]})
    scores = user.results.projection.scores
    user.tab("Unknowns")
    user.file = user.write("finds.csv", finds.to_csv(index=False))
    user.will("Import", "OK")
    user.click("Add unknowns from a file…")
    assert column_texts(user.table("Unknowns"), 1) == ["Group 2", "matches none"]
    assert np.array_equal(user.results.projection.scores, scores)
    user.tab("Biplot")
    assert user.canvas("Biplot").scene.unknown.sum() == 2

    user.tab("Membership")
    user.click("Accept")
    before = user.results.find(MEMBERSHIP).probabilities
    user.file = user.folder / "study.archclust"
    user.press(Qt.Key.Key_S, CTRL)
    user.menu("File", "Close")
    user.open(user.folder / "study.archclust")
    user.tab("Membership")
    assert sizes(user) == {"North & <b>": 15, "Group 2": 15, "Group 3": 15}
    assert [decision.source for decision in user.project.decisions] == ["Group 2"]
    assert np.array_equal(user.results.find(MEMBERSHIP).probabilities, before)


def test_misfits_go_home_in_one_step(ward_pottery):
    user = ward_pottery
    user.menu("Groups", "Make from the clusters")
    user.presenter.controller.select([5])
    user.menu("Groups", "Move selection to", "Group 2")
    user.tab("Membership")
    user.click("Select misfits")
    assert 5 in user.selected
    user.will("Move")
    user.click("Move misfits")
    assert 5 in user.project.groups[0].keys
    paragraph = methods_paragraph(user.results)
    assert all(
        words in paragraph
        for words in ("from the clusters of 45 objects (Ranks, Ward, K = 3)", "by inspection", "were moved")
    )


def test_a_group_is_analysed_alone_split_and_merged_again(pottery):
    user = pottery

    def by_region(dialog):
        user.choose("Column", "Region", dialog)
        user.click("Make groups", dialog)

    user.will(by_region)
    user.menu("Groups", "Make from a column")
    group = user.project.groups[1]
    user.presenter.controller.select(group.keys)
    user.menu("Analysis", "Analyse selection alone")
    user.enter("Number of clusters", "2")
    assert set(user.results.keys.tolist()) == group.keys

    def this_group(dialog):
        user.choose("Group", group.name, dialog)
        user.click("OK", dialog)

    user.will(this_group)
    user.menu("Groups", "Split")
    user.choose("Analysis", "All objects")
    assert len(user.results.keys) == 45 and user.results.k == 3 and len(user.project.groups) == 4
    assert user.find(QComboBox, "Colour by").currentText() == "Group"
    user.presenter.controller.select(group.keys)
    user.will("Merge")
    user.menu("Groups", "Merge")
    assert group.keys in [each.keys for each in user.project.groups]


def test_groups_from_cores_leave_doubtful_objects_unassigned(ward_pottery):
    user = ward_pottery
    user.enter("Number of clusters", "4")
    user.menu("Groups", "Make from their stable cores")
    at_k = user.results.stability_at_k
    cores = (at_k.reliability >= 0.8) & (at_k.jaccard[at_k.labels - 1] > 0.75)
    assert set().union(*(group.keys for group in user.project.groups)) == set(np.flatnonzero(cores).tolist())
