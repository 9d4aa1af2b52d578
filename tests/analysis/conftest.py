import numpy as np
import pytest

from archclust.analysis.results import analyse
from archclust.analysis.settings import configured
from archclust.io.arrays import project_from_data
from archclust.io.examples import open_example
from archclust.io.opening import open_file
from archclust.model.project import Project


@pytest.fixture
def project(tmp_path):
    """Makes one from an example's name, the text of a CSV file, an array or another project, with settings."""

    def project(data, **settings):
        if isinstance(data, str) and "\n" in data:
            (tmp_path / "table.csv").write_text(data, encoding="utf-8")
            data = open_file(tmp_path / "table.csv")[0]
        elif isinstance(data, str):
            data = open_example(data)
        elif not isinstance(data, Project):
            data = project_from_data(np.asarray(data), settings)
        return configured(data, settings)

    return project


@pytest.fixture
def run(project):
    return lambda data, **settings: analyse(project(data, **settings))


@pytest.fixture
def groups():
    """Simulates positive values in well-separated groups of equal size, one group after another."""

    def groups(k=3, size=12, variables=4, seed=0):
        rng = np.random.default_rng(seed)
        centres = np.array([rng.permutation(k) for _ in range(variables)]).T
        return np.exp(2 + np.repeat(centres, size, axis=0) + 0.08 * rng.standard_normal((k * size, variables)))

    return groups
