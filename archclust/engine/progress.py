"""Progress and cancelling, for long computations."""

import time
from collections.abc import Callable

import numpy as np

SECONDS_BETWEEN_REPORTS = 0.1
SECONDS_BETWEEN_DRAFTS = 1.0


class Cancelled(Exception):
    pass


class ProgressMonitor:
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

    def silent(self) -> "ProgressMonitor":
        """For an inner computation: cancelled together with this one, but reporting nothing."""
        inner = ProgressMonitor()
        inner.stop = self.stop
        return inner
