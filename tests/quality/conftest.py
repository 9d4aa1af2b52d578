import pytest

from archclust import api


@pytest.fixture
def read(tmp_path):
    """Opens a text as a lab's file."""

    def opened(text, name="run"):
        path = tmp_path / f"{name}.csv"
        path.write_text(text, encoding="utf-8")
        return api.read(path)

    return opened
