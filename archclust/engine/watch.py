"""Progress, cancelling and the use of every core, for long computations."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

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


class _OneBlasThread:
    """Holds the matrix library to one thread while any computation runs.

    Its own threads spin as they wait for each other, so on a busy machine they are several times slower than one.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        import scipy.linalg  # noqa: F401  (compiled code uses SciPy's copy, which is found only once it is loaded)

        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(self._libraries.limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


ONE_BLAS_THREAD = _OneBlasThread()


def in_parallel(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int | None = None
) -> Iterator[Outcome]:
    """Outcomes in the order of the items. Few are queued at once, so an error or a cancel ends it promptly."""
    queue: deque[Future[Outcome]] = deque()
    threads = min(threads or THREADS, THREADS)
    with ONE_BLAS_THREAD, ThreadPoolExecutor(threads) as pool:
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
