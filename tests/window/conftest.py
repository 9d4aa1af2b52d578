import gc
import threading

import pytest
from PySide6.QtCore import QEvent, QLocale
from PySide6.QtWidgets import QApplication

from archclust.analysis.pipeline import Cache
from archclust.io.examples import open_example
from tests.window.user import User
from ui.application import make_application
from ui.preferences import Preferences
from ui.window import Window


@pytest.fixture(scope="session")
def application(qapp):
    yield make_application()
    gc.enable()


@pytest.fixture
def user(application, qtbot, tmp_path, monkeypatch):
    """Someone in front of an empty window. Afterwards no dialog may be unanswered, and no thread or widget left."""
    QLocale.setDefault(QLocale("en_GB"))
    window = Window(Preferences(tmp_path / "home"))
    window.resize(1366, 730)
    window.show()
    user = User(window, qtbot, tmp_path, monkeypatch)
    yield user
    user.leave()
    window.deleteLater()
    qtbot.waitUntil(lambda: not any(t.name.startswith("archclust") for t in threading.enumerate()), timeout=60_000)
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    assert not user.surprises and not user.answers


@pytest.fixture
def pottery(user):
    user.example("Romano-British pottery")
    return user


@pytest.fixture
def ward_pottery(user):
    """The pottery under Ward's method on ranks."""
    user.window.show_project(open_example("pottery").with_recipe(method="ward"), Cache())
    user.settle()
    return user
