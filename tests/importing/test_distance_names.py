"""A matrix of simulated distances, with its names as people leave them."""

import numpy as np
import pytest

from archclust.model.messages import ArchClustError
from tests.importing.sherds import body, line

SITES = ["Ur", "Kish", "Susa", "Mari", "Ebla"]
PLACES = np.array([0, 1.5, 4, 9.25, 11])
DISTANCES = np.abs(PLACES - PLACES[:, None])
ROWS = body(DISTANCES, SITES)
WITH_SUMS = np.column_stack([DISTANCES, DISTANCES.sum(axis=1)])

MATRICES = {
    "capitals": line("", [site.upper() for site in SITES]) + ROWS,
    "another order": line("", SITES[::-1]) + body(DISTANCES[:, ::-1], SITES),
    "names last": line(SITES, "Site") + "".join(line(row, site) for row, site in zip(DISTANCES, SITES)),
    "a row of totals": line("", SITES) + ROWS + line("Total", DISTANCES.sum(axis=0)),
    "totals both ways": line("", SITES, "Total") + body(WITH_SUMS, SITES) + line("Total", WITH_SUMS.sum(axis=0)),
    "remarks": line("", SITES, "Remarks") + ROWS.replace("\n", ",checked\n"),
    "two header rows": "Site,Distance to,,,,\n" + line("", SITES) + ROWS,
    "a footnote": line("", SITES) + ROWS + "In kilometres\n",
}


@pytest.mark.parametrize("text", MATRICES.values(), ids=MATRICES)
def test_rows_and_columns_are_paired_by_name(read, text):
    result = read(text)
    assert result.table.holds_distances
    assert result.data == dict(zip(SITES, DISTANCES.tolist()))


def test_a_misspelt_name_is_refused(read):
    with pytest.raises(ArchClustError, match="the row “Kish” has no column"):
        read(line("Site", SITES).replace("Kish", "Kisch") + ROWS)
