"""How a bundle starts: `python -I start.py PROGRAM [ARGUMENTS]`, where PROGRAM is archclust or archclust-cli."""

import ctypes
import os
import shutil
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from platformdirs import user_cache_path

MODULES = {"archclust": "archclust_ui.app", "archclust-cli": "archclust.cli"}
MB_ICONERROR = 0x10
SHIPPED_CODE = Path(__file__).with_name("compiled")
# What x86-64-v3 adds to older processors. Most that were made since 2015 have it all.
V3_FEATURES = ("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave")


def main() -> int:
    del sys.argv[0]  # so that the program finds its own name there
    sys.dont_write_bytecode = True  # nothing is written into the bundle, which may be signed
    for name in ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"):  # another program's plug-ins would crash this Qt
        os.environ.pop(name, None)
    try:
        set_up_numba(user_cache())
        return import_module(MODULES[sys.argv[0]]).main()
    except Exception:
        if sys.platform == "win32" and sys.stderr is None:  # under pythonw, which would end without a word
            text = f"ArchClust could not run. Installing it again may help.\n\n{traceback.format_exc(limit=-3)}"
            ctypes.windll.user32.MessageBoxW(None, text, "ArchClust", MB_ICONERROR)
        raise


def user_cache() -> Path:
    """Give this build's folder of compiled code for this user. It starts as a copy of what the bundle brings."""
    build = Path(__file__).with_name("build.txt").read_text(encoding="ascii")
    cache = user_cache_path("ArchClust", appauthor=False) / build
    copied = cache / "copied"
    with suppress(OSError):  # what is not there is compiled when it is needed
        if not copied.exists():
            cache.mkdir(parents=True, exist_ok=True)
            for file in SHIPPED_CODE.glob("*"):
                shutil.copyfile(file, cache / file.name)
            copied.touch()
    return cache


def set_up_numba(cache: Path) -> None:
    """Have Numba keep its code in `cache`, and make it for a whole family of processors where this one is of it."""
    from llvmlite.binding import get_host_cpu_features  # here, so that a failure to load it is shown

    os.environ["NUMBA_CACHE_DIR"] = str(cache)
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "bundle_cache.BundleLocator"
    if sys.platform == "darwin" and os.uname().machine == "arm64":
        os.environ.update(NUMBA_CPU_NAME="apple-m1", NUMBA_CPU_FEATURES="+neon")
    elif all(map(get_host_cpu_features().get, V3_FEATURES)):
        os.environ.update(NUMBA_CPU_NAME="x86-64-v3", NUMBA_CPU_FEATURES="+avx2")


if __name__ == "__main__":
    sys.exit(main())
