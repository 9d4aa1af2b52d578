"""Eight simulated sherds, which the tests write out in the ways of many labs."""

import numpy as np

IDS = [f"KX-{number:02}" for number in range(1, 9)]
NAMES = ["Rb", "Sr", "Zr", "Ba", "Zn"]
_CENTRES = np.repeat([[90, 300, 150, 600, 85], [170, 85, 260, 360, 50]], 4, axis=0)
VALUES = (_CENTRES * np.random.default_rng(3).lognormal(0, 0.05, (8, 5))).round(1)
DATA = dict(zip(NAMES, VALUES.T.tolist()))


def line(*parts):
    """Joins labels and rows of numbers with commas."""
    cells = []
    for part in parts:
        cells += [part] if isinstance(part, str) else [each if isinstance(each, str) else f"{each:g}" for each in part]
    return ",".join(cells) + "\n"


def body(values=VALUES, ids=IDS):
    return "".join(line(name, row) for name, row in zip(ids, values))


def turned(values=VALUES, ids=IDS, names=NAMES):
    return line("Element", ids) + body(np.transpose(values), names)


HEADER = line("Sample", NAMES)
CLEAN = HEADER + body()
