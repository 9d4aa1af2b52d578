from pathlib import Path

import pytest

from archclust.io.opening import open_file


@pytest.fixture
def opened():
    """Opens one of the small simulated tables in faults/ as a project."""
    return lambda name: open_file(Path(__file__).with_name("faults") / f"{name}.csv")[0]
