"""Joining a find catalogue: more descriptions beside the table, by id."""

from collections.abc import Iterable, Mapping, Sequence

from .groups import plain_label, unused_name
from .messages import ArchClustError
from .performing import perform
from .project import Project
from .steps import JoinCatalogue
from .table import Column, Role

Row = Sequence[str]


def likeliest_catalogue(sheets: Mapping[str, Sequence[Row]], ids: Iterable[str]) -> str:
    """Choose, of the sheets that name many of the objects, the one with most text: another may hold their analyses."""
    known = _plain_ids(ids)

    def merit(name: str) -> int:
        naming = [row for row in sheets[name] if known & _plain_ids(row)]
        words = [cell for row in naming for cell in row if cell[:1].isalpha()]
        return len(naming) + len(words)

    if not sheets:
        raise ArchClustError("The workbook has no worksheet. Choose a file that holds a table.")
    return max(sheets, key=merit)


def join(project: Project, title: str, rows: Sequence[Row]) -> Project:
    """Add the columns of a catalogue as descriptions. Its ids are in the column that holds most of this table's."""
    table = project.table
    known = _plain_ids(table.ids)
    hits = [len(known & _plain_ids(cells)) for cells in zip(*rows)]
    if not any(hits):
        raise ArchClustError(
            f"“{title}” has none of this table's ids, such as {table.ids[0]}. Spell them alike in both."
        )
    id_place = hits.index(max(hits))
    naming = [place for place, row in enumerate(rows) if plain_label(row[id_place]) in known]
    header = max(rows[: naming[0]], key=_filled_cells, default=[""] * len(hits))
    entries = _entries_by_id([rows[place] for place in naming], id_place, title)

    found = [entries.get(plain_label(name)) for name in table.ids]
    columns: list[Column] = []
    for place, heading in enumerate(header):
        texts = [entry[place] if entry else "" for entry in found]
        if place != id_place and any(texts):
            taken = [*table.names, *(column.name for column in columns)]
            name = unused_name(heading or f"Catalogue {place + 1}", taken)
            columns.append(Column.of_texts(name, Role.DESCRIPTION, texts))
    if not columns:
        raise ArchClustError(f"“{title}” has only ids for these objects. Choose a file with more columns.")
    unmatched = tuple(name for name, entry in zip(table.ids, found) if not entry)
    return perform(project, JoinCatalogue(title, tuple(columns), unmatched))


def _entries_by_id(rows: list[Row], id_place: int, title: str) -> dict[str, Row]:
    entries: dict[str, Row] = {}
    for row in rows:
        earlier = entries.setdefault(plain_label(row[id_place]), row)
        if earlier != row:
            raise ArchClustError(f"“{title}” has different entries for {row[id_place]}. Keep one row for each id.")
    return entries


def _plain_ids(names: Iterable[str]) -> set[str]:
    return {plain_label(name) for name in names} - {""}


def _filled_cells(row: Row) -> int:
    return sum(1 for cell in row if cell)
