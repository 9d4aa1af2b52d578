"""A folder of results is replaced whole or not at all, and a wide table loses no column."""

import errno
from pathlib import Path

import openpyxl
import pytest

from archclust.analysis.tables.shape import Field, ResultTable
from archclust.engine.progress import ProgressMonitor
from archclust.io import workbook
from archclust.io.safe_write import replacing_together
from archclust.model.messages import ArchClustError

NAMES = ("figures/biplot.pdf", "methods.txt", "report.pdf", "results.xlsx")


def write_all(folder, text, names=NAMES):
    with replacing_together(folder, outdated=list(folder.glob("*.nwk"))) as drafts:
        for name in names:
            (drafts / name).parent.mkdir(exist_ok=True)
            (drafts / name).write_text(text)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("held", [*NAMES, "tree.nwk"])
def test_a_file_that_a_viewer_holds_leaves_the_whole_folder_as_it_was(tmp_path, monkeypatch, held):
    write_all(tmp_path, "old", (*NAMES, "tree.nwk"))
    before = contents(tmp_path)
    rename = Path.rename

    def as_on_windows(source, target):
        if tmp_path / held in (source, target):
            raise PermissionError(errno.EACCES, "used by another process")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    with pytest.raises(ArchClustError, match=f"{Path(held).name} could not be written. It is open in another"):
        write_all(tmp_path, "new")
    assert contents(tmp_path) == before
    assert not list(tmp_path.glob(".*"))


def test_a_failure_while_writing_changes_nothing(tmp_path):
    write_all(tmp_path, "old")
    with pytest.raises(ArchClustError), replacing_together(tmp_path) as drafts:
        (drafts / "methods.txt").write_text("new")
        raise ArchClustError("The report failed.")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "old")


def test_outdated_files_are_set_aside_and_the_users_own_stay(tmp_path):
    write_all(tmp_path, "old", (*NAMES, "tree.nwk", "my notes.txt"))
    write_all(tmp_path, "new")
    assert contents(tmp_path) == dict.fromkeys(NAMES, "new") | {"earlier/tree.nwk": "old", "my notes.txt": "old"}


def test_a_table_wider_than_a_sheet_goes_on_over_several(tmp_path):
    fields = [Field("ID", ["a"]), *(Field(f"v{number}", [float(number)]) for number in range(20_000))]
    workbook.write_workbook([ResultTable("Data", fields)], lambda *_: "", tmp_path / "wide.xlsx", ProgressMonitor())
    book = openpyxl.load_workbook(tmp_path / "wide.xlsx", read_only=True)
    assert book.sheetnames == ["Data, 1 of 2", "Data, 2 of 2"]
    rows = [list(sheet.values) for sheet in book]
    assert [sheet[1][0] for sheet in rows] == ["a", "a"]
    assert [value for sheet in rows for value in sheet[1][1:]] == list(range(20_000))
    assert "runs over 2 sheets" in rows[0][-1][0]


def test_a_sheet_keeps_as_much_of_its_name_as_excel_allows(tmp_path):
    tables = [ResultTable(title, [Field("a", ["b"])]) for title in ("What sets the clusters apart", "x" * 40, "x" * 41)]
    workbook.write_workbook(tables, lambda *_: "", tmp_path / "a.xlsx", ProgressMonitor())
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames == [tables[0].title, "x" * 31, "x" * 29 + " 2"]
