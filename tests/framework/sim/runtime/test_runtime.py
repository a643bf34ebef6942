"""The simulator's runtime answers as a GPU's does."""

import os
import tempfile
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

    def test_at_sm_90_it_is_an_h100(self):
        source = Path(__file__).with_name("h100.cu")
        nvcc = harness.settled()["sim_nvcc"].split("\t")[0]
        flags = ["-cudart=none", "--no-compress", "-gencode=arch=compute_90,code=compute_90"]
        flags += [f"-Xcompiler=-fsanitize={name}" for name in harness.SANITIZERS]
        library = harness.BUILD / "framework/sim/libcuterion-sim.a"
        with tempfile.TemporaryDirectory() as scratch:
            built = harness.run(nvcc, *flags, source, library, "-o", f"{scratch}/h100")
            self.assertEqual(built.returncode, 0, built.output)
            printed = harness.run(f"{scratch}/h100").stdout
        self.assertEqual(printed, source.with_suffix(".txt").read_text())

    @unittest.skipUnless(harness.BACKEND == "cuda", "needs the cuda backend")
    def test_this_gpu(self):
        self.assertEqual(answers("gpu-runtime"), self.recorded)
