"""archclust-cli: the window's work without Qt. Results go to standard output, and notes to standard error."""

import io
import os
import sys
from collections.abc import Sequence

from ..model.messages import ArchClustError
from .arguments import parser
from .commands import COMMANDS


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = vars(parser().parse_args(arguments))
        COMMANDS[options.pop("command")](options)
        sys.stdout.flush()
    except ArchClustError as refusal:
        print(" ".join(str(refusal).split()), file=sys.stderr)
        return 2
    except MemoryError:
        print("There is not enough memory for this. Use Ward or k-means with the Euclidean distance.", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
