"""usage: cuterion sanitize memcheck|racecheck|initcheck|synccheck EXECUTABLE [FLAGS]

Runs tests under compute-sanitizer, with one seed a case unless FLAGS has --seeds. The tool's
log goes to standard error. A program that never reaches CUDA fails, as nothing was checked.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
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

# How long to wait for the end of the log, which a stray child of the program may hold open.
_LOG_SECONDS = 30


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
    program = [executable, "--sanitizer", tool, "--seeds", "1", *flags]
    with tempfile.TemporaryDirectory() as folder:
        mark = Path(folder, "reached")
        status = _run(command, program, {**os.environ, "CUTERION_SANITIZE_MARK": str(mark)})
        if status == 0 and not mark.exists():
            raise BuildError(executable, f"it ran no case on CUDA, so {tool} checked nothing")
    return status


def _run(sanitizer: list[str], program: list[str], environment: dict[str, str]) -> int:
    """Standard output may be a report, and the tool would truncate a standard error that is a
    file. So its log comes through a pipe."""
    log, for_sanitizer = os.pipe()
    relay = threading.Thread(target=_relay, args=(log,), daemon=True)
    relay.start()
    path = f"/proc/{os.getpid()}/fd/{for_sanitizer}"
    with subprocess.Popen([*sanitizer, "--log-file", path, *program], env=environment) as process:
        # The log must be passed on until the tool has ended.
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda received, _: process.send_signal(received))
    os.close(for_sanitizer)
    relay.join(_LOG_SECONDS)
    return process.returncode if process.returncode >= 0 else 128 - process.returncode


def _relay(log: int) -> None:
    while chunk := os.read(log, 65536):
        # The pipe must be emptied even if standard error has lost its reader.
        with contextlib.suppress(OSError):
            while chunk:
                chunk = chunk[os.write(sys.stderr.fileno(), chunk) :]
