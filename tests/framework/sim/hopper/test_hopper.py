"""What sm_90 added must give a GPU's bits."""

import unittest
from pathlib import Path

import harness

HERE = harness.BUILD / "tests/framework/sim"
STOPS = 5


class Trials(unittest.TestCase):
    maxDiff = None

    def test_each_gives_the_recorded_answer_and_no_finding(self):
        whole = harness.run(HERE / "sim-hopper", timeout=600)
        stops = [harness.run(HERE / "sim-hopper", number).stdout for number in range(STOPS)]
        recorded = Path(__file__).with_name("answers.txt").read_text()
        self.assertEqual("".join([whole.stdout, *stops]).splitlines(), recorded.splitlines())
        self.assertNotRegex(whole.stderr, r"(?m)^  thread ")
