"""Long tables, and tables in several blocks."""

import numpy as np
import pytest

from archclust.model.cells import Status
from archclust.model.messages import ArchClustError
from archclust.model.table import Role
from tests.importing.sherds import CLEAN, DATA, HEADER, IDS, NAMES, VALUES, body, line, turned

ERRORS = (VALUES / 30).round(2)
LIMITS = np.full((8, 5), 0.05)
CELLS = [(IDS[row], NAMES[column], VALUES[row, column]) for row in range(8) for column in range(5)]


def long(header, pattern, cells=CELLS):
    rows = (
        pattern.format(id=name, e=element, v=value, n=number) for number, (name, element, value) in enumerate(cells)
    )
    return "\n".join([header, *rows]) + "\n"


SHAPES = {
    "long": long("Sample,Element,Concentration", "{id},{e},{v}"),
    "long, by element": long("id,variable,value", "{id},{e},{v}", sorted(CELLS, key=lambda cell: NAMES.index(cell[1]))),
    "long, in unknown words": long("Näyte,Alkuaine,Pitoisuus", "{id},{e},{v}"),
    "long, from a database": long(
        "ROW_ID,SAMPLE_NO,EASTING,CHEM_CODE,VALUE,UNIT,METHOD", "{n},{id},4000,{e},{v},ppm,XRF"
    ),
    "long, from a spectrometer": "Results\n\n"
    + long(
        "Sample ID,Analyte Name,Time,Int (Corr),RSD (Conc),Reported Conc (Samp),Samp Units",
        "{id},{e} 407.771,10:{n:02},9{n},1.{n},{v},mg/kg",
    ),
    "long, with the id written once": long(
        "Sample,Element,ppm",
        "{id},{e},{v}",
        [(name if element == "Rb" else "", element, value) for name, element, value in CELLS],
    ),
    "continued with other samples": turned(VALUES[:4], IDS[:4])
    + "\nTable 1 (continued)\n"
    + turned(VALUES[4:], IDS[4:]),
    "majors over traces": line("Sample", NAMES[:2])
    + body(VALUES[:, :2])
    + "\n"
    + line("Sample", NAMES[2:])
    + body(VALUES[::-1, 2:], IDS[::-1]),
    "normalised values too": "Concentrations\n" + turned() + "\nNormalised to chondrite\n" + turned(VALUES * 3),
}
WITH_ERRORS = {
    "long": long("Sample,Element,Value,Uncertainty (2σ)", "{id},{e},{v},0.5"),
    "in columns": "Concentrations, MDL filtered\n"
    + turned()
    + "\n2 sigma error\n"
    + turned(ERRORS * 0 + 0.5)
    + "\nMinimum detection limits (99% confidence)\n"
    + turned(LIMITS)
    + "\nMean raw CPS\n"
    + turned(VALUES * 900),
    "in rows": CLEAN + "\nErrors (2σ)\n" + HEADER + body(ERRORS * 0 + 0.5) + "\nLOD\n" + HEADER + body(LIMITS),
    "in other capitals": turned() + "\n2σ errors\n" + turned(ERRORS * 0 + 0.5).replace("Element,KX", "ELEMENT,kx"),
    "under a title alone": CLEAN + "\nUncertainties, 2 SE\n" + body(ERRORS * 0 + 0.5),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_of_one_table(read, shape):
    result = read(SHAPES[shape])
    assert (result.ids, result.data) == (IDS, DATA)


@pytest.mark.parametrize("shape", WITH_ERRORS)
def test_errors_come_with_their_values(read, shape):
    result = read(WITH_ERRORS[shape])
    assert (result.ids, result.data) == (IDS, DATA)
    errors = result.table.having(Role.ERROR)
    assert [(each.error_of, each.sigmas, each.values[3]) for each in errors] == [(name, 2, 0.5) for name in NAMES]


def test_a_long_table_with_units_flags_limits_and_descriptions(read):
    result = read(
        "Sample,Site,Analyte,Flag,Result,Units,MDL\n"
        "a,Ur,Fe,,2.5,%,0.1\na,Ur,Pb,<,5,ppm,5\nb,Kish,Fe,,30000,ppm,1000\nb,Kish,Pb,,lost,ppm,5\nc,Ur,Fe,,2,%,0.1\nc,Ur,Pb,,9,ppm,5\n"
    )
    assert (result.data, result.units) == ({"Fe": [2.5, 3, 2], "Pb": [None, None, 9]}, {"Fe": "wt%", "Pb": "ppm"})
    assert result.table.column("Pb").status[0] == Status.BELOW_DETECTION
    assert list(result.table.column("Site").texts) == ["Ur", "Kish", "Ur"]
    assert "E5 “lost”" in result.report


def test_a_sample_measured_again_is_another_reading_but_one_element_again_is_another_column(read):
    result = read(long("Sample,Element,Value", "{id},{e},{v}", [*CELLS, *CELLS[:5], (IDS[1], "Zn", 77)]))
    assert (result.ids, result.used) == ([*IDS, IDS[0]], NAMES)
    assert result.data["Zn (2)"][:3] == [None, 77, None]


def test_one_element_in_several_spellings(read):
    assert read("ID,Element,Value\na,Rb,1\na,Sr,2\nb,RB,3\nb,Sr.,4\nc,Rb,5\nc,Sr,6\n").data == {
        "Rb": [1, 3, 5],
        "Sr": [2, 4, 6],
    }


@pytest.mark.parametrize(
    ("header", "pattern", "cause"),
    [
        ("Element,Value", "{e},{v}", "which object"),
        ("Sample,Element,First,Second", "{id},{e},{v},{n}.5", "holds the values"),
    ],
)
def test_a_long_table_that_cannot_be_pivoted_is_refused(read, header, pattern, cause):
    with pytest.raises(ArchClustError, match=cause):
        read(long(header, pattern))


def test_a_column_of_metals_makes_no_long_table(read):
    result = read("Coin,Metal,Weight,Value\na,Ag,3.1,1\nb,Cu,9,2\nc,Ag,3.2,1\nd,Cu,8,2\n")
    assert result.data["Weight"] == [3.1, 9, 3.2, 8]


def test_the_same_samples_under_the_header_again_are_more_readings(read):
    assert read(CLEAN + "\n" + HEADER + body(VALUES + 1)).ids == IDS * 2


def test_blocks_of_other_objects_are_not_joined_by_their_running_numbers(read):
    result = read("No,Sample,Fe,Ca\n1,a,1,2\n2,b,3,4\n\nNo,Sample,Rb,Sr,Zr\n1,c,5,6,7\n2,d,7,8,9\n")
    assert result.data == {"Fe": [1, 3], "Ca": [2, 4]}
