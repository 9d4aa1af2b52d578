import numpy as np

from archclust.model import edits, groups, table_edits
from archclust.model.table import Role


def values(project, name):
    return project.table.column(name).values


def texts(project, name):
    column = project.table.column(name)
    return [column.text(row) for row in range(len(project.table))]


def typed(project, row, **cells):
    return table_edits.set_cells(project, np.array([row]), {name: [text] for name, text in cells.items()})


def grouped(project, name="Source"):
    found = groups.from_texts(project.table.column(name).texts, project.table.keys, name)
    return edits.set_groups(project, found, afresh=True)


def members(project):
    return {group.name: sorted(group.keys) for group in project.groups}


def ticked(project):
    return [column.name for column in project.recipe.variables(project.table)]


def assert_same_numbers(one, other):
    assert one.table.ids.tolist() == other.table.ids.tolist()
    assert sorted(ticked(one)) == sorted(ticked(other))
    for column in one.table.having(Role.MEASUREMENT, Role.ERROR, Role.AUXILIARY):
        twin = other.table.column(column.name)
        assert (twin.unit, twin.status.tolist()) == (column.unit, column.status.tolist()), column.name
        np.testing.assert_allclose(twin.values, column.values, rtol=1e-10, err_msg=column.name)
