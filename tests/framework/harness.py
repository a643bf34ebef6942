"""Shared by the Python tests: where things are, and unittest reported as TAP.

Meson runs `harness.py TEST_FILE`; further arguments that name tests narrow the run.
"""

import importlib.util
import os
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CT_BUILD_DIR", ROOT / "build"))
BACKEND = os.environ.get("CT_BACKEND", "host")
# Such as ["address", "undefined"]. A program that links the build's libraries needs them too.
SANITIZERS = [
    name for name in os.environ.get("CT_SANITIZE", "").split(",") if name not in ("", "none")
]

sys.path.insert(0, str(ROOT / "tools"))


def settled():
    """What tools/configure.py chose for the build."""
    return dict(line.split("=", 1) for line in (BUILD / "settled").read_text().splitlines())


def only_if(condition):
    """Leaves out a test, or a class of them, that is about another kind of build than this one."""
    return lambda test: test if condition else None


def fixture(name):
    """The executable of a suite that is declared with `'test': false`."""
    return BUILD / "suites" / name


def run(*command, timeout=120, **options):
    """Runs a command; `.output` is stdout and stderr together."""
    result = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=timeout,
        check=False,
        **options,
    )
    result.output = result.stdout + result.stderr
    return result


def criterion_includes():
    return shlex.split(run("pkg-config", "--cflags-only-I", "criterion").stdout)


class TapResult(unittest.TestResult):
    """One TAP line for each test; a test fails if any of its subtests does."""

    count = 0

    def emit(self, status, test, directive=""):
        self.count += 1
        print(f"{status} {self.count} - {test.id()}{directive}", flush=True)

    def fail(self, test, details):
        self.emit("not ok", test)
        for line in details.splitlines():
            print(f"# {line}")

    def addSuccess(self, test):
        self.emit("ok", test)

    def addSkip(self, test, reason):
        self.emit("ok", test, f" # SKIP {reason}")

    def addFailure(self, test, err):
        super().addFailure(test, err)
        self.fail(test, self.failures[-1][1])

    def addError(self, test, err):
        super().addError(test, err)
        self.fail(test, self.errors[-1][1])

    def addSubTest(self, test, subtest, err):
        if err is not None:
            self.addError(subtest, err)


def main(path, *names):
    sys.modules["harness"] = sys.modules[__name__]
    sys.path.insert(0, str(Path(path).parent))
    if any(name.startswith("-") for name in names):
        print("1..0 # SKIP --test-args selects cases, and this test has none")
        return 0
    spec = importlib.util.spec_from_file_location(Path(path).stem, path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{name}*" for name in names] or None
    result = TapResult()
    loader.loadTestsFromModule(module).run(result)
    print(f"1..{result.count}")
    return 0 if result.wasSuccessful() and result.count else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
