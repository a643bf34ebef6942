"""Criterion's own tests and assertions, in a warm executor, in its sandbox and under --no-fork."""

import functools
import unittest

import harness
import running

ON_GPU = harness.BACKEND == "cuda"
FEW = ["--filter", "*/new_style", "--filter", "*/expected_signal", "--filter", "failed/exit_zero"]


@functools.cache
def run(*flags):
    """A GPU takes long to open, and few of these cases are needed to show that it can."""
    return running.run_json(*flags, *(FEW if ON_GPU else []), program="runner_plain")


def expected_verdict(name):
    return name.split("/")[0].split("_")[0]


class Verdicts(unittest.TestCase):
    def check(self, *flags):
        result = run(*flags)
        self.assertEqual(result.returncode, 1)
        self.assertEqual(len(result.cases), 4 if ON_GPU else 31)
        for name, case in result.cases.items():
            self.assertEqual(case["verdict"], expected_verdict(name), case)

    def test_in_a_warm_executor(self):
        self.check("-j1")

    def test_in_the_sandbox(self):
        self.check("--isolate")

    def test_both_say_the_same(self):
        for name, case in run("-j1").cases.items():
            isolated = run("--isolate").cases[name]
            self.assertEqual(case["message"], isolated["message"])
            self.assertEqual(case["notes"], isolated["notes"])

    def test_no_fork_skips_what_needs_a_process(self):
        names = ["passed/new_style", "failed/new_style", "passed/expected_signal", "passed/theory"]
        names += ["passed/parameters"]
        filters = [f"--filter={name}" for name in names]
        result = running.run_json("--no-fork", *filters, program="runner_plain")
        verdicts = [result.cases[name]["verdict"] for name in names]
        self.assertEqual(verdicts, ["passed", "failed", "skipped", "skipped", "skipped"])
        self.assertIn("--no-fork", result.cases["passed/theory"]["message"])

    def test_exit_under_no_fork_is_no_pass(self):
        result = running.run("--no-fork", "--filter", "failed/exit_zero", program="runner_plain")
        self.assertEqual(result.returncode, 1)
        self.assertIn("failed/exit_zero called exit", result.stderr)


@unittest.skipIf(ON_GPU, "the backend makes no difference, and the host's run covers it")
class Messages(unittest.TestCase):
    def test_each_failure_gives_its_cause(self):
        causes = {
            "assertion": r"plain\.c:\d+: sums are hard\noutput:\nprinted before the failure$",
            "two_expectations": r"the first\n.*the second$",
            "logged_error": "something broke",
            "exit_zero": "exited with status 0",
            "other_signal": "SIGABRT",
            "missing_signal": "expects signal 11",
            "other_exit": "exited with status 4",
            "timeout": r"timed out after 0\.1 s",
            "in_init": "the fixture failed$",
            "in_fini": "the fixture failed$",
            "signal_too_early": "SIGSEGV",
            "parameters": r"7 is odd\nfor parameter 2.*\n.*SIGABRT.*\nfor parameter 1",
            "theory": r"the theory failed for \(7\)$",
            "theory_exit": "exited with status 5",
            "new_style": r'(?s)off by 1.*actual: 41\n  expected: 42.*"left".*"right"$',
        }
        for name, cause in causes.items():
            self.assertRegex(run("-j1").cases[f"failed/{name}"]["message"], cause)

    def test_fixtures_nest_and_survive_a_fatal_assertion(self):
        notes = run("-j1").cases["failed_suite/fixtures"]["notes"]
        self.assertEqual(notes, ["suite init", "test init", "test fini", "suite fini"])

    def test_logs_are_notes(self):
        notes = run("-j1").cases["passed/with_notes"]["notes"]
        self.assertEqual(notes, ["350 steps down", "warning: close to the bound"])
        self.assertEqual(run("-j1").cases["passed/parameters"]["notes"], ["got 2", "got 4"])

    def test_skips_give_their_reason(self):
        self.assertEqual(run("-j1").cases["skipped/on_request"]["message"], "needs 2 GPUs")
        self.assertIn("skipped 2: disabled\n", run("-j1").stdout)
