"""Clocks, fresh processes and printed tables."""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

ENOUGH_SECONDS = 2


def seconds(task):
    start = time.perf_counter()
    task()
    return time.perf_counter() - start


def best_seconds(task):
    """The best of up to five runs: quick work is repeated, as one run of it is mostly noise."""
    times = [seconds(task)]
    while len(times) < 5 and sum(times) < ENOUGH_SECONDS:
        times.append(seconds(task))
    return min(times)


def in_fresh_process(task, *arguments):
    """What `work` returns, and the whole process's peak memory in MB."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak_memory, task, *arguments).result()


def _with_peak_memory(task, *arguments):
    outcome = task(*arguments)
    if sys.platform == "linux":  # where getrusage would count the parent's peak too
        return outcome, int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    if sys.platform == "win32":
        return outcome, psutil.Process().memory_info().peak_wset / 1e6
    import resource

    return outcome, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def header(*titles):
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def duration(time):
    return f"{time:.3f} s" if time < 0.1 else f"{time:.2f} s" if time < 10 else f"{time:.0f} s"


def verdict(target, holds):
    return f"{target}: {'met' if holds else 'MISSED'}"


def race_header():
    header("Pipeline", "ArchClust", "Peer", "Its time", "Ratio", "Target")


def race(title, ours, peer, theirs, target):
    """`theirs` is None where the peer is not installed."""
    if theirs is None:
        row(title, duration(ours), peer, "not installed", "", f"{target}×")
    else:
        ratio = theirs / ours
        row(title, duration(ours), peer, duration(theirs), f"{ratio:.1f}×", verdict(f"{target}×", ratio >= target))
