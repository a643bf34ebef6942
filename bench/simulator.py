"""The simulator's speed on one core, over plain C's, and beside Oclgrind's if it is there."""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import row, run

SIZES = {"saxpy": 1 << 22, "sgemm": 256, "stencil": 2048, "histogram": 1 << 22}
OPENCL = """
kernel void saxpy(global const float *x, global float *y, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        y[i] += 2 * x[i];
}

kernel void sgemm(global const float *a, global const float *b, global float *c, int n)
{
    local float left[16][16], right[16][16];
    const int x = get_local_id(0), y = get_local_id(1);
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        left[y][x] = a[row * n + first + x];
        right[y][x] = b[(first + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; ++k)
            sum += left[y][k] * right[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
"""


def _oclgrind(name: str, size: int) -> float:
    if name not in ("saxpy", "sgemm") or not shutil.which("oclgrind-kernel"):
        return 0
    is_sgemm = name == "sgemm"
    sizes = f"{size} {size} 1\n16 16 1" if is_sgemm else f"{size} 1 1\n256 1 1"
    buffers = f"<size={4 * size ** (1 + is_sgemm)} fill=0>\n" * (2 + is_sgemm)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "kernels.cl").write_text(OPENCL)
        Path(folder, "run.sim").write_text(
            f"kernels.cl\n{name}\n{sizes}\n{buffers}<size=4> {size}\n"
        )
        command = ["oclgrind-kernel", "--num-threads", "1", "--data-races", "run.sim"]
        return 1000 * run(command, Path(folder)).cpu_seconds


def measure(folder: Path, repeat: int) -> None:
    def milliseconds(name: str, size: int, off: str = "", program: str = "sim-speed") -> float:
        environment = {**os.environ, "CT_SIM_UNCHECKED": off}
        command = [str(folder / program), name, str(size)]
        outputs = (subprocess.check_output(command, env=environment) for _ in range(repeat))
        return 1000 * statistics.median(float(output.split()[0]) for output in outputs)

    def megabytes(name: str, size: int) -> float:
        return 1000 * run([folder / "sim-speed", name, str(size)]).peak_gigabytes

    ratios = []
    for name, size in SIZES.items():
        plain, checked = milliseconds(name, size, program="plain-speed"), milliseconds(name, size)
        ratios.append(checked / plain)
        row(f"{name}, unchecked", milliseconds(name, size, "all"), "CPU-ms", plain)
        row(f"{name}, every check", checked, "CPU-ms", plain, _oclgrind(name, size))
    row("every check over plain C, geometric mean", statistics.geometric_mean(ratios), "times")
    scans = [milliseconds("scan", 1 << 22, off) for off in ("", "all")]
    row("DeviceScan, over an unchecked run", scans[0], "CPU-ms", scans[1])
    row("half GEMM of 1024^3", milliseconds("hgemm", 1024), "CPU-ms")
    locks = [milliseconds("lock", blocks) for blocks in (8000, 800)]
    row("a lock for 8,000 blocks, over 800", locks[0], "CPU-ms", locks[1])
    row("memory with an untouched GiB", megabytes("untouched", 1 << 30), "MB")
    row("memory, dense", megabytes("saxpy", 1 << 25), "MB", (8 << 25) / 1e6)
    row("memory, scattered", megabytes("scatter", 1 << 24), "MB", (4 << 24) / 1e6)
