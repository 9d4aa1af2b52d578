"""A sheet whose cells are set out anew, by object and variable."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace

import numpy as np

from .sheet import Sheet, Value, check_size


@dataclass
class Rearrangement:
    """Objects and variables are known by any key, and keep the order in which they first come."""

    source: Sheet
    headers: dict[Hashable, str] = field(default_factory=dict)
    places: dict[Hashable, dict[Hashable, tuple[int, int]]] = field(default_factory=dict)  # in the source

    def put(self, item: Hashable, variable: Hashable, header: str, place: tuple[int, int]) -> None:
        """Take the source's cell at `place` for this object and variable, unless they have one already."""
        self.headers.setdefault(variable, header)
        self.places.setdefault(item, {}).setdefault(variable, place)

    def sheet(self, *remarks: str) -> Sheet:
        """Make the sheet, with one header row and one row for each object."""
        check_size(len(self.places) + 1, len(self.headers))
        columns = {variable: column for column, variable in enumerate(self.headers)}
        origins = np.full((len(self.places) + 1, len(columns), 2), -1, np.int64)
        grid: list[list[Value]] = [list(self.headers.values())]
        for row, places in enumerate(self.places.values(), 1):
            cells: list[Value] = [""] * len(columns)
            for variable, place in places.items():
                cells[columns[variable]] = self.source.cells[place]
                origins[row, columns[variable]] = place
            grid.append(cells)
        numbering = "Rows and columns are counted as they now stand, and cells as in the file."
        return replace(
            self.source,
            grid=grid,
            lengths=(),
            hidden_rows=frozenset(),
            remarks=(*self.source.remarks, " ".join([*remarks, numbering])),
            origins=origins,
        )
