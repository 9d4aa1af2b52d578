import pytest
import xlsxwriter

from archclust.io.importing import ReadOptions
from archclust.io.opening import open_file
from archclust.model.table import Role


class Result:
    """An import, in the plain terms that the tests compare."""

    def __init__(self, project):
        self.project = project
        self.table = project.table
        self.notes = project.import_report
        self.report = "\n".join(note.text for note in self.notes)
        self.ids = list(self.table.ids)
        measured = self.table.having(Role.MEASUREMENT)
        self.data = {
            c.name: [None if c.status[row] else x for row, x in enumerate(c.values.tolist())] for c in measured
        }
        self.units = {column.name: column.unit for column in measured}
        self.used = [column.name for column in measured if column.used]
        self.roles = {column.name: column.role for column in self.table.columns}


@pytest.fixture
def read(tmp_path):
    """Imports text, bytes or a path."""

    def read(content, **options):
        if isinstance(content, str | bytes):
            path = tmp_path / "table.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        return Result(open_file(content, ReadOptions(**options))[0])

    return read


@pytest.fixture
def workbook(tmp_path):
    """Writes sheets of rows; `edit(book, last_sheet)` adds formats and the like."""

    def workbook(edit=None, **sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for index, row in enumerate(rows):
                    sheet.write_row(index, 0, row)
            if edit:
                edit(book, sheet)
        return tmp_path / "book.xlsx"

    return workbook
