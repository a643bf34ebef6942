"""`cuterion sanitize`, with a stand-in for compute-sanitizer that truncates its log file."""

import json
import subprocess
import sys

import harness
import running

STAND_IN = """#!/bin/sh
log=/dev/stdout
while [ "${1#--}" != "$1" ]; do
    [ "$1" = --log-file ] && log=$2
    shift 2
done
echo "========= COMPUTE-SANITIZER" >"$log"
exec "$@"
"""
COMMAND = """
import sys
from cuterion import cli, toolchain
blank = toolchain.Toolchain(*[[]] * len(toolchain.Toolchain._fields))
sys.exit(cli.main(sys.argv[2:], blank._replace(backend="cuda", nvcc=[sys.argv[1]])))
"""


class Sanitize(running.WithFolder):
    def sanitize(self, program, *flags, backend="cuda"):
        """Standard error is a file that already holds a line."""
        tool, log = self.folder / "compute-sanitizer", self.folder / "log"
        tool.write_text(STAND_IN)
        tool.chmod(0o755)
        log.write_text("an earlier line\n")
        command = [sys.executable, "-c", COMMAND, self.folder / "nvcc", "sanitize", "memcheck"]
        with log.open("a") as errors:
            result = subprocess.run(
                [*command, program, *flags],
                env=running.environment(PYTHONPATH=harness.ROOT / "tools", RUNNER_BACKEND=backend),
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                check=False,
            )
        result.stderr = log.read_text()
        return result

    def test_the_log_spoils_neither_a_report_nor_a_file(self):
        result = self.sanitize(harness.fixture("runner_coverage"), "--filter=covers/*", "--json=-")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(len(json.loads(result.stdout)["cases"]), 5)
        self.assertRegex(result.stderr, r"(?s)^an earlier line\n.*COMPUTE-SANITIZER")

    def test_a_program_that_never_reaches_cuda_fails(self):
        tests = harness.fixture("runner_coverage")
        for result in [
            self.sanitize("true"),
            self.sanitize(tests, "--list"),
            self.sanitize(tests, "--filter=covers/*", backend="host"),
        ]:
            self.assertEqual(result.returncode, 1)
            self.assertIn("ran no case on CUDA, so memcheck checked nothing", result.stderr)

    def test_a_harness_s_target_may_have_no_case_to_run(self):
        result = self.sanitize(harness.fixture("runner_coverage"), "--harness", "--filter=none")
        self.assertEqual(result.returncode, 0, result.stderr)
