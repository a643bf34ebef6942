"""Compares the timings of two runs, and lays them out for the page's plots."""

from __future__ import annotations

import math
from collections import Counter
from typing import NamedTuple

from .report_results import Results, Timing

# From one process to the next, a launch's time moves by more than its samples show.
LEAST_SHARE = 0.025
LEAST_SECONDS = 0.5e-6

# A case, a kernel, the loops' values, and how many such launches came before.
_Key = tuple[str, str, str, int]


class Change(NamedTuple):
    launch: str
    before: float
    after: float
    # "slower", "faster", "same", or "missing" from the later run.
    verdict: str

    def __str__(self) -> str:
        times = f"{self.before * 1e6:.2f} us"
        if self.after:
            times += f" to {self.after * 1e6:.2f} us, {self.after / self.before - 1:+.1%}"
        return f"{self.verdict:8}{self.launch}: {times}"


def _by_launch(files: list[Results]) -> dict[_Key, Timing]:
    """A launch is not known by its line, which an edit moves."""
    timings = {}
    for case in (case for results in files for case in results.cases):
        counts: Counter[tuple[str, str]] = Counter()
        for timing in case.timings:
            timings[case.name, timing.kernel, timing.at, counts[timing.kernel, timing.at]] = timing
            counts[timing.kernel, timing.at] += 1
    return timings


def _doubt(timing: Timing) -> float:
    """Half of the 95% interval of the median, in seconds."""
    return 1.58 * timing.spread * timing.seconds / math.sqrt(timing.samples)


def compare(baseline: Results, files: list[Results]) -> list[Change]:
    later, changes = _by_launch(files), []
    for key, old in _by_launch([baseline]).items():
        launch = f"{key[0]}, {old.kernel}{f' at {old.at}' * bool(old.at)}"
        if not (new := later.get(key)):
            changes.append(Change(launch, old.seconds, 0, "missing"))
            continue
        noise = max(
            LEAST_SHARE * old.seconds, LEAST_SECONDS, 2 * math.hypot(_doubt(old), _doubt(new))
        )
        gain = old.seconds - new.seconds
        verdict = "same" if abs(gain) <= noise else "faster" if gain > 0 else "slower"
        changes.append(Change(launch, old.seconds, new.seconds, verdict))
    return changes


def page_data(files: list[Results], baseline: Results | None) -> list[dict[str, object]]:
    """A plot for each kernel of each test, with a line of sizes and seconds for each series."""
    plots: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for mark, group in (("", files), (" (baseline)", [baseline] if baseline else [])):
        for (name, kernel, _, _), timing in _by_launch(group).items():
            test, _, axes = name.partition(",")
            label = ",".join(filter(None, [axes, timing.series])) or kernel
            if timing.size:
                lines = plots.setdefault(f"{test}: {kernel}", {})
                lines.setdefault(label + mark, []).append((timing.size, timing.seconds))
    return [
        {"title": title, "lines": [[label, sorted(points)] for label, points in lines.items()]}
        for title, lines in plots.items()
    ]
