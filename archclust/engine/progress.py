"""Progress and cancelling, for long computations."""

import time
from collections.abc import Callable

import numpy as np

SECONDS_BETWEEN_REPORTS = 0.1
SECONDS_BETWEEN_DRAFTS = 1.0


class Cancelled(Exception):
    """Ends work that the user has stopped or no longer needs."""


class ProgressMonitor:
    """Handed to a computation, which reports to it and stops when it is cancelled."""

    def __init__(
        self,
        on_progress: Callable[[str, float | None], None] | None = None,
        on_draft: Callable[[object], None] | None = None,
    ) -> None:
        self.stop = np.zeros(1, np.uint8)  # an array, so that compiled loops can read it
        self._on_progress = on_progress
        self._on_draft = on_draft
        self._reported_at = time.monotonic()
        self._drafted_at = time.monotonic()

    def cancel(self) -> None:
        self.stop[0] = 1

    def check(self) -> None:
        """Raise Cancelled if the computation is to stop."""
        if self.stop[0]:
            raise Cancelled

    def report(self, doing: str, share: float | None = None) -> None:
        """Check for a cancel, and pass on what is being done. A share of the work is passed on only when one is due."""
        self.check()
        is_due = share is None or time.monotonic() > self._reported_at + SECONDS_BETWEEN_REPORTS
        if self._on_progress and is_due:
            self._reported_at = time.monotonic()
            self._on_progress(doing, share)

    def draft(self, so_far: Callable[[], object]) -> None:
        """Offer an unfinished result, which is built only when one is due."""
        if self._on_draft and time.monotonic() > self._drafted_at + SECONDS_BETWEEN_DRAFTS:
            self._on_draft(so_far())
            self._drafted_at = time.monotonic()

    def silent(self) -> "ProgressMonitor":
        """Give a monitor for an inner computation, which is cancelled with this one but reports nothing."""
        inner = ProgressMonitor()
        inner.stop = self.stop
        return inner
