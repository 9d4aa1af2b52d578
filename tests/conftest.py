import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture
def project_of(tmp_path):
    """A project from the text of a CSV file."""
    from archclust.io.opening import open_file

    def project_of(text, name="table"):
        path = tmp_path / f"{name}.csv"
        path.write_text(text, encoding="utf-8")
        return open_file(path)[0]

    return project_of
