"""For Windows: a setup program that installs for one user. It builds on Linux as on Windows."""

from pathlib import Path

from .bundle import assemble
from .icons import write_icon
from .launch import say
from .targets import FILES, PYTHON_VERSION, VERSION, Target
from .tools import require, run


def build(target: Target, scratch: Path, output: Path, quick: bool) -> list[Path]:
    """Build the setup program in `output`, and give its path."""
    require("makensis", "Install NSIS 3, and put its folder on the PATH.", "nsis")
    bundle = scratch / "ArchClust"
    setup = output / f"{target.title}-setup.exe"
    assemble(target, bundle, scratch)
    write_icon(bundle / "archclust.ico")
    for name in ("archclust", "archclust-cli"):
        script = f'@"%~dp0python\\python.exe" -I "%~dp0start.py" {name} %*\n'
        (bundle / f"{name}.cmd").write_text(script, encoding="ascii", newline="\r\n")
    say("Compressing")
    definitions = {
        "BUNDLE": bundle,
        "SETUP": setup,
        "VERSION": VERSION,
        "PYTHON_DLL": f"python{PYTHON_VERSION.replace('.', '')}.dll",
        "COMPRESSOR": "zlib" if quick else "/SOLID lzma",
    }
    defines = [f"-D{name}={value}" for name, value in definitions.items()]
    run("makensis", "-V2", "-WX", *defines, FILES / "setup.nsi")
    return [setup]
