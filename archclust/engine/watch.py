"""Progress, cancelling and the use of every core, for long computations."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS = os.cpu_count() or 1
SECONDS_BETWEEN_REPORTS = 0.1
SECONDS_BETWEEN_DRAFTS = 1.0


class Cancelled(Exception):
    pass


class Watch:
    """Handed to a computation, which reports to it and stops when it is cancelled."""

    def __init__(
        self,
        on_progress: Callable[[str, float | None], None] | None = None,
        on_draft: Callable[[object], None] | None = None,
    ) -> None:
        self.stop = np.zeros(1, np.uint8)  # an array, so that compiled loops can read it
        self._on_progress, self._on_draft = on_progress, on_draft
        self._reported = self._drafted = time.monotonic()

    def cancel(self) -> None:
        self.stop[0] = 1

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def report(self, doing: str, share: float | None = None) -> None:
        self.check()
        if self._on_progress and (share is None or time.monotonic() > self._reported + SECONDS_BETWEEN_REPORTS):
            self._reported = time.monotonic()
            self._on_progress(doing, share)

    def draft(self, so_far: Callable[[], object]) -> None:
        """Offer an unfinished result, which is built only when one is due."""
        if self._on_draft and time.monotonic() > self._drafted + SECONDS_BETWEEN_DRAFTS:
            self._on_draft(so_far())
            self._drafted = time.monotonic()

    def silent(self) -> "Watch":
        """For an inner computation: cancelled together with this one, but reporting nothing."""
        inner = Watch()
        inner.stop = self.stop
        return inner


def in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int | None = None
) -> Iterator[Outcome]:
    """Outcomes in the order of the items. Few are queued at once, so an error or a cancel ends it promptly."""
    import scipy.linalg  # noqa: F401  (compiled code uses its BLAS, which can be limited only once it is loaded)

    queue: deque[Future[Outcome]] = deque()
    threads = min(threads or THREADS, THREADS)
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        for item in items:
            queue.append(pool.submit(work, item))
            if len(queue) > 2 * threads:
                yield queue.popleft().result()
        while queue:
            yield queue.popleft().result()


def blocks(size: int, width: int) -> Iterator[slice]:
    """Ranges of rows, few enough at a time that `width` numbers for each take a few megabytes."""
    step = max(1, 1_000_000 // max(width, 1))
    return (slice(start, min(start + step, size)) for start in range(0, size, step))
