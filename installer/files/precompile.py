"""Run by a new bundle's own Python: compiles every loop into the bundle's folder `compiled`, by using each."""

import runpy
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

import pandas as pd


def main() -> None:
    start = runpy.run_path(str(Path(sys.argv[1], "start.py")))
    start["set_up_numba"](start["SHIPPED_CODE"])  # before Numba is imported
    with tempfile.TemporaryDirectory() as scratch:
        use_everything(Path(scratch))
    missed = uncompiled_loops()
    if missed:
        sys.exit(f"These loops were not compiled: {', '.join(missed)}. Use them in {Path(__file__).name}.")


def use_everything(scratch: Path) -> None:
    import archclust
    from archclust.engine.catalogue import METHODS

    whole = example("obsidian")
    with_gaps = whole.copy()
    with_gaps.iloc[::7, -1] = None
    for table in (example("pottery"), example("protein"), whole, with_gaps):
        archclust.analyse(table).export(scratch / "results.xlsx")
    for table in (whole, with_gaps):
        for test in ("calibrated", "classical"):
            archclust.membership(table, groups="Source", test=test)

    recipes: list[dict[str, Any]] = [{"method": name} for name in METHODS]
    recipes.append({"method": "ward", "distance": "manhattan"})
    for recipe in recipes:
        archclust.analyse(with_gaps, stability=2, **recipe).export(scratch / "results.xlsx")
    study = archclust.analyse(example("pottery"), method="ward")
    study.table("recipes")
    study.export(scratch / "figures", "figures")


def example(name: str) -> pd.DataFrame:
    return pd.read_csv(str(files("archclust_resources") / "examples" / f"{name}.csv"))


def uncompiled_loops() -> list[str]:
    from numba.core.dispatcher import Dispatcher

    missed = set()
    for name, module in list(sys.modules.items()):
        if name.startswith("archclust."):
            loops = {title: each for title, each in vars(module).items() if isinstance(each, Dispatcher)}
            missed |= {f"{name}.{title}" for title, loop in loops.items() if not loop.signatures}
    return sorted(missed)


if __name__ == "__main__":
    main()
