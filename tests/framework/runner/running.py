"""Runs a fixture and reads its JSON result."""

import json
import os
import resource
import tempfile
import time
import unittest
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent

# The fixtures crash on purpose: they must leave no cores, and overflow a stack of the usual size.
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
if resource.getrlimit(resource.RLIMIT_STACK)[0] == resource.RLIM_INFINITY:
    resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, resource.RLIM_INFINITY))


def environment(**variables):
    """Without Slurm, and with any sanitizer leaving crashes to the runner and memory flat."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("SLURM_")}
    options = "handle_segv=0:handle_abort=0:quarantine_size_mb=0:detect_stack_use_after_return=0"
    kept["ASAN_OPTIONS"] = f"{kept.get('ASAN_OPTIONS', '')}:{options}"
    return {**kept, **{name: str(value) for name, value in variables.items()}}


def run(*flags, program="runner_cases", **variables):
    return harness.run(harness.fixture(program), *flags, env=environment(**variables))


def run_json(*flags, **options):
    """As `run`; `.report` is the result, and `.cases` its cases by name."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "result.json"
        result = run(*flags, f"--json={path}", **options)
        result.report = json.loads(path.read_text(encoding="utf-8"))
    result.cases = {case["name"]: case for case in result.report["cases"]}
    result.verdicts = [case["verdict"] for case in result.report["cases"]]
    return result


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "waited 30 s in vain"
        time.sleep(0.005)


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="runner test ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
