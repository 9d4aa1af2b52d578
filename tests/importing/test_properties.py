import csv
import io
import math

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from archclust.io.importing import ColumnPlan, Sheet, build_table, guess_layout, sheet_from_text
from archclust.io.importing.numeric import ColumnCells, read_numbers
from archclust.io.importing.sheet import kinds_of
from archclust.model.cells import Status, format_number, is_a_code, parse_cell
from archclust.model.chemistry import pretty, recognise
from archclust.model.messages import ArchClustError
from archclust.model.table import Role

quick = settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)

WORDS = "ID|Sample|Fe|SiO2|Ca|Rb|Fe Err|±|Units|ppm|%|mean|SD|n.d.|<1|1,234|1,5|2.5|7|12 ± 3|5%|NA|X|Y|Total|=A1|||"
words = st.sampled_from(WORDS.split("|"))
texts = st.one_of(words, st.text("0123456789.,<±()%e-+ '"), st.text(max_size=12))
values = st.one_of(words, words, texts.map(str.strip), st.floats(allow_nan=False, allow_infinity=False))
grids = st.integers(1, 6).flatmap(lambda width: st.lists(st.lists(values, min_size=width, max_size=width), max_size=7))


def gives_a_sound_table_or_a_refusal(make_sheet):
    try:
        sheet = make_sheet()
        table = build_table(sheet, guess_layout(sheet)).table
    except ArchClustError as refusal:
        return str(refusal).endswith(".")
    return (
        table.columns[0].role == Role.ID
        and len(table.names) == len(table.columns)
        and all(len(column.values) == len(table) for column in table.columns)
        and all(column.error_of in table.names for column in table.having(Role.ERROR))
    )


@quick
@given(texts, st.sampled_from(["", ".", ","]))
def test_any_text_is_a_cell_and_a_header(text, decimal):
    cell = parse_cell(text, decimal)
    assert cell.status != Status.MEASURED or math.isfinite(cell.value)
    assert len(pretty(text)) == len(text)
    assert recognise(text) is None or recognise(text).formula


@quick
@given(st.from_regex(r"(?:[A-Za-z]{1,3}|lt|GT|nd|lod|tr|bdl|over|na)[0-9_-]{1,4}", fullmatch=True))
def test_no_code_is_a_number_or_a_limit(text):
    assert not is_a_code(text) or parse_cell(text).status == Status.UNREADABLE


@quick
@given(st.from_regex(r"-?[0-9]{0,4}[.,]?[0-9]{0,5}(?:e-?[0-9])?", fullmatch=True), st.sampled_from(".,"))
def test_a_number_is_read_in_a_column_as_it_is_alone(text, decimal):
    cells = np.array([text], object)
    plan = ColumnPlan(0, "x", "x", Role.MEASUREMENT)
    column = read_numbers(plan, ColumnCells(cells, kinds_of(cells)), decimal, None).column
    alone = parse_cell(text, decimal)
    np.testing.assert_equal((column.values[0], column.status[0]), (alone.value, alone.status))


@quick
@given(st.floats(-1e300, 1e300))
def test_a_number_as_shown_reads_back(value):
    assert math.isclose(parse_cell(format_number(value)).value, value, rel_tol=1e-14)


@quick
@given(grids)
def test_any_grid(grid):
    assert gives_a_sound_table_or_a_refusal(lambda: Sheet("any", grid))


@quick
@given(st.lists(st.one_of(texts, st.sampled_from(',,,;\t\n\n" ')), max_size=40).map("".join))
def test_any_text(text):
    assert gives_a_sound_table_or_a_refusal(lambda: sheet_from_text(text))


ids = st.from_regex(r'[0-9][0-9A-Z,;"é-]{0,5}', fullmatch=True)
per_cents = st.floats(0.001, 100).map(lambda value: round(value, 4))
parts_per_million = st.floats(0.001, 1e6).map(lambda value: round(value, 4))
rows = st.lists(st.tuples(ids, per_cents, st.none() | per_cents, st.none() | parts_per_million), min_size=1, max_size=6)


@settings(quick, max_examples=40)
@given(rows, st.sampled_from(",\t"))
def test_tables_round_trip(read, workbook, rows, separator):
    grid = [["Sample", "SiO2 (wt%)", "Fe2O3 (wt%)", "Rb (ppm)"], *rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(grid)
    for result in (read(text.getvalue().encode("utf-8-sig")), read(workbook(Data=grid))):
        assert list(zip(result.ids, *result.data.values())) == rows
        assert result.units == {"SiO2": "wt%", "Fe2O3": "wt%", "Rb": "ppm"}
