"""Which process and device run a case, and what happens when one cannot."""

import os
import re
import unittest

import harness
import running
from running import run, run_json


def notes(result):
    return [case["notes"][0].split() for case in result.cases.values()]


class Processes(unittest.TestCase):
    def test_one_warm_executor_runs_every_case(self):
        ((executor, parent),) = {tuple(n) for n in notes(run_json("--filter=process/*", "-j1"))}
        self.assertNotIn(str(os.getpid()), (executor, parent))

    def test_isolate_gives_each_case_a_process(self):
        self.assertEqual(
            len({n[0] for n in notes(run_json("--filter=process/*", "--isolate"))}), 10
        )

    def test_no_fork_uses_none(self):
        parents = {note[1] for note in notes(run_json("--filter=process/*", "--no-fork"))}
        self.assertEqual(parents, {str(os.getpid())})

    def test_fail_fast(self):
        for mode in ("-j1", "--no-fork"):
            result = run_json("--filter=fixture/*", "--fail-fast", mode)
            self.assertEqual((result.returncode, result.verdicts), (1, ["passed", "failed"]))
            self.assertFalse(result.report["complete"])
            self.assertIn("2 of 4 cases did not run", result.stdout)

    def test_timeout_is_for_cases_with_none_of_their_own(self):
        result = run_json("--filter=shrink/hanging", "--at=n=5", "--shrink=0", "--timeout=0.05")
        self.assertIn("timed out after 0.05 s", result.stdout)
        self.assertIn("timed out after 0.2 s", run("--filter=die/hang", "--timeout=0.05").stdout)


class Devices(running.WithFolder):
    def devices(self, executors, *flags):
        """The device of each executor, when so many must run at once."""
        meeting = self.folder / "meeting"
        meeting.write_text("")
        result = run_json(
            "--filter=devices/where",
            *flags,
            program="runner_devices",
            RUNNER_MEETING=meeting,
            RUNNER_EXECUTORS=executors,
        )
        self.assertEqual((result.returncode, result.report["device"]), (0, "Fake GPU"))
        return sorted(int(device) for device, _ in {tuple(note) for note in notes(result)})

    def test_each_device_gets_an_executor(self):
        self.assertEqual(self.devices(3), [0, 1, 2])
        self.assertEqual(self.devices(5, "-j5"), [0, 0, 1, 1, 2])
        self.assertEqual(set(self.devices(3, "--isolate")), {0, 1, 2})

    def test_one_device(self):
        self.assertEqual(self.devices(1, "--device=2"), [2])
        self.assertEqual(self.devices(2, "--device=1", "--jobs", "2"), [1, 1])
        self.assertEqual(self.devices(1, "--device=1", "--no-fork"), [1])

    def test_a_broken_device_fails_only_the_case_that_broke_it(self):
        for mode in ("-j1", "--isolate"):
            result = run_json("--filter=devices/sticky", mode, program="runner_devices")
            self.assertEqual(result.verdicts, ["passed", "failed", "passed", "failed", "passed"])
            self.assertIn("left the device unusable", result.cases["devices/sticky,a=3"]["message"])

    def test_under_no_fork_it_ends_the_run(self):
        result = run_json("--filter=devices/sticky", "--no-fork", program="runner_devices")
        self.assertEqual(
            (result.verdicts, result.report["complete"]), (["passed", "failed"], False)
        )

    def test_no_usable_device_is_said_once(self):
        for mode in ("-j4", "--isolate", "--no-fork", "--harness"):
            result = run_json(mode, program="runner_devices", RUNNER_OPEN="fail")
            self.assertEqual((result.returncode, result.verdicts), (1, ["skipped"]))
            self.assertFalse(result.report["complete"])
            console = result.stderr if mode == "--harness" else result.output
            self.assertEqual(console.count("backend cannot run: no GPU answers"), 1)
            self.assertNotIn("SKIP no case ran", result.output)

    def test_a_crash_while_opening_ends_the_run(self):
        for mode in ("-j4", "--isolate"):
            result = run(mode, program="runner_devices", RUNNER_OPEN="crash")
            self.assertEqual(result.returncode, 1)
            self.assertEqual(result.output.count("SIGABRT (Aborted) while it opened the device"), 1)

    def test_listing_and_skipping_open_no_device(self):
        for flag in ("--list", "--filter=devices/disabled"):
            result = run(flag, "--harness", program="runner_devices", RUNNER_OPEN="crash")
            self.assertEqual(result.returncode, 0)


class Leaks(unittest.TestCase):
    def setUp(self):
        program = harness.fixture("runner_leak").read_bytes()
        if not re.search(rb"lib[al]san\.so|LeakSanitizer", program):
            self.skipTest("the compiler has no LeakSanitizer")

    def test_no_leak_passes(self):
        for mode in ("-j1", "--isolate", "--no-fork"):
            result = run("--filter=a=0", mode, program="runner_leak")
            self.assertEqual(result.returncode, 0, result.output)

    def test_a_leak_fails_the_run(self):
        result = run("--harness", program="runner_leak")
        self.assertEqual(result.returncode, 1)
        self.assertIn("LeakSanitizer: detected memory leaks", result.stderr)
        self.assertIn("\nBail out! an executor ", result.stdout)

    def test_isolate_names_the_case(self):
        self.assertEqual(
            run_json("--isolate", program="runner_leak").verdicts, ["passed", "failed"]
        )
