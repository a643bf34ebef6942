"""The simulator's speed on one core, beside Oclgrind's on the same kernels if it is there."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import row, run

SIZES = {"saxpy": 1 << 22, "sgemm": 256, "scan": 1 << 22}
ONLY_RACES = "bounds,undefined,sync"
OPENCL = """
kernel void saxpy(global const float *x, global float *y, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        y[i] += 2 * x[i];
}

kernel void sgemm(global const float *a, global const float *b, global float *c, int n)
{
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}
"""


def _simulate(program: Path, name: str, size: int, off: str, repeat: int) -> tuple[float, float]:
    """Seconds, and instructions."""
    environment = {**os.environ, "CT_SIM_UNCHECKED": off}
    outputs = [
        subprocess.check_output([program, name, str(size)], env=environment).split()
        for _ in range(repeat)
    ]
    return statistics.median(float(seconds) for seconds, _ in outputs), float(outputs[0][1])


def _memory(program: Path, name: str, size: int, off: str) -> float:
    return run(["env", f"CT_SIM_UNCHECKED={off}", program, name, str(size)]).peak_gigabytes


def _oclgrind(name: str, size: int, *flags: str) -> float:
    if name == "scan" or not shutil.which("oclgrind-kernel"):
        return 0
    is_sgemm = name == "sgemm"
    sizes = f"{size} {size} 1\n16 16 1" if is_sgemm else f"{size} 1 1\n256 1 1"
    buffers = f"<size={4 * size ** (1 + is_sgemm)} fill=0>\n" * (2 + is_sgemm)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.cl").write_text(OPENCL)
        Path(folder, "run.sim").write_text(
            f"kernels.cl\n{name}\n{sizes}\n{buffers}<size=4> {size}\n"
        )
        command = ["oclgrind-kernel", "--num-threads", "1", *flags, "run.sim"]
        return run(command, Path(folder)).seconds


def measure(program: Path, repeat: int) -> None:
    for name, size in SIZES.items():
        plain, instructions = _simulate(program, name, size, "all", repeat)
        row(f"{name}, unchecked", instructions / plain / 1e9, "G/s")
        row(f"{name}, unchecked", plain, "s", peer=_oclgrind(name, size))
        races = _simulate(program, name, size, ONLY_RACES, repeat)[0]
        row(f"{name}, races", races, "s", plain, _oclgrind(name, size, "--data-races"))
        checked = _simulate(program, name, size, "", repeat)[0]
        row(f"{name}, every check", checked, "s", plain)
        if name != "sgemm":
            larger = _simulate(program, name, 10 * size, "", repeat)[0]
            row(f"{name}, every check, ten times the size", larger, "s", 10 * checked)
            peaks = [_memory(program, name, 10 * size, off) for off in ("", "all")]
            row(f"{name}, every check, memory at that size", peaks[0], "GB", peaks[1])
