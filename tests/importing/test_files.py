import zipfile
from pathlib import Path

import openpyxl
import pytest

from archclust.io.importing import read_sheets
from archclust.io.importing import workbook as workbook_module
from archclust.model.cells import Status
from archclust.model.messages import ArchClustError

FAULTS = Path(__file__).with_name("faults")
ROWS = [["ID", "SiO2", "CaO", "Rb"], [101, 60.5, "4.5", 110], [102, 62, 5.5, 95]]
DATA = {"SiO2": [60.5, 62], "CaO": [4.5, 5.5], "Rb": [110, 95]}


def test_the_data_sheet_is_found_among_others(read, workbook):
    path = workbook(Notes=[["Voltage", 40], ["Current", 10]] * 9, Empty=[], Results=ROWS)
    result = read(path)
    assert (result.ids, result.data) == (["101", "102"], DATA)
    assert "“Notes”" in result.report
    assert [sheet.name for sheet in read_sheets(path)] == ["Notes", "Empty", "Results"]


def test_a_sheet_called_data_goes_before_larger_ones(read, workbook):
    path = workbook(Data=ROWS, Scores=ROWS + ROWS[1:])
    assert (len(read(path).ids), len(read(path, sheet="scores").ids)) == (2, 4)


def test_nd_defined_on_another_sheet(read, workbook):
    path = workbook(Notes=[["n.d. = not detected"]], Data=[*ROWS, [103, 61, "n.d.", 90]])
    assert read(path).table.column("CaO").status[2] == Status.BELOW_DETECTION


def test_percent_formats_are_read_as_shown(read, workbook):
    def edit(book, sheet):
        sheet.write_column(1, 1, [0.605, 0.62], book.add_format({"num_format": "0.0%"}))
        sheet.write_column(1, 2, [4.5, 5.5], book.add_format({"num_format": '0.0"%"'}))

    result = read(workbook(edit, Data=ROWS))
    assert (result.data, result.units["SiO2"]) == (DATA, "wt%")


def open_document(folder, repeats):
    def row(*cells):
        return (
            f"<table:table-row>{''.join(f'<table:table-cell {c}</table:table-cell>' for c in cells)}</table:table-row>"
        )

    names = [f'office:value-type="string"><text:p>{name}</text:p>' for name in ("Fe", "Ca")]
    values = f'office:value-type="percentage" office:value="0.071" table:number-columns-repeated="{repeats}">'
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<table:table table:name="S">{row(*names)}{row(values)}</table:table>'
    with zipfile.ZipFile(folder / "book.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:document-content {spaces}>{table}</office:document-content>")
    return folder / "book.ods"


def test_open_document_percentages(read, tmp_path):
    assert read(open_document(tmp_path, 2)).data == {"Fe": [7.1], "Ca": [7.1]}


def test_an_open_document_cell_repeated_too_often_is_refused(read, tmp_path):
    with pytest.raises(ArchClustError, match="too large"):
        read(open_document(tmp_path, 50_000_000))


