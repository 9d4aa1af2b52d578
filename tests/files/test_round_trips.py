"""A table comes back the same from each format that the program writes."""

from dataclasses import replace

import numpy as np
import pytest

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse
from archclust.analysis.tables import TABLES
from archclust.engine.progress import ProgressMonitor
from archclust.figures.style import cell_colour
from archclust.io.opening import open_file
from archclust.io.plain_text import table_text
from archclust.io.project_file import save_project
from archclust.io.workbook import write_workbook
from archclust.model import edits, groups, preparation, table_edits
from archclust.model.table import Role
from archclust.publish.exports import export

NAMES = ["SiO2 (wt%)", "Al2O3 (wt%)", "FeO* (wt%)", "Rb (ppm)", "Sr (ppm)", "Au (ppb)", "Zr", "87Sr/86Sr"]
IDS = ["007", "NA", "1e3", "Žižkov 1", "Κνωσός", 'a "b"', "x;y,z", "007", "<b>", "3-4"]


def random_project(seed, project_of):
    rng = np.random.default_rng(seed)
    names, size = list(rng.permutation(NAMES)[: rng.integers(3, 9)]), rng.integers(8, 30)

    def cell():
        value = f"{rng.lognormal(0, 4):.{rng.integers(2, 12)}g}"
        return rng.choice([value, f"<{value}", "bdl", "", ">100", "0"], p=[0.85, 0.04, 0.03, 0.04, 0.02, 0.02])

    rows = [
        [
            '"{}"'.format(IDS[row % len(IDS)].replace('"', '""')),
            rng.choice(["Oxby", "Aske"]),
            *(cell() for _ in names),
            "0.25",
        ]
        for row in range(size)
    ]
    header = ["Sample", "Site", *names, names[0].split()[0] + " error"]
    project = project_of("\n".join(map(",".join, [header, *rows])))
    return edits.set_groups(project, groups.from_members({"G": range(4)})).with_recipe(k=2)


def as_csv(separator, decimal):
    def write(project, path):
        path.write_text(
            table_text(TABLES["data"].build(analyse(project)), separator, decimal), encoding="utf-8-sig", newline=""
        )

    return write


WRITERS = {
    "out.xlsx": lambda project, path: write_workbook(
        [TABLES["data"].build(analyse(project))], cell_colour, path, ProgressMonitor()
    ),
    "out.archclust": lambda project, path: save_project(project, Cache(), path),
    "point.csv": as_csv(",", "."),
    "comma.csv": as_csv(";", ","),
    "clipboard.txt": as_csv("\t", "."),
}


def assert_same_table(before, after):
    assert after.ids.tolist() == before.ids.tolist()
    assert [c.name for c in after.having(Role.MEASUREMENT)] == [c.name for c in before.having(Role.MEASUREMENT)]
    for column in before.columns[1:]:
        other = after.column(column.name)
        assert (other.role, other.unit, other.error_of) == (column.role, column.unit, column.error_of)
        assert other.status.tolist() == column.status.tolist()
        np.testing.assert_allclose(other.values, column.values, rtol=1e-14)


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("seed", range(12))
def test_round_trip(seed, name, project_of, tmp_path):
    project = random_project(seed, project_of)
    WRITERS[name](project, tmp_path / name)
    assert_same_table(project.table, open_file(tmp_path / name)[0].table)


def test_the_workbook_reads_back_with_the_roles_that_the_user_gave(project_of, tmp_path):
    project = project_of(
        "Sample,Rb (ppm),Sr (ppm),Zr (ppm),Density,Depth\n"
        + "".join(f"s{i},{i + 1},{9 - i},{i % 3 + 1},2.{i},{i}0\n" for i in range(8))
    )
    project = table_edits.set_role(preparation.add_ratio(project, "Rb", "Sr"), ["Density"], Role.MEASUREMENT)
    project = table_edits.set_role(project, ["Zr"], Role.AUXILIARY)
    project = table_edits.set_cells(table_edits.insert_rows(project, 2, 1), np.array([2]), {"Sample": ["bare"]})
    export("workbook", analyse(project), tmp_path / "out.xlsx", ProgressMonitor())
    assert_same_table(project.table, open_file(tmp_path / "out.xlsx")[0].table)


def test_the_workbook_reads_back_with_its_excluded_objects_and_unknowns(project_of, tmp_path):
    rows = "".join(f"s{i},{'average' if i % 3 else 'Lod'},{i + 1},0.5,{19 - i},{i % 3 + 1}\n" for i in range(9))
    project = project_of("Sample,State,Rb,Rb 2σ,Sr,Zr\n" + rows).with_recipe(k=2)
    table = replace(project.table, included=~np.isin(project.table.keys, [1, 2]))
    project = replace(project, table=table, unknowns=frozenset({2, 5}))
    export("workbook", analyse(project), tmp_path / "out.xlsx", ProgressMonitor())
    again = open_file(tmp_path / "out.xlsx")[0]
    assert_same_table(table, again.table)
    assert (again.table.included.tolist(), again.unknowns) == (table.included.tolist(), {2, 5})
    assert again.table.errors_of("Rb").sigmas == 2
