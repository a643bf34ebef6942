"""How long `cuterion run` keeps a person waiting, on the CUB matrix."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
from pathlib import Path

from measure import Cost, median, row, run

CASE = "block_scan/sum,impl=cub,alg=raking,mode=inclusive,T=int32_t,x=32,yz=2,items=9"


def _edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    if old not in text:
        sys.exit(f"{path} no longer has '{old}'")
    path.write_text(text.replace(old, new, 1))


def measure(
    tree: Path, backend: str, nvcc: list[str], context: float, peer: float, repeat: int
) -> None:
    cache, suite = tree / "build/cache", tree / "tests/block_scan"
    os.environ["CUTERION_CACHE"] = str(cache)
    sources = [suite / "matrix.c", *(tree / "tests/scan").glob("*.c")]
    command = [str(word) for word in (tree / "build/bin/cuterion", "run", *sources)]
    command += ["--backend", backend, "--filter"]

    def from_nothing() -> Cost:
        shutil.rmtree(cache, ignore_errors=True)
        return run([*command, "impl=cub"])

    cold = median(repeat, from_nothing)
    row("`cuterion run`, cold", cold.cpu_seconds, "CPU-s")
    row("`cuterion run`, cold, cores busy", cold.cpu_seconds / cold.seconds, "cores")
    program = max(cache.glob("*/program-*/matrix"), key=lambda path: path.stat().st_size)
    alone = median(repeat, lambda: run([program, "--filter", "impl=cub"])).seconds
    again = median(repeat, lambda: run([*command, "impl=cub"])).seconds
    row("`cuterion run`, nothing changed", again, "s", alone)

    def add_a_file_and_run() -> Cost:
        with tempfile.NamedTemporaryFile(dir=suite):
            return run([*command, "impl=cub"])

    asked = median(repeat, add_a_file_and_run).seconds
    row("`cuterion run`, a new file beside the sources", asked, "s", alone)

    def edit_and_run() -> Cost:
        _edit(suite / "subject_cub.cu", "\n{\n", "\n{\n;")
        return run([*command, CASE])

    edited = median(repeat, edit_and_run).seconds
    (unit,) = cache.glob("*/batch-*/unit.cu")
    compiler = [*nvcc, f"-I{tree}/framework/include", str(unit), "-o", f"{cache}/floor"]
    whole = median(repeat, lambda: run([*compiler, "-c"])).seconds
    row("`cuterion run`, edit the kernel, one case", edited, "s", whole + context, peer)
    device = median(repeat, lambda: run([*compiler, "-fatbin"])).seconds
    row("the same, over nvcc's pass for the device alone", edited, "s", device + context)