def test_formulas_never_calculated_are_unreadable(read, tmp_path):
    book = openpyxl.Workbook()
    for row in [*ROWS, [103, "=B2+1", 3, "#REF!"]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    result = read(tmp_path / "book.xlsx")
    assert [result.table.column(name).status[2] for name in ("SiO2", "Rb")] == [Status.UNREADABLE] * 2
    assert "B4 “=B2+1”" in result.report


def test_a_formulas_placeholder_zero_is_not_a_measurement(read, workbook):
    rows = [*ROWS, [103, "=B2+1", 3, 90]]
    assert read(workbook(Data=rows)).data["SiO2"][2] is None
    calculated = workbook(lambda book, sheet: sheet.write_formula("B4", "=B2+1", None, 61.5), Data=rows)
    assert read(calculated).data["SiO2"][2] == 61.5


def test_hidden_rows_and_merged_cells(read, workbook):
    def edit(book, sheet):
        sheet.set_row(2, options={"hidden": True})
        sheet.write(0, 4, "Site")
        sheet.merge_range(1, 4, 2, 4, "Ur")

    result = read(workbook(edit, Data=ROWS))
    assert (result.data, list(result.table.column("Site").texts)) == (DATA, ["Ur", "Ur"])
    assert "read all the same: row 3" in result.report


def test_text_under_a_workbooks_name_in_a_windows_encoding(read, tmp_path):
    (tmp_path / "export.xls").write_bytes("Probe\tFe\tCa\nMühlberg Süd\t1\t2\nGroßenhain\t3\t4\n".encode("cp1252"))
    assert read(tmp_path / "export.xls").ids == ["Mühlberg Süd", "Großenhain"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("\n,,\n", "empty"),
        ("ID,Fe,Ca\n", "no numbers"),
        ("ID,Kiln\na,1\nb,2\n", "No column of measurements"),
        (bytes(range(256)) * 9, "neither a workbook nor text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("<html><table></table></html>", "web page"),
        ("ID,Fe,Ca\na,1.5,2\nb,1,5,2\n", "Row 3 has 4 fields"),
        ("ID,Fe,Ca\na,1,5,2,5\nb,3,5,4,5\n", "Row 2 has 5 fields"),
        ("ID Fe Ca\na 1.5 2\nb 2\n", "Row 3 has 2 fields"),
        ('ID,Fe,Ca\na,1,2\n"b,3,4\nc,5,6\n', "Line 3 opens a quotation mark"),
        pytest.param("Fe,Ca\n" + "1,2\n" * 102_000, "too large", id="long"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(ArchClustError, match=cause):
        read(content)


def test_refusals_of_paths_and_sheets(read, workbook, tmp_path):
    with pytest.raises(ArchClustError, match="no file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(ArchClustError, match="folder"):
        read(tmp_path)
    with pytest.raises(ArchClustError, match="Choose from “Data”"):
        read(workbook(Data=ROWS), sheet="Other")


def test_a_stray_cell_in_the_far_corner_is_refused_before_reading(read, workbook):
    with pytest.raises(ArchClustError, match="too large"):
        read(workbook(lambda book, sheet: sheet.write(90_000, 16_000, 1), Data=ROWS))


def test_a_workbook_that_unpacks_to_too_much_is_refused(read, workbook, monkeypatch):
    monkeypatch.setattr(workbook_module, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ArchClustError, match="unpacks"):
        read(workbook(Data=ROWS))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            ("cp1252", names)
            for names in ("Nîmes Sèvres", "Cerámica Nariño", "Århus Tønder", "São µg", "Forlì Città", "Köln ±")
        ),
        ("cp1251", "Новгород Псков"),
        ("utf-16", "Κνωσός Łódź"),
        ("utf-8", "Κνωσός Łódź"),
    ],
)
def test_accented_names_survive(read, encoding, names):
    rows = "".join(f"{name};{number};{number + 7}\n" for number, name in enumerate(names.split() * 6))
    assert read(f"Sample;Rb;Sr\n{rows}".encode(encoding)).ids[:2] == names.split()


def test_a_workbook_with_macros(read, workbook):
    path = workbook(Data=[["Sample", "Rb", "Sr"], ["a", 1, 2], ["b", 3, 4]])
    book = openpyxl.load_workbook(path, keep_vba=True)
    book.save(path.with_suffix(".xlsm"))
    assert read(path.with_suffix(".xlsm")).data == {"Rb": [1, 3], "Sr": [2, 4]}


@pytest.mark.parametrize(
    ("number_format", "value", "text"),
    [
        ('"<"0.0', 5, "<5"),
        ("\\<0", 5, "<5"),
        ('[<2]"<"0;0', 1, "<1"),
        ('[<2]"<"0;0', 7, "7"),
        ('[<0.5]"<0.5";0.00', 0.2, "<0.5"),
        ('0.0;"<"0.0', -5, "<5"),
        ('0;-0;"b.d."', 0, "b.d."),
        ('"> "0', 50, ">50"),
        ('0.0" ppm";[Red]-0.0', 5, "5"),
    ],
)
def test_a_limit_in_the_number_format(read, workbook, number_format, value, text):
    def edit(book, sheet):
        sheet.write(1, 3, value, book.add_format({"num_format": number_format}))

    assert read(workbook(edit, Data=ROWS)).table.column("Rb").text(0) == text


def test_percent_formats_in_an_old_workbook(read):
    assert read(FAULTS / "percent_format_half.xls").data["SiO2"] == [70, 71, 72, 73, 74, 75]


@pytest.mark.parametrize("name", ["merged_site.xls", "merged_site.ods"])
def test_merged_texts_and_numbers_are_filled_in_every_format(read, name):
    table = read(FAULTS / name).table
    assert list(table.column("Kiln").texts) == [f"Kiln {letter}" for letter in "AAABBBCCC"]
    assert list(table.column("Group").texts) == list("111222333")


def test_text_with_few_words_is_decoded(read):
    assert read(FAULTS / "utf8_subscripts.csv").used[:2] == ["SiO2", "Al2O3"]
    assert read(FAULTS / "dense_pm_cp1252.csv").table.column("SiO2 error").values[0] == 0.9


def test_the_encoding_and_the_separator_can_be_chosen(read):
    assert read(FAULTS / "enc_de_mac_roman.csv", encoding="mac-roman").table.column("Site").texts[0] == "Köln"
    assert read("ID:Fe:Ca\na:1:2\n", separator=":").data == {"Fe": [1], "Ca": [2]}
    assert read("ID\tFe\tCa\na\t1\t2\n", separator="tab").data == {"Fe": [1], "Ca": [2]}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "no encoding"),
        ({"encoding": "utf-8"}, "not text in utf-8"),
        ({"separator": "ab"}, "no separator"),
        ({"fill_down": ["Kiln"]}, "no column of text"),
    ],
)
def test_a_wrong_choice_is_refused(read, options, cause):
    with pytest.raises(ArchClustError, match=cause):
        read(FAULTS / "enc_de_mac_roman.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        'ID,Fe,Ca,Source\na,1.5,2,"Doe, A., 1999, A title, A press, A town\n"\nb,3,4,"Roe,\nB."\n',
        'ID,"Fe\n(%)","Ca\n(%)"\na,1.5,2\nb,3,4\n',
        "Site,Fe,Ca\na,Ur,1.5,2\nb,Ur,3,4\n",
        "ID;Fe;Ca\na;1,5±0,4;2,0±0,1\nb;3,0±0,4;4,0±0,2\n",
        "ID\tFe, %\tCa, %\na\t1,5 ± 0,4\t2,0 ± 0,1\nb\t3,0 ± 0,4\t4,0 ± 0,2\n",
    ],
)
def test_valid_text_that_is_hard_to_split(read, text):
    result = read(text)
    assert (result.ids, result.data) == (["a", "b"], {"Fe": [1.5, 3], "Ca": [2, 4]})


def test_ditto_marks_do_not_swallow_a_row(read):
    with pytest.raises(ArchClustError, match="Line 3 opens a quotation mark"):
        read('ID,Site,Fe,Ca\na,Ur,1,2\nb,",3,4\nc,",5,6\n')


def test_a_binary_workbook_with_a_percent_format_is_refused(read, tmp_path):
    begin_cell_styles = b"\xe9\x04\x04" + bytes(4)
    style_with_format_10 = b"\x2f\x10" + b"\x00\x00\x0a\x00" + bytes(12)
    with zipfile.ZipFile(tmp_path / "book.xlsb", "w") as archive:
        archive.writestr("xl/styles.bin", begin_cell_styles + style_with_format_10)
    with pytest.raises(ArchClustError, match=r"Save it as \.xlsx"):
        read(tmp_path / "book.xlsb")
