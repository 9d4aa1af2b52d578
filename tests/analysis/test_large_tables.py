"""Limits and short cuts that only large tables reach, on simulated data."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

import archclust
from archclust.analysis.outliers import OUTLIERS
from archclust.cli import REFUSED, main


def test_the_outliers_of_a_large_table_are_those_that_measuring_every_object_finds():
    points = np.random.default_rng(0).normal(10, 1, (6000, 12))
    points[[5, 2500, 5999]] += 12 * np.eye(12)[:3]
    points[100:104] += 15  # far from the rest, but each other's neighbours
    reach = KDTree(points).query(points, 4)[0][:, -1]
    study = archclust.analyse(points, method="ward", transform=None, k=2)
    found = {outlier.item: outlier.remoteness for outlier in study._results.pipeline.get(OUTLIERS)}
    assert sorted(found) == [5, 2500, 5999] == np.flatnonzero(reach > 3 * np.median(reach)).tolist()
    assert list(found.values()) == pytest.approx(reach[list(found)] / np.median(reach), rel=0.01)


@pytest.fixture
def frame():
    """201 sources of two objects each."""
    frame = pd.DataFrame(np.random.default_rng(0).uniform(50, 90, (402, 3)), columns=["Rb", "Sr", "Zr"])
    frame.insert(0, "Source", [f"Outcrop {row // 2}" for row in range(402)])
    frame.insert(0, "ID", [f"S{row}" for row in range(402)])
    return frame


@pytest.mark.parametrize("command", [["membership"], ["run", "--k", "2"]])
def test_the_command_line_keeps_to_the_most_groups(command, frame, tmp_path, capsys):
    frame.to_csv(tmp_path / "many.csv", index=False)
    assert main([*command, str(tmp_path / "many.csv"), "--groups", "Source"]) == REFUSED
    assert "201 groups, and the most is 200" in capsys.readouterr().err


def test_appended_rows_keep_to_the_most_groups(frame, tmp_path, capsys):
    archclust.analyse(frame[:20], groups="Source", k=2).save(tmp_path / "few.archclust")
    frame[20:].to_csv(tmp_path / "more.csv", index=False)
    assert main(["run", str(tmp_path / "few.archclust"), "--append", str(tmp_path / "more.csv")]) == REFUSED
    assert "the most is 200" in capsys.readouterr().err
