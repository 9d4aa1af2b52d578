"""Computations on worker threads, one in each lane, of which only the newest is heard."""

import os
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from ..engine.progress import Cancelled, ProgressMonitor
from ..model.messages import ArchClustError

Post = Callable[[Callable[[], None]], None]  # runs a call on the thread that owns the state

MOST_AT_ONCE = 12
NO_MEMORY = "There is not enough memory for this. Use Ward or k-means with the Euclidean distance, or fewer objects."
UNEXPECTED = "An unexpected error stopped this. Your work is unharmed, and can be saved."


def _give_way() -> None:
    """To the window's thread. On Linux this is a thread's own, and passes to those that it starts."""
    if sys.platform == "linux":
        os.nice(5)


class Job:
    def __init__(self, key: Hashable, draft: Callable[["Job", object], None]) -> None:
        self.key, self.doing = key, "Working"
        self.share: float | None = None
        self.monitor = ProgressMonitor(self._note, partial(draft, self))

    def _note(self, doing: str, share: float | None) -> None:
        self.doing, self.share = doing, share


class Jobs:
    def __init__(self, post: Post) -> None:
        self.running: dict[Hashable, Job] = {}
        self._post, self._pool = post, ThreadPoolExecutor(MOST_AT_ONCE, "archclust", _give_way)

    def start(
        self,
        lane: Hashable,
        key: Hashable,
        run: Callable[[ProgressMonitor], Any],
        finish: Callable[[Any], None],
        draft: Callable[[Any], None] | None = None,
    ) -> None:
        """`finish` gets the outcome, or the refusal. An unexpected error is a refusal too, and is then raised."""

        def pass_draft(job: Job, so_far: object) -> None:
            self._post(lambda: draft(so_far) if draft and self.running.get(lane) is job else None)

        def deliver(outcome: Any, error: Exception | None = None) -> None:
            if self.running.get(lane) is job:
                del self.running[lane]
                finish(outcome)
                if error:
                    raise error

        def task() -> None:
            try:
                job.monitor.check()
                self._post(partial(deliver, run(job.monitor)))
            except Cancelled:
                pass
            except ArchClustError as refusal:
                self._post(partial(deliver, ArchClustError(str(refusal))))  # without the frames and their arrays
            except MemoryError:
                self._post(partial(deliver, ArchClustError(NO_MEMORY)))
            except Exception as error:
                self._post(partial(deliver, ArchClustError(UNEXPECTED), error))

        self.cancel(lane)
        job = self.running[lane] = Job(key, pass_draft)
        self._pool.submit(task)

    def cancel(self, lane: Hashable) -> None:
        if job := self.running.pop(lane, None):
            job.monitor.cancel()

    def close(self) -> None:
        for lane in list(self.running):
            self.cancel(lane)
        self._pool.shutdown(wait=False, cancel_futures=True)
