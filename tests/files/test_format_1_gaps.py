"""ArchClust 0.1.0 saved this fixture, of simulated data: 6 of 16 objects lack most variables, and S9 has Pb >10000."""

import numpy as np

from archclust.analysis.pipeline import Cache
from archclust.analysis.results import analyse
from archclust.io.project_file import open_project
from archclust.model.table_edits import set_cells
from tests.files.full_project import FIXTURES

FIXTURE = FIXTURES / "version-1-gaps.archclust"


def test_it_keeps_the_objects_and_variables_that_it_showed():
    project, saved = open_project(FIXTURE)
    for cache in (saved, Cache()):
        results = analyse(project, cache)
        assert results.names.tolist() == [f"S{row}" for row in range(6, 16)]
        assert results.labels.tolist() == [1, 2] * 5
        assert len(results.prepared.measured.names) == 8


def test_a_value_above_range_is_estimated_as_it_was_until_it_is_typed_again():
    project, _ = open_project(FIXTURE)
    assert analyse(project, Cache()).prepared.measured.values[3, 7] < 300
    assert any("above range" in note.text and note.keys == (9,) for note in analyse(project, Cache()).notes)
    typed = set_cells(project, np.array([9]), {"Pb": [">10000"]})
    assert analyse(typed, Cache()).prepared.measured.values[3, 7] == 10000
