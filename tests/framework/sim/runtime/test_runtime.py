"""The simulator's runtime answers as a GPU's does."""

import os
import unittest
from pathlib import Path

import harness

PROGRAMS = harness.BUILD / "tests/framework/sim"
RECORDED = Path(__file__).with_name("answers.txt")


def answers(program):
    """A fault spoils its process, so each is asked about in one of its own."""
    environment = os.environ | {"CT_SIM_UNCHECKED": "all"}
    faults = ([], ["assertion"], ["misaligned"], ["null"])
    return "".join(harness.run(PROGRAMS / program, *f, env=environment).stdout for f in faults)


class Runtime(unittest.TestCase):
    maxDiff = None
    # The first line names the device.
    recorded = RECORDED.read_text().split("\n", 1)[1]

    def test_the_simulator(self):
        self.assertEqual(answers("sim-runtime"), self.recorded)

    @unittest.skipUnless(harness.BACKEND == "cuda", "needs the cuda backend")
    def test_this_gpu(self):
        self.assertEqual(answers("gpu-runtime"), self.recorded)
