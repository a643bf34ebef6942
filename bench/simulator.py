"""The simulator's speed over plain C's, and beside Oclgrind's and PoCL's if they are there."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import row

SIZES = {"saxpy": 1 << 22, "sgemm": 256, "stencil": 2048, "histogram": 1 << 22}
LARGE_SIZES = {"saxpy": 1 << 25, "sgemm": 1024, "stencil": 4096, "histogram": 1 << 26}
POCL = Path("/etc/OpenCL/vendors/pocl.icd")


def _least(command: list[str], repeat: int, column: int = 0, **settings: str) -> float:
    """A neighbour on the same core, or a page that the host must fetch, only ever adds time."""
    environment = {**os.environ, "CT_SIM_THREADS": "1", **settings}
    outputs = (subprocess.check_output(command, env=environment) for _ in range(repeat))
    return min(float(output.split()[column]) for output in outputs)


def _peers(name: str, size: int) -> tuple[float, float]:
    """PoCL checks nothing, and Oclgrind looks for races."""
    command = [sys.executable, str(Path(__file__).with_name("opencl.py")), name, str(size)]
    pocl = oclgrind = 0.0
    if POCL.exists():
        pocl = 1000 * _least(
            [*command, "5"], 1, OCL_ICD_VENDORS=str(POCL), POCL_MAX_PTHREAD_COUNT="1"
        )
    if shutil.which("oclgrind"):
        checker = ["oclgrind", "--num-threads", "1", "--data-races"]
        oclgrind = 1000 * _least([*checker, *command, "1"], 1)
    return pocl, oclgrind


def measure(folder: Path, repeat: int) -> None:
    def milliseconds(name: str, size: int, off: str = "", program: str = "sim-speed") -> float:
        return 1000 * _least([str(folder / program), name, str(size)], repeat, CT_SIM_UNCHECKED=off)

    def wall_milliseconds(name: str, size: int, threads: int) -> float:
        command = [str(folder / "sim-speed"), name, str(size)]
        return 1000 * _least(command, repeat, 1, CT_SIM_THREADS=str(threads))

    def megabytes(name: str, size: int) -> float:
        return _least([str(folder / "sim-speed"), name, str(size)], 1, 2) * 1024 / 1e6

    ratios = []
    for name, size in SIZES.items():
        kinds = [("", "plain-speed"), ("all", "sim-speed"), ("", "sim-speed")]
        rounds = [[milliseconds(name, size, *kind) for kind in kinds] for _ in range(repeat)]
        plain, unchecked, checked = map(min, zip(*rounds))
        pocl, oclgrind = _peers(name, size)
        ratios.append(checked / plain)
        row(f"{name}, unchecked; PoCL", unchecked, "CPU-ms", plain, pocl)
        row(f"{name}, every check; Oclgrind", checked, "CPU-ms", plain, oclgrind)
    row("every check over plain C, geometric mean", statistics.geometric_mean(ratios), "times")
    for name, size in LARGE_SIZES.items():
        alone = wall_milliseconds(name, size, 1)
        for threads in sorted({2, len(os.sched_getaffinity(0))} - {1}):
            shared = wall_milliseconds(name, size, threads)
            with ThreadPoolExecutor(threads) as pool:
                apart = pool.map(wall_milliseconds, *zip(*[(name, size, 1)] * threads))
            # Cores may share their units or their memory, so separate processes show the limit.
            floor = statistics.mean(apart) / threads
            row(f"large {name} on {threads} threads; on one", shared, "ms", floor, alone)
    scans = [milliseconds("scan", 1 << 22, off) for off in ("", "all")]
    row("DeviceScan, over an unchecked run", scans[0], "CPU-ms", scans[1])
    row("half GEMM of 1024^3 on mma", milliseconds("hgemm", 1024), "CPU-ms")
    row("the same on wgmma", milliseconds("wgmma", 1024, program="sim-speed-90a"), "CPU-ms")
    locks = [milliseconds("lock", blocks) for blocks in (8000, 800)]
    row("a lock for 8,000 blocks, over 800", locks[0], "CPU-ms", locks[1])
    row("memory with an untouched GiB", megabytes("untouched", 1 << 30), "MB")
    row("memory, dense", megabytes("saxpy", 1 << 25), "MB", (8 << 25) / 1e6)
    row("memory, scattered", megabytes("scatter", 1 << 25), "MB", (4 << 25) / 1e6)
