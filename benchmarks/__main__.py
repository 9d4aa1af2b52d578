"""Times ArchClust beside its peers, and checks its statistics by simulation. Prints Markdown tables."""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

SPEED = (
    "automatic_speed",
    "stability",
    "tree",
    "workbook",
    "window",
    "first_run",
    "alleles",
    "features",
    "jobs",
    "responsiveness",
)
VALIDATION = ("automatic", "untidy", "honesty", "clouds", "recovery", "holdout", "sourcing")
PARTS = (*SPEED, *VALIDATION)


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--quick", action="store_true", help="small sizes and few trials: the targets do not apply")
    parser.add_argument("--tables", type=Path, help="a folder of CSV tables; the program's examples by default")
    parser.add_argument(
        "--known",
        default="group,Class,GROUP,Code,CORE,Region,Site",
        help="the first of these columns that a table has holds its known groups (default: %(default)s)",
    )
    options = parser.parse_args()
    unknown = set(options.parts) - set(PARTS)
    if unknown:
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in options.parts or PARTS:
        part = import_module(f"benchmarks.{name}")
        print(f"\n## {name}\n\n{part.__doc__}\n", flush=True)
        part.run(options)


if __name__ == "__main__":
    main()
