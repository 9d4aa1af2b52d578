"""Clocks, fresh processes and printed tables."""

import re
import subprocess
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
    """Give the best of up to five runs: quick work is repeated, as one run of it is mostly noise."""
    times = [seconds(task)]
    while len(times) < 5 and sum(times) < ENOUGH_SECONDS:
        times.append(seconds(task))
    return min(times)


def command_seconds(*command, environment=None):
    return seconds(lambda: subprocess.run(command, env=environment, capture_output=True, check=True))


def in_fresh_process(task, *arguments):
    """Give what the task returns, and the whole process's peak memory in MB."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_with_peak_memory, task, *arguments).result()


def _with_peak_memory(task, *arguments):
    outcome = task(*arguments)
    return outcome, _peak_bytes() / 1e6


def _peak_bytes():
    if sys.platform == "linux":  # where getrusage would count the parent's peak too
        kilobytes = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
        return int(kilobytes) * 1024
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def header(*titles):
    row(*titles)
    print("|---" * len(titles) + "|")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def duration(elapsed):
    if elapsed < 0.1:
        return f"{elapsed:.3f} s"
    if elapsed < 10:
        return f"{elapsed:.2f} s"
    return f"{elapsed:.0f} s"


def verdict(target, holds):
    return f"{target}: {'met' if holds else 'MISSED'}"


def race_header():
    header("Task", "ArchClust", "Peer", "Its time", "Ratio", "Target")


def race(title, ours, peer, theirs, target):
    """Print our seconds beside a peer's. `theirs` is None where the peer is not installed."""
    if theirs is None:
        row(title, duration(ours), peer, "not installed", "", f"{target}×")
    else:
        ratio = theirs / ours
        row(title, duration(ours), peer, duration(theirs), f"{ratio:.1f}×", verdict(f"{target}×", ratio >= target))
