"""Computations on worker threads. Each runs in a lane, and a new job cancels the one that was in its lane."""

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


class Job:
    """One computation, with what it last said of its progress."""

    def __init__(self, lane: Hashable, key: Hashable, on_draft: Callable[["Job", object], None]) -> None:
        self.lane = lane
        self.key = key  # of what it computes, by which its owner tells whether it is still wanted
        self.doing = "Working"
        self.share: float | None = None  # that is done, if it is known
        self.monitor = ProgressMonitor(self._note_progress, partial(on_draft, self))

    def _note_progress(self, doing: str, share: float | None) -> None:
        self.doing = doing
        self.share = share


class Jobs:
    def __init__(self, post: Post) -> None:
        self.running: dict[Hashable, Job] = {}
        self._post = post
        self._pool = ThreadPoolExecutor(MOST_AT_ONCE, thread_name_prefix="archclust", initializer=_lower_priority)

    def start(
        self,
        lane: Hashable,
        key: Hashable,
        run: Callable[[ProgressMonitor], Any],
        finish: Callable[[Any], None],
        draft: Callable[[Any], None] | None = None,
    ) -> Job:
        """Calls `run` on a worker. Then, on the owner's thread, `finish` gets its outcome or its refusal.

        An unexpected error is passed on as a refusal too, and is then raised. `draft` gets any partial outcomes.
        Nothing more is heard of a job once it is cancelled.
        """

        def post_draft(job: Job, so_far: object) -> None:
            if draft:
                self._post(partial(self._deliver_draft, job, draft, so_far))

        self.cancel(lane)
        job = Job(lane, key, post_draft)
        self.running[lane] = job
        self._pool.submit(self._work, job, run, finish)
        return job

    def cancel(self, lane: Hashable) -> None:
        job = self.running.pop(lane, None)
        if job:
            job.monitor.cancel()

    def cancel_all(self) -> None:
        for lane in list(self.running):
            self.cancel(lane)

    def close(self) -> None:
        """Cancels every job, and does not wait for the workers to stop."""
        self.cancel_all()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _work(self, job: Job, run: Callable[[ProgressMonitor], Any], finish: Callable[[Any], None]) -> None:
        unexpected = None
        try:
            job.monitor.check()
            outcome = run(job.monitor)
        except Cancelled:
            return
        except ArchClustError as refusal:
            outcome = ArchClustError(str(refusal))  # without the frames, and the arrays that they hold
        except MemoryError:
            outcome = ArchClustError(NO_MEMORY)
        except Exception as error:
            outcome = ArchClustError(UNEXPECTED)
            unexpected = error
        self._post(partial(self._deliver, job, finish, outcome, unexpected))

    def _deliver(self, job: Job, finish: Callable[[Any], None], outcome: Any, unexpected: Exception | None) -> None:
        if not self._is_wanted(job):
            return
        del self.running[job.lane]
        finish(outcome)
        if unexpected:
            raise unexpected

    def _deliver_draft(self, job: Job, draft: Callable[[Any], None], so_far: object) -> None:
        if self._is_wanted(job):
            draft(so_far)

    def _is_wanted(self, job: Job) -> bool:
        return self.running.get(job.lane) is job


def _lower_priority() -> None:
    """Lets the window's thread go first. On Linux a priority is a thread's own, and passes to those that it starts."""
    if sys.platform == "linux":
        os.nice(5)
