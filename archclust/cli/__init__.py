"""archclust-cli: the window's work without Qt. Results go to standard output, and notes to standard error."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from ..model.messages import ArchClustError

REFUSED = 2
INTERRUPTED = 130  # as a shell reports Ctrl+C
COLLECT_AFTER = 300_000  # new objects; at Python's own rate, collecting takes half a second of a large run


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and give the exit status."""
    gc.set_threshold(COLLECT_AFTER)
    atexit.register(gc.freeze)  # or Python would go through every object of Numba's several times, as it ends
    from .arguments import parser  # these load Numba, which is quicker with the collector held back
    from .commands import COMMANDS

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = vars(parser().parse_args(arguments))
        COMMANDS[options.pop("command")](options)
        sys.stdout.flush()
    except ArchClustError as refusal:
        print(" ".join(str(refusal).split()), file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("There is not enough memory for this. Use Ward or k-means with the Euclidean distance.", file=sys.stderr)
        return REFUSED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
