"""Crowds of crashes, signals to the runner, and memory over a long run."""

import json
import os
import signal
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

import harness
import running
from running import run_json, wait_until


def expected_cause(number):
    """Mirrors run_mixed in crowd.c."""
    if number % 200 > 2:
        return None
    if number % 200 == 2:
        return "is false"
    kind = (number // 200 + number % 2) % 25
    return ["timed out", "status 0", "SIGABRT", "SIGSEGV", "SIGKILL"][(kind + 5) // 6]


def state(pid):
    """The letter that ps shows, with X for a process that is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return "X"


def is_alive(pid):
    return state(pid) not in "ZX"


class Crowds(unittest.TestCase):
    def test_each_of_10000_cases_gets_its_one_verdict(self):
        result = run_json("--filter=crowd/mixed", "-j4", program="runner_crowd")
        self.assertTrue(result.stdout.endswith("\n9850 passed, 150 failed, 0 skipped\n"))
        self.assertTrue(result.report["complete"])
        self.assertEqual(len(result.report["cases"]), 10000)
        for number, case in enumerate(result.report["cases"]):
            cause = expected_cause(number)
            self.assertEqual(case["name"], f"crowd/mixed,n={number}")
            self.assertEqual(case["verdict"], "failed" if cause else "passed", case)
            self.assertIn(cause or "", case["message"])
            self.assertEqual(case["notes"], [] if number % 200 < 2 else [str(number)])

    def test_an_executor_s_memory_is_flat_over_100000_cases(self):
        result = run_json("--filter=crowd/flat", "-j1", program="runner_crowd")
        self.assertTrue(result.stdout.endswith("\n90000 passed, 0 failed, 10000 skipped\n"))
        early, late = (case["notes"][0].split() for case in result.cases.values() if case["notes"])
        self.assertEqual(early[0], late[0], "the executor was replaced")
        # The smallest leak, 32 bytes a case, would add 2,800 KB.
        self.assertLess(int(late[1]) - int(early[1]), 1000)


class Signals(running.WithFolder):
    def start(self, *flags):
        """Starts a run, and waits until its third case hangs. Gives that case's processes too."""
        path = self.folder / "pids"
        path.write_text("")
        reports = [f"--{kind}={self.folder}/report.{kind}" for kind in ("json", "xml", "tap")]
        runner = subprocess.Popen(
            [harness.fixture("runner_cases"), "--filter=stop/*", "-j1", *reports, *flags],
            stdout=subprocess.PIPE,
            env=running.environment(RUNNER_PID_FILE=path),
            text=True,
            start_new_session=True,
        )
        self.addCleanup(runner.kill)
        wait_until(lambda: path.read_text().endswith("\n"))
        processes = path.read_text().split()
        # A signal that is handled before the case's pause() would not wake it.
        wait_until(lambda: state(processes[0]) == "S")
        return runner, processes

    def test_an_interrupted_run_reports_what_finished(self):
        for number, flags in [
            (signal.SIGINT, []),
            (signal.SIGTERM, []),
            (signal.SIGTERM, ["--isolate"]),
        ]:
            runner, processes = self.start(*flags)
            # To the whole group, as a terminal does.
            os.killpg(runner.pid, number)
            text = runner.communicate(timeout=30)[0]
            self.assertIn("2 passed, 0 failed", text)
            self.assertIn("; stop/hang,a=2 was running\n", text)
            self.assertEqual(runner.returncode, -number)
            wait_until(lambda pids=processes: not any(map(is_alive, pids)))
            self.assertFalse(Path(f"/tmp/criterion_{processes[1]}.sock").exists())

            report = json.loads((self.folder / "report.json").read_text())
            self.assertEqual([case["verdict"] for case in report["cases"]], ["passed"] * 2)
            self.assertEqual((report["complete"], report["selected"]), (False, 4))
            suites = ElementTree.parse(self.folder / "report.xml").getroot()
            self.assertIn("stopped by a signal", suites.find(".//error").text)
            self.assertRegex(
                (self.folder / "report.tap").read_text(),
                r"1\.\.2\n#.*\nok 1 .*\nok 2 .*\nBail out! the run was stopped",
            )

    def test_no_fork_reports_too(self):
        runner, _ = self.start("--no-fork")
        runner.send_signal(signal.SIGTERM)
        text = runner.communicate(timeout=30)[0]
        self.assertIn("; stop/hang,a=2 was running\n1 of 4 cases did not run", text)
        self.assertFalse(json.loads((self.folder / "report.json").read_text())["complete"])

    def test_no_executor_outlives_a_killed_runner(self):
        for flags in ([], ["--isolate"]):
            runner, processes = self.start(*flags)
            self.assertTrue(all(map(is_alive, processes)))
            runner.kill()
            runner.communicate(timeout=30)
            wait_until(lambda pids=processes: not any(map(is_alive, pids)))
            Path(f"/tmp/criterion_{processes[1]}.sock").unlink(missing_ok=True)
