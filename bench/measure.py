"""Runs commands and times them."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Union

# A string is a shell command.
Command = Union[str, Sequence[Union[str, Path]]]


class Cost(NamedTuple):
    seconds: float
    # Of the command and all that it started.
    cpu_seconds: float
    # Of the largest single process.
    peak_gigabytes: float


def run(command: Command, folder: Path | None = None) -> Cost:
    """A command that fails ends the benchmark: its time would mean nothing."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, shell=isinstance(command, str), cwd=folder, stdout=log, stderr=log
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read()[-4000:].decode(errors='replace')}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9)


def total(costs: Sequence[Cost]) -> Cost:
    seconds, cpu_seconds, peaks = zip(*costs)
    return Cost(sum(seconds), sum(cpu_seconds), max(peaks))


def median(times: int, measure: Callable[[], Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*(measure() for _ in range(times)))))


def row(measure: str, ours: float, unit: str, floor: float = 0, peer: float = 0) -> None:
    cells = [f"{value:.3g} {unit}" if value else "" for value in (ours, floor, peer)]
    ratios = [f"{ours / floor:.2f}x" if floor else "", f"{peer / ours:.1f}x" if peer else ""]
    print(f"| {' | '.join([measure, *cells, *ratios])} |", flush=True)
