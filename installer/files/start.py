"""How a bundle starts: `python -I start.py PROGRAM [ARGUMENTS]`, where PROGRAM is archclust or archclust-cli."""

import ctypes
import os
import sys
import traceback
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_path

MODULES = {"archclust": "archclust_ui.app", "archclust-cli": "archclust.cli"}
MB_ICONERROR = 0x10


def main() -> int:
    del sys.argv[0]  # so that the program finds its own name there
    sys.dont_write_bytecode = True  # nothing is written into the bundle, which may be signed
    for name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):  # another program's plug-ins would crash this Qt
        os.environ.pop(name, None)
    # One cache a build: numba notices a change in a function's own file, but not in the functions that it calls.
    build = Path(__file__).with_name("build.txt").read_text(encoding="ascii")
    os.environ["NUMBA_CACHE_DIR"] = str(user_cache_path("ArchClust", appauthor=False) / build)
    try:
        return import_module(MODULES[sys.argv[0]]).main()
    except Exception:
        if sys.platform == "win32" and sys.stderr is None:  # under pythonw, which would end without a word
            text = f"ArchClust could not run. Installing it again may help.\n\n{traceback.format_exc(limit=-3)}"
            ctypes.windll.user32.MessageBoxW(None, text, "ArchClust", MB_ICONERROR)
        raise


if __name__ == "__main__":
    sys.exit(main())
