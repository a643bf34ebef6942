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
