"""The use of every core, and of bounded memory, in long computations."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREADS = os.cpu_count() or 1
NUMBERS_IN_A_BLOCK = 1_000_000


class _OneBlasThread:
    """Holds the matrix library to one thread while any computation runs.

    Its own threads spin as they wait for each other, so on a busy machine they are several times slower than one.
    They also spin on for a tenth of a second after a call, and take a core from whatever runs next.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        import scipy.linalg  # noqa: F401  (compiled code uses SciPy's copy, which is found only once it is loaded)

        return ThreadpoolController()

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._limit.enter_context(self._libraries.limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.close()


ONE_BLAS_THREAD = _OneBlasThread()


def in_parallel(
    task: Callable[[Item], Outcome], items: Iterable[Item], threads: int | None = None
) -> Iterator[Outcome]:
    """Run the task for each item, on at most `threads` threads, and yield the outcomes in the order of the items.

    Few are queued at once, so an error or a cancel ends it promptly.
    """
    queue: deque[Future[Outcome]] = deque()
    threads = min(threads or THREADS, THREADS)
    with ONE_BLAS_THREAD, ThreadPoolExecutor(threads) as pool:
        for item in items:
            queue.append(pool.submit(task, item))
            if len(queue) > 2 * threads:
                yield queue.popleft().result()
        while queue:
            yield queue.popleft().result()


def blocks(size: int, width: int) -> Iterator[slice]:
    """Cut `size` rows into slices, each so short that `width` numbers for each of its rows take a few megabytes."""
    step = max(1, NUMBERS_IN_A_BLOCK // max(width, 1))
    for start in range(0, size, step):
        yield slice(start, min(start + step, size))
