import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

import archclust
from archclust.analysis.tables import TABLES

PROTEIN = pd.read_csv("resources/examples/protein.csv", index_col=0)


def test_a_data_frame_is_clustered_and_left_as_it_was():
    frame = PROTEIN.copy()
    study = archclust.analyse(frame, transform="none", method="average", k=3)
    assert study.heights == pytest.approx(linkage(PROTEIN, "average")[:, 2])
    assert study.labels.index.tolist() == PROTEIN.index.tolist() and frame.equals(PROTEIN)


def test_an_array_of_distances_is_recognised():
    study = archclust.analyse(squareform(pdist(PROTEIN)), method="complete", k=3)
    assert study.heights == pytest.approx(linkage(PROTEIN, "complete")[:, 2])


def test_every_table_can_be_had():
    table = pd.read_csv("resources/examples/pottery.csv")
    table.loc[0, "Region"] = None
    study = archclust.analyse(table, groups="Region", k=3, replicates=5, max_k=4, grid_methods=["ward"])
    of_quality = {"elements", "precision", "standards", "calibration", "outside_range", "disagreements", "kinds"}
    assert all(len(study.table(name)) for name in set(TABLES) - of_quality - {"column_means"})
    with pytest.raises(archclust.ArchClustError, match="no table “standards”"):
        study.table("standards")
    assert study.table("unknowns").index.tolist() == ["P01"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"kk": 3}, "no setting “kk”"), ({"k": "three"}, "wrong kind"), ({"transform": "zscore,log10"}, "cannot follow")],
)
def test_a_wrong_setting_is_named(settings, cause):
    with pytest.raises(archclust.ArchClustError, match=cause):
        archclust.analyse(PROTEIN, **settings)


def test_an_infinite_value_is_never_clustered():
    frame = PROTEIN.copy()
    frame.iloc[0, 0] = np.inf
    assert any("RedMeat: 1 missing or unusable" in note for note in archclust.analyse(frame, k=2).notes)


def test_the_examples_of_the_manual_run(tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", Path("docs/scripting.md").read_text(encoding="utf-8"), re.DOTALL)
    shutil.copy("resources/examples/pottery.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), names := {})
    assert names["study"].k == 3 and (tmp_path / "results.xlsx").exists()
