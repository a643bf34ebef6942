"""How long --mutate takes after the build, against its targets for 2 cores."""

from __future__ import annotations

import functools
from pathlib import Path

from measure import median, row, run

EXAMPLES = [
    "first",
    "existing",
    "softmax",
    "transpose.pad_0",
    "argmax",
    "iterators",
    "sort",
    "select",
    "layernorm",
    "matmul",
]
# Each with its target, in seconds.
PROGRAMS = {**{f"suites/example_{name}": 5 for name in EXAMPLES}, "block-scan-c": 120}


def measure(build: Path, repeat: int) -> None:
    for program, target in PROGRAMS.items():
        cost = median(repeat, functools.partial(run, [build / program, "--mutate", "--jobs=2"]))
        row(f"--mutate, {Path(program).name}, against its target", cost.seconds, "s", target)
