"""Builds a suite from a copy of the scan sources, with or without a fault, and runs it."""

from __future__ import annotations

import json
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from table import HERE, Edit, FaultError

_COPIED = ("scan", "block_scan", "device_scan")

# Nothing can stop a kernel that spins on a GPU, so there every copy gives up after about a second.
SPIN_BOUND = Edit(
    "device_scan/subject_c.inl",
    "do status = ct_load_acquire(",
    "int polls = 0; do if (++polls == 1 << 21) __trap(); else status = ct_load_acquire(",
)


class Run(NamedTuple):
    status: int
    output: str
    passed: frozenset[str]
    # The message of each case that failed.
    failed: dict[str, str]

    @property
    def is_clean(self) -> bool:
        return self.status == 0 and bool(self.passed)


class Build:
    """A Meson build folder. A copy is compiled as Meson compiles the suite itself."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        try:
            targets = json.loads((self.folder / "meson-info/intro-targets.json").read_bytes())
        except OSError:
            raise FaultError(f"{folder} is not a Meson build folder") from None
        self._targets: dict[str, Any] = {target["name"]: target for target in targets}
        settled = (self.folder / "settled").read_text().splitlines()
        self.backend = dict(line.split("=", 1) for line in settled)["backend"]
        self.is_cuda = self.backend == "cuda"

    def make_libraries(self) -> None:
        names: tuple[str, ...] = ("cuterion", "cuterion_main", "scan_reference")
        names += ("cuterion-sim",) if self.backend == "sim" else ()
        paths = (Path(self._targets[name]["filename"][0]) for name in names)
        self._call("ninja", *(path.relative_to(self.folder) for path in paths))

    def has_suite(self, target: str) -> bool:
        return f"{target}.stamp" in self._targets

    def plant(self, target: str, edit: Edit | None, folder: Path) -> Path:
        """Gives the executable. With no edit, that is the control."""
        if not self.has_suite(target):
            raise FaultError(f"the build has no suite {target}")
        shutil.rmtree(folder, ignore_errors=True)
        for name in _COPIED:
            shutil.copytree(HERE.parent / name, folder / name)
        for change in filter(None, [SPIN_BOUND if self.is_cuda else None, edit]):
            path = folder / change.file
            path.write_text(change.apply(path.read_text(encoding="utf-8")), encoding="utf-8")

        stamp = self._targets[f"{target}.stamp"]
        command, source = (stamp["target_sources"][0][key] for key in ("compiler", "sources"))
        units = [folder / Path(path).name for path in stamp["filename"]]
        copy = folder / Path(source[0]).resolve().relative_to(HERE.parent)
        # A fault may well leave a name unused, hence -w.
        flags = command[command.index("@DEPFILE@") + 1 :]
        self._call(command[0], "stamp", copy, *units, folder / "inputs.d", *flags, "-w")

        compiling, linking = self._targets[target]["target_sources"]
        executable = folder / target
        # Optimising would take longer than the run.
        compiler = [*compiling["compiler"], *compiling["parameters"], "-O0", "-g1", "-w"]
        self._call(*compiler, *units, "-o", executable, *linking["parameters"])
        return executable

    def _call(self, *command: str | Path) -> None:
        done = _capture(command, self.folder)
        if done.returncode:
            raise FaultError(f"{shlex.join(map(str, command))} failed:\n{done.stdout}")


def run(command: Sequence[str | Path], cases: str) -> Run:
    """Runs a suite's cases in turn, up to the first that fails."""
    with tempfile.NamedTemporaryFile(suffix=".json") as report:
        flags = ["--jobs", "1", "--fail-fast", "--shrink", "0", f"--json={report.name}"]
        done = _capture([*command, *flags, *(["--filter", cases] if cases else [])], None)
        text = Path(report.name).read_bytes()
    results = json.loads(text)["cases"] if text else []
    passed = frozenset(case["name"] for case in results if case["verdict"] == "passed")
    failed = {case["name"]: case["message"] for case in results if case["verdict"] == "failed"}
    return Run(done.returncode, done.stdout, passed, failed)


def _capture(
    command: Sequence[str | Path], folder: Path | None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
    )
