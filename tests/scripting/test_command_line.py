import json
import subprocess
import sys

import pytest

from archclust.cli import main

PROTEIN = "resources/examples/protein.csv"


@pytest.fixture
def cli(capsys):
    def cli(*words, status=0):
        assert main([str(word) for word in words]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words and not status else (out, err)

    return cli


def test_read(cli, tmp_path):
    (tmp_path / "a.csv").write_text("Sample;SIO2(WT%);Rb;Total\n007;60,5;1;99\nNA;<0,5;2;98\nc;;3;97\nd;oops;4;96\n")
    assert cli("read", tmp_path / "a.csv", "--json") == {
        "ids": ["007", "NA", "c", "d"],
        "variables": [
            {"name": "SiO2", "header": "SIO2(WT%)", "unit": "wt%"},
            {"name": "Rb", "header": "Rb", "unit": ""},
        ],
        "kinds": ["sample"] * 4,
        "values": [[60.5, 1], [None, 2], [None, 3], [None, 4]],
        "status": [[status, "measured"] for status in ("measured", "below_detection", "missing", "unreadable")],
    }


def test_run_gives_the_published_sums_of_squares(cli):
    found = cli("run", PROTEIN, "--transform", "clr", "--method", "kmeans", "--k", 4, "--json")
    assert [found[key] for key in ("wss", "bss", "tss")] == pytest.approx([21.2, 42.4, 63.6], abs=0.05)
    assert [found["labels"].count(label) for label in (1, 2, 3, 4)] == [5, 11, 5, 4] and not found["stability"]


def test_without_k_stability_runs_and_suggests_it(cli):
    found = cli("run", "resources/examples/pottery.csv", "--max-k", 5, "--json")
    assert list(found["stability"]) == ["2", "3", "4", "5"] and max(found["labels"]) == found["suggested_k"] == 3
    assert len(found["stability"]["4"]["jaccard"]) == 4 and len(found["stability"]["4"]["reliability"]) == 45


def test_a_projects_settings_are_the_defaults(cli, tmp_path):
    first = cli(
        "run",
        PROTEIN,
        "--variables",
        "fish,Milk,Eggs",
        "--method",
        "average",
        "--k",
        5,
        "--save",
        tmp_path / "a.archclust",
        "--json",
    )
    assert cli("run", tmp_path / "a.archclust", "--json") == first
    assert max(cli("run", tmp_path / "a.archclust", "--k", 2, "--json")["labels"]) == 2


def test_compare_and_sensitivity(cli):
    found = cli(
        "run",
        PROTEIN,
        "--k",
        3,
        "--max-k",
        3,
        "--compare",
        "--grid-transforms",
        "ranks",
        "log10,zscore",
        "--grid-methods",
        "ward",
        "--sensitivity",
        "--json",
    )
    assert [recipe["transform"] for recipe in found["recipes"]] == [["ranks"], ["log10", "zscore"]]
    assert (
        found["recipes"][0]["labels"] == found["labels"]
        and len(found["consensus"]) == 25
        and len(found["sensitivity"]) == 9
    )


def test_membership_gives_the_worked_example(cli, tmp_path):
    points = [(1, 2), (2, 1), (3, 4), (4, 3), (5, 6), (6, 5)]
    (tmp_path / "a.csv").write_text("ID,Group,u,v\n" + "".join(f"m{x},A,{x},{y}\n" for x, y in points) + "find,,5,2\n")
    found = cli("membership", tmp_path / "a.csv", "--groups", "Group", "--transform", "none", "--json")
    assert found["groups"] == ["A"] and [found["probabilities"][row][0] for row in (6, 0)] == pytest.approx(
        [0.191406, 0.353553], abs=1e-6
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run", "absent.csv"], "no file"),
        (["run", PROTEIN, "--method", "kmeans", "--distance", "manhattan"], "Euclidean type"),
        (["run", PROTEIN, "--method", "wart"], "no method “wart”"),
        (["run", PROTEIN, "--variables", "Fish,Chips"], "no column “Chips”"),
        (["run", PROTEIN, "--k", "26"], "K must be"),
        (["run", PROTEIN, "--k", "three"], "--k"),
        (["run", PROTEIN, "--k", "3", "--methods", PROTEIN], "would overwrite"),
        (["run", PROTEIN, "--k", "3", "--out", "no/such/folder.xlsx"], "folder does not exist"),
        (["membership", PROTEIN], "--groups"),
    ],
)
def test_a_refusal_is_one_line_and_status_2(cli, words, cause):
    out, err = cli(*words, status=2)
    assert not out and cause in err.splitlines()[-1]


def test_it_runs_without_loading_qt():
    code = f"import sys; from archclust.cli import main; main(['run', {PROTEIN!r}, '--k', '2'])"
    code += "; assert 'PySide6' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.startswith(
        "Country\tCluster\n"
    )
