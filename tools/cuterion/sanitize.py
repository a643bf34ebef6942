"""usage: cuterion sanitize memcheck|racecheck|initcheck|synccheck EXECUTABLE [FLAGS]

Runs tests under compute-sanitizer, with one seed a case unless FLAGS has --seeds.
"""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from .errors import BuildError
from .toolchain import Toolchain

# Buffers are read back whole, padding and unused scratch space too.
_TOOL_FLAGS = {
    "memcheck": [],
    "racecheck": [],
    "initcheck": ["--check-api-memory-access", "no"],
    "synccheck": [],
}


def main(argv: list[str], toolchain: Toolchain) -> int:
    if len(argv) < 2 or argv[0] not in _TOOL_FLAGS:
        raise BuildError(
            "cuterion sanitize", f"it needs one of {', '.join(_TOOL_FLAGS)}, then a test"
        )
    if toolchain.backend != "cuda":
        raise BuildError("cuterion sanitize", "compute-sanitizer needs the cuda backend")
    tool, executable, *flags = argv
    beside_nvcc = str(Path(toolchain.nvcc[0]).parent)
    sanitizer = shutil.which("compute-sanitizer", path=beside_nvcc)
    sanitizer = sanitizer or shutil.which("compute-sanitizer")
    if not sanitizer:
        raise BuildError("cuterion sanitize", f"no compute-sanitizer in {beside_nvcc} or on PATH")
    command = [sanitizer, "--tool", tool, *_TOOL_FLAGS[tool], "--error-exitcode", "99"]
    # The runner leaves CUDA to its executors.
    command += ["--target-processes", "all", "--require-cuda-init", "no"]
    if "--harness" in flags:
        # Standard output is TAP, whose first line must be the runner's.
        command += ["--log-file", "/dev/stderr"]
    os.execv(sanitizer, [*command, executable, "--sanitizer", tool, "--seeds", "1", *flags])
