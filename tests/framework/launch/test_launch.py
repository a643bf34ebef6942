"""Scratch space and expected errors, on the backend that the build has."""

import json
import unittest

import harness

COMPLAINTS = {
    "scratch,habit=does_not_answer": "did not say how many bytes",
    "scratch,habit=asks_too_little": "`scratch`",
    "scratch,habit=reads_unwritten": "differ|undefined|never written",
    "error,habit=sound": "succeeded, and should have failed with cudaErrorInvalidValue",
    "error,habit=strays": "`out`",
    "error,habit=asserts": r"(?s)assert.*should have failed with cudaErrorInvalidValue",
    "launch_after_a_fault": "must be the last of its case",
    "call,how=0": "a power of two",
    "call,how=1": "an error's name",
    "call,how=2": "needs a place",
    "call,how=3": "needs the reason",
}


def cases_of(suite, *flags):
    result = harness.run(harness.fixture("launches"), f"--filter={suite}/*", "--json=-", *flags)
    return {case["name"].partition("/")[2]: case for case in json.loads(result.stdout)["cases"]}


class Launches(unittest.TestCase):
    def test_sound_launches_pass(self):
        for flags in ([], ["--repeat=2"]):
            cases = cases_of("sound", *flags)
            self.assertEqual([case for case in cases.values() if case["verdict"] != "passed"], [])
            self.assertEqual(len(cases), 7)

    def test_each_wrong_one_says_why(self):
        cases = cases_of("wrong")
        self.assertEqual(cases.keys(), COMPLAINTS.keys())
        for name, pattern in COMPLAINTS.items():
            with self.subTest(name):
                self.assertEqual(cases[name]["verdict"], "failed")
                self.assertRegex(cases[name]["message"], pattern)


class Architecture(unittest.TestCase):
    def run_sound(self, *flags):
        return harness.run(harness.fixture("launches"), "--filter=sound/*", *flags)

    @harness.only_if(harness.BACKEND == "sim")
    def test_the_closing_line_names_the_one_that_was_simulated(self):
        built_for = harness.settled()["sim_architecture"]
        self.assertIn(f"sim backend, simulator of sm_{built_for}, ", self.run_sound().stdout)
        result = self.run_sound("--arch", "90a")
        self.assertEqual(result.returncode, 0)
        self.assertIn("sim backend, simulator of sm_90a, ", result.stdout)
        self.assertIn("--arch takes 80, ", self.run_sound("--arch", "75").stderr)

    @harness.only_if(harness.BACKEND == "sim")
    def test_kernels_for_a_later_one_raise_it_unless_it_was_chosen(self):
        program = harness.fixture("launches_for_90")
        self.assertIn("simulator of sm_90", harness.run(program).stdout)
        result = harness.run(program, "--arch=80")
        self.assertEqual(result.returncode, 1)
        self.assertIn("--arch 80 cannot run kernels compiled for sm_90", result.stdout)

    @harness.only_if(harness.BACKEND != "sim")
    def test_other_backends_refuse_the_flag(self):
        self.assertIn("needs the sim backend", self.run_sound("--arch", "90").stderr)
