import numpy as np
import pytest

from archclust.engine.source_scale import Measurements, fit_scale


@pytest.mark.parametrize("filler", [0, np.nan])
def test_a_variable_that_no_reference_gives_a_size_has_a_finite_scale(filler):
    values = np.column_stack([np.linspace(10, 20, 8), np.full(8, filler)])
    nowhere = np.zeros(values.shape, bool)
    measurements = Measurements(values=values, below=nowhere, above=nowhere)
    scale = fit_scale(measurements, np.repeat([0, 1], 4), 0.65, np.zeros(2, bool))
    assert np.isfinite(scale.knees).all()
